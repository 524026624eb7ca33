"""What is this pattern?"""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from math import gcd, lcm

from pylife.analysis.ash import Ash, Separator
from pylife.analysis.growth import find_growth
from pylife.analysis.names import name_of_apgcode, name_of_cells
from pylife.analysis.objects import Periodic
from pylife.arguments import whole_number
from pylife.values.geometry import Box, Cell
from pylife.values.pattern import Pattern
from pylife.values.rule import Rule
from pylife.values.topology import Infinite
from pylife.world import World

FIRST_HORIZON = 2048
QUICK_PERIOD_LIMIT = 256
MOST_CELLS_TO_SETTLE = 1_000_000
WIDEST_TO_SETTLE = 1 << 40


@dataclass(frozen=True)
class Analysis:
    """What `analyze` found. A field that does not apply is None.

    `kind` is still life, oscillator, spaceship, methuselah (anything that settles into other
    objects), dies, grows or unknown. `lifespan` counts from the pattern's own epoch. `objects` maps
    the apgcodes in a methuselah's ash to their counts, and `growth` is cells gained in a period.
    """

    kind: str
    rule: Rule
    population: int
    bbox: Box | None
    period: int | None = None
    displacement: Cell | None = None
    apgcode: str | None = None
    name: str | None = None
    lifespan: int | None = None
    final_population: int | None = None
    growth: int | None = None
    objects: Mapping[str, int] = field(default_factory=dict)

    @property
    def speed(self) -> str | None:
        """Such as "c/4 diagonal", for what moves."""
        if not self.period or not self.displacement or not any(self.displacement):
            return None
        short, long = sorted(map(abs, self.displacement))
        common = gcd(short, long, self.period)
        short, long, period = short // common, long // common, self.period // common
        if 0 < short < long:
            return f"({long},{short})c/{period} oblique"
        cells, time_taken = long if long > 1 else "", f"/{period}" if period > 1 else ""
        return f"{cells}c{time_taken} {'diagonal' if short else 'orthogonal'}"

    @property
    def names(self) -> dict[str, str]:
        """The library's names for those of `objects` that it has."""
        return {code: name for code in self.objects if (name := name_of_apgcode(code, self.rule))}


class _OutOfTime(Exception):
    pass


class _Inquiry:
    """The search for one pattern's kind."""

    def __init__(self, world: World, generations: int, seconds: float) -> None:
        self._cells, self._generations = world.cells.replace(epoch=0), generations
        self._deadline = time.monotonic() + seconds
        self.unknown = Analysis("unknown", world.rule, self._cells.population, self._cells.bbox)

    def _checkpoint(self, *_: object) -> None:
        if time.monotonic() > self._deadline:
            raise _OutOfTime

    def on_grid(self) -> Analysis:
        """Edges and graphs break objects up, so only the whole can be said to recur."""
        world = World(self._cells)
        while not (cycle := world.watch(self._checkpoint)):
            if world.epoch >= self._generations:
                return self.unknown
            world.step(1, self._checkpoint)
        if cycle.since or cycle.dead:
            world = World(self._cells)
            world.step(cycle.since, self._checkpoint)
            period = None if cycle.dead else cycle.period
            return replace(self._settled(cycle.since, world.population, cycle.dead), period=period)
        kind = Periodic(self._cells, cycle.period, cycle.displacement).kind
        return replace(
            self.unknown, kind=kind, period=cycle.period, displacement=cycle.displacement
        )

    def on_plane(self) -> Analysis:
        box, cells = self.unknown.bbox, self._cells
        if not box:
            return self._settled(0, 0, dead=True)
        if found := self._periodic(min(QUICK_PERIOD_LIMIT, self._generations)):
            return found
        if cells.population <= MOST_CELLS_TO_SETTLE and max(box[2:]) <= WIDEST_TO_SETTLE:
            separator = Separator(self.unknown.rule, self._checkpoint)
            engine, horizon = separator.start(cells._tree), FIRST_HORIZON
            while engine.epoch < self._generations and engine.population <= MOST_CELLS_TO_SETTLE:
                end = min(horizon, self._generations)
                if ash := separator.settle(engine, end, MOST_CELLS_TO_SETTLE):
                    return self._from_ash(ash)
                later = Pattern._of(engine.snapshot()).replace(rule=cells.rule, epoch=engine.epoch)
                if found := self._growing(box, later) or self._periodic(end // 4):
                    return found
                horizon *= 4
        return self._periodic(self._generations) or self.unknown

    def _settled(self, lifespan: int, population: int, dead: bool) -> Analysis:
        kind = "dies" if dead else "methuselah"
        return replace(self.unknown, kind=kind, lifespan=lifespan, final_population=population)

    def _periodic(self, limit: int) -> Analysis | None:
        found = Periodic.of(self._cells, limit, self._checkpoint)
        return self._from_object(found) if found else None

    def _from_object(self, found: Periodic) -> Analysis:
        return replace(
            self.unknown,
            kind=found.kind,
            period=found.period,
            displacement=found.displacement,
            apgcode=found.apgcode,
            name=name_of_apgcode(found.apgcode or "", self.unknown.rule),
        )

    def _from_ash(self, ash: Ash) -> Analysis:
        lifespan = self._lifespan(ash)
        if not lifespan and len({shape.velocity for shape, _, _ in ash.shapes}) == 1:
            whole = ash.shapes[0][0].whole
            period = lcm(*(shape.whole.period for shape, _, _ in ash.shapes))
            dx, dy = (step * period // whole.period for step in whole.displacement)
            return self._from_object(Periodic(self._cells, period, (dx, dy)))
        settled = self._settled(lifespan, ash.at(lifespan).population, dead=not ash.shapes)
        two_states = self.unknown.rule.states == 2
        return replace(
            settled, objects=dict(Counter(ash.apgcodes if two_states else ()).most_common())
        )

    def _lifespan(self, ash: Ash) -> int:
        """Bisects for the first generation at which the pattern is already its ash."""
        active, settled = self._cells, ash.epoch
        if active == ash.at(0):
            return 0
        while settled - active.epoch > 1:
            world = World(active)
            world.step((settled - active.epoch) // 2, self._checkpoint)
            if (cells := world.cells) == ash.at(world.epoch):
                settled = world.epoch
            else:
                active = cells
        return settled

    def _growing(self, start: Box, cells: Pattern) -> Analysis | None:
        world = World(cells, engine="tiles")
        populations = [world.population]
        for _ in range(cells.epoch // 3):
            world.step(1, self._checkpoint)
            populations.append(world.population)
        if growth := find_growth(start, world.cells, populations, self._checkpoint):
            period, displacement, gain = growth
            return replace(
                self.unknown, kind="grows", period=period, displacement=displacement, growth=gain
            )
        return None


def analyze(
    pattern: Pattern | World | Iterable[Cell],
    rule: Rule | str | None = None,
    *,
    generations: int = 200_000,
    seconds: float = 10,
) -> Analysis:
    """Finds what a pattern is by running it, for about so many generations and seconds at most."""
    world = World(pattern.cells if isinstance(pattern, World) else pattern, rule)
    inquiry = _Inquiry(world, whole_number(generations, "generations", least=1), seconds)
    found = inquiry.unknown
    with suppress(_OutOfTime):
        found = inquiry.on_plane() if isinstance(world.topology, Infinite) else inquiry.on_grid()
    return replace(found, name=found.name or name_of_cells(world.cells, world.rule))
