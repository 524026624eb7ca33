"""Which engines can hold some cells, and which of them `auto` prefers before any has run."""

from __future__ import annotations

from pylife._core.flat import FLAT_REACH
from pylife._core.tree import Bounds, Tree
from pylife.engines.settings import Settings
from pylife.values.topology import Graph

BLOCK_CELLS = 64 * 64
SMALL_GRID = 1 << 16  # cells; dense whatever is on it
SMALL_BYTES = 8 << 20
LEAST_ROOM = 1 << 12  # cells between a pattern and the edges, for HashLife to be worth it


def room_for_hash(settings: Settings, bounds: Bounds | None) -> float:
    """For how many generations the cells cannot tell their grid from the plane."""
    if settings.rule.kind.method == "counting" or settings.fills_the_grid:
        return 0
    if bounds is None:
        return float("inf")
    x, y, width, height = bounds
    axes = (x, width, settings.topology.width), (y, height, settings.topology.height)
    gaps = [min(start, side - start - length) for start, length, side in axes if side]
    return min(gaps, default=float("inf"))


def is_vast(bounds: Bounds | None) -> bool:
    """Whether the cells might soon outrun the coordinates of tiles."""
    return bounds is not None and max(bounds[2:]) > FLAT_REACH // 4


def suits_dense(settings: Settings, active_cells: float) -> bool:
    """Whether dense fits, holds little but cells, and has no more than that many to step."""
    grid = settings.topology.box
    if not grid or not settings.fits_densely:
        return False
    area = grid.width * grid.height
    padded = settings.dense_bytes > SMALL_BYTES + area * settings.stepper.planes
    return not padded and area <= max(SMALL_GRID, active_cells)


def is_repetitive(cells: Tree) -> bool:
    """Whether a large pattern's tree is small. Thin ash has a small one too, but few cells."""
    blocks, stored = cells.block_count, cells.stored_bytes
    if blocks <= 1 << 12 or stored >= 128 * blocks:
        return False
    return stored < 64 * blocks or stored < 2 * cells.population


def first_choice(settings: Settings, cells: Tree) -> str:
    """The engine to start on."""
    if isinstance(settings.topology, Graph):
        return "graph"
    if settings.fills_the_grid or suits_dense(settings, 0):
        return "dense"
    if settings.topology.box and suits_dense(settings, 8 * BLOCK_CELLS * cells.block_count):
        return "dense"
    if cells.level < 12:
        return "tiles"
    if (is_repetitive(cells) or is_vast(cells.bounds)) and can_hold(settings, "hash", cells):
        return "hash"
    return "tiles"


def can_hold(settings: Settings, name: str, cells: Tree) -> bool:
    """Whether `auto` may put the cells on that engine, memory allowing."""
    if name == "hash" and not isinstance(settings.topology, Graph):
        return room_for_hash(settings, cells.bounds) >= LEAST_ROOM
    return not settings.objection_to(name)
