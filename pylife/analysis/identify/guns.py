"""The source of linear growth: a gun, or a puffer or rake, with its period and velocity."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import cache, partial
from itertools import pairwise, takewhile
from math import isqrt, lcm
from typing import NamedTuple

from pylife.analysis.identify.result import Analysis
from pylife.analysis.identify.subject import Allowance, Subject, result
from pylife.geometry import Box, Cell, grown
from pylife.pattern import Pattern, from_tree, tree_of
from pylife.text import brief_number
from pylife.world import World

AGES = 128, 512, 2048, 8192, 32_768, 131_072  # at each, it is watched for half as long again
GUN_MARGIN = 32
PUFFER_MARGIN = 256  # it may have set off late, or from one side
SLOWEST = 1000  # generations in a velocity's lowest terms
MOST_PERIODS_COMPARED, GENERATIONS_COMPARED = 8, 4096
MOST_WORK, WORK_FOR_A_LOOK = 3_000_000, 50
TIME_TO_MOVE = 2 * 67  # generations: blinkers are back, but few ships are in the place of another


class Window(NamedTuple):
    """A box that moves by (dx, dy) in every `stride` generations."""

    start: Box
    dx: int
    dy: int
    stride: int

    def shift(self, generations: int) -> Cell:
        return self.dx * generations // self.stride, self.dy * generations // self.stride

    def trails(self, other: Window) -> bool:
        """Whether the other moves the same way, and faster."""
        (dx, dy), (its_dx, its_dy) = self.shift(SLOWEST**2), other.shift(SLOWEST**2)
        in_line = self.dx * other.dy == self.dy * other.dx
        return in_line and dx * its_dx + dy * its_dy > dx * dx + dy * dy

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


def _window(start: Box, vx: Fraction, vy: Fraction) -> Window:
    stride = lcm(vx.denominator, vy.denominator)
    around = grown(start, PUFFER_MARGIN if vx or vy else GUN_MARGIN)
    return Window(around, int(vx * stride), int(vy * stride), stride)


def find_source(subject: Subject, far: Pattern) -> Analysis | None:
    """Looks through windows that follow a pattern, which has grown linearly into `far`."""
    start, blocks = subject.cells.bbox, tree_of(subject.cells).block_count
    if not subject.has_objects or not start or blocks * AGES[0] > MOST_WORK:
        return None
    at_rest, moving = (
        _window(start, Fraction(0), Fraction(0)),
        cache(partial(_moving_windows, subject, start, far)),
    )
    with (allowance := Allowance(MOST_WORK)):
        for age in takewhile(min(subject.generations, far.epoch // 4).__ge__, AGES):
            source_in = partial(_source_in, subject, subject.at(age), far, allowance)
            if found := source_in(at_rest):
                return found
            for window in (windows := moving()):
                if found := source_in(window):
                    # The tail of a growing ship recurs too, and it leaves nothing behind.
                    is_tail = not at_rest.cells(far) and any(map(window.trails, windows))
                    return None if is_tail else found
    return None


def _moving_windows(subject: Subject, start: Box, far: Pattern) -> list[Window]:
    """A puffer is at an extreme of the cells that change, or of those that stay."""
    later = subject.after(far, TIME_TO_MOVE)
    slowest = min(SLOWEST, 1 + isqrt(far.epoch // (4 * max(start[2:]))))

    def speed(distance: int) -> Fraction:
        return Fraction(distance, far.epoch).limit_denominator(slowest)

    places = {*_extremes(far ^ later), *_extremes(far & later)}
    velocities = {(speed(x - start.x), speed(y - start.y)) for x, y in places}
    return [_window(start, *velocity) for velocity in sorted(velocities - {(0, 0)})]


def _period_in(
    subject: Subject, window: Window, world: World, allowance: Allowance, work: float
) -> int | None:
    """Steps until the window shows the same again. Each generation takes so much work.

    Comparing it all is slow, so a cell is kept from each failure, and those are compared first.
    """
    first, samples = window.cells(world.cells), list[tuple[int, int, int]]()
    for period in range(window.stride, world.epoch // 2 + 1, window.stride):
        allowance.spend(WORK_FOR_A_LOOK + window.stride * work)
        world.step(window.stride, subject.checkpoint)
        dx, dy = window.shift(world.epoch)
        if all(world[x + dx, y + dy] == state for x, y, state in samples):
            now = window.cells(world.cells)
            if now == first:
                return period
            differing = from_tree(tree_of(first).combined(tree_of(now), "DIFFER"))
            x, y = next(iter(differing & first or differing))
            samples.append((x, y, tree_of(first).state_at(x, y)))
    return None


def _source_in(
    subject: Subject, cells: Pattern, far: Pattern, allowance: Allowance, window: Window
) -> Analysis | None:
    goal = window.cells(far)
    if not goal.population / 2 < window.cells(cells).population < 2 * goal.population:
        return None  # they are hardly two phases of one thing
    world, work = subject.world(cells, engine="tiles"), subject.work_per_generation(cells)
    period = _period_in(subject, window, world, allowance, work)
    if not period or (period == 1 and not any(window.shift(period))):
        return None

    first_gain, periods = world.population - cells.population, GENERATIONS_COMPARED // period
    periods_to_far, phase = divmod(far.epoch - world.epoch, period)
    # A gain may depend on the phase, so gains are taken at whole periods from the start.
    first = -(-world.epoch // period) * period
    ends = [first + n * period for n in range(min(max(periods, 1), MOST_PERIODS_COMPARED) + 1)]
    like_far, populations = world.epoch + phase, {}
    for epoch in sorted({like_far, *ends}):
        allowance.spend((epoch - world.epoch) * work)
        world.step(epoch - world.epoch, subject.checkpoint)
        populations[epoch] = world.population
        if epoch == like_far and window.cells(world.cells) != goal:
            return None
    # What a gun has made recurs too, but too soon for each period to bring a like gain.
    gains = {populations[end] - populations[start] for start, end in pairwise(ends)}
    if max(first_gain, *gains) >= 3 * min(first_gain, *gains):
        return None
    exact = len(gains) == 1 and not (far.population - populations[like_far]) % periods_to_far
    source = "puffer" if window.dx or window.dy else "gun"
    return result(
        subject,
        "grows",
        f"a {source} in it recurs, and still does at age {brief_number(far.epoch)}",
        order=1,
        period=period,
        displacement=window.shift(period),
        growth=gains.pop() if exact else None,
    )
