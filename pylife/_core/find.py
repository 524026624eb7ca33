"""Looking through a tree's cells: for a pattern, and for the neighbourhoods that occur."""

from __future__ import annotations

from pylife._core.status import check, ffi, lib
from pylife._core.threads import aside_if, is_long
from pylife._core.tree import MIN_LEVEL, Tree, level_for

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
