"""Cells to and from NumPy's arrays and Python's lists. NumPy is optional, and loads late."""

from __future__ import annotations

import sys
from array import array
from collections.abc import Iterable, Iterator, Mapping, Sized
from functools import reduce
from itertools import chain, repeat
from operator import add
from typing import TYPE_CHECKING, Any

from pylife._core.bitmap import LazyTree
from pylife._core.tree import EMPTY, MAX_FLAT_LEVEL, Tree
from pylife.errors import ArgumentError, LifeError
from pylife.geometry import Box, Cell, View, as_cell

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

    States = NDArray[np.uint8]
    Populations = NDArray[np.int64]


MAX_STATE = 255


def load_numpy() -> Any:
    try:
        import numpy
    except ImportError:
        raise LifeError("arrays need NumPy: pip install numpy") from None
    return numpy


def as_numbers(array: ArrayLike, shape: str, least_axes: int, most_axes: int = 64) -> NDArray[Any]:
    """Anything that NumPy can read as an array of numbers. `shape` describes it in errors."""
    try:
        given: NDArray[Any] = load_numpy().asarray(_unmasked(array))
    except ValueError:
        raise ArgumentError("the rows of an array must be of one length") from None
    except (TypeError, RuntimeError) as error:  # such as a tensor that is on a GPU
        raise ArgumentError(f"NumPy cannot read these cells: {error}") from None
    if not least_axes <= given.ndim <= most_axes or given.dtype.kind not in "biuf":
        raise ArgumentError(f"cells come as {shape} of numbers, not {given.ndim}-D {given.dtype}")
    return given


def _unmasked(array: Any, depth: int = 2) -> Any:
    """Masked cells are dead, also in a list of masked grids or rows."""
    if (masks := sys.modules.get("numpy.ma")) is None:  # it is slow to import
        return array
    if isinstance(array, masks.MaskedArray):
        return array.filled(0)
    if depth and isinstance(array, list | tuple) and array and isinstance(array[0], Sized):
        return [_unmasked(part, depth - 1) for part in array]
    return array


def refuse_cell_lists(value: object) -> None:
    """Where cells may come as a Pattern or as an array, refuses lists that are plainly neither."""
    first = next(iter(value), None) if isinstance(value, list | set | frozenset) else None
    if isinstance(first, Arrayed):  # each would be cut down to its own box
        raise ArgumentError("give arrays of one size, such as pattern.to_array((0, 0, 64, 64))")
    if isinstance(first, tuple) and len(first) == 2 and not isinstance(first[0], Sized):
        raise ArgumentError(
            "pairs could be (x, y) cells or the rows of a grid: "
            "give Pattern(pairs) for cells, or numpy.array(pairs) for rows"
        )


def as_bytes(given: NDArray[Any]) -> States | None:
    """Contiguous, and copied only if it must be. None unless all are whole numbers in a byte."""
    numpy = load_numpy()
    if given.dtype.kind in "bu" and given.itemsize == 1:
        states: States = numpy.ascontiguousarray(given).view(numpy.uint8)
        return states
    with numpy.errstate(invalid="ignore"):
        states = numpy.ascontiguousarray(given, dtype=numpy.uint8)
    return None if (states != given).any() else states


def as_true_bools(given: NDArray[Any]) -> NDArray[Any]:
    """NumPy takes any byte but 0 for True, and Pillow writes 255."""
    bools: NDArray[Any] = given.view("uint8") != 0
    return bools


def first_bad_state(given: NDArray[Any], states: int) -> tuple[int, ...]:
    """The index of the first cell that is not in one of so many states."""
    numpy, length = load_numpy(), max((1 << 20) * len(given) // given.size, 1)
    for first in range(0, len(given), length):
        part = given[first : first + length]
        wrong = ~((part >= 0) & (part <= states - 1) & (numpy.floor(part) == part))
        if wrong.any():
            index, *rest = map(int, numpy.unravel_index(wrong.argmax(), wrong.shape))
            return first + index, *rest
    raise ArgumentError("the array changed while it was read")


def as_states(given: NDArray[Any]) -> States:
    """As `as_bytes`, but refuses what is no state."""
    if (states := as_bytes(given)) is None:
        bad = first_bad_state(given, MAX_STATE + 1)
        raise ArgumentError(
            f"states are whole numbers from 0 to {MAX_STATE}, but {list(bad)} is {given[bad]}"
        )
    return states


def tree_from_array(array: ArrayLike) -> LazyTree:
    """The cells of a 2-D array of states, indexed [y, x]."""
    states = as_states(given := as_numbers(array, "a 2-D array", 2, 2))
    tree = LazyTree.from_states(states, states.shape[1], states.shape[0])
    if tree.highest_state > 1 and given.dtype.kind == "b":
        return tree_from_array(as_true_bools(given))
    return tree


def new_array(box: tuple[int, int, int, int] | None) -> tuple[States, Box]:
    """Room for the states in a box, indexed [y, x]; and the box, checked."""
    area = View(*Box.of((0, 0, 0, 0) if box is None else box)).box
    return load_numpy().empty((area.height, area.width), "uint8"), area


class Arrayed:
    """Lets `numpy.asarray`, and so `imshow`, take anything that has `to_array`."""

    __slots__ = ()

    def to_array(self) -> States:
        raise NotImplementedError

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ArgumentError("the cells are packed, so an array of them is always a copy")
        return self.to_array().astype(dtype or "uint8", copy=False)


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
