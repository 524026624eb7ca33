"""The power of time that a growing population follows, and the gun or puffer behind it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cache, partial
from itertools import accumulate, pairwise, takewhile
from math import floor, isqrt, lcm, log2
from typing import NamedTuple

from pylife._core.hashlife import HashEngine
from pylife.analysis.identify.cycles import LEAST_GAIN, as_groups, first_age
from pylife.analysis.identify.result import Analysis
from pylife.analysis.identify.subject import FIRST_HORIZON, Allowance, Subject
from pylife.engines.settings import Settings
from pylife.errors import LifeError
from pylife.geometry import Box, Cell, grown
from pylife.pattern import Pattern, from_tree, tree_of
from pylife.text import brief_number
from pylife.topology import Infinite
from pylife.world import World

LAST_AGE = 1 << 32  # times the pattern's width
LOOKS = 4  # in each doubling, so that a sawtooth is not always seen at one phase
COMPARED, SPAN = 3, 8  # doublings whose powers must agree; and that make one at the last age
TOLERANCE = 0.2  # between their powers, and between a power and a whole number that it is taken for
LEAST_ORDER, OLD_AGE = 0.4, 1 << 18
# Younger growth counts if its order is whole: by its gain in a doubling, and how far it wavers.
YOUNG_GROWTH = (LEAST_GAIN, 0.05), (50_000, 0.4)
STEADY = 0.05  # of the rate of linear growth, by which it may differ between those doublings
# The work of a turn follows the pattern's size, and is much more once it has gained many cells.
LEAST_WORK, WORK_FOR_A_GAIN, MOST_WORK = 200_000, 6_000_000, 100_000_000
WORK_TO_CONFIRM = 1_000_000  # after linear growth is first seen, in case it ends or changes


def powers_of_time(totals: Sequence[float]) -> list[float]:
    """The one estimate of growth: from amounts at doubling ages, a power for each but two.

    It compares gains, which leave out what was there at the start. There are none if it ever fell.
    """
    gains = [later - earlier for earlier, later in pairwise(totals)]
    return [log2(b / a) for a, b in pairwise(gains)] if gains and min(gains) > 0 else []


def by_doubling(subject: Subject) -> Iterator[Analysis | None]:
    """What is regular reaches vast ages on HashLife, and chaos grows large."""
    if subject.generations < FIRST_HORIZON or not subject.can_grow:
        return
    watch, for_a_gain = _Watch(subject), WORK_FOR_A_GAIN
    for horizon in subject.horizons:
        work = min(max(horizon * watch.populations[-1] // 10, LEAST_WORK), WORK_FOR_A_GAIN)
        watch.follow(work)
        if not watch.order and not watch.has_ended and watch.gains_by(horizon):
            watch.follow(min(for_a_gain, MOST_WORK), for_a_gain=True)
            for_a_gain *= 4
        age = brief_number(watch.age)
        if watch.order:
            yield watch.growth()
            source = find_source(subject, watch.latest()) if watch.order == 1 else None
            if source and (source.growth or not watch.is_uneven):
                yield source
        elif not watch.populations[-1] and not subject.rule.births_from_nothing:
            yield subject.dead(None)
            yield subject.dead(first_age(lambda age: not subject.at(age), watch.age))
        elif watch.has_ended and watch.falls:
            yield subject.unknown(f": up to age {age} its population keeps rising and falling")
        elif watch.has_ended and subject.has_objects:
            yield from filter(None, [as_groups(subject, watch.latest(), horizon)])
        yield None


class _Watch:
    """Follows a pattern through doubling ages."""

    def __init__(self, subject: Subject) -> None:
        cells = subject.cells
        self._subject, self._width = subject, max(cells.bbox[2:]) if cells.bbox else 1
        self.age, self.populations = 0, [cells.population]  # and then at ages 2, 4, 8 and so on
        self.order: float | None = None
        self._looks: list[int] = []  # the populations at more ages than those
        self._nodes_stepped = [0, 0]  # in each doubling
        self._hashlife: HashEngine | None = None
        with suppress(LifeError):  # more threads would blur its count of nodes
            grid = cells.topology or Infinite()
            settings = Settings.checked(subject.rule, grid, "hash", 1, subject.max_memory)
            stepper = settings.stepper_from(cells.epoch)
            self._hashlife = HashEngine(tree_of(cells), 0, stepper, 1, settings.max_memory)

    @property
    def has_ended(self) -> bool:
        return 2 * self.age > LAST_AGE * self._width or not self.populations[-1]

    @property
    def falls(self) -> bool:
        """Whether a large population has lately lost a quarter of what it had gained."""
        gains = [population - self.populations[0] for population in self._looks[-SPAN * LOOKS :]]
        peaks = zip(accumulate(gains, max), gains, strict=True)
        return any(peak >= LEAST_GAIN and 4 * gain < 3 * peak for peak, gain in peaks)

    @property
    def is_uneven(self) -> bool:
        """Whether growth is only roughly linear, as is t log t, or a breeder's start."""
        seen = self.populations[-(SPAN if self.has_ended else COMPARED + 1) - 1 :]
        rates = [(later - earlier) / 2**at for at, (earlier, later) in enumerate(pairwise(seen))]
        return self.order == 1 and min(rates) < (1 - STEADY) * max(rates)

    def growth(self) -> Analysis:
        order = None if self.is_uneven else self.order
        how = f"follows its age to the power {order}" if order else "rises at an uneven rate"
        evidence = f"its population {how}, up to age {brief_number(self.age)}"
        return self._subject.result("grows", evidence, order=order)

    def latest(self) -> Pattern:
        subject, engine = self._subject, self._hashlife
        if engine and engine.epoch == self.age and self.age not in subject.ages:
            cells = from_tree(engine.snapshot(), subject.cells)
            subject.ages[self.age] = cells.replace(epoch=cells.epoch + self.age)
        return subject.at(self.age)

    def gains_by(self, horizon: int) -> bool:
        """Whether it is vast, or by that age has gained enough cells to suggest growth."""
        subject, enough = self._subject, self.populations[0] + LEAST_GAIN
        if self.populations[-1] >= enough or enough > LEAST_WORK:
            return True
        ages = (1 << power for power in range(self.age.bit_length(), horizon.bit_length()))
        return any(subject.at(age).population >= enough for age in ages)

    def follow(self, work: float, *, for_a_gain: bool = False) -> None:
        """No doubling may take over a quarter of the work that is left, so chaos ends early."""
        left, confirming = work, 0.0  # the work spent since the present order was first seen
        while not self.has_ended:
            # A fraction is often a change of order, and quadratic growth is costly.
            order = self.order
            most = WORK_TO_CONFIRM * (0.4 if order == 2 else 1 if order == 1 else 2)
            if (spent := self._double(most - confirming if order else left / 4)) is None:
                break
            confirming = confirming + spent if order and self.order == order else 0
            left -= 0 if order else spent
        if for_a_gain and not self.order and not self.has_ended and self._work_on_tiles() < work:
            self._hashlife = None  # it has had its turn, and is slow on chaos

    def _work_on_tiles(self) -> float:
        """For the next doubling."""
        return max(self.age, 2) * self._subject.work_per_generation(self.latest())

    def _double(self, most_work: float) -> float | None:
        """Goes on to twice the age, and returns the work. None if that would take too much."""
        subject, age = self._subject, max(2 * self.age, 2)
        with (allowance := Allowance(most_work)):
            if engine := self._hashlife:
                work: float = self._step_hashlife(engine, age, allowance)
                self.populations.append(engine.population)
            else:
                allowance.check(work := self._work_on_tiles())
                self.populations.append(subject.at(age).population)
                self._looks += self.populations[-1:] * LOOKS
            self.age = age
            self.order = self._order_seen()
            if age < 2 * subject.generations:  # other searches will start from here
                self.latest()
            return work
        return None

    def _step_hashlife(self, engine: HashEngine, age: int, allowance: Allowance) -> int:
        """Where an earlier try stopped is up to the clock, so its nodes count again."""
        *_, before, last = self._nodes_stepped
        if last > 3 * before > 0:  # as in chaos, where it will rise as much again
            allowance.check(last * min(last / before, 8))
        start, stride = sum(self._nodes_stepped), age // 2 // LOOKS
        for stop in range(self.age + stride, age + 1, stride) if age > FIRST_HORIZON else [age]:
            while engine.epoch < stop:
                allowance.check(engine.nodes_stepped - start)
                self._subject.checkpoint()
                engine.advance(stop - engine.epoch)
                self._looks += [engine.population] if engine.epoch == stop else []
        allowance.check(work := engine.nodes_stepped - start)
        self._nodes_stepped.append(work)
        return work

    def _order_seen(self) -> float | None:
        seen = self.populations[1:]
        if self.age < 4 * self._width or len(seen) < COMPARED + 2 or self.falls:
            return None
        if self.has_ended:  # ships that beat in step make single gains uneven
            spans = zip(seen[-COMPARED - SPAN :], seen[-COMPARED:], strict=False)
            powers = [(log2(later) - log2(earlier)) / SPAN for earlier, later in spans if later]
        else:
            powers = powers_of_time(seen[-COMPARED - 2 :])
        if len(powers) < COMPARED:
            return None
        powers = [min(power, 2) for power in powers]  # nothing keeps outgrowing light speed
        power, gain = sum(powers[-2:]) / 2, seen[-1] - seen[-2]
        whole = round(power) if abs(power - round(power)) < TOLERANCE else 0
        wavering = max(abs(each - whole) for each in powers)
        if whole and any(gain >= least and wavering < most for least, most in YOUNG_GROWTH):
            return whole
        steady = max(powers) - min(powers) <= TOLERANCE and power >= LEAST_ORDER
        return (whole or round(power, 1)) if steady and self.age >= OLD_AGE else None


# The source of linear growth: a gun, or a puffer or rake, with its period and velocity.

AGES = 128, 512, 2048, 8192, 32_768, 131_072  # at each, it is watched for half as long again
GUN_MARGIN = 32
PUFFER_MARGIN = 256  # it may have set off late, or from one side
SLOWEST = 1000  # generations in a velocity's lowest terms
MOST_PERIODS_COMPARED, GENERATIONS_COMPARED = 8, 4096
WORK_FOR_A_SOURCE, WORK_FOR_A_LOOK = 3_000_000, 50
TIME_TO_MOVE = 2 * 67  # generations: blinkers are back, but few ships are in the place of another


class Window(NamedTuple):
    """A box that moves by (vx, vy) in each generation."""

    start: Box
    vx: Fraction = Fraction(0)
    vy: Fraction = Fraction(0)

    def shift(self, generations: int) -> Cell:
        return floor(self.vx * generations), floor(self.vy * generations)

    def trails(self, other: Window) -> bool:
        """Whether the other moves the same way, and faster."""
        in_line = self.vx * other.vy == self.vy * other.vx
        return in_line and self.vx * other.vx + self.vy * other.vy > self.vx**2 + self.vy**2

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


def find_source(subject: Subject, far: Pattern) -> Analysis | None:
    """Looks through windows that follow a pattern, which has grown linearly into `far`."""
    start, blocks = subject.cells.bbox, tree_of(subject.cells).block_count
    if not subject.has_objects or not start or blocks * AGES[0] > WORK_FOR_A_SOURCE:
        return None
    at_rest = Window(grown(start, GUN_MARGIN))
    moving = cache(partial(_moving_windows, subject, start, far))
    with (allowance := Allowance(WORK_FOR_A_SOURCE)):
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
    return [Window(grown(start, PUFFER_MARGIN), *each) for each in sorted(velocities - {(0, 0)})]


def _period_in(
    subject: Subject, window: Window, world: World, allowance: Allowance, work: float
) -> int | None:
    """Steps until the window shows the same again. Each generation takes so much work.

    Comparing it all is slow, so a cell is kept from each failure, and those are compared first.
    """
    first, samples = window.cells(world.cells), list[tuple[int, int, int]]()
    stride = lcm(window.vx.denominator, window.vy.denominator)
    for period in range(stride, world.epoch // 2 + 1, stride):
        allowance.spend(WORK_FOR_A_LOOK + stride * work)
        world.step(stride, subject.checkpoint)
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
    source = "puffer" if window.vx or window.vy else "gun"
    return subject.result(
        "grows",
        f"a {source} in it recurs, and still does at age {brief_number(far.epoch)}",
        order=1,
        period=period,
        displacement=window.shift(period),
        growth=gains.pop() if exact else None,
    )
