"""Whether a pattern comes back as a whole: soon, or after a period that is given."""

from __future__ import annotations

from math import inf, isqrt

from pylife.analysis.analyze_job import Job
from pylife.analysis.analyze_result import Analysis
from pylife.engines.recurrence import Cycle, prime_factors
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


def _first_return_among(job: Job, ages: set[int]) -> tuple[int, Cell] | None:
    world, start = job.world(), job.cells
    for age in sorted(ages):
        world.step(start.epoch + age - world.epoch, job.checkpoint)
        if displacement := _displacement(start, world):
            return age, displacement
    return None


def with_period(job: Job, period: int) -> Analysis:
    """Runs it for just that long. If it is back, the result has its least period."""
    while True:
        # A shorter period would divide one of these, and they are all on the way.
        ages = {period // factor for factor in (1, *prime_factors(period))}
        if not (back := _first_return_among(job, ages)):
            evidence = f"it is not back after {brief_number(period)} generations"
            return job.result("unknown", evidence)
        if back[0] == period:
            return job.recurring(*back)
        period = back[0]
