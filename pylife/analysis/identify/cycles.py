"""Whether a pattern comes back: as a whole, after a given period, or in groups that move apart."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache
from math import inf, isqrt, lcm

from pylife.analysis.identify.result import Analysis
from pylife.analysis.identify.subject import (
    FIRST_HORIZON,
    SMALL_POPULATION,
    Subject,
    in_cycle,
    recurring,
    result,
    settled,
    unknown,
)
from pylife.engines.recurrence import Cycle, least_period
from pylife.geometry import Cell
from pylife.pattern import Pattern, union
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
    return in_cycle(subject, cycle) if cycle else None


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
            yield in_cycle(subject, cycle)
            return
        if horizons and (world.epoch - start >= horizons[0] or world.population > crowd):
            yield None
            crowd, horizons = 4 * crowd, horizons[1:]


def with_period(subject: Subject, period: int) -> Analysis:
    """Runs it for just that long. If it is back, the result has its least period."""
    world, start = subject.world(), subject.cells

    @cache
    def moved_at(age: int) -> Cell | None:
        nonlocal world
        world = subject.world() if world.epoch > start.epoch + age else world
        world.step(start.epoch + age - world.epoch, subject.checkpoint)
        before, now, grid = start.bbox, world.bbox, world.topology
        if not before or not now or world.population != start.population:
            return None
        if not grid.box and world.background != world.rule.background(start.epoch):
            return None
        slides = not isinstance(grid, Graph)
        dx = now.x - before.x if slides and not grid.width else 0
        dy = now.y - before.y if slides and not grid.height else 0
        return (dx, dy) if start.shift(dx, dy) == world.cells else None

    if moved := moved_at(least := least_period(period, moved_at)):
        return recurring(subject, least, moved)
    return result(subject, "unknown", f"it is not back after {brief_number(period)} generations")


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
    too_late = unknown(
        subject, f", but at age {brief_number(far_age)} its population is only {left}"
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
        return in_cycle(subject, replace(groups[0][1], since=lifespan))
    staying = lcm(*(cycle.period for _, cycle in groups if not any(cycle.displacement)))
    evidence = f"it becomes {len(groups)} groups that each recur, and that move apart for ever"
    return settled(subject, lifespan, evidence, period=staying if staying > 2 else None)
