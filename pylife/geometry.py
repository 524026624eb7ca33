"""Cells, boxes, views of the plane, and the pixels seen through them."""

from __future__ import annotations

import operator
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

from pylife.errors import ArgumentError, LimitError, whole_number
from pylife.old_pickles import public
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


def grown(box: Box, margin: int) -> Box:
    """The box with so many more cells on every side."""
    return Box(box.x - margin, box.y - margin, box.width + 2 * margin, box.height + 2 * margin)


MAX_PIXELS = 1 << 33
MAX_ZOOM = 4096  # at which the widest pattern is one pixel


@public
@dataclass(frozen=True)
class View:
    """`width` x `height` pixels from cell (x, y). A pixel is a square of 2^zoom cells a side."""

    x: int
    y: int
    width: int
    height: int
    zoom: int = 0
    counts_cells: ClassVar[bool] = False

    def __post_init__(self) -> None:
        for name, least in (("x", None), ("y", None), ("width", 0), ("height", 0), ("zoom", 0)):
            number = whole_number(getattr(self, name), f"a view's {name}", least=least)
            object.__setattr__(self, name, number)
        if self.zoom > MAX_ZOOM:
            raise ArgumentError(f"a view's zoom is at most {MAX_ZOOM}")
        if max(self.width, 1) * max(self.height, 1) > MAX_PIXELS:
            raise LimitError(
                f"{self.width:,}x{self.height:,} is more than the limit of {MAX_PIXELS:,} "
                "cells in an array or picture: give a smaller box"
            )

    @classmethod
    def fitting(cls, box: Box | None, width: int, height: int) -> View:
        """The closest view of that many pixels that shows all of `box`, centred."""
        box = Box.of(box or (0, 0, 1, 1))
        width, height = max(width, 1), max(height, 1)
        scale = max(-(-box.width // width), -(-box.height // height), 1)
        zoom = (scale - 1).bit_length()
        spare_x, spare_y = (width << zoom) - box.width, (height << zoom) - box.height
        x, y = box.x - (spare_x >> zoom + 1 << zoom), box.y - (spare_y >> zoom + 1 << zoom)
        return cls(x, y, width, height, zoom)

    @classmethod
    def around(cls, box: Box | None, max_width: int, max_height: int) -> View:
        """As `fitting`, but with no more pixels than the box needs."""
        box = Box.of(box or (0, 0, 1, 1))
        zoom = cls.fitting(box, max_width, max_height).zoom
        return cls(box.x, box.y, -(-box.width >> zoom), -(-box.height >> zoom), zoom)

    @property
    def box(self) -> Box:
        """The cells in view."""
        return Box(self.x, self.y, self.width << self.zoom, self.height << self.zoom)

    def pixels_of(self, box: Box) -> Box:
        """The pixels that a box of cells touches, counted from the view's corner."""
        x, y = box.x - self.x >> self.zoom, box.y - self.y >> self.zoom
        right, bottom = box.right - 1 - self.x >> self.zoom, box.bottom - 1 - self.y >> self.zoom
        return Box(x, y, right + 1 - x, bottom + 1 - y)


class CountingView(View):
    """Asks for how many cells each pixel holds. Only `drawing.shading` can read the answer."""

    counts_cells = True


@public
@dataclass(frozen=True)
class Raster:
    """A byte for each pixel of a view, row by row.

    At zoom 0 it is the cell's state. Further out it is 1 where any cell is not dead.
    """

    view: View
    pixels: bytearray

    def rows(self) -> list[bytearray]:
        """The pixels, one row at a time."""
        width = self.view.width
        return [self.pixels[y * width : (y + 1) * width] for y in range(self.view.height)]
