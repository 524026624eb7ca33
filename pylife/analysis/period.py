"""Whether a pattern comes back as a whole: soon, or after a period that is given."""

from __future__ import annotations

from functools import cache
from math import inf, isqrt

from pylife.analysis.analyze_job import Job
from pylife.analysis.analyze_result import Analysis
from pylife.engines.periods import least_period
from pylife.engines.recurrence import Cycle
from pylife.text import brief_number
from pylife.values.geometry import Cell
from pylife.values.pattern import Pattern
from pylife.values.topology import Graph
from pylife.world import World


def gaps_for_period(limit: int) -> list[int]:
    """Generations between looks, such that two see the same phase of any period up to `limit`.

    After looks at n generations in a row, a look at every nth is enough to meet one of them again.
    """
    stride = isqrt(limit) + 1
    return [1] * stride + [stride] * stride


def cycle_within(
    job: Job, cells: Pattern, limit: int, warm_up: int, most_cells: float = inf
) -> Cycle | None:
    """Their cycle, if it starts within `warm_up` generations, and its period is `limit` at most."""
    world = job.world(cells)
    world.watch()
    for generations in [warm_up, *gaps_for_period(limit)]:
        world.step(generations, job.checkpoint)
        if world.population > most_cells:
            break
        if cycle := world.watch(job.checkpoint):
            return cycle
    return None


def as_cycle(job: Job, limit: int) -> Analysis | None:
    """What the whole is, if it falls into a cycle of about `limit` generations at most."""
    limit = min(limit, job.generations)
    cycle = cycle_within(job, job.cells, limit, warm_up=limit // 4)
    return job.in_cycle(cycle) if cycle else None


def _displacement(start: Pattern, world: World) -> Cell | None:
    """How far the world's cells are from `start`, if they are the same cells."""
    before, now, grid = start.bbox, world.bbox, world.topology
    if not before or not now or world.population != start.population:
        return None
    if not grid.box and world.background != world.rule.background(start.epoch):
        return None
    slides = not isinstance(grid, Graph)
    dx = now.x - before.x if slides and not grid.width else 0
    dy = now.y - before.y if slides and not grid.height else 0
    return (dx, dy) if start.shift(dx, dy) == world.cells else None


def with_period(job: Job, period: int) -> Analysis:
    """Runs it for just that long. If it is back, the result has its least period."""
    worlds, start = [job.world()], job.cells

    @cache
    def moved_at(age: int) -> Cell | None:
        if worlds[0].epoch > start.epoch + age:
            worlds[0] = job.world()
        worlds[0].step(start.epoch + age - worlds[0].epoch, job.checkpoint)
        return _displacement(start, worlds[0])

    if moved := moved_at(least := least_period(period, moved_at)):
        return job.recurring(least, moved)
    return job.result("unknown", f"it is not back after {brief_number(period)} generations")
