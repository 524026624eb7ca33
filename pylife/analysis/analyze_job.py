"""What the steps of one analysis share: the pattern, the budget, and the wording of results."""

from __future__ import annotations

import time
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from functools import cached_property
from typing import Any

from pylife._core.settle import MOST_CELLS_TO_SPELL, WIDEST_TO_SPELL, Settler, oversize_code
from pylife.analysis.analyze_result import Analysis
from pylife.analysis.inputs import is_on_plane
from pylife.analysis.names import name_of_apgcode, name_of_cells
from pylife.analysis.snapshots import Snapshots
from pylife.engines.recurrence import Cycle
from pylife.engines.settling import borrow_settler, take_settler
from pylife.text import brief_number
from pylife.values.geometry import Cell
from pylife.values.pattern import Pattern
from pylife.world import World

LEAST_METHUSELAH = 100  # generations
MOST_CELLS_TO_SETTLE, WIDEST_TO_SETTLE = 1_000_000, 1 << 56
BACK = "the cells come back exactly"


def fits_a_settler(cells: Pattern) -> bool:
    _, _, width, height = cells._tree.bounds or (0, 0, 0, 0)
    return cells.population <= MOST_CELLS_TO_SETTLE and max(width, height) <= WIDEST_TO_SETTLE


class OutOfTime(Exception):
    """A job has used up its seconds."""


class Job:
    """The search for one pattern's kind. `fallback` is the answer if the time runs out."""

    fallback: Analysis | None = None

    def __init__(
        self,
        cells: Pattern,
        options: Mapping[str, Any],
        generations: int,
        seconds: float,
        progress: Callable[[], object] | None,
    ) -> None:
        assert cells.rule
        self.cells, self.rule, self.box = cells, cells.rule, cells.bbox
        self.options, self.generations, self._progress = options, generations, progress
        self._deadline = time.monotonic() + seconds
        # Edges, graphs and B0 let no object stand alone, so only the whole can be said to recur.
        self.has_objects = is_on_plane(cells) and not self.rule.births_from_nothing

    def checkpoint(self, *_: object) -> None:
        """To be called often during long work, which it ends by raising."""
        if self._progress:
            self._progress()
        if time.monotonic() >= self._deadline:
            raise OutOfTime

    def world(self, cells: Pattern | None = None, **options: Any) -> World:
        """A new world, of the pattern unless other cells are given."""
        return World(self.cells if cells is None else cells, **{**self.options, **options})

    def after(self, cells: Pattern, generations: int) -> Pattern:
        """They may be too vast, or that too long, for the engine that the user chose."""
        world = self.world(cells, engine="auto")
        world.step(generations, self.checkpoint)
        return world.cells

    @cached_property
    def snapshots(self) -> Snapshots:
        return Snapshots(self.cells, self.after)

    def take_settler(self) -> Settler:
        threads, memory = self.options.get("threads"), self.options.get("max_memory")
        return take_settler(self.rule, self.checkpoint, threads or 1, memory)

    def settler(self) -> AbstractContextManager[Settler]:
        threads, memory = self.options.get("threads"), self.options.get("max_memory")
        return borrow_settler(self.rule, self.checkpoint, threads or 1, memory)

    @cached_property
    def _name(self) -> str | None:
        return name_of_cells(self.cells, self.rule)

    def result(self, kind: str, evidence: str, name: str | None = None, **fields: Any) -> Analysis:
        basics = self.rule, self.cells.population, self.box
        name = name or self._name
        return Analysis(kind, *basics, name=name, evidence=evidence, _cells=self.cells, **fields)

    def settled(self, lifespan: int, evidence: str, population: int = 0, **fields: Any) -> Analysis:
        population = population or self.snapshots.at(lifespan).population
        kind = "methuselah" if lifespan >= LEAST_METHUSELAH else "settles"
        return self.result(kind, evidence, lifespan=lifespan, final_population=population, **fields)

    def unknown(self, more: str = "") -> Analysis:
        span = brief_number(self.generations)
        evidence = f"it does not recur, settle or grow steadily in {span} generations{more}"
        return self.result("unknown", evidence)

    def dead(self, lifespan: int) -> Analysis:
        return self.result("dies", "no cell is left", lifespan=lifespan, final_population=0)

    def in_cycle(self, cycle: Cycle, in_parts: bool = False) -> Analysis:
        """The result for a cycle that the whole is in, or falls into."""
        lifespan = cycle.since - self.cells.epoch
        if cycle.dead:
            return self.dead(lifespan)
        if not lifespan:
            evidence = "each part comes back exactly, out of the others' reach"
            return self.recurring(cycle.period, cycle.displacement, evidence if in_parts else BACK)
        evidence = "the whole falls into a cycle"
        moves = cycle.displacement if any(cycle.displacement) else None
        return self.settled(lifespan, evidence, period=cycle.period, displacement=moves)

    def recurring(
        self,
        period: int,
        displacement: Cell,
        evidence: str = BACK,
        apgcode: str | None = None,
    ) -> Analysis:
        kind = "spaceship" if any(displacement) else "oscillator" if period > 1 else "still life"
        code = apgcode or self._apgcode(period, displacement)
        name = code and name_of_apgcode(code, self.rule)
        return self.result(
            kind, evidence, name, period=period, displacement=displacement, apgcode=code
        )

    def _apgcode(self, period: int, displacement: Cell) -> str | None:
        if not self.has_objects or self.rule.states > 2 or not self.box:
            return None
        population = self.cells.population
        if period * population <= MOST_CELLS_TO_SPELL and max(self.box[2:]) <= WIDEST_TO_SPELL:
            with self.settler() as settler:
                settler.load(self.cells._tree)
                if shape := settler.whole_shape(period):
                    return settler.apgcode(shape)
        return oversize_code(period, displacement, population)
