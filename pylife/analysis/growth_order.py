"""The power of time that a growing population follows, seen as its age doubles again and again."""

from __future__ import annotations

from contextlib import suppress
from functools import cached_property
from itertools import pairwise
from math import log2

from pylife._core.hashlife import HashEngine
from pylife.analysis.analyze_job import Job
from pylife.analysis.analyze_result import Analysis
from pylife.analysis.analyze_work import Allowance, work_per_generation
from pylife.errors import LifeError
from pylife.text import brief_number
from pylife.values.pattern import Pattern

LEAST_GAIN = 2500  # cells, which a methuselah seldom gains
LEAST_GENERATIONS = 2048  # with fewer allowed, growth is not followed
LAST_AGE = 1 << 32  # times the pattern's width
DOUBLINGS_COMPARED = 3
SPAN = 8  # doublings over which a power is taken at the last age
TOLERANCE = 0.2  # between their powers, and between a power and a whole number that it is taken for
LEAST_ORDER = 0.4
OLD_AGE = 1 << 18
# Younger growth counts if its order is whole: by its gain in a doubling, and how far it wavers.
YOUNG_GROWTH = (LEAST_GAIN, 0.05), (50_000, 0.4)
# Work, as analyze_work.py counts it.
LEAST_WORK = 200_000  # ample for a small gun
FIRST_WORK_FOR_A_GAIN, MOST_WORK_FOR_A_GAIN = 6_000_000, 100_000_000
# After an order is first seen, in case the growth ends or changes. A fraction is often a change.
WORK_TO_CONFIRM: dict[float, int] = {1: 1_000_000, 2: 400_000}
WORK_FOR_A_FRACTION = 2_000_000
DOUBLING_SHARE = 1 / 4  # of the work that is left, so that chaos is given up early
# Work that rose so many times in one doubling is expected to rise as much in the next.
CHAOTIC_RISE, STEEPEST_RISE = 3, 8


class GrowthWatch:
    """Follows a pattern on HashLife. What is regular reaches vast ages, and chaos grows large."""

    def __init__(self, job: Job) -> None:
        self._job, self._width = job, max(job.box[2:]) if job.box else 1
        self._populations: list[int] = []  # at ages 2, 4, 8 and so on
        self._order: float | None = None
        self._nodes_stepped = [0, 0]  # in each doubling
        self._work_for_a_gain = FIRST_WORK_FOR_A_GAIN

    @cached_property
    def _hashlife(self) -> HashEngine | None:
        """None if it cannot take the pattern. More threads would blur its count of nodes."""
        with suppress(LifeError):
            engine = self._job.world(engine="hash", threads=1)._driver.engine
            return engine if isinstance(engine, HashEngine) else None
        return None

    @property
    def age(self) -> int:
        """How far it has been followed."""
        return 1 << len(self._populations) if self._populations else 0

    def latest(self) -> Pattern:
        """The cells at that age."""
        job, engine = self._job, self._hashlife
        if engine and engine.epoch == job.cells.epoch + self.age and self.age not in job.snapshots:
            metadata = job.cells._metadata._replace(epoch=engine.epoch)
            job.snapshots.keep(self.age, Pattern._of(engine.snapshot(), metadata))
        return job.snapshots.at(self.age)

    @property
    def _has_ended(self) -> bool:
        return 2 * self.age > LAST_AGE * self._width

    @property
    def levelled_off(self) -> bool:
        """Whether it was followed to the last age, and was no longer growing by then."""
        return self._has_ended and not self._order

    def follow(self, work: float = LEAST_WORK) -> Analysis | None:
        """Follows it on with so much more work at most, and says if it grows."""
        if self._job.generations < LEAST_GENERATIONS:
            return None
        confirming = 0.0  # the work spent since the present order was first seen
        while not self._has_ended:
            if not (order := self._order):
                spent = self._double(work * DOUBLING_SHARE)
                work -= spent or 0
            else:
                spent = self._double(WORK_TO_CONFIRM.get(order, WORK_FOR_A_FRACTION) - confirming)
                confirming = confirming + (spent or 0) if self._order == order else 0
            if spent is None:
                break
        if not self._order:
            return None
        evidence = (
            f"its population follows its age to the power {self._order}, up to age "
            f"{brief_number(self.age)}"
        )
        return self._job.result("grows", evidence, order=self._order)

    def follow_gain(self, population: int, least_work: float = 0) -> Analysis | None:
        """Follows it on for longer each time, once it has gained enough cells to suggest growth."""
        if max([population, *self._populations[-1:]]) - self._job.cells.population < LEAST_GAIN:
            return None
        work = min(max(self._work_for_a_gain, least_work), MOST_WORK_FOR_A_GAIN)
        self._work_for_a_gain *= 4
        found = self.follow(work)
        if not found and not self._has_ended and self._work_on_tiles() < work:
            self._hashlife = None  # it has had its turn, and is slow on chaos
        return found

    def _work_on_tiles(self) -> float:
        """For the next doubling."""
        return max(self.age, 2) * work_per_generation(self._job, self.latest())

    def _double(self, most_work: float) -> float | None:
        """Goes on to twice the age, and returns the work. None if that would take too much."""
        job, age = self._job, max(2 * self.age, 2)
        with (allowance := Allowance(most_work)):
            if engine := self._hashlife:
                work: float = self._step_hashlife(engine, job.cells.epoch + age, allowance)
                self._populations.append(engine.population)
            else:
                allowance.check(work := self._work_on_tiles())
                self._populations.append(job.snapshots.at(age).population)
            self._order = self._order_seen()
            if age < 2 * job.generations:  # other searches will start from here
                self.latest()
            return work
        return None

    def _step_hashlife(self, engine: HashEngine, epoch: int, allowance: Allowance) -> int:
        """Where an earlier try stopped is up to the clock, so its nodes count again."""
        *_, before, last = self._nodes_stepped
        if last > CHAOTIC_RISE * before > 0:
            allowance.check(last * min(last / before, STEEPEST_RISE))
        start = sum(self._nodes_stepped)
        while engine.epoch < epoch:
            allowance.check(engine.nodes_stepped - start)
            self._job.checkpoint()
            engine.advance(epoch - engine.epoch)
        allowance.check(work := engine.nodes_stepped - start)
        self._nodes_stepped.append(work)
        return work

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

    def _order_seen(self) -> float | None:
        if self.age < 4 * self._width or len(powers := self._powers()) < DOUBLINGS_COMPARED:
            return None
        gain = self._populations[-1] - self._populations[-2]
        powers = [min(power, 2) for power in powers]  # nothing keeps outgrowing light speed
        power = sum(powers[-2:]) / 2
        whole = round(power) if abs(power - round(power)) < TOLERANCE else 0
        wavering = max(abs(each - whole) for each in powers)
        if whole and any(gain >= least and wavering < most for least, most in YOUNG_GROWTH):
            return whole
        steady = max(powers) - min(powers) <= TOLERANCE and power >= LEAST_ORDER
        return (whole or round(power, 1)) if steady and self.age >= OLD_AGE else None
