"""A pattern that ends as a few convoys: groups that each recur, at velocities of their own.

It finds ships and oscillators whose pieces lie too far apart for a settler to put together.
"""

from __future__ import annotations

from pylife.analysis.analyze_job import Job
from pylife.analysis.analyze_result import Analysis
from pylife.analysis.period import cycle_within
from pylife.analysis.union import union
from pylife.engines.recurrence import Cycle
from pylife.values.pattern import Pattern

MOST_CONVOYS = 16
NEAREST = 1 << 16  # convoys drift at least one cell apart in so many generations


def _convoys(job: Job, far: Pattern, limit: int) -> list[tuple[Pattern, Cycle]] | None:
    found: list[tuple[Pattern, Cycle]] = []
    reach = far.epoch // NEAREST
    while box := far.bbox:
        x, y = next(iter(far.crop((box.x, box.y, box.width, 1))))
        cells = far.crop((x - reach, y - reach, 2 * reach, 2 * reach))
        cycle = len(found) < MOST_CONVOYS and cycle_within(job, cells, limit)
        if not cycle or cycle.since > far.epoch:
            return None
        found.append((cells, cycle))
        far -= cells
    return found


def _after(job: Job, cells: Pattern, generations: int) -> Pattern:
    world = job.world(cells)
    world.step(generations, job.checkpoint)
    return world.cells


def _first_alike(job: Job, parts: list[Pattern], limit: int) -> int | None:
    """The age from which the pattern is these parts, each run alone. Jumps double, then halve."""
    runs, age, jump, overshot = [job.cells, *parts], 0, 1, False
    if job.cells == union(parts):
        return 0
    while jump and age <= limit:
        later = [_after(job, cells, jump) for cells in runs]
        if later[0] == union(later[1:]):
            overshot = True
        else:
            runs, age = later, age + jump
        jump = jump // 2 if overshot else 2 * jump
    return None if jump else age + 1


def as_convoys(job: Job, far: Pattern, limit: int) -> Analysis | None:
    """What the pattern is, if it is convoys by age `limit`, with periods of about that at most.

    `far` is the pattern at a vast age. Convoys that set out from one place, and are so far apart
    by then, can never meet again.
    """
    limit = min(limit, job.generations)
    if not (convoys := _convoys(job, far, limit)):
        return None

    rewound = []  # each convoy as it would have been at the start
    for cells, cycle in convoys:
        periods, phase = divmod(-far.epoch, cycle.period)
        dx, dy = cycle.displacement
        rewound.append(_after(job, cells, phase).shift(periods * dx, periods * dy))
    if (lifespan := _first_alike(job, rewound, limit)) is None:
        return None
    if len(convoys) == 1:
        return job.in_cycle(Cycle(convoys[0][1].period, lifespan, convoys[0][1].displacement))
    evidence = f"it becomes {len(convoys)} groups that each recur, and that move apart for ever"
    return job.settled(lifespan, _after(job, job.cells, lifespan).population, evidence)
