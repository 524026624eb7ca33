"""What a rule of birth and survival means, apart from how it is spelled: the cells that it
counts, and at which counts a cell lives."""

from __future__ import annotations

from array import array
from collections.abc import Callable, Iterable
from math import isqrt
from typing import NamedTuple

from pylife.errors import RuleError
from pylife.geometry import Cell
from pylife.rules.notation import truth_tables

_Run = range  # within Neighborhood, that name is a field


def _within(reach: int) -> list[range]:
    return [range(-reach, reach + 1)]


def _at(*places: int) -> list[range]:
    return [range(dx, dx + 1) for dx in set(places)]


# The dx that each shape has in row dy, for range r. Hexagonal grids have no NE or SW neighbour.
SHAPES: dict[str, Callable[[int, int], list[range]]] = {
    "moore": lambda r, dy: _within(r),
    "von_neumann": lambda r, dy: _within(r - abs(dy)),
    "circular": lambda r, dy: _within(isqrt(r * r + r - dy * dy)),
    "hexagonal": lambda r, dy: [range(max(-r, dy - r), min(r, dy + r) + 1)],
    "euclidean": lambda r, dy: _within(isqrt(r * r - dy * dy)),
    "cross": lambda r, dy: _at(0) if dy else _within(r),
    "saltire": lambda r, dy: _at(-dy, dy),
    "star": lambda r, dy: _at(-dy, 0, dy) if dy else _within(r),
    "hash": lambda r, dy: _within(r) if abs(dy) == 1 else _at(-1, 1),
    "checkerboard": lambda r, dy: [range(-r + (r + dy + 1) % 2, r + 1, 2)],
    "aligned_checkerboard": lambda r, dy: [range(-r + (r + dy) % 2, r + 1, 2)],
    "asterisk": lambda r, dy: _at(0, dy) if dy else _within(r),
    "tripod": lambda r, dy: _at(max(dy, 0)) if dy else [range(-r, 0)],
}
_HEXAGONAL_SHAPES = ("hexagonal", "asterisk", "tripod")


class Neighborhood(NamedTuple):
    """One of `SHAPES`, which leave the cell itself out; "gaussian"; a list of "custom" offsets, in
    which repeats count again; or "weighted", with a weight for each cell of its square."""

    kind: str
    range: int = 1
    custom: tuple[Cell, ...] = ()
    weighted: tuple[int, ...] = ()
    marked_hexagonal: bool = False

    @classmethod
    def of(cls, offsets: Iterable[Cell]) -> Neighborhood:
        """The shape that has exactly these offsets, or else a custom one."""
        ordered = tuple(sorted(offsets, key=lambda offset: offset[::-1]))
        reach = max([1, *(max(abs(dx), abs(dy)) for dx, dy in ordered)])
        for shape in (cls(kind, reach) for kind in SHAPES):
            if shape.size() == len(ordered) and shape.offsets() == ordered:
                return shape
        return cls("custom", reach, ordered)

    @property
    def hexagonal(self) -> bool:
        """Whether it is meant for a hexagonal grid."""
        return self.marked_hexagonal or self.kind in _HEXAGONAL_SHAPES

    @property
    def has_weights(self) -> bool:
        """Whether an offset may count other than once."""
        return self.kind in ("weighted", "gaussian")

    def weights(self) -> array[int]:
        """How much each cell of its square counts, in reading order."""
        reach, side = self.range, 2 * self.range + 1
        if self.kind == "weighted":
            return array("h", self.weighted)
        if self.kind == "gaussian":
            ramp = [reach + 1 - abs(at - reach) for at in range(side)]
            return array("h", [across * down for down in ramp for across in ramp])
        weights, centre = array("h", [0]) * side**2, side**2 // 2
        for dx, dy in self.custom:
            weights[centre + dy * side + dx] += 1
        for dy, run in self._runs():
            middle, ones = centre + dy * side, array("h", [1]) * len(run)
            weights[middle + run.start : middle + run.stop : run.step] = ones
        if self.kind in SHAPES:
            weights[centre] = 0
        return weights

    def offsets(self) -> tuple[Cell, ...]:
        """Each (dx, dy) that counts, in reading order."""
        if self.kind == "custom":
            return self.custom
        reach, side = self.range, 2 * self.range + 1
        places = (at for at, weight in enumerate(self.weights()) if weight)
        return tuple((at % side - reach, at // side - reach) for at in places)

    def terms(self) -> list[tuple[Cell, int]]:
        """Each of `offsets`, with its weight."""
        if self.has_weights:
            return list(zip(self.offsets(), filter(None, self.weights()), strict=True))
        return [(offset, 1) for offset in self.offsets()]

    def size(self) -> int:
        """The count when every neighbour is alive."""
        if self.kind in SHAPES:
            return sum(len(run) - (dy == 0 and 0 in run) for dy, run in self._runs())
        return len(self.custom) or sum(self.weights())

    def _runs(self) -> list[tuple[int, _Run]]:
        rows = range(-self.range, self.range + 1) if self.kind in SHAPES else ()
        return [(dy, run) for dy in rows for run in SHAPES[self.kind](self.range, dy)]


MOORE = Neighborhood("moore")
VON_NEUMANN = Neighborhood("von_neumann")
HEXAGONAL = Neighborhood("hexagonal")
# Those of range 1, by the letter that ends a rule string.
BY_SUFFIX = {"": MOORE, "V": VON_NEUMANN, "H": HEXAGONAL}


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
        used = truth_tables.offsets_that_matter(table)
        smallest = next(n for n in (VON_NEUMANN, HEXAGONAL, MOORE) if used <= set(n.offsets()))
        return cls(states, smallest, irregular=table)

    @property
    def births_from_nothing(self) -> bool:
        """Whether a cell is born with no live neighbours (B0)."""
        return self.lives_among(0)

    def lives_among(self, state: int) -> bool:
        """Whether a cell lives next, if it and all its neighbours are in state 0, or all in 1."""
        if self.irregular is not None:
            return bool(self.irregular >> 511 * state & 1)
        weight = (self.state_weights or (0, 1))[state]
        count = weight and weight * self.neighborhood.size()
        return holds(self.survive if state else self.birth, count)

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
