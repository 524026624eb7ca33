"""A pattern's turns and mirror images."""

from __future__ import annotations

from functools import reduce

from pylife._core.tree import Tree
from pylife.values.view import View

# Transpose, mirror x, mirror y: the turns by 0, 90, 180 and 270 degrees, then the four mirrors.
TURNS = (False, False, False), (True, True, False), (False, True, True), (True, False, True)
_MIRRORS = (False, True, False), (True, True, True), (False, False, True), (True, False, False)
_SMALL_AREA = 1 << 16  # up to it, comparing every cell is the quicker way to the same choice


def distinct_orientations(tree: Tree) -> list[Tree]:
    """The tree first. Each keeps the top-left corner of its bounds."""
    found = [tree]
    for way in (*TURNS[1:], *_MIRRORS):
        turned = tree.oriented(*way)
        alike = (other for other in found if other.fingerprint == turned.fingerprint)
        if not any(map(turned.same_cells, alike)):
            found.append(turned)
    return found


def canonical_orientation(tree: Tree) -> Tree:
    """One that lies flat, at (0, 0). Users keep these, so the choice must never change."""
    x, y, width, height = tree.bounds or (0, 0, 0, 0)
    ways = [way for way in (*TURNS, *_MIRRORS) if width == height or way[0] == (height > width)]
    turned = (tree.oriented(*way) for way in ways)
    if width * height > _SMALL_AREA:
        return reduce(_earlier, turned).moved(-x, -y)
    view = View(x, y, max(width, height), min(width, height))
    return max(turned, key=lambda each: each.raster(view)).moved(-x, -y)


def _earlier(one: Tree, other: Tree) -> Tree:
    """The one with the higher state in the first cell, in reading order, at which they differ."""
    different = one.combined(other, "DIFFER")
    if not different.bounds:
        return one
    left, top, width, _ = different.bounds
    left = (different.cropped(left, top, width, 1).bounds or different.bounds)[0]
    return one if one.state_at(left, top) > other.state_at(left, top) else other
