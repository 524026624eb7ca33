"""What a rule means, apart from how it is spelled."""

from __future__ import annotations

from typing import NamedTuple

from pylife.errors import RuleError
from pylife.values.notation import counts, tables
from pylife.values.notation.counts import Ranges
from pylife.values.notation.neighborhood import (
    BY_SUFFIX,
    HEXAGONAL,
    MOORE,
    VON_NEUMANN,
    Neighborhood,
)

MAX_STATES = 256


class Definition(NamedTuple):
    """Counts for birth and survival or, where counts cannot say it, an `irregular` truth table."""

    states: int
    neighborhood: Neighborhood
    birth: Ranges = ()
    survive: Ranges = ()
    irregular: int | None = None

    @classmethod
    def from_counts(
        cls, states: int, neighborhood: Neighborhood, birth: Ranges, survive: Ranges
    ) -> Definition:
        """A totalistic rule, checked."""
        counts.check(birth + survive, neighborhood.size())
        return cls(_checked_states(states), neighborhood, birth, survive)

    @classmethod
    def from_table(cls, states: int, table: int) -> Definition:
        """The plainest definition that has this truth table."""
        for neighborhood in BY_SUFFIX.values():
            by_count = list(enumerate(tables.blocks_by_count(neighborhood.offsets())))
            birth, survive = (
                counts.as_ranges(count for count, blocks in by_count if blocks & table & center)
                for center in (tables.CENTER_DEAD, tables.CENTER_ALIVE)
            )
            totalistic = cls.from_counts(states, neighborhood, birth, survive)
            if totalistic.table() == table:
                return totalistic
        used = {offset for offset in MOORE.offsets() if tables.depends_on(table, offset)}
        smallest = next(n for n in (VON_NEUMANN, HEXAGONAL, MOORE) if used <= set(n.offsets()))
        return cls(states, smallest, irregular=table)

    @property
    def births_from_nothing(self) -> bool:
        """Whether a cell is born with no live neighbours (B0)."""
        if self.irregular is not None:
            return bool(self.irregular & 1)
        return bool(self.birth) and self.birth[0][0] == 0

    def table(self) -> int:
        """The truth table of a range-1 rule."""
        if self.irregular is not None:
            return self.irregular
        by_count = tables.blocks_by_count(self.neighborhood.offsets())
        born = sum(by_count[count] for count in counts.members(self.birth))
        kept = sum(by_count[count] for count in counts.members(self.survive))
        return born & tables.CENTER_DEAD | kept & tables.CENTER_ALIVE

    def simplified(self) -> Definition:
        """The one definition that stands for all with this meaning."""
        if self.neighborhood == MOORE:
            return self
        if self.neighborhood.range == 1:
            return self.from_table(self.states, self.table())
        times_self = self.neighborhood.custom.count((0, 0))
        if not times_self:
            return self
        others = Neighborhood.of(offset for offset in self.neighborhood.custom if any(offset))
        return self._replace(neighborhood=others).without_self_count(times_self)

    def without_self_count(self, times: int) -> Definition:
        """The same rule, given counts that included the cell itself so many times."""
        size = self.neighborhood.size()
        return self._replace(
            birth=counts.clipped(self.birth, size),
            survive=counts.clipped(self.survive, size, minus=times),
        )


def _checked_states(states: int) -> int:
    if not 2 <= states <= MAX_STATES:
        raise RuleError(f"a rule has from 2 to {MAX_STATES} states, not {states}")
    return states


def refuse_generations_b0(definition: Definition) -> Definition:
    """Generations notation has no B0, here as in Golly."""
    if definition.states > 2 and definition.births_from_nothing:
        raise RuleError("a Generations rule cannot have B0")
    return definition
