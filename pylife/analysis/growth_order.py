"""The power of time that a growing population follows, seen as its age doubles again and again."""

from __future__ import annotations

from contextlib import suppress
from functools import cached_property
from itertools import pairwise
from math import log2

from pylife._core.hashlife import HashEngine
from pylife._core.settle import nodes_stepped
from pylife.analysis.analyze_job import Job
from pylife.analysis.analyze_result import Analysis
from pylife.analysis.analyze_work import Allowance, work_per_generation
from pylife.errors import GridError, RuleError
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
WORK_FOR_A_GAIN = 6_000_000
WORK_TO_CONFIRM = 1_000_000  # after an order is first seen, in case the growth ends
DOUBLING_SHARE = 1 / 4  # of the work that is left, so that chaos is given up early
CHAOTIC_RISE = 3  # work that rises so many times in a doubling is expected to rise as much again


class GrowthWatch:
    """Follows a pattern on HashLife. What is regular reaches vast ages, and chaos grows large."""

    def __init__(self, job: Job) -> None:
        self._job, self._width = job, max(job.box[2:]) if job.box else 1
        self.latest = job.cells
        self._populations: list[int] = []  # at ages 2, 4, 8 and so on
        self._order: float | None = None
        self._nodes_stepped = [0, 0]  # in each doubling

    @cached_property
    def _hashlife(self) -> HashEngine | None:
        """None for a rule or grid that it does not take. Threads would blur its count of nodes."""
        with suppress(GridError, RuleError):
            engine = self._job.world(engine="hash", threads=1)._driver.engine
            return engine if isinstance(engine, HashEngine) else None
        return None

    @property
    def age(self) -> int:
        """That of `latest`."""
        return 1 << len(self._populations) if self._populations else 0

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
        to_confirm: float = WORK_TO_CONFIRM
        while not self._has_ended:
            confirming = bool(self._order)
            spent = self._double(to_confirm if confirming else work * DOUBLING_SHARE)
            if spent is None:
                break
            if confirming:
                to_confirm -= spent
            else:
                work -= spent
        if not self._order:
            return None
        evidence = (
            f"its population follows its age to the power {self._order}, up to age "
            f"{brief_number(self.age)}"
        )
        return self._job.result("grows", evidence, order=self._order)

    def follow_gain(self, population: int, work: float = WORK_FOR_A_GAIN) -> Analysis | None:
        """Follows it on for longer, if it has reached a `population` that suggests growth."""
        if population - self._job.cells.population < LEAST_GAIN:
            return None
        if not (found := self.follow(work)):
            self._hashlife = None  # it has had its turn, and is slow on chaos
        return found

    def _double(self, most_work: float) -> float | None:
        """Goes on to twice the age, and returns the work. None if that would take too much."""
        generations = max(self.age, 2)
        with (allowance := Allowance(most_work)):
            if self._hashlife:
                cells, work = self._step_hashlife(self._hashlife, generations, allowance)
            else:
                allowance.check(work := generations * work_per_generation(self._job, self.latest))
                cells = self._job.after(self.latest, generations)
            self.latest = cells
            self._populations.append(cells.population)
            self._order = self._order_seen()
            if self.age < 2 * self._job.generations:
                self._job.snapshots.keep(self.age, cells)
            return work
        return None

    def _step_hashlife(
        self, engine: HashEngine, generations: int, allowance: Allowance
    ) -> tuple[Pattern, float]:
        """Where an earlier try stopped is up to the clock, so its nodes count again."""
        end, start = self.latest.epoch + generations, sum(self._nodes_stepped)
        before, last = self._nodes_stepped[-2:]
        if last > CHAOTIC_RISE * before > 0:
            allowance.check(last * last / before)
        while True:
            allowance.check(work := nodes_stepped(engine) - start)
            if engine.epoch == end:
                break
            self._job.checkpoint()
            engine.advance(end - engine.epoch)
        self._nodes_stepped.append(work)
        return Pattern._of(engine.snapshot(), self.latest._metadata._replace(epoch=end)), work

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
