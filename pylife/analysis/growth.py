"""Recognising steady growth: guns, puffers and their like."""

from __future__ import annotations

from fractions import Fraction
from itertools import product
from operator import sub
from typing import NamedTuple

from pylife.analysis.analyze_inquiry import Inquiry
from pylife.analysis.analyze_result import Analysis
from pylife.values.geometry import Box, Cell
from pylife.values.pattern import Pattern
from pylife.values.view import View

LEAST_PERIODS_AHEAD = 1 << 32
MOST_POPULATION_PERIODS = 12  # in one period of the engine
MOST_SPOTS = 4
MOST_CELLS_WATCHED = 1 << 31  # over all the generations whose populations are compared
GUN_MARGIN = 32
PUFFER_MARGIN = 256  # it may have set off late, or from one side
LARGEST_ENGINE = 1 << 22  # cells in its box


class Growth(NamedTuple):
    """An engine that moves by `displacement` and adds `cells` in every period."""

    period: int
    displacement: Cell | None
    cells: int


def _steady_gain(populations: list[int]) -> tuple[int, int] | None:
    """The shortest period with one positive gain throughout, and that gain."""
    changes = "".join(
        map(chr, (change % 0xD000 for change in map(sub, populations[1:], populations)))
    )
    period = changes.find(changes[: len(changes) // 2], 1)
    if period < 0 or not changes.startswith(changes[period:]):
        return None
    gain = populations[period] - populations[0]
    return (period, gain) if gain > 0 else None


def _velocities(start: Box, changes: Pattern) -> list[tuple[Fraction, Fraction]]:
    """How an engine may move: not at all, or to a corner or a lone spot of the distant activity."""
    view = View.fitting(changes.bbox, 32, 32)
    side, pixels = 1 << view.zoom, changes.raster(view).pixels
    lit = [divmod(at, view.width) for at, pixel in enumerate(pixels) if pixel]
    boxes = [changes.crop((view.x + x * side, view.y + y * side, side, side)).bbox for y, x in lit]

    spots = [box for box in boxes if box and box.width * box.height <= LARGEST_ENGINE]

    if len(spots) > MOST_SPOTS:  # the samples of a line, not lone spots
        spots = []

    def speed(distance: int) -> Fraction:
        return Fraction(distance, changes.epoch).limit_denominator(1000)

    moving = {
        (speed(x - start.x), speed(y - start.y))
        for box in filter(None, [changes.bbox, *spots])
        for x, y in product((box.x, box.right), (box.y, box.bottom))
    }
    return [(Fraction(0), Fraction(0)), *sorted(moving)]


def _engine_period(
    inquiry: Inquiry, cells: Pattern, start: Box, velocity: tuple[Fraction, Fraction], limit: int
) -> int | None:
    """The period of what is seen through the starting box, if it has glided at that velocity."""
    world, epoch = inquiry.world(cells), cells.epoch
    margin = PUFFER_MARGIN if any(velocity) else GUN_MARGIN
    left, top = (int(speed * epoch) - margin for speed in velocity)
    size = start.width + 2 * margin, start.height + 2 * margin

    def window() -> bytearray | None:
        dx, dy = (speed * (world.epoch - epoch) for speed in velocity)
        if dx.denominator > 1 or dy.denominator > 1:
            return None
        return world.raster(View(start.x + left + int(dx), start.y + top + int(dy), *size)).pixels

    first = window()
    for period in range(1, limit + 1 if first and any(first) else 0):
        world.step(1, inquiry.checkpoint)
        if window() == first:
            world.step(period, inquiry.checkpoint)
            return period if window() == first else None
    return None


def _confirmed(
    inquiry: Inquiry, start: Box, cells: Pattern, populations: list[int]
) -> Growth | None:
    """Growth that shows in the latest `populations`, and still holds billions of periods later.

    `cells` are the pattern at the last of them, with its epoch counted from when it filled `start`.
    """
    steady = _steady_gain(populations)
    if not steady or not cells.bbox or not cells.rule or cells.rule.range > 1:
        return None
    period, gain = steady
    periods = max(LEAST_PERIODS_AHEAD, 1 << 2 * max(cells.bbox[2:]).bit_length())
    far, done = inquiry.world(cells).replace(engine="hash"), 0
    while done < periods:  # in stages, since a false start can be slow to follow
        stage = max(15 * done, 16)
        far.step(stage * period, inquiry.checkpoint)
        done += stage
        if far.population != cells.population + done * gain:
            return None

    found, far_cells = Growth(period, None, gain), far.cells
    if start.width * start.height > LARGEST_ENGINE:
        return found
    limit = MOST_POPULATION_PERIODS * period
    far.step(limit, inquiry.checkpoint)
    for vx, vy in _velocities(start, far_cells ^ far.cells):
        own = _engine_period(inquiry, far_cells, start, (vx, vy), limit)
        # What an engine leaves behind recurs too, but sooner.
        if own and own % period == 0 and (own > found.period or found.displacement is None):
            found = Growth(own, (int(vx * own), int(vy * own)), gain * own // period)
    return found


def steady_growth(inquiry: Inquiry, later: Pattern) -> Analysis | None:
    """A gun or a puffer, if the pattern has become one by the time that it is `later`."""
    with inquiry.settler() as settler:
        settler.load(later._tree)
        populations = settler.populations(
            min(later.epoch // 3, MOST_CELLS_WATCHED // (later.population + 1))
        )
        later = later._with(settler.snapshot()).replace(epoch=later.epoch + len(populations))
    if not inquiry.box or not (found := _confirmed(inquiry, inquiry.box, later, populations)):
        return None
    evidence = "it gains the same in every period, and still does billions of periods later"
    fields = {"period": found.period, "displacement": found.displacement, "growth": found.cells}
    return inquiry.found("grows", evidence, None, order=1, **fields)
