"""What the methods of one analysis share: the pattern at any age, and their limits.

Limits count work, so that no answer depends on the clock. The one unit of work is a node stepped
by HashLife, which takes about 0.2 µs.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from math import inf
from typing import NamedTuple

from pylife._core.settle import Settler
from pylife.analysis.inputs import is_on_plane
from pylife.engines.settling import borrow_settler
from pylife.values.pattern import Pattern, tree_of
from pylife.values.rule import Rule
from pylife.world import World

FIRST_HORIZON = 2048  # generations
BLOCKS_PER_UNIT = 2  # 64x64 cells each, stepped by one generation of Life on tiles
SMALL_POPULATION = 200  # a larger pattern is seldom a soup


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
