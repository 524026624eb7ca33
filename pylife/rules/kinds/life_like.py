"""Rules of birth, survival and decay: those of a 3x3 block, and those that count further."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from pylife._core.stepper import Stepper
from pylife.geometry import Cell
from pylife.rules import notation
from pylife.rules.kinds import Kind, Legend, Symmetry, moved
from pylife.rules.notation import larger_than_life, spell_wolfram, truth_tables
from pylife.rules.notation.definition import (
    BY_SUFFIX,
    SHAPES,
    Definition,
    Neighborhood,
    holds,
    merged,
    others,
)
from pylife.rules.notation.truth_tables import block


class LifeLike(Kind):
    """Circuits step one that has a `table`, and the counting kernel steps any other."""

    def __init__(self, definition: Definition) -> None:
        around = definition.neighborhood
        if around.kind in ("custom", "weighted") and around.range > 1:
            plainest = definition.simplified()  # so that equal rules get the same method and range
            definition = plainest if plainest.neighborhood.range < around.range else definition
        self.definition = definition
        self.method = "circuit" if definition.has_table else "counting"
        self.states, self.range = definition.states, definition.neighborhood.range
        self.births_from_nothing = definition.births_from_nothing

    @staticmethod
    def from_plain(states: int, neighborhood: tuple[Any, ...], *rest: Any) -> LifeLike:
        return LifeLike(Definition(states, Neighborhood(*neighborhood), *rest))

    def plain(self) -> tuple[Any, ...]:
        states, neighborhood, *rest = self.definition
        return "life-like", states, tuple(neighborhood), *rest

    @cached_property
    def meaning(self) -> Definition:  # type: ignore[override]
        return self.definition.simplified()

    @cached_property
    def hexagonal(self) -> bool:  # type: ignore[override]
        # Some one-dimensional rules also happen to ignore NE and SW.
        rule = self.meaning
        return rule.neighborhood.hexagonal and not (rule.has_table and spell_wolfram(rule))

    def spelling(self, legend: Legend) -> str | None:
        return notation.spell(self.meaning) or larger_than_life.spell(self.definition)

    @cached_property
    def offsets(self) -> tuple[Cell, ...]:  # type: ignore[override]
        return self.definition.neighborhood.offsets()

    def next_state(self, state: int, neighbors: Sequence[int]) -> int:
        if state <= 1 and self.lives(state, neighbors):
            return 1
        return state and (state + 1) % self.states

    def lives(self, state: int, neighbors: Sequence[int]) -> bool:
        """Whether a cell in state 0 or 1 is in state 1 next."""
        rule = self.definition
        if rule.irregular is not None:
            live = [at for at, seen in zip(self.offsets, neighbors, strict=True) if seen == 1]
            return bool(rule.irregular >> (block(live) | state * truth_tables.CENTER) & 1)
        worth = rule.state_weights or [0, 1] + [0] * 254
        # On a Graph, a cell has any number of neighbours.
        weights = self.weights or [1] * len(neighbors)
        count = sum(weight * worth[seen] for weight, seen in zip(weights, neighbors, strict=True))
        return holds(rule.survive if state else rule.birth, count)

    @cached_property
    def weights(self) -> tuple[int, ...] | None:
        """The weight of each of `offsets`, in a rule that has them."""
        around = self.definition.neighborhood
        return tuple(weight for _, weight in around.terms()) if around.has_weights else None

    def background(self, epoch: int) -> int:
        if not self.births_from_nothing or self.states > 2:
            return 0
        return 1 if self.definition.lives_among(1) else epoch % 2

    @cached_property
    def table(self) -> int | None:
        """As `truth_tables` lays it out."""
        return self.definition.table() if self.definition.has_table else None

    @property
    def shape(self) -> str | None:
        """The neighbourhood's name, if it is a standard one and counts alone decide."""
        rule = self.definition
        standard = rule.irregular is None and rule.neighborhood in BY_SUFFIX.values()
        return rule.neighborhood.kind if standard else None

    def is_kept_by(self, symmetry: Symmetry) -> bool:
        around, table = self.meaning.neighborhood, self.meaning.irregular
        if around.kind in SHAPES:  # a shape's symmetries are the same at every range past this
            around = around._replace(range=min(around.range, 3))
        terms = around.terms()
        if Counter(terms) != Counter((moved(at, symmetry), weight) for at, weight in terms):
            return False
        if table is None:
            return True
        pairs = [(0, 0)]  # each block, and its image
        for offset in (*around.offsets(), (0, 0)):
            bit, moved_bit = block([offset]), block([moved(offset, symmetry)])
            pairs += [(before | bit, after | moved_bit) for before, after in pairs]
        return not any((table >> before ^ table >> after) & 1 for before, after in pairs)

    def compile(self, kernel: str, background: int, next_background: int) -> Stepper:
        if self.table is not None:
            table = truth_tables.relative(self.table, background, next_background)
            return Stepper.from_table(kernel, self.states, LifeLike(self.meaning).shape, table)
        rule = self.definition
        around, by_state, sides = rule.neighborhood, rule.state_weights, [rule.birth, rule.survive]
        if background and by_state:
            by_state, sides = by_state[::-1], sides[::-1]
        elif background:
            full = around.size()
            sides = [merged((full - b, full - a) for a, b in side) for side in sides[::-1]]
        if next_background:
            sides = [others(side, *larger_than_life.count_limits(rule)) for side in sides]
        return Stepper.from_weights(self.states, self.range, around.weights(), by_state, *sides)
