"""The power of time that a growing population follows, seen as its age doubles again and again."""

from __future__ import annotations

import time
from contextlib import suppress
from functools import cached_property
from itertools import pairwise
from math import log2

from pylife.analysis.analyze_job import Job
from pylife.analysis.analyze_result import Analysis
from pylife.errors import LifeError
from pylife.text import brief_number
from pylife.world import World

LEAST_GAIN = 2500  # cells, which a methuselah seldom gains
LEAST_BUDGET = 2048  # generations; with fewer allowed, growth is not followed
LAST_AGE = 1 << 32  # times the pattern's width
DOUBLINGS_COMPARED = 3
SPAN = 8  # doublings over which a power is taken at the last age
TOLERANCE = 0.2  # between their powers, and between a power and a whole number that it is taken for
LEAST_ORDER = 0.4
OLD_AGE = 1 << 18
# Younger growth counts if its order is whole: by its gain in a doubling, and how far it wavers.
YOUNG_GROWTH = (LEAST_GAIN, 0.05), (50_000, 0.4)
LEAST_SECONDS = 0.01  # ample for a small gun
LOOK_SECONDS, ENOUGH_SECONDS = 0.6, 0.2  # the second is for growth that counts already


class GrowthWatch:
    """Follows a pattern on HashLife. What is regular reaches vast ages, and chaos grows large."""

    def __init__(self, job: Job) -> None:
        self._inquiry, self._born = job, time.process_time()
        self._width = max(job.box[2:]) if job.box else 1
        self._populations: list[int] = []  # at ages 2, 4, 8 and so on

    @cached_property
    def world(self) -> World:
        world = self._inquiry.world()
        with suppress(LifeError):  # a rule or grid that HashLife does not take
            return world.replace(engine="hash")
        return world

    @property
    def _has_ended(self) -> bool:
        return 2 << len(self._populations) > LAST_AGE * self._width

    @property
    def levelled_off(self) -> bool:
        """Whether it was followed to the last age, and was no longer growing by then."""
        return self._has_ended and not self._order()

    def glance(self) -> Analysis | None:
        """Follows it on for half as long as the job has spent so far."""
        return self._follow(max((time.process_time() - self._born) / 2, LEAST_SECONDS))

    def look(self, population: int, seconds: float = LOOK_SECONDS) -> Analysis | None:
        """Follows it on for longer, if it has reached a `population` that suggests growth."""
        gain = population - self._inquiry.cells.population
        if gain < LEAST_GAIN:
            return None
        if not (found := self._follow(seconds)):  # HashLife has had its turn, and is slow on chaos
            self.world = self.world.replace(engine="auto")
        return found

    def _follow(self, seconds: float) -> Analysis | None:
        job = self._inquiry
        if job.generations < LEAST_BUDGET:
            return None
        with job.at_most(seconds):
            while not self._has_ended and self._order() not in (1, 2):
                self._double()
        with job.at_most(ENOUGH_SECONDS):
            while not self._has_ended and self._order():
                self._double()
        if not (order := self._order()):
            return None
        age_seen = brief_number(1 << len(self._populations))
        evidence = f"its population follows its age to the power {order}, up to age {age_seen}"
        return job.result("grows", evidence, order=order)

    def _double(self) -> None:
        job, age = self._inquiry, 2 << len(self._populations)
        self.world.step(job.cells.epoch + age - self.world.epoch, job.checkpoint)
        self._populations.append(self.world.population)

    def _powers(self) -> list[float]:
        """The powers of time over the latest doublings of age; none unless it gained in each."""
        seen = self._populations
        if self._has_ended:  # ships that beat in step make single gains uneven
            spans = zip(
                seen[-DOUBLINGS_COMPARED - SPAN :], seen[-DOUBLINGS_COMPARED:], strict=False
            )
            return [(log2(later) - log2(earlier)) / SPAN for earlier, later in spans if later]
        # Gains leave out the cells that it started with.
        gains = [b - a for a, b in pairwise(seen[-DOUBLINGS_COMPARED - 2 :])]
        return [log2(b / a) for a, b in pairwise(gains)] if gains and min(gains) > 0 else []

    def _order(self) -> float | None:
        powers, age = self._powers(), 1 << len(self._populations)
        if len(powers) < DOUBLINGS_COMPARED or age < 4 * self._width:
            return None
        gain = self._populations[-1] - self._populations[-2]
        powers = [min(power, 2) for power in powers]  # nothing keeps outgrowing light speed
        power = sum(powers[-2:]) / 2
        whole = round(power) if abs(power - round(power)) < TOLERANCE else 0
        wavering = max(abs(each - whole) for each in powers)
        if whole and any(gain >= least and wavering < most for least, most in YOUNG_GROWTH):
            return whole
        steady = age >= OLD_AGE and max(powers) - min(powers) <= TOLERANCE and power >= LEAST_ORDER
        return (whole or round(power, 1)) if steady else None
