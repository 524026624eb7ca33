"""The period of oscillators that lie side by side, however long it is.

Wherever a cell has been is marked. Regions of marks that are out of each other's reach have not
affected each other, so once each has come back to its start, the whole recurs. Only the regions
that are not yet back are run again, for longer.
"""

from __future__ import annotations

from contextlib import suppress
from math import lcm

from pylife._core.settle import Settler, Shape
from pylife.analysis.analyze_job import Job
from pylife.analysis.analyze_result import Analysis
from pylife.analysis.period import cycle_within
from pylife.analysis.period_facts import occupied
from pylife.analysis.union import union
from pylife.engines.recurrence import Cycle
from pylife.errors import RuleError
from pylife.values.geometry import Box
from pylife.values.pattern import Pattern

FIRST_WATCH = 16  # generations
LONGEST_KEPT = 256  # a settler keeps every phase, so it is asked only about short periods
PATIENCE = 16  # a collection with one long period may have another so many times as long
TRIAL_GENERATIONS = 32, 256, 1024
MOST_BLOCKS = 4096  # of 64x64 cells
ROOM_TO_OSCILLATE = 64  # cells beyond the starting box, in which a glider may yet be eaten

Region = tuple[Shape, int, int]


def _stays_put(job: Job, around: Box) -> bool:
    """A quick trial, since marking is slow: oscillators neither spread nor fade."""
    world, population = job.world(), job.cells.population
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
    shape, x, y = region
    return Pattern._of(shape.tree().moved(x, y))


def _own_cycle(job: Job, settler: Settler, cells: Pattern, watch: int) -> Cycle | None:
    """A cycle in one place, if these cells go through all of it in `watch` generations."""
    settler.load(cells._tree)
    if shape := settler.whole_shape(min(watch, LONGEST_KEPT)):
        return None if any(shape.displacement) else Cycle(shape.period, 0)
    cycle = cycle_within(job, cells, watch) if watch > LONGEST_KEPT else None
    fits = cycle and not any(cycle.displacement) and cycle.since + cycle.period <= watch
    return cycle if fits else None


def _common_cycle(job: Job, settler: Settler, limit: int) -> Cycle | None:
    cycles: dict[Region, Cycle] = {}
    left_out: set[Region] = set()
    their_marks, watch = Pattern(), FIRST_WATCH
    while watch <= min(limit, job.generations):
        settler.load((their_marks | _marks(job, job.cells - their_marks, watch))._tree)
        regions = set(settler.separate(0, 1))
        if len(regions) == 1:
            return None
        if reached := left_out - regions:  # so the run went wrong without them
            left_out -= reached
            their_marks -= union(map(_area, reached))
            continue
        for region in regions - cycles.keys():
            if cycle := _own_cycle(job, settler, job.cells & _area(region), watch):
                cycles[region], limit = cycle, max(limit, PATIENCE * cycle.period)
        back = {region: cycles[region] for region in regions & cycles.keys()}
        if len(back) == len(regions):
            period = lcm(*{cycle.period for cycle in back.values()})
            return Cycle(period, max(cycle.since for cycle in back.values()))
        # Still lifes cost nothing to run, and are often needed later, to turn a glider.
        leaving = {region for region in back.keys() - left_out if back[region].period > 2}
        left_out |= leaving
        their_marks |= union(map(_area, leaving))
        watch *= 4
    return None


def as_collection(job: Job, limit: int) -> Analysis | None:
    """What the pattern is, if it is in parts whose own periods are about `limit` at most."""
    box, room = job.box, ROOM_TO_OSCILLATE
    if not box or job.cells._tree.block_count > MOST_BLOCKS:
        return None
    around = Box(box.x - room, box.y - room, box.width + 2 * room, box.height + 2 * room)
    if not _stays_put(job, around):
        return None
    with job.settler() as settler:
        cycle = _common_cycle(job, settler, limit)
    return job.in_cycle(cycle, in_parts=True) if cycle else None
