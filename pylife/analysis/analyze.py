"""What is this pattern?"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import chain
from math import inf, isnan
from numbers import Real

from pylife.analysis.analyze_job import Job, OutOfTime
from pylife.analysis.analyze_plane import FIRST_CROWD, FIRST_HORIZON, on_the_plane
from pylife.analysis.analyze_result import Analysis
from pylife.analysis.analyze_work import work_per_generation
from pylife.analysis.growth_order import GrowthWatch
from pylife.analysis.inputs import PatternLike, cells_and_rule
from pylife.analysis.period import gaps_for_period, with_period
from pylife.analysis.replicator import as_replicator
from pylife.arguments import whole_number
from pylife.errors import ArgumentError
from pylife.values.pattern import Pattern
from pylife.values.rule import Rule
from pylife.values.topology import Graph
from pylife.world import World

USUAL_SECONDS = 10
GROWTH_WORK_FACTOR = 16  # times the watch's work so far: about that of its next stretch


def _gaps_between_looks(generations: int, unbroken: int) -> Iterator[int]:
    """After so many generations in a row, it looks as seldom as will still show any cycle."""
    age = min(generations, unbroken)
    yield from (1 for _ in range(age))
    while age < generations:
        gaps = gaps_for_period(min(age, generations - age))
        yield from gaps
        age += sum(gaps)
    if generations > unbroken:
        yield from gaps_for_period(generations)


def _as_a_whole(job: Job) -> Analysis | None:
    """Watches for a cycle. On a tube, and under B0 on the plane, it also looks for growth."""
    world, start, growth = job.world(), job.cells.epoch, GrowthWatch(job)
    on_graph = isinstance(world.topology, Graph)  # where a step costs more than a look
    gaps = _gaps_between_looks(job.generations, job.generations if on_graph else FIRST_HORIZON)
    endless = not world.topology.box and not on_graph
    crowd, horizon = world.population + FIRST_CROWD, FIRST_HORIZON
    for gap in chain([0], gaps):
        world.step(gap, job.checkpoint)
        if cycle := world.watch(job.checkpoint):
            return job.in_cycle(cycle)
        age = world.epoch - start
        if endless and (age >= horizon or world.population > crowd):
            found = as_replicator(job, [job.cells]) if horizon == FIRST_HORIZON else None
            work = GROWTH_WORK_FACTOR * age * work_per_generation(job, world.cells)
            if found := found or growth.follow() or growth.follow_gain(world.population, work):
                return found
            crowd, horizon = 4 * crowd, 4 * horizon
    return None


def analyze(
    pattern: PatternLike,
    rule: Rule | str | None = None,
    *,
    period: int | None = None,
    generations: int = 200_000,
    seconds: float | None = None,
    progress: Callable[[], object] | None = None,
) -> Analysis:
    """Finds what a pattern is by running it, for about so many generations and seconds at most.

    With a `period`, it only checks whether the cells are back after that long, and takes as long as
    it needs unless `seconds` is given. Otherwise `seconds` is 10. A World's `threads` and
    `max_memory` hold here too. `progress()` is called many times a second; raising from it cancels.
    """
    cells, rule = cells_and_rule(pattern, None if rule is None else Rule(rule))
    options = pattern._options if isinstance(pattern, World) else {}
    generations = whole_number(generations, "generations", least=1)
    period = None if period is None else whole_number(period, "the period", least=1)
    if seconds is None:
        seconds = inf if period else USUAL_SECONDS
    elif not isinstance(seconds, Real) or isnan(seconds):
        raise ArgumentError(f"seconds must be a number, not {seconds!r}")
    # A flashing background makes the epoch's parity part of the pattern.
    epoch = cells.epoch % 2 if rule.births_from_nothing else 0
    cells = Pattern._of(cells._tree, cells._metadata._replace(rule=rule, epoch=epoch))
    job = Job(cells, options, generations, seconds, progress)
    try:
        if period:
            return with_period(job, period)
        found = on_the_plane(job) if job.has_objects else _as_a_whole(job)
    except OutOfTime:
        if found := job.fallback:
            return replace(found, evidence=f"{found.evidence}; then the time ran out")
        return job.result("unknown", "the time ran out first")
    return found or job.unknown()
