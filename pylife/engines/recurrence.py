"""The one recurrence detector: fingerprints raise a suspicion, and stepping confirms it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from math import gcd
from typing import TYPE_CHECKING

from pylife._core.engine import Engine
from pylife._core.tree import Tree
from pylife.errors import LimitError
from pylife.geometry import Cell
from pylife.old_pickles import public
from pylife.progress import Progress
from pylife.rules.rule import Rule
from pylife.text import brief_number
from pylife.topology import Graph, Topology

if TYPE_CHECKING:
    from pylife.engines.driver import Driver


MOST_SIGHTINGS = 1 << 14


@public
@dataclass(frozen=True)
class Cycle:
    """From generation `since`, the cells recur every `period`, moved by `displacement`."""

    period: int
    since: int
    displacement: Cell = (0, 0)
    dead: bool = False

    def __str__(self) -> str:
        since = f"since generation {brief_number(self.since)}"
        if self.dead:
            return f"dead {since}"
        if self.displacement != (0, 0):
            return f"period {brief_number(self.period)}, moving {self.displacement}, {since}"
        return (
            f"still {since}" if self.period == 1 else f"period {brief_number(self.period)} {since}"
        )


def _free_axes(grid: Topology) -> tuple[bool, bool]:
    """Along an endless axis, a state that has only moved counts as the same."""
    return (False, False) if isinstance(grid, Graph) else (not grid.width, not grid.height)


def recurs_moved_by(before: Tree, after: Tree, grid: Topology) -> Cell | None:
    """How far `before` has moved, if `after` is exactly the same state."""
    (x, y, _, _), (new_x, new_y, _, _) = (tree.bounds or (0, 0, 0, 0) for tree in (before, after))
    free_x, free_y = _free_axes(grid)
    moved = new_x - x if free_x else 0, new_y - y if free_y else 0
    return moved if before.moved(*moved).same_cells(after) else None


class SeenStates:
    """Fingerprints of past states. When full it forgets every other, and records half as often."""

    def __init__(self, rule: Rule, grid: Topology) -> None:
        self.flashes = rule.flashes and not grid.box
        self._free_x, self._free_y = _free_axes(grid)
        self._seen: dict[object, int] = {}
        self._count, self._stride = 0, 1

    @property
    def forgets(self) -> bool:
        """Whether some states that it was shown are not on record."""
        return self._stride > 1

    def note(self, engine: Engine) -> int:
        """Records the present state. Returns how long ago one like it was seen, or else 0."""
        key: object
        if self._free_x or self._free_y:
            x, y, width, height = engine.bounds or (0, 0, 0, 0)
            fixed = None if self._free_x else x, None if self._free_y else y
            key = engine.fingerprint((x, y)), width, height, fixed
        else:
            key = engine.fingerprint(None)
        key = key, self.flashes and engine.epoch % 2  # the background is part of the state
        age = engine.epoch - self._seen.get(key, engine.epoch)
        if self._count % self._stride == 0:
            if len(self._seen) >= MOST_SIGHTINGS:
                self._seen = dict(list(self._seen.items())[::2])
                self._stride *= 2
            self._seen[key] = engine.epoch
        self._count += 1
        return age


class Recurrence:
    """Watches one undisturbed run from where it stands now, at any epochs and in bounded memory."""

    def __init__(self, driver: Driver) -> None:
        self._driver = driver
        self._first = driver.engine.epoch, driver.engine.snapshot()
        self._seen_states = SeenStates(driver.settings.rule, driver.settings.topology)
        self._latest = driver.engine.epoch - 1
        self._engine_name = driver.engine.name
        self._unbroken = True  # every generation was seen, and by one engine's fingerprints
        self._unfinished = False  # the latest look was cancelled
        self._suspected = 0  # the period that it found
        self._progress: Progress | None = None
        self.cycle: Cycle | None = None

    def observe(self, progress: Progress | None = None) -> Cycle | None:
        """Looks at the present state, and returns the cycle once it is known."""
        engine = self._driver.engine
        if self.cycle or (engine.epoch == self._latest and not self._unfinished):
            return self.cycle
        self._progress = progress
        if engine.epoch != self._latest:
            follows = engine.epoch == self._latest + 1 and engine.name == self._engine_name
            self._unbroken &= follows and not self._unfinished
            self._unfinished = True
            self._latest, self._suspected = engine.epoch, self._seen_states.note(engine)
        if self._unbroken and self._driver.settings.topology.box:
            self._driver.stays_until = engine.epoch + 1
        if not self._driver.settings.fills_the_grid and not engine.population:
            since = engine.epoch if self._unbroken else self._first_in(1, engine.epoch)
            self.cycle = Cycle(1, since, dead=True)
        elif self._suspected:
            self.cycle = self._confirm(self._suspected)
        self._unfinished = False
        return self.cycle

    def _after(self, cells: Tree, epoch: int, generations: int) -> Tree:
        copy = self._driver.copy(cells, epoch)
        copy.step(generations, self._progress)
        return copy.engine.snapshot()

    def _recurs(self, cells: Tree, epoch: int, period: int) -> Cell | None:
        """How far the cells have moved, if they are back after that period."""
        if cells and period % 2 and self._seen_states.flashes:
            return None
        later = self._after(cells, epoch, period)
        return recurs_moved_by(cells, later, self._driver.settings.topology)

    def _confirm(self, period: int) -> Cycle | None:
        moved_at = cache(partial(self._recurs, self._driver.engine.snapshot(), self._latest))
        since = self._latest - period
        if moved_at(period) and (self._seen_states.forgets or not self._unbroken):
            period = least_period(period, moved_at)
            since = self._first_in(period, since)
        return Cycle(period, since, moved) if (moved := moved_at(period)) else None

    def _first_in(self, period: int, inside: int) -> int:
        """Bisects for the first generation of a cycle that is known to hold at `inside`."""
        outside, cells = self._first
        if self._recurs(cells, outside, period):
            return outside
        while inside - outside > 1:
            middle = (outside + inside) // 2
            later = self._after(cells, outside, middle - outside)
            if self._recurs(later, middle, period):
                inside = middle
            else:
                outside, cells = middle, later
        return inside


_WITNESSES = 2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41
_LARGEST_TRIAL_FACTOR = 1 << 10
_MOST_WALKED = 1 << 20  # steps, which find factors up to about the square of this


def least_period(period: int, is_back: Callable[[int], object]) -> int:
    """The least divisor of `period` after which the cells are back; `period` if there is none.

    It asks about the shortest ages first, so that one run can answer them on its way.
    """
    factors, rest = [], period
    for factor in range(2, min(period, _LARGEST_TRIAL_FACTOR)):
        while rest % factor == 0:
            factors.append(factor)
            rest //= factor
    factors += [rest] * (rest > 1)
    while factors:
        factor = factors.pop()
        if is_back(period // factor):
            period //= factor
        elif _is_prime(factor):
            factors = [other for other in factors if other != factor]
        elif is_back(period):
            divisor = _divisor_of(factor)
            factors += divisor, factor // divisor
    return period


def _is_prime(number: int) -> bool:
    """Miller and Rabin's test."""
    twos = ((number - 1) & (1 - number)).bit_length() - 1
    return number in _WITNESSES or all(
        (power := pow(witness, number >> twos, number)) == 1
        or any(pow(power, 1 << doublings, number) == number - 1 for doublings in range(twos))
        for witness in _WITNESSES
    )


def _divisor_of(composite: int) -> int:
    """Pollard's rho method."""
    slow = fast = offset = 2
    for _ in range(_MOST_WALKED * 64 // max(composite.bit_length(), 64)):
        slow = (slow * slow + offset) % composite
        fast = ((fast * fast + offset) ** 2 + offset) % composite
        if 1 < (divisor := gcd(slow - fast, composite)) < composite:
            return divisor
        offset += divisor == composite  # the walk closed for every factor at once
    raise LimitError(
        f"the cells come back, but their least period is not known, as {brief_number(composite)} "
        "is too hard to factor: give a shorter period"
    )
