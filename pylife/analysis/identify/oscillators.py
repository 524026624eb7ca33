"""The period of oscillators that lie side by side, however long it is.

Wherever a cell has been is marked. Regions of marks that are out of each other's reach have not
affected each other, so once each has come back to its start, the whole recurs. Only the regions
that are not yet back are run again, for longer.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from math import lcm

from pylife._core.settle import PlacedShape, Settler, placed_cells
from pylife.analysis.identify.ash import WIDEST
from pylife.analysis.identify.cycles import cycle_within
from pylife.analysis.identify.one_period import occupied
from pylife.analysis.identify.result import Analysis
from pylife.analysis.identify.subject import SMALL_POPULATION, Subject, in_cycle
from pylife.engines.recurrence import Cycle
from pylife.errors import RuleError
from pylife.geometry import grown
from pylife.pattern import Pattern, from_tree, tree_of, union

FIRST_WATCH = 64  # generations
LONGEST_KEPT = 256  # a settler keeps every phase, so it is asked only about short periods
PATIENCE = 16  # a collection with one long period may have another so many times as long
TRIAL_AGES = 32, 288
MOST_BLOCKS = 4096  # of 64x64 cells
ROOM_TO_OSCILLATE = 64  # cells beyond the starting box, in which a glider may yet be eaten

Region = PlacedShape


def _may_be_collection(subject: Subject) -> bool:
    """A quick trial, since marking is slow: oscillators neither spread nor fade."""
    box, population = subject.cells.bbox, subject.cells.population
    if not box or max(box[2:]) > WIDEST or tree_of(subject.cells).tight().block_count > MOST_BLOCKS:
        return False
    around = grown(box, ROOM_TO_OSCILLATE)
    for cells in map(subject.at, [*subject.ages, *TRIAL_AGES]):
        if (
            not cells.bbox
            or cells.bbox.union(around) != around
            or 2 * cells.population < population
        ):
            return False
    return True


def _marks(subject: Subject, cells: Pattern, generations: int) -> Pattern:
    with suppress(RuleError):  # not every rule has a History form to do the marking
        world = subject.world(from_tree(tree_of(cells)).replace(rule=f"{subject.rule}History"))
        world.step(generations, subject.checkpoint)
        return from_tree(occupied(tree_of(world.cells)))
    world, marks = subject.world(cells), occupied(tree_of(cells))
    for _ in range(generations):
        world.step(1, subject.checkpoint)
        marks = marks.combined(occupied(tree_of(world.cells)), "OR")
    return from_tree(marks)


def _area(region: Region) -> Pattern:
    return from_tree(placed_cells(region))


def _own_cycle(subject: Subject, settler: Settler, cells: Pattern, watch: int) -> Cycle | None:
    """A cycle in one place, if these cells go through all of it in `watch` generations."""
    settler.load(tree_of(cells))
    if shape := settler.whole_shape(min(watch, LONGEST_KEPT)):
        return None if any(shape.displacement) else Cycle(shape.period, 0)
    cycle = cycle_within(subject, cells, watch, watch // 4) if watch > LONGEST_KEPT else None
    fits = cycle and not any(cycle.displacement) and cycle.since + cycle.period <= watch
    return cycle if fits else None


def short_periods(subject: Subject) -> Iterator[Analysis | None]:
    """For a large pattern, this is much quicker than settling it."""
    if subject.cells.population > SMALL_POPULATION:
        yield from _in_regions(subject, [FIRST_WATCH])


def long_periods(subject: Subject) -> Iterator[Analysis | None]:
    return _in_regions(subject, [*(age // 2 for age in subject.horizons[:-1]), subject.generations])


def _in_regions(subject: Subject, limits: list[int]) -> Iterator[Analysis | None]:
    """A turn for each limit on the regions' own periods. Each watch is four times the last."""
    cycles: dict[Region, Cycle] = {}
    left_out: set[Region] = set()  # back already, and so no longer run
    watch, left_out_marks = FIRST_WATCH, Pattern()
    with subject.settler() as settler:  # one throughout, since a region is known by its shape there
        for limit in limits:
            if not _may_be_collection(subject):  # other methods may have reached later ages
                return
            while watch <= min(limit, subject.generations):
                running = subject.cells - left_out_marks
                settler.load(tree_of(left_out_marks | _marks(subject, running, watch)))
                regions = set(settler.groups())
                if reached := left_out - regions:  # the run is made again with those in
                    left_out -= reached
                    left_out_marks -= union(map(_area, reached))
                    continue
                if len(regions) < 2:
                    return
                for region in regions - cycles.keys():
                    if cycle := _own_cycle(subject, settler, subject.cells & _area(region), watch):
                        cycles[region], limit = cycle, max(limit, PATIENCE * cycle.period)
                back = {region: cycles[region] for region in regions & cycles.keys()}
                if len(back) == len(regions):
                    period = lcm(*{cycle.period for cycle in back.values()})
                    since = max(cycle.since for cycle in back.values())
                    evidence = "each part comes back exactly, out of the others' reach"
                    yield in_cycle(subject, Cycle(period, since), evidence)
                    return
                # Still lifes cost nothing to run, and are often needed later, to turn a glider.
                leaving = {region for region in back.keys() - left_out if back[region].period > 2}
                left_out |= leaving
                left_out_marks |= union(map(_area, leaving))
                watch *= 4
            yield None
