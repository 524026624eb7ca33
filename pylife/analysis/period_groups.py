"""A pattern that ends as a few groups of cells, which each recur at a velocity of their own.

It finds ships and oscillators whose pieces lie too far apart for a settler to put together.
"""

from __future__ import annotations

from bisect import bisect_left
from dataclasses import replace

from pylife.analysis.analyze_job import Job
from pylife.analysis.analyze_result import Analysis
from pylife.analysis.growth_order import LEAST_GAIN
from pylife.analysis.period import cycle_within
from pylife.analysis.snapshots import Snapshots
from pylife.analysis.union import union
from pylife.engines.recurrence import Cycle
from pylife.values.pattern import Pattern

MOST_GROUPS = 16
LONGEST_LIFE = 1 << 62  # that can be bisected
NEAREST = 1 << 16  # groups drift at least one cell apart in so many generations


class _Group:
    """Cells that are in a cycle."""

    def __init__(self, job: Job, cells: Pattern, cycle: Cycle) -> None:
        self.cycle, self._age, self._phases = cycle, cells.epoch, Snapshots(cells, job.after)

    def at(self, age: int) -> Pattern:
        """As it would be at any age, if it had always been in its cycle."""
        periods, phase = divmod(age - self._age, self.cycle.period)
        dx, dy = self.cycle.displacement
        return self._phases.at(phase).shift(periods * dx, periods * dy)


def _groups(job: Job, far: Pattern, limit: int) -> list[_Group] | None:
    found: list[_Group] = []
    reach = far.epoch // NEAREST
    while box := far.bbox:
        x, y = next(iter(far.crop((box.x, box.y, box.width, 1))))
        cells = far.crop((x - reach, y - reach, 2 * reach, 2 * reach))
        # At ages that are powers of two, a replicator too may be only a few small groups.
        most_cells = 2 * cells.population + LEAST_GAIN
        cycle = len(found) < MOST_GROUPS and cycle_within(job, cells, limit, 0, most_cells)
        if not cycle or cycle.since > far.epoch:
            return None
        found.append(_Group(job, cells, cycle))
        far -= cells
    return found


def _lifespan(job: Job, groups: list[_Group], far_age: int) -> int | None:
    """The age from which the pattern is these groups. Its powers of two are known already."""

    def has_settled(age: int) -> bool:
        return job.snapshots.at(age) == union(group.at(age) for group in groups)

    last = 1 << (min(job.generations, far_age, LONGEST_LIFE) - 1).bit_length()
    if has_settled(0):
        return 0
    if not has_settled(last):
        return None
    lifespan = bisect_left(range(last), True, key=has_settled)
    return lifespan if lifespan <= job.generations else None


def as_groups(job: Job, far: Pattern, limit: int) -> Analysis | None:
    """What the pattern is, if it becomes groups whose periods are about `limit` at most.

    `far` is the pattern at a vast age. Groups that set out from one place, and are so far apart by
    then, can never meet again.
    """
    groups = _groups(job, far, min(limit, job.generations))
    if groups is None or (lifespan := _lifespan(job, groups, far.epoch)) is None:
        return None
    if not groups:
        return job.dead(lifespan)
    if len(groups) == 1:
        return job.in_cycle(replace(groups[0].cycle, since=lifespan))
    evidence = f"it becomes {len(groups)} groups that each recur, and that move apart for ever"
    return job.settled(lifespan, evidence)
