"""Rectangles of packed cells, through which arrays come in and go out."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import Any

from pylife._core.status import ffi, lib, owned
from pylife._core.threads import aside_if, is_long
from pylife._core.tree import Bounds, Tree, level_for


class Bitmap:
    """Owns a C bitmap."""

    def __init__(self, width: int, height: int, maker: Callable[..., Any], *given: Any) -> None:
        """Adopts `maker(*given)` on the thread that calls it, so Ctrl-C leaks nothing."""
        self.width, self.height, self.heavy = width, height, is_long(width * height / 8)
        self.pointer = aside_if(self.heavy, lambda: owned(maker(*given), lib.bitmap_free))

    def fill(self, states: Any) -> None:
        """Writes a byte for each cell to a contiguous buffer."""
        aside_if(
            self.heavy, lib.bitmap_to_array, self.pointer, ffi.from_buffer("uint8_t[]", states)
        )


class _Store:
    """Cells as a bitmap until they are needed as a tree. Moved copies of a tree share one."""

    def __init__(self, bitmap: Bitmap) -> None:
        self.cells: Bitmap | Tree = bitmap

    def tree(self) -> Tree:
        if isinstance(cells := self.cells, Bitmap):
            cells = self.cells = Tree.adopt(lib.bitmap_to_tree(cells.pointer))
        return cells


class LazyTree(Tree):
    """A rectangle of cells that becomes a tree only when it must.

    Sharing equal parts takes several times as long as packing them, and an array is
    often only counted, loaded into an engine, or unpacked again.
    """

    def __init__(self, store: _Store, width: int, height: int, x: int = 0, y: int = 0) -> None:
        self._store, self.width, self.height, self.x, self.y = store, width, height, x, y
        self.level = level_for(max(width, height))

    @classmethod
    def from_states(cls, states: Any, width: int, height: int) -> LazyTree:
        """From a contiguous buffer with a byte for each cell."""
        highest, given = ffi.new("int *"), ffi.from_buffer("uint8_t[]", states)
        bitmap = Bitmap(width, height, lib.bitmap_from_array, given, width, height, highest)
        tree = cls(_Store(bitmap), width, height)
        tree.highest_state = highest[0]
        return tree

    @property
    def heavy(self) -> bool:
        return is_long(self.width * self.height / 8)

    @cached_property
    def pointer(self) -> Any:
        return aside_if(self.heavy, self._store.tree).pointer

    @property
    def bitmap(self) -> Bitmap | None:
        """The cells, unless they have become a tree."""
        cells = self._store.cells
        return cells if isinstance(cells, Bitmap) else None

    def __bool__(self) -> bool:
        return self.highest_state > 0

    @cached_property
    def population(self) -> int:
        if bitmap := self.bitmap:
            return int(lib.bitmap_population(bitmap.pointer))
        return super().population

    @cached_property
    def block_count(self) -> int:
        if bitmap := self.bitmap:
            return int(aside_if(self.heavy, lib.bitmap_block_count, bitmap.pointer))
        return super().block_count

    @cached_property
    def bounds(self) -> Bounds | None:
        if bitmap := self.bitmap:
            return self._placed(aside_if(self.heavy, lib.bitmap_bounds, bitmap.pointer))
        return super().bounds

    def moved(self, dx: int, dy: int) -> Tree:
        moved = LazyTree(self._store, self.width, self.height, self.x + dx, self.y + dy)
        return self._share_measures(moved)


def bitmap_of(tree: Tree, box: Bounds) -> Bitmap:
    """The cells of a tree that are in a box."""
    x, y, width, height = box
    source = tree.bitmap if isinstance(tree, LazyTree) else None
    if source and box == (tree.x, tree.y, source.width, source.height):
        return source
    if tree.level > 60 or max(abs(tree.x - x), abs(tree.y - y)) >> 60:
        tree = tree.window(x, y, level_for(max(width, height)))
    own_box = x - tree.x, y - tree.y, width, height
    return Bitmap(width, height, lib.bitmap_from_tree, tree.pointer, own_box)
