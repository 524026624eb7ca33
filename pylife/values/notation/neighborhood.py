"""The cells that a cell counts."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from math import isqrt
from typing import Literal, NamedTuple

from pylife.values.geometry import Cell

Span = tuple[int, int, int]
Kind = Literal["moore", "von_neumann", "circular", "hexagonal", "custom"]


class Neighborhood(NamedTuple):
    """A standard shape, which leaves the cell itself out, or a list of custom offsets."""

    kind: Kind
    range: int = 1
    custom: tuple[Cell, ...] = ()

    @classmethod
    def of(cls, offsets: Iterable[Cell]) -> Neighborhood:
        """The standard shape that has exactly these offsets, or else a custom one."""
        ordered = tuple(sorted(offsets, key=lambda offset: offset[::-1]))
        reach = max([1, *(max(abs(dx), abs(dy)) for dx, dy in ordered)])
        shapes = cls("moore", reach), cls("von_neumann", reach), cls("circular", reach), HEXAGONAL
        for shape in shapes:
            if shape.offsets() == ordered:
                return shape
        return cls("custom", reach, ordered)

    def offsets(self) -> tuple[Cell, ...]:
        """Each (dx, dy), in reading order."""
        if self.kind == "custom":
            return self.custom
        return tuple((dx, dy) for dy, first, last in self.spans() for dx in range(first, last + 1))

    def size(self) -> int:
        """The highest possible count."""
        return sum(last - first + 1 for _, first, last in self.spans())

    def spans(self) -> tuple[Span, ...]:
        """Runs of (dy, first dx, last dx) that add up to the neighbourhood."""
        if self.kind == "custom":
            return _runs(self.custom)
        if self.kind == "hexagonal":
            return (-1, -1, 0), (0, -1, -1), (0, 1, 1), (1, 0, 1)
        spans: list[Span] = []
        for dy in range(-self.range, self.range + 1):
            reach = self._reach_in_row(dy)
            spans += [(dy, -reach, reach)] if dy else [(0, -reach, -1), (0, 1, reach)]
        return tuple(spans)

    def _reach_in_row(self, dy: int) -> int:
        if self.kind == "von_neumann":
            return self.range - abs(dy)
        if self.kind == "circular":
            return isqrt(self.range * (self.range + 1) - dy * dy)
        return self.range


MOORE = Neighborhood("moore")
VON_NEUMANN = Neighborhood("von_neumann")
HEXAGONAL = Neighborhood("hexagonal")
# Those of range 1, by the letter that ends a rule string.
BY_SUFFIX = {"": MOORE, "V": VON_NEUMANN, "H": HEXAGONAL}


def _runs(offsets: tuple[Cell, ...]) -> tuple[Span, ...]:
    left = Counter(offsets)
    spans = []
    for first, dy in offsets:
        beyond = first
        while left[beyond, dy] and left[first, dy]:
            beyond += 1
        if beyond > first:
            left.subtract((dx, dy) for dx in range(first, beyond))
            spans.append((dy, first, beyond - 1))
    return tuple(spans)
