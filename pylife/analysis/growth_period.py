"""The engine behind linear growth: a gun, or a puffer or rake, with its period and velocity."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise, product
from math import isqrt, lcm
from typing import NamedTuple

from pylife.analysis.analyze_job import Job
from pylife.analysis.analyze_result import Analysis
from pylife.text import brief_number
from pylife.values.geometry import Box, Cell
from pylife.values.pattern import Pattern
from pylife.world import World

AGES = 128, 512, 2048, 8192, 32_768  # at each, an engine is watched for half as long again
GUN_MARGIN = 32
PUFFER_MARGIN = 256  # it may have set off late, or from one side
SLOWEST = 1000  # generations in a velocity's lowest terms
PERIODS_COMPARED = 8
TIME_TO_MOVE = 2 * 67  # generations: blinkers are back, but few ships are in the place of another


class Window(NamedTuple):
    """A box that moves by (dx, dy) in every `stride` generations."""

    start: Box
    dx: int
    dy: int
    stride: int

    def shift(self, generations: int) -> Cell:
        return self.dx * generations // self.stride, self.dy * generations // self.stride

    def cells(self, whole: Pattern) -> Pattern:
        """What it shows of a pattern, moved back to where it started."""
        dx, dy = self.shift(whole.epoch)
        return whole.shift(-dx, -dy).crop(self.start)


def _extremes(cells: Pattern) -> Iterator[Cell]:
    """Both ends of what lies along each side of their box."""
    if box := cells.bbox:
        rows = [(box.x, y, box.width, 1) for y in (box.y, box.bottom - 1)]
        columns = [(x, box.y, 1, box.height) for x in (box.x, box.right - 1)]
        for side in filter(None, (cells.crop(line).bbox for line in rows + columns)):
            yield from ((side.x, side.y), (side.right, side.bottom))


def _windows(start: Box, far: Pattern, later: Pattern) -> list[Window]:
    """Where an engine may be: at the start, or at an extreme of what changes or of what stays."""
    slowest = min(SLOWEST, 1 + isqrt(far.epoch // (4 * max(start[2:]))))

    def speed(distance: int) -> Fraction:
        return Fraction(distance, far.epoch).limit_denominator(slowest)

    places = {*_extremes(far ^ later), *_extremes(far & later)}
    velocities = {(speed(x - start.x), speed(y - start.y)) for x, y in places}
    windows = []
    for vx, vy in [(Fraction(0), Fraction(0)), *sorted(velocities - {(0, 0)})]:
        stride = lcm(vx.denominator, vy.denominator)
        gap = PUFFER_MARGIN if vx or vy else GUN_MARGIN
        around = Box(start.x - gap, start.y - gap, start.width + 2 * gap, start.height + 2 * gap)
        windows.append(Window(around, int(vx * stride), int(vy * stride), stride))
    return windows


def _period_in(job: Job, world: World, window: Window, limit: int) -> int | None:
    """Steps until the window shows the same again.

    Comparing it all is slow, so a cell is kept from each failure, and those are compared first.
    """
    first, telling = window.cells(world.cells), list[tuple[int, int, int]]()
    for period in range(window.stride, limit + 1 if first else 0, window.stride):
        world.step(window.stride, job.checkpoint)
        dx, dy = window.shift(world.epoch)
        if all(world[x + dx, y + dy] == state for x, y, state in telling):
            now = window.cells(world.cells)
            if now == first:
                return period
            differing = Pattern._of(first._tree.combined(now._tree, "DIFFER"))
            x, y = next(iter(differing & first or differing))
            telling.append((x, y, first._tree.state_at(x, y)))
    return None


def _engine(job: Job, cells: Pattern, window: Window, far: Pattern) -> Analysis | None:
    world = job.world(cells).replace(engine="tiles")
    period = _period_in(job, world, window, cells.epoch // 2)
    if not period or (period == 1 and not any(window.shift(period))):
        return None
    world.step((far.epoch - world.epoch) % period, job.checkpoint)
    if window.cells(world.cells) != window.cells(far):
        return None
    populations = [world.population]
    for _ in range(PERIODS_COMPARED):
        world.step(period, job.checkpoint)
        populations.append(world.population)
    # What an engine has made recurs too, but too soon for each period to bring a like gain.
    gains = [later - earlier for earlier, later in pairwise(populations)]
    if max(gains) >= 2 * min(gains):
        return None
    exact = far.population == world.population + gains[0] * (far.epoch - world.epoch) // period
    return job.result(
        "grows",
        f"its engine recurs and adds cells, and still does at age {brief_number(far.epoch)}",
        order=1,
        period=period,
        displacement=window.shift(period),
        growth=gains[0] if exact else None,
    )


def as_gun_or_puffer(job: Job, far_world: World, seconds: float) -> Analysis | None:
    """For a pattern that has grown linearly into `far_world`, which is stepped a little more."""
    assert job.box
    with job.at_most(seconds):
        far, world = far_world.cells, job.world()
        far_world.step(TIME_TO_MOVE, job.checkpoint)
        windows = _windows(job.box, far, far_world.cells)
        for age, window in product(AGES, windows):
            if age > job.generations:
                break
            world.step(age - world.epoch, job.checkpoint)
            if found := _engine(job, world.cells, window, far):
                return found
    return None
