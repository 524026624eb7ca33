"""What lies beyond a grid's edges."""

from typing import NamedTuple

from pylife._core.status import ffi, lib
from pylife._core.threads import is_long
from pylife._core.tree import Tree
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
        cell = ffi.new("int64_t[2]", self.near(x, y))
        lib.grid_locate(ffi.new("Grid *", self), cell, cell + 1)
        return cell[0], cell[1]

    def folded(self, cells: Tree) -> Tree:
        """The cells that these stand for, on a grid whose edges are joined."""
        cells = cells.flat()
        # Along a tube, the grid is the same everywhere.
        dx, dy = 0 if self.width else cells.x, 0 if self.height else cells.y
        x, y = self.near(cells.x - dx, cells.y - dy)
        if cells.level > 61:
            raise LimitError("on this grid, cells must be within 2^61 of each other")
        origin, grid = ffi.new("int64_t[2]"), ffi.new("Grid *", self)
        heavy = is_long(8 * cells.population)
        folded = Tree.made(heavy, 0, 0, lib.tree_fold, cells.pointer, x, y, grid, origin)
        return folded.moved(origin[0] + dx, origin[1] + dy)

    def near(self, x: int, y: int) -> tuple[int, int]:
        """Two crossings undo any mirror, so most places can be brought within 64 bits."""
        if self.width and (self.mirror_y or not self.shift_y):
            x %= 2 * self.width
        if self.height and (self.mirror_x or not self.shift_x):
            y %= 2 * self.height
        if max(abs(x), abs(y)) >= MAX_COORDINATE:
            raise LimitError("on this grid, coordinates must be within 2^62 of the origin")
        return x, y
