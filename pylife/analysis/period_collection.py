"""The period of oscillators that lie side by side, however long it is.

Wherever a cell has been is marked. Regions of marks that are out of each other's reach have not
affected each other, so once each has come back to its start, the whole recurs. Only the regions
that are not yet back are run again, for longer.
"""

from __future__ import annotations

from contextlib import suppress
from functools import cached_property
from math import lcm

from pylife._core.settle import PlacedShape, Settler, placed_cells
from pylife.analysis.analyze_job import WIDEST_TO_SETTLE, Job
from pylife.analysis.analyze_result import Analysis
from pylife.analysis.period import cycle_within
from pylife.analysis.period_facts import occupied
from pylife.analysis.union import union
from pylife.engines.recurrence import Cycle
from pylife.errors import RuleError
from pylife.values.geometry import Box
from pylife.values.pattern import Pattern

FIRST_WATCH = 64  # generations
LONGEST_KEPT = 256  # a settler keeps every phase, so it is asked only about short periods
PATIENCE = 16  # a collection with one long period may have another so many times as long
TRIAL_GENERATIONS = 32, 256
MOST_BLOCKS = 4096  # of 64x64 cells
ROOM_TO_OSCILLATE = 64  # cells beyond the starting box, in which a glider may yet be eaten

Region = PlacedShape


def _may_be_collection(job: Job) -> bool:
    """A quick trial, since marking is slow: oscillators neither spread nor fade."""
    box, room, population = job.box, ROOM_TO_OSCILLATE, job.cells.population
    if (
        not box
        or max(box[2:]) > WIDEST_TO_SETTLE
        or job.cells._tree.tight().block_count > MOST_BLOCKS
    ):
        return False
    around = Box(box.x - room, box.y - room, box.width + 2 * room, box.height + 2 * room)
    world = job.world()
    for generations in TRIAL_GENERATIONS:
        world.step(generations, job.checkpoint)
        now = world.bbox
        if not now or now.union(around) != around or 2 * world.population < population:
            return False
    return True


def _marks(job: Job, cells: Pattern, generations: int) -> Pattern:
    with suppress(RuleError):  # not every rule has a History form to do the marking
        world = job.world(Pattern._of(cells._tree).replace(rule=f"{job.rule}History"))
        world.step(generations, job.checkpoint)
        return Pattern._of(occupied(world.cells._tree))
    world, marks = job.world(cells), occupied(cells._tree)
    for _ in range(generations):
        world.step(1, job.checkpoint)
        marks = marks.combined(occupied(world.cells._tree), "OR")
    return Pattern._of(marks)


def _area(region: Region) -> Pattern:
    return Pattern._of(placed_cells(region))


def _own_cycle(job: Job, settler: Settler, cells: Pattern, watch: int) -> Cycle | None:
    """A cycle in one place, if these cells go through all of it in `watch` generations."""
    settler.load(cells._tree)
    if shape := settler.whole_shape(min(watch, LONGEST_KEPT)):
        return None if any(shape.displacement) else Cycle(shape.period, 0)
    cycle = cycle_within(job, cells, watch, watch // 4) if watch > LONGEST_KEPT else None
    fits = cycle and not any(cycle.displacement) and cycle.since + cycle.period <= watch
    return cycle if fits else None


class CollectionSearch:
    """Watches for four times as long in each round."""

    def __init__(self, job: Job) -> None:
        self._job, self._watch = job, FIRST_WATCH
        self._possible = _may_be_collection(job)
        self._cycles: dict[Region, Cycle] = {}
        self._left_out: set[Region] = set()  # back already, and so no longer run
        self._left_out_marks = Pattern()

    @cached_property
    def _settler(self) -> Settler:
        """One of its own, since a region is known by its shape there."""
        return self._job.take_settler()

    def up_to(self, limit: int) -> Analysis | None:
        """What the pattern is, if it is in parts whose own periods are about `limit` at most."""
        job, cycles = self._job, self._cycles
        while self._possible and self._watch <= min(limit, job.generations):
            regions = self._regions()
            self._possible = len(regions) > 1
            for region in regions - cycles.keys() if self._possible else ():
                cells = job.cells & _area(region)
                if cycle := _own_cycle(job, self._settler, cells, self._watch):
                    cycles[region], limit = cycle, max(limit, PATIENCE * cycle.period)
            back = {region: cycles[region] for region in regions & cycles.keys()}
            if len(back) == len(regions):
                period = lcm(*{cycle.period for cycle in back.values()})
                since = max(cycle.since for cycle in back.values())
                return job.in_cycle(Cycle(period, since), in_parts=True)
            # Still lifes cost nothing to run, and are often needed later, to turn a glider.
            leaving = {region for region in back.keys() - self._left_out if back[region].period > 2}
            self._left_out |= leaving
            self._left_out_marks |= union(map(_area, leaving))
            self._watch *= 4
        return None

    def _regions(self) -> set[Region]:
        """If the run reaches a region that was left out, it is made again with that one in."""
        while True:
            running = self._job.cells - self._left_out_marks
            marks = self._left_out_marks | _marks(self._job, running, self._watch)
            self._settler.load(marks._tree)
            regions = set(self._settler.groups())
            if not (reached := self._left_out - regions):
                return regions
            self._left_out -= reached
            self._left_out_marks -= union(map(_area, reached))
