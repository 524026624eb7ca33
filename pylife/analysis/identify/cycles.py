"""Whether a pattern comes back: as a whole, after a given period, or in parts that keep apart."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache
from math import inf, isqrt, lcm

from pylife._core.settle import PlacedShape, Settler, placed_cells
from pylife.analysis.identify.one_period import occupied
from pylife.analysis.identify.result import Analysis
from pylife.analysis.identify.subject import FIRST_HORIZON, SMALL_POPULATION, WIDEST, Subject
from pylife.engines.recurrence import Cycle, least_period, recurs_moved_by
from pylife.errors import RuleError
from pylife.geometry import Cell, grown
from pylife.pattern import Pattern, from_tree, tree_of, union
from pylife.text import brief_number
from pylife.topology import Graph

SHORT_PERIOD = 256
LEAST_GAIN = 2500  # cells, which a methuselah seldom gains
MOST_GROUPS = 16
NEAREST = 1 << 16  # groups drift at least one cell apart in so many generations


def _gaps_for_period(limit: int) -> list[int]:
    """Generations between looks, such that two see the same phase of any period up to `limit`.

    After looks at n generations in a row, a look at every nth is enough to meet one of them again.
    """
    stride = isqrt(limit) + 1
    return [1] * stride + [stride] * stride


def cycle_within(
    subject: Subject, cells: Pattern, limit: int, warm_up: int, most_cells: float = inf
) -> Cycle | None:
    """Their cycle, if it starts within `warm_up` generations, and its period is `limit` at most."""
    world = subject.world(cells)
    world.watch()
    for generations in [warm_up, *_gaps_for_period(limit)]:
        world.step(generations, subject.checkpoint)
        if world.population > most_cells:
            break
        if cycle := world.watch(subject.checkpoint):
            return cycle
    return None


def _as_cycle(subject: Subject, limit: int) -> Analysis | None:
    limit, most = min(limit, subject.generations), 4 * subject.cells.population + 8 * LEAST_GAIN
    cycle = cycle_within(subject, subject.cells, limit, limit // 4, most)
    return subject.in_cycle(cycle) if cycle else None


def short_cycle(subject: Subject) -> Iterator[Analysis | None]:
    """For a large pattern, this is much quicker than taking it apart."""
    if subject.cells.population > SMALL_POPULATION and not subject.has_b1:
        yield _as_cycle(subject, SHORT_PERIOD)


def long_cycle(subject: Subject) -> Iterator[Analysis | None]:
    for horizon in subject.horizons:
        last = horizon == subject.generations
        if found := _as_cycle(subject, horizon if last else horizon // 2):
            yield found
        yield None


def by_watching(subject: Subject) -> Iterator[Analysis | None]:
    """One run, with a look at each early generation and then as seldom as will show any cycle."""
    world, start = subject.world(), subject.cells.epoch
    on_graph = isinstance(world.topology, Graph)  # where a step costs more than a look
    crowd = inf if world.topology.box or on_graph else world.population + LEAST_GAIN

    def gaps() -> Iterator[int]:
        yield 0
        while (age := world.epoch - start) < subject.generations:
            often = on_graph or age < FIRST_HORIZON
            yield from [1] if often else _gaps_for_period(min(age, subject.generations - age))
        if not on_graph and subject.generations > FIRST_HORIZON:
            yield from _gaps_for_period(subject.generations)

    horizons = subject.horizons[:-1]
    for gap in gaps():
        world.step(gap, subject.checkpoint)
        if cycle := world.watch(subject.checkpoint):
            yield subject.in_cycle(cycle)
            return
        if horizons and (world.epoch - start >= horizons[0] or world.population > crowd):
            yield None
            crowd, horizons = 4 * crowd, horizons[1:]


def with_period(subject: Subject, period: int) -> Analysis:
    """Runs it for just that long. If it is back, the result has its least period."""
    world, start = subject.world(), subject.cells
    background = world.background

    @cache
    def moved_at(age: int) -> Cell | None:
        nonlocal world
        world = subject.world() if world.epoch > start.epoch + age else world
        world.step(start.epoch + age - world.epoch, subject.checkpoint)
        if not start or world.population != start.population or world.background != background:
            return None
        return recurs_moved_by(tree_of(start), tree_of(world.cells), world.topology)

    if moved := moved_at(least := least_period(period, moved_at)):
        return subject.recurring(least, moved)
    return subject.result("unknown", f"it is not back after {brief_number(period)} generations")


def first_age(has_come: Callable[[int], bool], last: int) -> int:
    """The age from which something holds, as it does at `last`."""
    before = -1
    while last - before > 1:
        middle = (before + last + 1) // 2
        before, last = (before, middle) if has_come(middle) else (middle, last)
    return last


def as_groups(subject: Subject, far: Pattern, horizon: int) -> Analysis | None:
    """What the pattern is, if it becomes a few groups whose periods are some horizons at most.

    That finds ships and oscillators whose pieces lie too far apart for a settler to put together.
    `far` is the pattern at a vast age. Groups that set out from one place, and are so far apart by
    then, can never meet again. None means that a later round may tell.
    """
    groups: list[tuple[Subject, Cycle]] = []
    far_age, reach, left = far.epoch, far.epoch // NEAREST, brief_number(far.population)
    limit = min(4 * horizon, subject.generations)
    last = 1 << (min(subject.generations, far_age) - 1).bit_length()
    too_late = subject.unknown(
        f", but at age {brief_number(far_age)} its population is only {left}"
    )

    def in_its_cycle(group: Subject, cycle: Cycle, age: int) -> Pattern:
        periods, phase = divmod(age - far_age, cycle.period)
        dx, dy = cycle.displacement
        return group.at(phase).shift(periods * dx, periods * dy)

    def has_settled(age: int) -> bool:
        return subject.at(age) == union(in_its_cycle(*group, age) for group in groups)

    while box := far.bbox:
        x, y = next(iter(far.crop((box.x, box.y, box.width, 1))))
        cells = far.crop((x - reach, y - reach, 2 * reach, 2 * reach))
        # At ages that are powers of two, a replicator too may be only a few small groups.
        most = 2 * cells.population + LEAST_GAIN
        cycle = len(groups) < MOST_GROUPS and cycle_within(subject, cells, limit, 0, most)
        if not cycle or cycle.since > far_age:
            return too_late if horizon == subject.generations else None
        groups.append((subject._replace(cells=cells, ages={}), cycle))
        if not in_its_cycle(*groups[-1], last) <= subject.at(last):
            return too_late  # it came about later than any other method will look
        far -= cells
    if not has_settled(last):
        return too_late
    lifespan = 0 if has_settled(0) else first_age(has_settled, last)
    if lifespan > subject.generations:
        return too_late
    if len(groups) == 1:
        return subject.in_cycle(replace(groups[0][1], since=lifespan))
    staying = lcm(*(cycle.period for _, cycle in groups if not any(cycle.displacement)))
    evidence = f"it becomes {len(groups)} groups that each recur, and that move apart for ever"
    return subject.settled(lifespan, evidence, period=staying if staying > 2 else None)


# Oscillators side by side. Wherever a cell has been is marked. Regions of marks that are out of
# each other's reach have not affected each other, so once each has come back to its start, the
# whole recurs. Only the regions that are not yet back are run again, for longer.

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
        if 2 * cells.population < population or around.union(cells.bbox or box) != around:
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
                    yield subject.in_cycle(Cycle(period, since), evidence)
                    return
                # Still lifes cost nothing to run, and are often needed later, to turn a glider.
                leaving = {region for region in back.keys() - left_out if back[region].period > 2}
                left_out |= leaving
                left_out_marks |= union(map(_area, leaving))
                watch *= 4
            yield None
