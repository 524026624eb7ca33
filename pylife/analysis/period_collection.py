"""The period of oscillators that lie side by side, however long it is.

Wherever a cell has been is marked. Regions of marks that are out of each other's reach have not
affected each other, so once each has come back to its start, the whole recurs. Only the regions
that are not yet back are run again, for twice as long.
"""

from __future__ import annotations

from math import lcm

from pylife._core.settle import Settler, Shape
from pylife.analysis.analyze_inquiry import Inquiry
from pylife.analysis.analyze_result import Analysis
from pylife.analysis.find_target import union
from pylife.analysis.period_facts import occupied
from pylife.values.geometry import Box
from pylife.values.pattern import Pattern

FIRST_WATCH = 8  # generations
PATIENCE = 16  # a collection with one long period may have another so many times as long
TRIAL_GENERATIONS = 32, 256, 2048
MOST_BLOCKS = 4096  # of 64x64 cells
ROOM_TO_OSCILLATE = 64  # cells beyond the starting box, in which a glider may yet be eaten


def _stays_put(inquiry: Inquiry, box: Box) -> bool:
    """A quick trial, since marking is slow: oscillators neither spread nor fade."""
    world, population, room = inquiry.world(), inquiry.cells.population, ROOM_TO_OSCILLATE
    around = Box(box.x - room, box.y - room, box.width + 2 * room, box.height + 2 * room)
    for generations in TRIAL_GENERATIONS:
        world.step(generations, inquiry.checkpoint)
        now = world.bbox
        if not now or now.union(around) != around or 2 * world.population < population:
            return False
    return True


def _marks(inquiry: Inquiry, cells: Pattern, generations: int) -> Pattern:
    world, marks = inquiry.world(cells), occupied(cells._tree)
    for _ in range(generations):
        world.step(1, inquiry.checkpoint)
        marks = marks.combined(occupied(world.cells._tree), "OR")
    return Pattern._of(marks)


def _own_period(settler: Settler, cells: Pattern, limit: int) -> int:
    settler.load(cells._tree)
    shape = settler.whole_shape(limit)
    return shape.period if shape and not any(shape.displacement) else 0


def _common_period(inquiry: Inquiry, settler: Settler, limit: int) -> int | None:
    periods: dict[tuple[Shape, int, int], int] = {}
    running, marks, watch = inquiry.cells, Pattern(), FIRST_WATCH
    while watch <= min(limit, inquiry.generations):
        marks |= _marks(inquiry, running, watch)
        settler.load(marks._tree)
        regions, waiting = settler.separate(0, 1), []
        if len(regions) == 1:
            return None
        for shape, x, y in set(regions) - periods.keys():
            cells = inquiry.cells & Pattern._of(shape.tree().moved(x, y))
            # A region that has just taken in cells that were left out of the run must wait.
            if cells <= running and (period := _own_period(settler, cells, watch)):
                periods[shape, x, y], limit = period, max(limit, PATIENCE * period)
            else:
                waiting.append(cells)
        if not waiting:
            return lcm(*{periods[region] for region in regions})
        running, watch = union(waiting), 2 * watch
    return None


def as_collection(inquiry: Inquiry, limit: int) -> Analysis | None:
    """An oscillator, if the pattern is in parts whose own periods are about `limit` at most."""
    box, blocks = inquiry.box, inquiry.cells._tree.block_count
    if not box or blocks > MOST_BLOCKS or not _stays_put(inquiry, box):
        return None
    with inquiry.settler() as settler:
        period = _common_period(inquiry, settler, limit)
    evidence = "each part comes back exactly, out of the others' reach"
    return inquiry.recurring(period, (0, 0), evidence) if period else None
