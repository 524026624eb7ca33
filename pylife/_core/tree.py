"""Cells in a C quadtree, placed anywhere on the plane."""

from __future__ import annotations

from array import array
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any, Literal

from pylife._core.raster import new_raster
from pylife._core.status import MAX_LEVEL, big, check, ffi, lib, owned
from pylife._core.threads import DEEP_LEVEL, aside_if, is_long
from pylife.errors import FormatError, LimitError
from pylife.geometry import View
from pylife.old_pickles import moved_from

Bounds = tuple[int, int, int, int]
Combination = Literal["OR", "AND", "MINUS", "XOR", "DIFFER"]

MIN_LEVEL: int = lib.BLOCK_LEVEL
MAX_FLAT_LEVEL = 62  # the largest tree whose coordinates C can count in 64 bits


_SMALL_LEVEL = 8


def level_for(side: int) -> int:
    """The level of the smallest tree that spans `side` cells."""
    level = max(MIN_LEVEL, (side - 1).bit_length())
    if level > MAX_LEVEL:
        raise LimitError(f"a pattern may be at most 2^{MAX_LEVEL} cells across")
    return level


def movable_fingerprint(fingerprint: int, x: int, y: int) -> int:
    """The fingerprint of the same cells, counted from (x, y)."""
    prime = lib.FINGERPRINT_PRIME
    return int(fingerprint * pow(2, -x, prime) * pow(lib.FINGERPRINT_ROW_BASE, -y, prime) % prime)


class Tree:
    """An immutable C tree whose top-left cell is at (x, y)."""

    def __init__(self, pointer: Any, x: int = 0, y: int = 0) -> None:
        self.pointer, self.x, self.y = pointer, x, y
        self.level: int = lib.tree_level(pointer)

    @classmethod
    def adopt(cls, pointer: Any, x: int = 0, y: int = 0) -> Tree:
        """Takes ownership of what a C maker returned."""
        return cls(owned(pointer, lib.tree_free), x, y)

    @classmethod
    def made(cls, heavy: bool, x: int, y: int, maker: Callable[..., Any], *given: Any) -> Tree:
        """Adopts `maker(*given)` on the thread that calls it, so Ctrl-C leaks nothing."""
        return aside_if(heavy, lambda: cls.adopt(maker(*given), x, y))

    @property
    def heavy(self) -> bool:
        """Whether a walk over it is too deep or too long for the caller's own thread."""
        return self.level > 11 and (self.level > DEEP_LEVEL or is_long(self.stored_bytes))

    @classmethod
    def from_cells(cls, cells: array[int]) -> Tree:
        """From x, y and state for each cell, as 64-bit numbers."""
        origin = ffi.new("int64_t[2]")
        pointer = lib.tree_from_cells(ffi.from_buffer("int64_t[]", cells), len(cells) // 3, origin)
        return cls.adopt(pointer, *origin)

    @classmethod
    def from_soup(cls, width: int, height: int, density: float, seed: int) -> Tree:
        """Random cells."""
        heavy, chance = is_long(width * height / 8), round(density * 65536)
        return cls.made(heavy, 0, 0, lib.tree_from_soup, width, height, chance, seed % 2**64)

    def __bool__(self) -> bool:
        return not lib.tree_is_empty(self.pointer)

    def _measure(self, function: Any, *given: int) -> int:
        result = ffi.new("uint64_t[]", self.level // 32 + 1)
        check(aside_if(self.heavy, function, self.pointer, *given, result))
        return int.from_bytes(ffi.buffer(result), "little")

    @cached_property
    def population(self) -> int:
        return self._measure(lib.tree_measure, lib.CELL_COUNT)

    @cached_property
    def block_count(self) -> int:
        """How many 64x64 blocks hold cells: the size of the pattern to a flat engine."""
        return self._measure(lib.tree_measure, lib.BLOCK_COUNT)

    @property
    def stored_bytes(self) -> int:
        return int(lib.tree_bytes(self.pointer))

    @cached_property
    def highest_state(self) -> int:
        if lib.tree_planes(self.pointer) == 1:
            return int(bool(self))
        return self._measure(lib.tree_measure, lib.HIGHEST_STATE)

    def _extreme(self, *, vertical: bool, highest: bool) -> int:
        coordinate = ffi.new("uint8_t[]", self.level // 8 + 1)
        check(lib.tree_extreme(self.pointer, vertical, highest, coordinate))
        return int.from_bytes(ffi.buffer(coordinate), "little")

    @cached_property
    def bounds(self) -> Bounds | None:
        """x, y, width and height."""
        if self.level <= _SMALL_LEVEL:
            return self._placed(lib.tree_bounds(self.pointer))
        if not self:
            return None
        left, top, right, bottom = (
            self._extreme(vertical=vertical, highest=highest)
            for highest in (False, True)
            for vertical in (False, True)
        )
        return self.x + left, self.y + top, right - left + 1, bottom - top + 1

    def _placed(self, box: Any) -> Bounds | None:
        return (self.x + box.x, self.y + box.y, box.width, box.height) if box.width else None

    @cached_property
    def fingerprint(self) -> int:
        """A hash that is the same for the same cells, wherever they are."""
        left, top, _, _ = self.bounds or (0, 0, 0, 0)
        return movable_fingerprint(self._measure(lib.tree_fingerprint), left - self.x, top - self.y)

    def _at(self, x: int, y: int) -> tuple[Any, Any, Any]:
        """The tree and a place on the plane, as C takes them."""
        return self.pointer, big(x - self.x), big(y - self.y)

    def state_at(self, x: int, y: int) -> int:
        return int(lib.tree_state_at(*self._at(x, y)))

    def raster(self, view: View) -> bytearray:
        pixels, raster = new_raster(view)
        heavy = max(self.level, view.zoom) > DEEP_LEVEL or (view.zoom > 2 and self.heavy)
        check(aside_if(heavy, lib.tree_raster, *self._at(view.x, view.y), raster))
        return pixels

    def cells(self) -> array[int]:
        """x, y and state for each cell in reading order, counted from the tree's own corner."""
        cells = array("q", bytes(24 * self.population))
        check(lib.tree_list_cells(self.pointer, ffi.from_buffer("int64_t[]", cells)))
        return cells

    def moved(self, dx: int, dy: int) -> Tree:
        return self._share_measures(Tree(self.pointer, self.x + dx, self.y + dy))

    def _share_measures(self, moved: Tree) -> Tree:
        """Gives a moved copy what has been measured already."""
        known = self.__dict__
        for name in ("population", "highest_state"):
            if name in known:
                moved.__dict__[name] = known[name]
        if bounds := known.get("bounds"):
            x, y, width, height = bounds
            moved.bounds = x + moved.x - self.x, y + moved.y - self.y, width, height
        return moved

    def selected(self, states: Iterable[int]) -> Tree:
        """The cells that are in those states, all in state 1."""
        chosen = ffi.new("bool[256]")
        for state in states:
            chosen[state] = True
        return Tree.made(self.heavy, self.x, self.y, lib.tree_select, self.pointer, chosen)

    def copied(self, x: int, y: int, level: int) -> Tree:
        """A new tree of the cells in the square of side 2^level at (x, y)."""
        heavy = self.heavy or level > DEEP_LEVEL
        return Tree.made(heavy, x, y, lib.tree_window, *self._at(x, y), level)

    def window(self, x: int, y: int, level: int) -> Tree:
        """As `copied`, but without work if this is that square already."""
        return self if (x, y, level) == (self.x, self.y, self.level) else self.copied(x, y, level)

    def tight(self) -> Tree:
        """The same cells in the smallest square at their top-left corner."""
        x, y, width, height = self.bounds or (0, 0, 1, 1)
        return self.window(x, y, level_for(max(width, height)))

    def flat(self) -> Tree:
        """The same cells in a tree small enough for 64-bit coordinates, if there is one."""
        return self if self.level < MAX_FLAT_LEVEL else self.tight()

    def cropped(self, x: int, y: int, width: int, height: int) -> Tree:
        side = 1 << self.level
        left, top = max(x - self.x, 0), max(y - self.y, 0)
        right, bottom = min(x + width - self.x, side) - 1, min(y + height - self.y, side) - 1
        if left > right or top > bottom:
            return EMPTY
        edges = map(big, (left, top, right, bottom))
        return Tree.made(self.heavy, self.x, self.y, lib.tree_crop, self.pointer, *edges)

    def oriented(self, transpose: bool, mirror_x: bool, mirror_y: bool) -> Tree:
        """Transposed, then mirrored, keeping the top-left corner of the bounds."""
        if not self.bounds:
            return self
        x, y, width, height = self.bounds
        left, top, side = x - self.x, y - self.y, 1 << self.level
        if transpose:
            left, top, width, height = top, left, height, width
        return Tree.made(
            self.heavy,
            x - (side - left - width if mirror_x else left),
            y - (side - top - height if mirror_y else top),
            lib.tree_orient,
            *(self.pointer, transpose, mirror_x, mirror_y),
        )

    def same_cells(self, other: Tree) -> bool:
        """Whether both have the same states in the same places."""
        return self.bounds == other.bounds and not self.combined(other, "DIFFER")

    def combined(self, other: Tree, how: Combination) -> Tree:
        if not self or not other:
            return EMPTY if how == "AND" or (how == "MINUS" and not self) else self or other
        x, y, level = self._square_with(other)
        combination = getattr(lib, f"COMBINE_{how}")
        heavy = self.heavy or other.heavy or level > DEEP_LEVEL
        places = *self._at(x, y), *other._at(x, y)
        return Tree.made(heavy, x, y, lib.tree_combine, *places, level, combination)

    def _square_with(self, other: Tree) -> tuple[int, int, int]:
        """A square that holds both, on the larger one's grid so that its nodes need no shifting."""
        anchor = (
            other if other.level > _SMALL_LEVEL and other.stored_bytes > self.stored_bytes else self
        )
        x, y, width, height = (other if anchor is self else self).bounds or (0, 0, 0, 0)
        side = 1 << anchor.level
        left = anchor.x + min(x - anchor.x, 0) // side * side
        top = anchor.y + min(y - anchor.y, 0) // side * side
        right, bottom = max(anchor.x + side, x + width), max(anchor.y + side, y + height)
        return left, top, level_for(max(right - left, bottom - top))

    def packed(self) -> bytes:
        """The nodes as bytes, in a layout that carries its version."""
        packed = bytearray(lib.tree_pack(self.pointer, ffi.NULL))
        lib.tree_pack(self.pointer, ffi.from_buffer("uint8_t[]", packed))
        return bytes(packed)

    def __reduce__(self) -> tuple[Any, ...]:
        return unpack, (self.packed(), self.x, self.y)


def unpack(packed: bytes, x: int, y: int) -> Tree:
    """The tree that was `packed`, with its corner at (x, y)."""
    made = ffi.new("Tree **")
    check(aside_if(is_long(len(packed)), lib.tree_unpack, packed, len(packed), made))
    if not made[0]:
        raise FormatError("this pickled pattern is damaged, or from a later pylife")
    return Tree.adopt(made[0], x, y)


EMPTY = Tree.from_cells(array("q"))


WIDEST_TO_MATCH = 1 << MIN_LEVEL


def _is_long_job(tree: Tree) -> bool:
    return tree.heavy or is_long(8 * tree.stored_bytes)


def matching_shifts(whole: Tree, part: Tree, mask: Tree) -> Tree:
    """A cell (dx, dy) for each shift after which `whole` agrees with `part` in all of `mask`.

    `part` and `mask` are the same window, WIDEST_TO_MATCH cells a side, and the part has cells.
    """
    side = 1 << whole.level
    level_for(2 * side)  # refuses a result that would be too wide
    x, y = whole.x - side - part.x, whole.y - side - part.y
    pointers = whole.pointer, part.pointer, mask.pointer
    return Tree.made(_is_long_job(whole), x, y, lib.tree_find, *pointers)


def neighborhoods(tree: Tree) -> int:
    """The set of 3x3 blocks around cells in state 0 or 1, laid out as `Rule.table` is."""
    seen = ffi.new("uint64_t[8]", [1])  # the empty block is all around
    check(aside_if(_is_long_job(tree), lib.tree_neighborhoods, tree.pointer, seen))
    return int.from_bytes(ffi.buffer(seen), "little")


__getattr__ = moved_from(__name__)
