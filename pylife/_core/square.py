"""Small two-state patterns as the bits of an int.

Searches shift, join, compare and step them by the million, and making a tree would take several
times as long as any of those.
"""

from __future__ import annotations

from functools import cached_property
from typing import Any

from pylife._core.status import ffi, lib, owned
from pylife._core.stepper import Stepper
from pylife._core.tree import EMPTY, MIN_LEVEL, Combination, Tree

SIDE = 64
MOST_GENERATIONS = 8  # in one call
_WIDEST_RESULT = 48
_ROW = (1 << SIDE) - 1
_ROWS = ffi.typeof(f"uint64_t[{SIDE}]")


class Square(Tree):
    """Cell (x + i, y + j) is bit 64·j + i. The cells touch all four sides of the box."""

    level, highest_state, heavy = MIN_LEVEL, 1, False

    def __init__(self, bits: int, x: int, y: int, width: int, height: int) -> None:
        self.bits, self.x, self.y, self.width, self.height = bits, x, y, width, height

    @cached_property
    def pointer(self) -> Any:
        return owned(lib.square_to_tree(self._rows(), self.height), lib.tree_free)

    def _rows(self) -> bytes:
        return self.bits.to_bytes(8 * self.height, "little")

    def __bool__(self) -> bool:
        return True

    @property
    def population(self) -> int:
        return self.bits.bit_count()

    @property
    def bounds(self) -> tuple[int, int, int, int]:
        return self.x, self.y, self.width, self.height

    def moved(self, dx: int, dy: int) -> Square:
        return Square(self.bits, self.x + dx, self.y + dy, self.width, self.height)

    def is_within(self, other: Square) -> bool:
        dx, dy = self.x - other.x, self.y - other.y
        if not (0 <= dx <= other.width - self.width and 0 <= dy <= other.height - self.height):
            return False
        return (other.bits >> dx + SIDE * dy) & self.bits == self.bits

    def combined(self, other: Tree, how: Combination) -> Tree:
        if not isinstance(other, Square):
            return super().combined(other, how)
        # min and max would take as long as all the rest.
        x, right, its_right = self.x, self.x + self.width, other.x + other.width
        y, bottom, its_bottom = self.y, self.y + self.height, other.y + other.height
        x, y = x if x < other.x else other.x, y if y < other.y else other.y
        width = (right if right > its_right else its_right) - x
        height = (bottom if bottom > its_bottom else its_bottom) - y
        if width > SIDE or height > SIDE:
            return super().combined(other, how)
        own = self.bits << self.x - x + SIDE * (self.y - y)
        its = other.bits << other.x - x + SIDE * (other.y - y)
        if how == "OR":
            return Square(own | its, x, y, width, height)
        return _tight(
            own & its if how == "AND" else own & ~its if how == "MINUS" else own ^ its, x, y
        )

    def stepped(self, stepper: Stepper, generations: int) -> Tree | None:
        """Under a circuit without B0. None if the cells might outgrow a square."""
        width, height, margin = self.width, self.height, 2 * generations
        if width + margin > _WIDEST_RESULT or height + margin > _WIDEST_RESULT:
            return None
        rows = ffi.new(_ROWS)
        lib.square_step(stepper.pointer, self._rows(), width, height, generations, rows)
        bits = int.from_bytes(ffi.buffer(rows, 8 * (height + margin)), "little")
        return _tight(bits, self.x - generations, self.y - generations)

    def canonical(self) -> Square:
        rows, sides = ffi.new(_ROWS), sorted((self.width, self.height), reverse=True)
        lib.square_canonical(self._rows(), self.width, self.height, rows)
        return Square(int.from_bytes(ffi.buffer(rows, 8 * sides[1]), "little"), 0, 0, *sides)


def _tight(bits: int, x: int, y: int) -> Tree:
    if not bits:
        return EMPTY
    top = ((bits & -bits).bit_length() - 1) // SIDE
    columns = bits = bits >> SIDE * top
    while columns > _ROW:  # folds the lower half of the rows onto the upper
        half = (columns.bit_length() + SIDE) // (2 * SIDE) * SIDE
        columns = columns >> half | columns & (1 << half) - 1
    left = (columns & -columns).bit_length() - 1
    height = (bits.bit_length() + SIDE - 1) // SIDE
    return Square(bits >> left, x + left, y + top, columns.bit_length() - left, height)


def as_square(tree: Tree) -> Tree:
    """The same cells as a Square if they fit one, and else the tree itself."""
    if tree.level > MIN_LEVEL + 2 or isinstance(tree, Square):
        return tree
    if not tree.bounds or max(tree.bounds[2:]) > SIDE or tree.highest_state > 1:
        return tree
    block, rows = tree if tree.level == MIN_LEVEL else tree.tight(), ffi.new(_ROWS)
    lib.square_from_tree(block.pointer, rows)
    return _tight(int.from_bytes(ffi.buffer(rows), "little"), block.x, block.y)
