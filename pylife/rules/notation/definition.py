"""What a rule of birth and survival means, apart from how it is spelled."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from pylife.errors import RuleError
from pylife.rules.notation import truth_tables
from pylife.rules.notation.neighborhood import (
    BY_SUFFIX,
    HEXAGONAL,
    MOORE,
    VON_NEUMANN,
    Neighborhood,
)

Ranges = tuple[tuple[int, int], ...]


def merged(ranges: Iterable[tuple[int, int]]) -> Ranges:
    """The same counts as the fewest ranges, in order."""
    result: list[tuple[int, int]] = []
    for low, high in sorted(ranges):
        if result and low <= result[-1][1] + 1:
            result[-1] = result[-1][0], max(high, result[-1][1])
        elif low <= high:
            result.append((low, high))
    return tuple(result)


def as_ranges(counts: Iterable[int]) -> Ranges:
    """Single counts, joined into ranges."""
    return merged((count, count) for count in counts)


def members(ranges: Ranges) -> list[int]:
    """Every count, in order."""
    return [count for low, high in ranges for count in range(low, high + 1)]


def holds(ranges: Ranges, count: int) -> bool:
    """Whether the count is in any of the ranges."""
    return any(low <= count <= high for low, high in ranges)


def others(ranges: Ranges, lowest: int, highest: int) -> Ranges:
    """The counts from `lowest` to `highest` that are in none of the ranges."""
    starts = [lowest, *(high + 1 for _, high in ranges)]
    return merged(zip(starts, [*(low - 1 for low, _ in ranges), highest], strict=True))


def clipped(ranges: Ranges, highest: int, *, minus: int = 0) -> Ranges:
    """The counts, each lowered by `minus`, that lie from 0 to `highest`."""
    return merged((max(low - minus, 0), min(high - minus, highest)) for low, high in ranges)


def check(ranges: Ranges, highest: int) -> None:
    """Refuses a count that cannot occur."""
    for limits in ranges:
        for count in limits:
            if not 0 <= count <= highest:
                raise RuleError(
                    f"the neighbour count {count} cannot occur; here counts go from 0 to {highest}"
                )


MAX_STATES = 256
MAX_CUSTOM_RANGE = 7  # of a list of offsets that repeats some


class Definition(NamedTuple):
    """Counts for birth and survival or, where counts cannot say it, an `irregular` truth table.

    With `state_weights`, a neighbour counts its state's weight, in place of 1 for state 1 alone.
    """

    states: int
    neighborhood: Neighborhood
    birth: Ranges = ()
    survive: Ranges = ()
    irregular: int | None = None
    state_weights: tuple[int, ...] = ()

    @classmethod
    def from_counts(
        cls, states: int, neighborhood: Neighborhood, birth: Ranges, survive: Ranges
    ) -> Definition:
        """A totalistic rule, checked."""
        check(birth + survive, neighborhood.size())
        return cls(checked_states(states), neighborhood, birth, survive)

    @classmethod
    def totalistic(cls, states: int, neighborhood: Neighborhood, table: int) -> Definition | None:
        """The rule with this truth table that only counts in the neighbourhood, if there is one."""
        by_count = truth_tables.blocks_by_count(neighborhood.terms()).items()
        birth, survive = (
            as_ranges(count for count, blocks in by_count if blocks & table & center)
            for center in (truth_tables.CENTER_DEAD, truth_tables.CENTER_ALIVE)
        )
        rule = cls.from_counts(states, neighborhood, birth, survive)
        return rule if rule.table() == table else None

    @classmethod
    def from_table(cls, states: int, table: int) -> Definition:
        """The plainest definition that has this truth table."""
        for neighborhood in BY_SUFFIX.values():
            if rule := cls.totalistic(states, neighborhood, table):
                return rule
        used = {offset for offset in MOORE.offsets() if truth_tables.depends_on(table, offset)}
        smallest = next(n for n in (VON_NEUMANN, HEXAGONAL, MOORE) if used <= set(n.offsets()))
        return cls(states, smallest, irregular=table)

    @property
    def births_from_nothing(self) -> bool:
        """Whether a cell is born with no live neighbours (B0)."""
        if self.irregular is not None:
            return bool(self.irregular & 1)
        dead_weight = self.state_weights[0] if self.state_weights else 0
        return holds(self.birth, dead_weight and dead_weight * self.neighborhood.size())

    @property
    def has_table(self) -> bool:
        """Whether which cells of a 3x3 block are in state 1 is all that matters."""
        return self.neighborhood.range == 1 and not self.state_weights

    def table(self) -> int:
        """The truth table of a rule that has one."""
        if self.irregular is not None:
            return self.irregular
        by_count = truth_tables.blocks_by_count(self.neighborhood.terms()).items()
        born = sum(blocks for count, blocks in by_count if holds(self.birth, count))
        kept = sum(blocks for count, blocks in by_count if holds(self.survive, count))
        return born & truth_tables.CENTER_DEAD | kept & truth_tables.CENTER_ALIVE

    def simplified(self) -> Definition:
        """The one definition that stands for all with this meaning."""
        around = self.neighborhood
        if around == MOORE:
            return self
        if self.has_table:
            return self.from_table(self.states, self.table())
        if around.kind == "weighted" and not self.state_weights and min(around.weighted) >= 0:
            if max(around.weighted) > 1 and around.range > MAX_CUSTOM_RANGE:
                return self
            offsets = [offset for offset, weight in around.terms() for _ in range(weight)]
        elif around.kind == "custom":
            offsets = list(around.custom)
        else:
            return self
        others = Neighborhood.of(filter(any, offsets))
        if around.marked_hexagonal and others.kind == "custom":
            others = others._replace(marked_hexagonal=True)
        plain = self._replace(neighborhood=others).without_self_count(offsets.count((0, 0)))
        return plain.simplified() if others.range == 1 else plain

    def without_self_count(self, times: int) -> Definition:
        """The same rule, given counts that included the cell itself so many times."""
        size = self.neighborhood.size()
        return self._replace(
            birth=clipped(self.birth, size),
            survive=clipped(self.survive, size, minus=times),
        )


def checked_states(states: int) -> int:
    """Refuses too few or too many states."""
    if not 2 <= states <= MAX_STATES:
        raise RuleError(f"a rule has from 2 to {MAX_STATES} states, not {states}")
    return states


def refuse_generations_b0(definition: Definition) -> Definition:
    """Generations notation has no B0, here as in Golly."""
    if definition.states > 2 and definition.births_from_nothing:
        raise RuleError("a Generations rule cannot have B0")
    return definition
