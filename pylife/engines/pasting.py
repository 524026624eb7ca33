"""Turning a paste into simple edits whose cells are all on the grid."""

from __future__ import annotations

from typing import Literal, get_args

from pylife._core.engine import Edit, Engine
from pylife._core.tree import Tree
from pylife.engines.settings import Settings
from pylife.errors import ArgumentError, GridError
from pylife.values.geometry import Box
from pylife.values.pattern import combined
from pylife.values.topology import Topology

PasteMode = Literal["or", "xor", "erase", "copy"]

_LARGEST_SOLID_AREA = 1 << 24  # beyond it, finding the cells in a box beats covering the box


def edits_for(
    engine: Engine, settings: Settings, cells: Tree, area: Box | None, mode: PasteMode
) -> list[Edit]:
    """`area` holds the cells, and is what `copy` clears. Refuses before anything is changed."""
    if mode not in get_args(PasteMode):
        raise ArgumentError(f"the mode is one of {', '.join(get_args(PasteMode))}, not {mode!r}")
    if mode != "erase":
        settings.check_state(cells.highest_state)
    elif cells.highest_state > 1:
        cells = cells.selected(range(1, 256))
    if not area or not area.width or not area.height:
        return []
    grid = settings.topology
    if not grid.fits(area):
        cells = _brought_onto(grid, cells, area)
    if settings.rule.kind.base and mode in ("or", "xor"):  # a live cell wins over a dead mark
        under = engine.snapshot().combined(cells, "AND")
        result = combined(cells, under, "OR" if mode == "or" else "XOR", settings.rule)
        return [(cells, "ERASE"), (result, "OR")]
    if mode != "copy":
        return [(cells, "XOR" if mode == "xor" else "ERASE" if mode == "erase" else "OR")]
    return [(_cover(engine, grid, area), "ERASE"), (cells, "OR")]


def _brought_onto(grid: Topology, cells: Tree, area: Box) -> Tree:
    """Cells beyond a joined edge come in at the other. None may be lost or laid over another."""
    if not grid.edges.wraps:
        grid.check_fits(cells.bounds)
        return cells
    if area.width > (grid.width or area.width) or area.height > (grid.height or area.height):
        raise GridError(f"the cells to paste are {area.size}, which is larger than the {grid}")
    folded = grid.edges.folded(cells)
    if folded.population != cells.population:
        raise GridError(f"across that corner of the {grid}, some cells would land on each other")
    return folded


def _cover(engine: Engine, grid: Topology, area: Box) -> Tree:
    """Cells that include all of the engine's within the area."""
    crosses = grid.edges.wraps and not grid.fits(area)
    if crosses or (area.width * area.height <= _LARGEST_SOLID_AREA and grid.fits(area)):
        if area.width * area.height > _LARGEST_SOLID_AREA << 4:
            raise GridError(f"{area.size} is too large to copy across an edge: cut it there")
        solid = Tree.from_soup(area.width, area.height, 1, 0).moved(area.x, area.y)
        return grid.edges.folded(solid) if crosses else solid
    return engine.snapshot().cropped(*area)
