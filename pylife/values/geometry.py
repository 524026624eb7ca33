"""Cells and boxes."""

from __future__ import annotations

import operator
from typing import Any, NamedTuple

from pylife.arguments import public
from pylife.errors import ArgumentError
from pylife.text import brief_number

Cell = tuple[int, int]


def as_cell(value: Any) -> Cell:
    """`value` as a pair of ints."""
    try:
        x, y = value
        return operator.index(x), operator.index(y)
    except (TypeError, ValueError):
        raise ArgumentError(f"a cell is two whole numbers (x, y), not {value!r}") from None


@public
class Box(NamedTuple):
    """A rectangle of cells, by its top-left corner and size."""

    x: int
    y: int
    width: int
    height: int

    @classmethod
    def of(cls, value: Any) -> Box:
        """Checks any four numbers."""
        try:
            box = cls(*map(operator.index, value))
        except TypeError:
            raise ArgumentError(f"a box is (x, y, width, height), not {value!r}") from None
        if box.width < 0 or box.height < 0:
            raise ArgumentError(f"a box cannot be {box.width}x{box.height}")
        return box

    @property
    def right(self) -> int:
        """The first column beyond the box."""
        return self.x + self.width

    @property
    def bottom(self) -> int:
        """The first row beyond the box."""
        return self.y + self.height

    @property
    def size(self) -> str:
        """Like "36x9", for messages."""
        return "x".join(brief_number(side).replace(",", "") for side in self[2:])

    def union(self, other: Box) -> Box:
        """The smallest box that holds both."""
        x, y = min(self.x, other.x), min(self.y, other.y)
        return Box(x, y, max(self.right, other.right) - x, max(self.bottom, other.bottom) - y)

    def intersection(self, other: Box) -> Box | None:
        """The cells in both, or None."""
        x, y = max(self.x, other.x), max(self.y, other.y)
        width, height = min(self.right, other.right) - x, min(self.bottom, other.bottom) - y
        return Box(x, y, width, height) if width > 0 and height > 0 else None

    def __repr__(self) -> str:
        return tuple.__repr__(self)
