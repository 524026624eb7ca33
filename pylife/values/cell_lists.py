"""Trees from Python's cells, and back."""

from __future__ import annotations

from array import array
from collections.abc import Iterable, Iterator, Mapping
from functools import reduce
from itertools import chain, repeat
from operator import add
from typing import Any

from pylife._core.tree import EMPTY, MAX_FLAT_LEVEL, Tree
from pylife.errors import ArgumentError
from pylife.values.arrays import MAX_STATE
from pylife.values.geometry import Cell, as_cell

_CELLS_PER_BATCH = 1 << 20


def tree_from_cells(cells: Iterable[Cell] | Mapping[Cell, int]) -> Tree:
    if isinstance(cells, str | bytes) or not isinstance(cells, Iterable):
        raise ArgumentError(
            f"a Pattern is made of (x, y) cells, not of {type(cells).__name__}: "
            "use parse() for text, read() for a file and lookup() for a name"
        )
    if hasattr(cells, "__array__"):
        raise ArgumentError("use Pattern.from_array() for a grid, or .tolist() for rows of (x, y)")
    places = list(cells)
    states = array("q", [1]) * len(places)
    if isinstance(cells, Mapping):
        states = array("q", map(as_state, cells.values()))
    try:
        pairs = array("q", chain.from_iterable(places))
        if set(map(len, places)) - {2}:
            raise TypeError
    except (TypeError, OverflowError):
        return _tree_from_far_cells(list(zip(map(as_cell, places), states, strict=True)))
    triples = array("q", bytes(24 * len(places)))
    triples[0::3], triples[1::3], triples[2::3] = pairs[0::2], pairs[1::2], states
    return Tree.from_cells(triples)


def _tree_from_far_cells(items: list[tuple[Cell, int]]) -> Tree:
    """For coordinates past 64 bits: one tree for each region that fits in them."""
    regions: dict[Cell, array[int]] = {}
    for (x, y), state in items:
        left, top = x >> 62 << 62, y >> 62 << 62
        regions.setdefault((left, top), array("q")).extend((x - left, y - top, state))
    trees = (Tree.from_cells(cells).moved(*corner) for corner, cells in regions.items())
    return reduce(lambda whole, part: whole.combined(part, "OR"), trees, EMPTY)


def as_state(value: Any) -> int:
    """`value` as a cell's state. NumPy's bools have no __index__, so equality decides."""
    if value not in range(MAX_STATE + 1):
        raise ArgumentError(f"a state is a whole number from 0 to {MAX_STATE}, not {value!r}")
    return int(value)


def _plus(numbers: array[int], offset: int) -> Iterable[int]:
    return map(add, numbers, repeat(offset)) if offset else numbers


def cell_batches(tree: Tree) -> Iterator[tuple[Iterator[Cell], array[int]]]:
    """Cells and their states in reading order, few enough at a time that any pattern can start."""
    pending = [tree]
    while pending:
        part = pending.pop().flat()
        if part.level < MAX_FLAT_LEVEL and part.population <= _CELLS_PER_BATCH:
            cells = part.cells()
            yield (
                zip(_plus(cells[0::3], part.x), _plus(cells[1::3], part.y), strict=True),
                cells[2::3],
            )
        elif part.bounds:
            x, y, width, height = part.bounds
            dx, dy = (0, height // 2) if height > 1 else (width // 2, 0)
            pending.append(part.cropped(x + dx, y + dy, width, height))
            pending.append(part.cropped(x, y, dx or width, dy or height))
