"""What the methods of one analysis share: the pattern at any age, their limits and their answers.

Limits count work, so that no answer depends on the clock. The one unit of work is a node stepped
by HashLife, which takes about 0.2 µs.
"""

from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from math import inf
from typing import Any, NamedTuple

from pylife._core.settle import MOST_AREA_TO_SPELL, Settler, oversize_code
from pylife.analysis.identify.result import Analysis
from pylife.analysis.inputs import is_on_plane
from pylife.analysis.objects import name_of_apgcode, name_of_cells
from pylife.engines.recurrence import Cycle
from pylife.engines.settlers import borrow_settler
from pylife.geometry import Cell
from pylife.pattern import Pattern, tree_of
from pylife.rules.rule import Rule
from pylife.text import brief_number
from pylife.topology import Graph
from pylife.world import World

FIRST_HORIZON = 2048  # generations
BLOCKS_PER_UNIT = 2  # 64x64 cells each, stepped by one generation of Life on tiles
WIDEST = 1 << 56  # cells, for a settler
SMALL_POPULATION = 200  # a larger pattern is seldom a soup
LEAST_METHUSELAH = 100  # generations
BACK = "the cells come back exactly"


class Subject(NamedTuple):
    """Cells under their rule. `checkpoint` is to be called often, and raises to end the work.

    `ages` only remembers what `at` would work out again.
    """

    cells: Pattern
    rule: Rule
    generations: int
    checkpoint: Callable[..., object]
    ages: dict[int, Pattern]
    threads: int | None = None
    max_memory: int | None = None
    most_cells: float = inf  # with more, it is given up

    @property
    def has_objects(self) -> bool:
        """Edges, graphs and B0 let no object stand alone, so only the whole can recur."""
        return is_on_plane(self.cells) and not self.rule.births_from_nothing

    @property
    def can_grow(self) -> bool:
        """False on a finite grid or a Graph, where growth is not looked for."""
        grid = self.cells.topology
        return not (isinstance(grid, Graph) or (grid and grid.box))

    @property
    def has_b1(self) -> bool:
        return 1 in (self.rule.birth or ())

    @property
    def horizons(self) -> list[int]:
        """How far each round of the methods looks: four times as far as the last."""
        horizons = [FIRST_HORIZON]
        while horizons[-1] < self.generations:
            horizons.append(4 * horizons[-1])
        return [*horizons[:-1], self.generations]

    def world(self, cells: Pattern | None = None, engine: str = "auto") -> World:
        """A new world, of the pattern unless other cells are given."""
        cells = self.cells if cells is None else cells
        return World(cells, engine=engine, threads=self.threads, max_memory=self.max_memory)

    def settler(self) -> AbstractContextManager[Settler]:
        return borrow_settler(self.rule, self.checkpoint, self.threads or 1, self.max_memory)

    def after(self, cells: Pattern, generations: int) -> Pattern:
        world = self.world(cells)
        world.step(generations, self.checkpoint)
        return world.cells

    def at(self, age: int) -> Pattern:
        """The pattern at any age, reached from the latest that is known before it."""
        if age and age not in self.ages:
            earlier = max((known for known in self.ages if known < age), default=0)
            self.ages[age] = self.after(self.at(earlier), age - earlier)
        return self.ages[age] if age else self.cells

    def work_per_generation(self, cells: Pattern) -> float:
        """An estimate for tiles, which step only what does not repeat with period 2."""
        changing = tree_of(cells).combined(tree_of(self.after(cells, 2)), "DIFFER")
        # Which cells share a block depends on where an engine put its tree.
        blocks = changing.tight().block_count
        return max(blocks, 1) * self.rule.kind.stepper(cells.epoch).cost / BLOCKS_PER_UNIT

    # What it turns out to be.

    def result(self, kind: str, evidence: str, name: str | None = None, **fields: Any) -> Analysis:
        cells, rule = self.cells, self.rule
        name = name or name_of_cells(cells, rule)
        basics = rule, cells.population, cells.bbox
        return Analysis(kind, *basics, name=name, evidence=evidence, _cells=cells, **fields)

    def unknown(self, more: str = "") -> Analysis:
        span = brief_number(self.generations)
        evidence = f"it does not recur, settle or grow steadily in {span} generations{more}"
        return self.result("unknown", evidence)

    def dead(self, lifespan: int | None) -> Analysis:
        return self.result("dies", "no cell is left", lifespan=lifespan, final_population=0)

    def settled(self, lifespan: int, evidence: str, population: int = 0, **fields: Any) -> Analysis:
        population = population or self.at(lifespan).population
        kind = "methuselah" if lifespan >= LEAST_METHUSELAH else "settles"
        return self.result(kind, evidence, lifespan=lifespan, final_population=population, **fields)

    def in_cycle(self, cycle: Cycle, evidence: str = BACK) -> Analysis:
        """For a cycle that the whole is in, or falls into."""
        lifespan = cycle.since - self.cells.epoch
        if cycle.dead:
            return self.dead(lifespan)
        if not lifespan:
            return self.recurring(cycle.period, cycle.displacement, evidence)
        moves = cycle.displacement if any(cycle.displacement) else None
        evidence = "the whole falls into a cycle"
        return self.settled(lifespan, evidence, period=cycle.period, displacement=moves)

    def recurring(
        self, period: int, moves: Cell, evidence: str = BACK, code: str | None = None
    ) -> Analysis:
        kind = "spaceship" if any(moves) else "oscillator" if period > 1 else "still life"
        code = code or self._apgcode(period, moves)
        name = code and name_of_apgcode(code, self.rule)
        return self.result(kind, evidence, name, period=period, displacement=moves, apgcode=code)

    def _apgcode(self, period: int, moves: Cell) -> str | None:
        cells, box = self.cells, self.cells.bbox
        if not self.has_objects or self.rule.states > 2 or not box:
            return None
        # One that is much too large now is not worth running again for a phase that might fit.
        if box.width * box.height <= 4 * MOST_AREA_TO_SPELL:
            with self.settler() as settler:
                settler.load(tree_of(cells))
                if shape := settler.whole_shape(period):
                    return settler.apgcode(shape)
        return oversize_code(period, moves, cells.population)


class _Spent(Exception):
    """An allowance is used up."""


class Allowance(suppress):
    """A `with` block that is left as soon as more than so much work is spent."""

    def __init__(self, work: float) -> None:
        super().__init__(_Spent)
        self._left = work

    def check(self, work: float) -> None:
        """Leaves the block if there is not so much left."""
        if work > self._left:
            raise _Spent

    def spend(self, work: float) -> None:
        self._left -= work
        self.check(0)
