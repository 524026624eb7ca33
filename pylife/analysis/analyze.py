"""What is this pattern?"""

from __future__ import annotations

import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from math import gcd, lcm
from typing import Any

from pylife._core.settle import (
    MOST_CELLS_TO_SPELL,
    WIDEST_TO_SPELL,
    Limits,
    Outcome,
    Settler,
    oversize_code,
)
from pylife.analysis.fates import count_apgcodes
from pylife.analysis.growth import find_growth
from pylife.analysis.names import name_of_apgcode, name_of_cells, names_of_apgcodes
from pylife.analysis.subjects import Subject, cells_and_rule
from pylife.arguments import whole_number
from pylife.engines.recurrence import first_return
from pylife.engines.settling import borrow_settler
from pylife.values.geometry import Box, Cell
from pylife.values.pattern import Pattern
from pylife.values.rule import Rule
from pylife.values.topology import Infinite
from pylife.world import World

LEAST_METHUSELAH = 100  # generations
FIRST_HORIZON = 8192
QUICK_PERIOD_LIMIT = 256
SMALL_POPULATION = 200  # a larger pattern is first watched as a whole, as it is seldom a soup
MOST_CELLS_TO_SETTLE = 1_000_000
WIDEST_TO_SETTLE = 1 << 40


@dataclass(frozen=True)
class Analysis:
    """What `analyze` found. A field that does not apply is None.

    `kind` is still life, oscillator, spaceship, settles (into other objects), methuselah (settles
    after 100 generations or more), dies, grows or unknown. `lifespan` counts from the pattern's own
    epoch. `objects` maps the apgcodes of what it settles into to their counts, and `growth` is
    cells gained in a period.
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
        return names_of_apgcodes(self.objects, self.rule)


class _OutOfTime(Exception):
    pass


class _Inquiry:
    """The search for one pattern's kind."""

    def __init__(
        self,
        cells: Pattern,
        options: Mapping[str, Any],
        generations: int,
        seconds: float,
        progress: Callable[[], object] | None,
    ) -> None:
        assert cells.rule
        self._cells, self._rule, self._options = cells, cells.rule, options
        self._generations, self._progress = generations, progress
        self._deadline = time.monotonic() + seconds
        self.unknown = Analysis("unknown", cells.rule, cells.population, cells.bbox)

    def _checkpoint(self, *_: object) -> None:
        if self._progress:
            self._progress()
        if time.monotonic() >= self._deadline:
            raise _OutOfTime

    def _world(self, cells: Pattern) -> World:
        return World(cells, **self._options)

    def as_a_whole(self) -> Analysis:
        """Edges, graphs and B0 let no object stand alone, so only the whole can be said to recur."""
        world, start = self._world(self._cells), self._cells.epoch
        while not (cycle := world.watch(self._checkpoint)):
            if world.epoch - start >= self._generations:
                return self.unknown
            world.step(1, self._checkpoint)
        if cycle.since > start or cycle.dead:
            world = self._world(self._cells)
            world.step(cycle.since - start, self._checkpoint)
            settled = self._settled(cycle.since - start, world.population, cycle.dead)
            return replace(settled, period=None if cycle.dead else cycle.period)
        return self._recurring(cycle.period, cycle.displacement)

    def on_plane(self) -> Analysis:
        if not (box := self.unknown.bbox):
            return self._settled(0, 0, dead=True)
        self._checkpoint()
        threads, memory = self._options.get("threads"), self._options.get("max_memory")
        large, widest = self.unknown.population > SMALL_POPULATION, max(box[2:])
        with borrow_settler(self._rule, self._checkpoint, threads or 1, memory) as settler:
            found = self._periodic(settler, QUICK_PERIOD_LIMIT) if large else None
            if self.unknown.population <= MOST_CELLS_TO_SETTLE and widest <= WIDEST_TO_SETTLE:
                found = found or self._by_settling(settler, box)
            return found or self._periodic(settler, self._generations) or self.unknown

    def _by_settling(self, settler: Settler, box: Box) -> Analysis | None:
        settler.load(self._cells._tree)
        horizon, outcome = FIRST_HORIZON, Outcome.ACTIVE
        while settler.generation < self._generations and outcome == Outcome.ACTIVE:
            end = min(horizon, self._generations)
            outcome = settler.run(Limits(end, MOST_CELLS_TO_SETTLE))
            if outcome == Outcome.SETTLED:
                return self._from_ash(settler)
            later = Pattern._of(settler.snapshot()).replace(
                rule=self._rule, epoch=settler.generation
            )
            if found := self._growing(box, later) or self._periodic(settler, end // 4):
                return found
            horizon *= 4
        return None

    def _settled(self, lifespan: int, population: int, dead: bool) -> Analysis:
        kind = "dies" if dead else "methuselah" if lifespan >= LEAST_METHUSELAH else "settles"
        return replace(self.unknown, kind=kind, lifespan=lifespan, final_population=population)

    def _recurring(self, period: int, displacement: Cell) -> Analysis:
        kind = "spaceship" if any(displacement) else "oscillator" if period > 1 else "still life"
        return replace(self.unknown, kind=kind, period=period, displacement=displacement)

    def _periodic(self, settler: Settler, limit: int) -> Analysis | None:
        driver = self._world(self._cells)._driver
        cycle = first_return(driver, min(limit, self._generations), self._checkpoint)
        return self._one_object(settler, cycle.period, cycle.displacement) if cycle else None

    def _one_object(self, settler: Settler, period: int, displacement: Cell) -> Analysis:
        found = self._recurring(period, displacement)
        if self._rule.states > 2 or not found.bbox:
            return found
        code = oversize_code(period, displacement, found.population)
        few = period * found.population <= MOST_CELLS_TO_SPELL
        if few and max(found.bbox[2:]) <= WIDEST_TO_SPELL:
            settler.load(self._cells._tree)
            shape = settler.whole_shape(period)
            code = settler.apgcode(shape) if shape else code
        return replace(found, apgcode=code, name=name_of_apgcode(code, self._rule))

    def _from_ash(self, settler: Settler) -> Analysis:
        shapes = [shape for shape, _, _ in settler.objects()]
        lifespan, population = settler.lifespan()
        if not lifespan:
            period = lcm(*{shape.period for shape in shapes})
            moves = {
                (dx * period // own, dy * period // own) for _, own, (dx, dy), _ in set(shapes)
            }
            if len(moves) == 1:
                return self._one_object(settler, period, moves.pop())
        codes = list(map(settler.apgcode, shapes)) if self._rule.states == 2 else []
        settled = self._settled(lifespan, population, dead=not shapes)
        return replace(settled, objects=count_apgcodes(codes))

    def _growing(self, start: Box, cells: Pattern) -> Analysis | None:
        threads, memory = self._options.get("threads"), self._options.get("max_memory")
        with borrow_settler(self._rule, self._checkpoint, threads or 1, memory) as settler:
            settler.load(cells._tree)
            populations = settler.populations(cells.epoch // 3)
            later = cells._with(settler.snapshot()).replace(epoch=cells.epoch + len(populations))
        if growth := find_growth(start, later, populations, self._checkpoint):
            period, displacement, gain = growth
            return replace(
                self.unknown, kind="grows", period=period, displacement=displacement, growth=gain
            )
        return None


def analyze(
    pattern: Subject,
    rule: Rule | str | None = None,
    *,
    generations: int = 200_000,
    seconds: float = 10,
    progress: Callable[[], object] | None = None,
) -> Analysis:
    """Finds what a pattern is by running it, for about so many generations and seconds at most.

    A World's `engine`, `threads` and `max_memory` hold here too. `progress()` is called many times
    a second, and raising from it cancels.
    """
    cells, rule = cells_and_rule(pattern, None if rule is None else Rule(rule))
    options = pattern._options if isinstance(pattern, World) else {}
    generations = whole_number(generations, "generations", least=1)
    # A flashing background makes the epoch's parity part of the pattern.
    cells = cells.replace(rule=rule, epoch=cells.epoch % 2 if rule.births_from_nothing else 0)
    inquiry = _Inquiry(cells, options, generations, seconds, progress)
    on_plane = isinstance(cells.topology or Infinite(), Infinite) and not rule.births_from_nothing
    found = inquiry.unknown
    with suppress(_OutOfTime):
        found = inquiry.on_plane() if on_plane else inquiry.as_a_whole()
    return found if found.name else replace(found, name=name_of_cells(cells, rule))
