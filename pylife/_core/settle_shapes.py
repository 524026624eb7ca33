"""The shapes that a settler meets, and the start of their apgcodes."""

from __future__ import annotations

from array import array
from typing import Any, NamedTuple

from pylife._core.status import ffi, lib
from pylife._core.tree import Tree

MOST_CELLS_IN_ALL_PHASES: int = lib.MOST_CELLS_IN_ALL_PHASES
# Catagolue spells no phase past either of these, and an object with no other has an `ov_` code.
MOST_AREA_TO_SPELL = 40_000  # of its box, with a border of one cell
LONGEST_SPELLING = 1280
# A whole pattern past either of these is not worth running again for its code.
WIDEST_TO_SPELL = 2000
MOST_CELLS_TO_SPELL = 2_000_000  # over all phases


class Shape(NamedTuple):
    """Cells that a settler has met, wherever they were. It is valid for that settler alone."""

    address: int
    period: int  # 0 if they were not seen to recur
    displacement: tuple[int, int]
    population: int

    @classmethod
    def at(cls, address: int) -> Shape:
        facts = lib.ash_shape_facts(ffi.cast("AshShape *", address))
        return cls(address, facts.period, (facts.dx, facts.dy), facts.population)

    @property
    def pointer(self) -> Any:
        return ffi.cast("AshShape *", self.address)

    def tree(self) -> Tree:
        """The cells, with the first of them in reading order at (0, 0)."""
        cells, facts = array("q"), lib.ash_shape_facts(self.pointer)
        cells.frombytes(ffi.buffer(facts.cells, 3 * cells.itemsize * facts.population))
        return Tree.from_cells(cells)


PlacedShape = tuple[Shape, int, int]  # with the x and y of its first cell


def placed_cells(placed: PlacedShape) -> Tree:
    shape, x, y = placed
    return shape.tree().moved(x, y)


def address_of(pointer: Any) -> int:
    return int(ffi.cast("uintptr_t", pointer))


def code_family(period: int, displacement: tuple[int, int], population: int) -> str:
    """What follows the `x` or `ov_` of an apgcode: q4 for a glider, and s4 for a block."""
    return f"q{period}" if any(displacement) else f"p{period}" if period > 1 else f"s{population}"


def oversize_code(period: int, displacement: tuple[int, int], population: int) -> str:
    """The apgcode of an object that is too large to spell."""
    return f"ov_{code_family(period, displacement, population)}"
