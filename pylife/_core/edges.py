"""What lies beyond a grid's edges."""

from __future__ import annotations

from typing import NamedTuple

from pylife._core.status import ffi, lib
from pylife.errors import LimitError

MAX_COORDINATE = 1 << 62


class Edges(NamedTuple):
    """The fields of the core's `Grid`. A side of 0 is endless."""

    width: int
    height: int
    wraps: bool = False
    sphere: bool = False
    mirror_x: bool = False
    mirror_y: bool = False
    shift_x: int = 0
    shift_y: int = 0

    def locate(self, x: int, y: int) -> tuple[int, int] | None:
        """The cell that a place off the grid stands for."""
        if not self.wraps:
            return None
        # Two crossings undo any mirror, so most numbers can be brought within 64 bits.
        if self.width and (self.mirror_y or not self.shift_y):
            x %= 2 * self.width
        if self.height and (self.mirror_x or not self.shift_x):
            y %= 2 * self.height
        if max(abs(x), abs(y)) >= MAX_COORDINATE:
            raise LimitError("on this grid, coordinates must be within 2^62 of the origin")
        cell = ffi.new("int64_t[2]", (x, y))
        lib.grid_locate(ffi.new("Grid *", self), cell, cell + 1)
        return cell[0], cell[1]
