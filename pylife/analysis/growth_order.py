"""The power of time that a growing population follows, seen as its age doubles again and again."""

from __future__ import annotations

import time
from contextlib import suppress
from functools import cached_property
from itertools import pairwise
from math import log2

from pylife.analysis.analyze_inquiry import Inquiry
from pylife.analysis.analyze_result import Analysis
from pylife.errors import LifeError
from pylife.text import brief_number
from pylife.world import World

LEAST_GAIN = 2500  # cells, which a methuselah seldom gains
LEAST_BUDGET = 2048  # generations; with fewer allowed, growth is not followed
LAST_AGE = 1 << 32  # times the pattern's width
DOUBLINGS_COMPARED = 3
TOLERANCE = 0.2  # between their powers, and between a power and a whole number that it is taken for
LEAST_ORDER = 0.4
# Growth counts once it is this old, or this large and much faster than linear.
OLD_AGE, LARGE_POPULATION = 1 << 18, 100_000
LOOK_SECONDS, ENOUGH_SECONDS = 0.6, 0.2  # the second is for growth that counts already


class _Paused(Exception):
    pass


class GrowthWatch:
    """Follows a pattern on HashLife. What is regular reaches vast ages, and chaos grows large."""

    def __init__(self, inquiry: Inquiry) -> None:
        self._inquiry, self._deadline, self._born = inquiry, 0.0, time.process_time()
        self._width = max(inquiry.box[2:]) if inquiry.box else 1
        self._populations: list[int] = []  # at ages 2, 4, 8 and so on

    @cached_property
    def world(self) -> World:
        world = self._inquiry.world()
        with suppress(LifeError):  # a rule or grid that HashLife does not take
            return world.replace(engine="hash")
        return world

    def _tick(self, *_: object) -> None:
        self._inquiry.checkpoint()
        if time.process_time() > self._deadline:
            raise _Paused

    def look(self, population: int, seconds: float = LOOK_SECONDS) -> Analysis | None:
        """Follows it on for `seconds` if it has reached a `population` that suggests growth.

        Otherwise it takes only half as long as the inquiry has spent since the watch began.
        """
        inquiry, started = self._inquiry, time.process_time()
        if inquiry.generations < LEAST_BUDGET:
            return None
        if population - inquiry.cells.population < LEAST_GAIN:
            seconds = (started - self._born) / 2
        with suppress(_Paused):
            while (age := 2 << len(self._populations)) <= LAST_AGE * self._width:
                self._deadline = started + (ENOUGH_SECONDS if self._order() in (1, 2) else seconds)
                self._tick()
                self.world.step(inquiry.cells.epoch + age - self.world.epoch, self._tick)
                self._populations.append(self.world.population)
        if not (order := self._order()):
            return None
        age_seen = brief_number(1 << len(self._populations))
        evidence = f"its population follows its age to the power {order}, up to age {age_seen}"
        return inquiry.found("grows", evidence, order=order)

    def _order(self) -> float | None:
        # Gains leave out the cells that it started with.
        gains = [b - a for a, b in pairwise(self._populations[-DOUBLINGS_COMPARED - 2 :])]
        age = 1 << len(self._populations)
        if len(gains) <= DOUBLINGS_COMPARED or min(gains) <= 0 or age < 4 * self._width:
            return None
        powers = [log2(later / earlier) for earlier, later in pairwise(gains)]
        power = min(sum(powers[-2:]) / 2, 2)  # nothing keeps outgrowing the square of light speed
        steady = max(powers) - min(powers) <= TOLERANCE and age >= OLD_AGE and power >= LEAST_ORDER
        explodes = min(powers) > 1.6 and power > 2 - TOLERANCE and gains[-1] >= LARGE_POPULATION
        if not steady and not explodes:
            return None
        return round(power) if abs(power - round(power)) < TOLERANCE else round(power, 1)
