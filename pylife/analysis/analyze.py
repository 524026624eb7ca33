"""What is this pattern?"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from math import inf

from pylife.analysis.analyze_job import Job, OutOfTime
from pylife.analysis.analyze_plane import FIRST_CROWD, FIRST_HORIZON, on_the_plane
from pylife.analysis.analyze_result import Analysis
from pylife.analysis.growth_order import LEAST_WORK, GrowthWatch
from pylife.analysis.inputs import PatternLike, cells_and_rule
from pylife.analysis.period import with_period
from pylife.analysis.replicator import as_replicator
from pylife.arguments import whole_number
from pylife.text import brief_number
from pylife.values.pattern import Pattern
from pylife.values.rule import Rule
from pylife.values.topology import Graph
from pylife.world import World

USUAL_SECONDS = 10


def _as_a_whole(job: Job) -> Analysis | None:
    """Watches every generation. On a tube, and under B0 on the plane, it also looks for growth."""
    world, start, growth = job.world(), job.cells.epoch, GrowthWatch(job)
    endless = not world.topology.box and not isinstance(world.topology, Graph)
    crowd, horizon, work = world.population + FIRST_CROWD, FIRST_HORIZON, LEAST_WORK
    while not (cycle := world.watch(job.checkpoint)):
        if world.epoch - start >= job.generations:
            return None
        if endless and (world.epoch - start >= horizon or world.population > crowd):
            found = as_replicator(job, [job.cells]) if horizon == FIRST_HORIZON else None
            if found := found or growth.follow(work) or growth.follow_gain(world.population):
                return found
            crowd, horizon, work = 4 * crowd, 4 * horizon, 4 * work
        world.step(1, job.checkpoint)
    return job.in_cycle(cycle)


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
    it needs unless `seconds` is given. Otherwise `seconds` is 10. A World's `engine`, `threads` and
    `max_memory` hold here too. `progress()` is called many times a second; raising from it cancels.
    """
    cells, rule = cells_and_rule(pattern, None if rule is None else Rule(rule))
    options = pattern._options if isinstance(pattern, World) else {}
    generations = whole_number(generations, "generations", least=1)
    period = None if period is None else whole_number(period, "the period", least=1)
    if seconds is None:
        seconds = inf if period else USUAL_SECONDS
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
    span = brief_number(generations)
    return found or job.result(
        "unknown", f"it does not recur, settle or grow steadily in {span} generations"
    )
