"""Finding a world's exact cycle from the states that it is seen in."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from pylife._core.tree import Tree
from pylife.engines.driver import Driver, Progress
from pylife.engines.seen_states import SeenStates, Sighting, has_recurred
from pylife.text import brief_number
from pylife.values.geometry import Cell

_LARGEST_TRIAL_FACTOR = 1 << 17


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


def prime_factors(number: int) -> Iterator[int]:
    factor = 2
    while factor * factor <= number and factor < _LARGEST_TRIAL_FACTOR:
        if number % factor:
            factor += 1
        else:
            number //= factor
            yield factor
    if number > 1:
        yield number


class Recurrence:
    """Watches one undisturbed run, from where it stands now, at any epochs and in bounded memory.

    A fingerprint only raises a suspicion; a copy of the world is stepped to confirm it.
    """

    def __init__(self, driver: Driver) -> None:
        self._driver = driver
        self._first = driver.engine.epoch, driver.engine.snapshot()
        self._seen_states = SeenStates(driver.settings)
        self._latest = driver.engine.epoch - 1
        self._engine_name = driver.engine.name
        self._unbroken = True  # every generation was seen, and by one engine's fingerprints
        self._unfinished = False  # the latest look was cancelled
        self._earlier: Sighting | None = None  # what that look found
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
            self._latest, self._earlier = engine.epoch, self._seen_states.note(engine)
        if not self._driver.settings.fills_the_grid and not engine.population:
            since = engine.epoch if self._unbroken else self._first_in(Cycle(1, engine.epoch))
            self.cycle = Cycle(1, since, dead=True)
        elif self._earlier and self._earlier.epoch < engine.epoch:
            self.cycle = self._confirm(self._earlier)
        self._unfinished = False
        return self.cycle

    def _after(self, cells: Tree, epoch: int, generations: int) -> Tree:
        driver = Driver(self._driver.settings, cells, epoch)
        driver.step(generations, self._progress)
        return driver.engine.snapshot()

    def _follows(self, cells: Tree, epoch: int, cycle: Cycle) -> bool:
        if cells and cycle.period % 2 and self._seen_states.flashes:
            return False
        return has_recurred(cells, self._after(cells, epoch, cycle.period), cycle.displacement)

    def _confirm(self, earlier: Sighting) -> Cycle | None:
        cells = self._driver.engine.snapshot()
        cycle = Cycle(self._latest - earlier.epoch, earlier.epoch, earlier.displacement)
        if not self._follows(cells, self._latest, cycle):
            return None
        if self._unbroken and not self._seen_states.forgets:
            return cycle
        for factor in prime_factors(cycle.period):
            dx, dy = cycle.displacement
            shorter = Cycle(cycle.period // factor, cycle.since, (dx // factor, dy // factor))
            if self._follows(cells, self._latest, shorter):
                cycle = shorter
        return Cycle(cycle.period, self._first_in(cycle), cycle.displacement)

    def _first_in(self, cycle: Cycle) -> int:
        """Bisects for the first generation of a cycle that is known to hold at `cycle.since`."""
        (outside, cells), inside = self._first, cycle.since
        if self._follows(cells, outside, cycle):
            return outside
        while inside - outside > 1:
            middle = (outside + inside) // 2
            later = self._after(cells, outside, middle - outside)
            if self._follows(later, middle, cycle):
                inside = middle
            else:
                outside, cells = middle, later
        return inside
