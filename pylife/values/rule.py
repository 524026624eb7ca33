"""How a cell's next state follows from its neighbours."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import compress
from typing import Any, Literal, NoReturn

from pylife.arguments import whole_number
from pylife.errors import ArgumentError, RuleError
from pylife.values import notation
from pylife.values.geometry import Cell, as_cell
from pylife.values.notation import counts, larger_than_life, names, tables
from pylife.values.notation.counts import Ranges
from pylife.values.notation.definition import Definition
from pylife.values.notation.neighborhood import MOORE, Neighborhood, Span

MAX_CUSTOM_RANGE = 7
MAX_CUSTOM_OFFSETS = 4096


class Rule:
    """An immutable rule, from a rule string, a name, or counts for birth and survival.

    >>> Rule("HighLife") == Rule("23/36") == Rule(birth={3, 6}, survive={2, 3})
    True

    `neighborhood` lists the (dx, dy) that a cell counts, within range 7; repeats count again.
    With more than two `states`, a cell that does not survive decays through the others.
    Rules are equal when they mean the same, and then `str` spells them the same.
    """

    _definition: Definition

    def __init__(
        self,
        rule: str | Rule | None = None,
        /,
        *,
        birth: Iterable[int] | None = None,
        survive: Iterable[int] | None = None,
        neighborhood: Iterable[Cell] | None = None,
        states: int = 2,
    ) -> None:
        has_counts = birth is not None or survive is not None
        if rule is None and has_counts:
            definition = Definition.from_counts(
                whole_number(states, "states"),
                MOORE if neighborhood is None else _custom_neighborhood(neighborhood),
                _count_ranges(birth, "birth"),
                _count_ranges(survive, "survive"),
            )
        elif rule is None or has_counts or neighborhood is not None or states != 2:
            raise ArgumentError("a Rule takes either a rule string, or birth= and survive=")
        elif isinstance(rule, Rule):
            definition = rule._definition
        elif isinstance(rule, str):
            definition = notation.parse(rule)
        else:
            raise ArgumentError(f"a rule is a string such as 'B3/S23' or a Rule, not {rule!r}")
        self.__dict__["_definition"] = definition

    @cached_property
    def notation(self) -> str | None:
        """The canonical rule string, or None for custom offsets that no notation can spell."""
        return notation.spell(self._definition)

    @property
    def name(self) -> str | None:
        """What the rule is known as, if anything."""
        return names.name_of(self.notation or "")

    @property
    def states(self) -> int:
        """How many states a cell can have, dead included."""
        return self._definition.states

    @property
    def range(self) -> int:
        """How far away the farthest neighbour is, along either axis."""
        return self._definition.neighborhood.range

    @cached_property
    def neighborhood(self) -> tuple[Cell, ...]:
        """The (dx, dy) of each neighbour, in reading order."""
        return self._definition.neighborhood.offsets()

    @cached_property
    def spans(self) -> tuple[Span, ...]:
        """Rows of (dy, first dx, last dx) that add up to the neighbourhood."""
        return self._definition.neighborhood.spans()

    @cached_property
    def birth(self) -> frozenset[int] | None:
        """The counts at which a dead cell is born; None if counts alone do not decide."""
        return self._counts(self.birth_ranges)

    @cached_property
    def survive(self) -> frozenset[int] | None:
        """The counts at which a live cell survives; None if counts alone do not decide."""
        return self._counts(self.survive_ranges)

    @property
    def birth_ranges(self) -> Ranges:
        """`birth` as inclusive (low, high) pairs."""
        return self._definition.birth

    @property
    def survive_ranges(self) -> Ranges:
        """`survive` as inclusive (low, high) pairs."""
        return self._definition.survive

    @cached_property
    def table(self) -> int | None:
        """For range 1: bit i says whether the centre of the 3x3 block i is in state 1 next.

        Bit k of i is the cell at dx = k % 3 - 1, dy = k // 3 - 1.
        """
        return self._definition.table() if self.range == 1 else None

    @property
    def shape(self) -> Literal["moore", "von_neumann", "hexagonal"] | None:
        """The neighbourhood's name, if it is a standard one of range 1 and counts alone decide."""
        kind = self._definition.neighborhood.kind
        if kind == "custom" or kind == "circular" or self.range > 1:
            return None
        return kind if self._definition.irregular is None else None

    @property
    def births_from_nothing(self) -> bool:
        """Whether a cell is born with no live neighbours (B0)."""
        return self._definition.births_from_nothing

    def next_state(self, state: int, neighbors: Sequence[bool]) -> int:
        """A cell's next state, given whether each entry of `neighborhood` is in state 1."""
        table = self._definition.irregular
        if state > 1:
            lives = False
        elif table is None:
            count = sum(neighbors)
            ranges = self.survive_ranges if state else self.birth_ranges
            lives = any(low <= count <= high for low, high in ranges)
        else:
            block = tables.block(compress(self.neighborhood, neighbors)) | state * tables.CENTER
            lives = bool(table >> block & 1)
        return 1 if lives else state and (state + 1) % self.states

    @cached_property
    def _meaning(self) -> Definition:
        return self._definition.simplified()

    def _counts(self, ranges: Ranges) -> frozenset[int] | None:
        return frozenset(counts.members(ranges)) if self._definition.irregular is None else None

    def __eq__(self, other: object) -> bool:
        return self._meaning == other._meaning if isinstance(other, Rule) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._meaning)

    def __str__(self) -> str:
        if self.notation:
            return self.notation
        birth, survive = map(larger_than_life.spell_list, (self.birth_ranges, self.survive_ranges))
        states = f" with {self.states} states" if self.states > 2 else ""
        return f"B{birth}/S{survive}{states} on {len(self.neighborhood)} custom neighbours"

    def __repr__(self) -> str:
        if self.notation:
            return f"Rule({self.notation!r})"
        birth, survive = counts.members(self.birth_ranges), counts.members(self.survive_ranges)
        return (
            f"Rule(birth={birth}, survive={survive}, "
            f"neighborhood={list(self.neighborhood)}, states={self.states})"
        )

    def __getstate__(self) -> dict[str, Definition]:
        return {"_definition": self._definition}

    def __setattr__(self, name: str, value: object = None) -> NoReturn:
        raise AttributeError("a Rule is immutable")

    __delattr__ = __setattr__


def _items(value: Any, expected: str) -> list[Any]:
    try:
        return list(value)
    except TypeError:
        raise ArgumentError(f"{expected}, not {value!r}") from None


def _count_ranges(value: Iterable[int] | None, what: str) -> Ranges:
    items = [] if value is None else _items(value, f"{what} is a set of counts such as {{2, 3}}")
    return counts.as_ranges(whole_number(count, f"a count in {what}") for count in items)


def _custom_neighborhood(value: Iterable[Cell]) -> Neighborhood:
    offsets = [as_cell(item) for item in _items(value, "a neighborhood is a list of (dx, dy)")]
    if not 1 <= len(offsets) <= MAX_CUSTOM_OFFSETS:
        raise RuleError(
            f"a neighborhood has from 1 to {MAX_CUSTOM_OFFSETS} offsets, not {len(offsets)}"
        )
    for offset in offsets:
        if max(map(abs, offset)) > MAX_CUSTOM_RANGE:
            raise RuleError(f"the offset {offset} is beyond range {MAX_CUSTOM_RANGE}")
    return Neighborhood.of(offsets)
