"""Preparing bulk operations: the edits for a paste, and the array for a recording."""

from __future__ import annotations

from math import prod
from typing import TYPE_CHECKING, Any, Literal, get_args

from pylife._core.engine import Edit, Engine
from pylife._core.tree import EMPTY, Tree
from pylife.conversions import load_numpy
from pylife.engines.driver import Driver
from pylife.engines.settings import Settings, check_state
from pylife.errors import ArgumentError, GridError, OutOfMemoryError, whole_number
from pylife.geometry import Box
from pylife.pattern import combined
from pylife.system import usable_memory
from pylife.text import brief_number
from pylife.topology import Topology

if TYPE_CHECKING:
    from numpy.typing import NDArray


PasteMode = Literal["or", "xor", "erase", "copy"]

_LARGEST_SOLID_AREA = 1 << 24  # beyond it, finding the cells in a box beats covering the box


def checked_paste(settings: Settings, cells: Tree, area: Box | None, mode: PasteMode) -> Tree:
    """The cells where they would land on the grid, or a refusal. `area` holds them."""
    if mode not in get_args(PasteMode):
        raise ArgumentError(f"the mode is one of {', '.join(get_args(PasteMode))}, not {mode!r}")
    if mode != "erase":
        check_state(settings.rule, cells.highest_state)
    elif cells.highest_state > 1:
        cells = cells.selected(range(1, 256))
    grid = settings.topology
    if not area or not area.width or not area.height or grid.fits(area):
        return cells
    if not grid.edges.wraps:
        grid.check_fits(cells.bounds)
        return cells or EMPTY  # which is within reach
    if area.width > (grid.width or area.width) or area.height > (grid.height or area.height):
        raise GridError(f"the cells to paste are {area.size}, which is larger than the {grid}")
    folded = grid.edges.folded(cells)
    if folded.population != cells.population:
        raise GridError(f"across that corner of the {grid}, some cells would land on each other")
    return folded


def edits_for(
    engine: Engine, settings: Settings, cells: Tree, area: Box | None, mode: PasteMode
) -> list[Edit]:
    """`area` holds the cells, and is what `copy` clears. Refuses before anything is changed."""
    cells = checked_paste(settings, cells, area, mode)
    if not area or not area.width or not area.height:
        return []
    if settings.rule.kind.base and mode in ("or", "xor"):  # a live cell wins over a dead mark
        under = engine.snapshot().combined(cells, "AND")
        result = combined(cells, under, "OR" if mode == "or" else "XOR", settings.rule)
        return [(cells, "ERASE"), (result, "OR")]
    if mode != "copy":
        return [(cells, "XOR" if mode == "xor" else "ERASE" if mode == "erase" else "OR")]
    return [(_cover(engine, settings.topology, area), "ERASE"), (cells, "OR")]


def _cover(engine: Engine, grid: Topology, area: Box) -> Tree:
    """Cells that include all of the engine's within the area."""
    crosses = grid.edges.wraps and not grid.fits(area)
    if crosses or (area.width * area.height <= _LARGEST_SOLID_AREA and grid.fits(area)):
        if area.width * area.height > _LARGEST_SOLID_AREA << 4:
            raise GridError(f"{area.size} is too large to copy across an edge: cut it there")
        solid = Tree.from_soup(area.width, area.height, 1, 0).moved(area.x, area.y)
        return grid.edges.folded(solid) if crosses else solid
    return engine.snapshot().cropped(*area)


def checked_span(generations: int, every: int) -> tuple[int, int]:
    """How far to step, and how far apart the frames are."""
    generations = whole_number(generations, "the number of generations", least=0)
    return generations, whole_number(every, "every", least=1)


def check_room(frames: int, frame_bytes: int) -> None:
    """Refuses more than there is memory for."""
    size, room = frames * max(frame_bytes, 1), usable_memory()
    if size > room:
        raise OutOfMemoryError(
            f"{brief_number(frames)} frames would take {brief_number(size >> 20)} MiB, and there "
            f"are {room >> 20:,} MiB of memory: take fewer generations, or a larger every="
        )


def new_frames(generations: int, every: int, shape: tuple[int, ...], dtype: str) -> NDArray[Any]:
    """Room for the present and the frames after it, or a refusal before any work."""
    numpy, count = load_numpy(), generations // every + 1
    check_room(count, prod(shape) * numpy.dtype(dtype).itemsize)
    frames: NDArray[Any] = numpy.empty((count, *shape), dtype)
    return frames


def box_of_run(driver: Driver, generations: int, every: int) -> Box:
    """The least box that holds every frame, which a copy of the world runs ahead to find."""
    ahead, box = driver.copy(driver.engine.snapshot(), driver.engine.epoch), None
    for frame in range(generations // every + 1):
        ahead.step(every if frame else 0)
        if not (bounds := ahead.engine.bounds):
            break
        if (wider := Box(*bounds).union(box or Box(*bounds))) != box:
            box = wider
            check_room(generations // every + 1, box.width * box.height)
    return box or Box(0, 0, 0, 0)
