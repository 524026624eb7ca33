"""Pattern: an immutable set of cells, with what is known about it."""

from __future__ import annotations

from array import array
from collections.abc import Iterable, Iterator, Mapping
from functools import reduce
from itertools import chain, repeat
from operator import add
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from pylife._core.tree import EMPTY, MAX_FLAT_LEVEL, Combination, Tree
from pylife.arguments import whole_number
from pylife.errors import ArgumentError, GridError, LimitError
from pylife.text import brief_number
from pylife.values.arrays import raster_to_array, tree_from_array
from pylife.values.drawable import Drawable
from pylife.values.geometry import Box, Cell, as_cell
from pylife.values.rule import Rule
from pylife.values.topology import Topology, as_topology
from pylife.values.view import Raster, View

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from pylife.values.arrays import States

MAX_STATE = 255
_CELLS_PER_BATCH = 1 << 20


class _Metadata(NamedTuple):
    rule: Rule | None = None
    topology: Topology | None = None
    epoch: int = 0
    name: str | None = None
    author: str | None = None
    comments: tuple[str, ...] = ()

    def changed(self, changes: Mapping[str, Any]) -> _Metadata:
        for key, value in changes.items():
            if key not in self._fields:
                raise ArgumentError(f"a pattern has no {key}; it has {', '.join(self._fields)}")
            if key in ("name", "author") and not isinstance(value, str | None):
                raise ArgumentError(f"a pattern's {key} is text, not {value!r}")
            if key == "comments" and not isinstance(value, Iterable | None):
                raise ArgumentError(f"a pattern's comments are lines of text, not {value!r}")
        rule, topology, epoch, name, author, comments = self._replace(**changes)
        return _Metadata(
            rule if rule is None or isinstance(rule, Rule) else Rule(rule),
            None if topology is None else as_topology(topology),
            whole_number(epoch, "the epoch", least=0),
            name,
            author,
            tuple(comments.splitlines() if isinstance(comments, str) else map(str, comments or ())),
        )


class Pattern(Drawable):
    """Cells and their states. Equality and hashing see nothing else.

    Give live cells as `(x, y)` pairs, or a mapping from pairs to states. Metadata is given by
    keyword: `rule`, `topology`, `epoch`, `name`, `author` and `comments`.
    """

    __slots__ = ("_metadata", "_tree")
    _tree: Tree
    _metadata: _Metadata

    def __init__(self, cells: Iterable[Cell] | Mapping[Cell, int] = (), **metadata: Any) -> None:
        if isinstance(cells, Pattern):
            self._tree, known = cells._tree, cells._metadata
        else:
            self._tree, known = _tree_from_cells(cells), _Metadata()
        self._metadata = known.changed(metadata) if metadata else known

    @classmethod
    def _of(cls, tree: Tree, metadata: _Metadata = _Metadata()) -> Pattern:  # noqa: B008
        """Wraps a tree: for engines and readers."""
        pattern = cls.__new__(cls)
        pattern._tree, pattern._metadata = tree, metadata
        return pattern

    def _with(self, tree: Tree) -> Pattern:
        return Pattern._of(tree, self._metadata)

    @classmethod
    def from_array(cls, array: ArrayLike, origin: Cell = (0, 0)) -> Pattern:
        """The cells of a 2-D array of states, indexed [y, x], with [0, 0] at `origin`."""
        return cls._of(tree_from_array(array).moved(*as_cell(origin)))

    def to_array(self, box: tuple[int, int, int, int] | None = None) -> States:
        """A uint8 copy of `box`, or of the bounding box, indexed [y, x]."""
        area = Box.of((self.bbox or (0, 0, 0, 0)) if box is None else box)
        return raster_to_array(self.raster(View(*area)))

    def raster(self, view: View) -> Raster:
        """The pixels of a view, at a cost that follows the view's size and not the pattern's."""
        return Raster(view, self._tree.raster(view))

    @property
    def population(self) -> int:
        """How many cells are not dead."""
        return self._tree.population

    @property
    def bbox(self) -> Box | None:
        """(x, y, width, height) of the cells, or None if there are none."""
        bounds = self._tree.bounds
        return Box(*bounds) if bounds else None

    @property
    def rule(self) -> Rule | None:
        """The rule that the pattern is meant for, if it names one."""
        return self._metadata.rule

    @property
    def topology(self) -> Topology | None:
        """The grid that the pattern is meant for, if it names one."""
        return self._metadata.topology

    @property
    def epoch(self) -> int:
        """The generation number."""
        return self._metadata.epoch

    @property
    def name(self) -> str | None:
        return self._metadata.name

    @property
    def author(self) -> str | None:
        return self._metadata.author

    @property
    def comments(self) -> tuple[str, ...]:
        return self._metadata.comments

    def replace(self, **metadata: Any) -> Pattern:
        """The same cells with some metadata changed."""
        return Pattern(self, **metadata)

    def __bool__(self) -> bool:
        return bool(self._tree)

    def __len__(self) -> int:
        if self.population >> 63:
            raise LimitError("too many cells for len(): use .population")
        return self.population

    def __getitem__(self, cell: Cell) -> int:
        """The state of a cell."""
        return self._tree.state_at(*as_cell(cell))

    def __contains__(self, cell: Any) -> bool:
        try:
            return self[cell] != 0
        except ArgumentError:
            return False

    def __iter__(self) -> Iterator[Cell]:
        return chain.from_iterable(cells for cells, _ in _batches(self._tree))

    def items(self) -> Iterator[tuple[Cell, int]]:
        """Each `((x, y), state)` in reading order."""
        return chain.from_iterable(zip(*batch, strict=True) for batch in _batches(self._tree))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Pattern):
            return NotImplemented
        return self.bbox == other.bbox and not self._tree.combined(other._tree, "DIFFER")

    def __hash__(self) -> int:
        return hash((self.bbox, self._tree.fingerprint))

    def _combined(self, other: Pattern, how: Combination) -> Pattern:
        if not isinstance(other, Pattern):
            return NotImplemented
        return self._with(self._tree.combined(other._tree, how))

    def __or__(self, other: Pattern) -> Pattern:
        return self._combined(other, "OR")

    def __and__(self, other: Pattern) -> Pattern:
        return self._combined(other, "AND")

    def __sub__(self, other: Pattern) -> Pattern:
        return self._combined(other, "MINUS")

    def __xor__(self, other: Pattern) -> Pattern:
        return self._combined(other, "XOR")

    def shift(self, x: int = 0, y: int = 0) -> Pattern:
        """Moved right by x and down by y."""
        return self._with(self._tree.moved(*as_cell((x, y))))

    def rotate(self, degrees: int = 90) -> Pattern:
        """Turned clockwise by a multiple of 90 degrees, keeping the box's top-left corner."""
        turns, remainder = divmod(whole_number(degrees, "the angle") % 360, 90)
        if remainder:
            raise ArgumentError(f"a pattern turns by multiples of 90 degrees, not {degrees}")
        return self._with(
            self._tree.oriented(
                transpose=turns in (1, 3), mirror_x=turns in (1, 2), mirror_y=turns in (2, 3)
            )
        )

    def flip(self, axis: Literal["x", "y"] = "x") -> Pattern:
        """Mirrored left to right ("x") or top to bottom ("y"), within the same box."""
        if axis not in ("x", "y"):
            raise ArgumentError(f"a pattern flips along 'x' or 'y', not {axis!r}")
        return self._with(
            self._tree.oriented(transpose=False, mirror_x=axis == "x", mirror_y=axis == "y")
        )

    def centered(self, width: int | None, height: int | None) -> Pattern:
        """Moved to the middle of a grid of that size. Along a side of None it stays put."""
        if not (box := self.bbox):
            return self
        dx = 0 if width is None else (whole_number(width, "the width") - box.width) // 2 - box.x
        dy = 0 if height is None else (whole_number(height, "the height") - box.height) // 2 - box.y
        if (width is not None and box.x + dx < 0) or (height is not None and box.y + dy < 0):
            grid = "x".join("inf" if side is None else str(side) for side in (width, height))
            raise GridError(f"the pattern is {box.size}, too large for a {grid} grid")
        return self.shift(dx, dy)

    def crop(self, box: tuple[int, int, int, int]) -> Pattern:
        """Only the cells inside `box`: (x, y, width, height)."""
        return self._with(self._tree.cropped(*Box.of(box)))

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (self._tree, self._metadata._asdict())

    def __repr__(self) -> str:
        name = f" {self.name!r}" if self.name else ""
        place = f" in {self.bbox.size}" if self.bbox else ""
        return f"<Pattern{name}: {brief_number(self.population)} cells{place}>"


def _restore(tree: Tree, metadata: dict[str, Any]) -> Pattern:
    return Pattern._of(tree, _Metadata(**metadata))


def _tree_from_cells(cells: Iterable[Cell] | Mapping[Cell, int]) -> Tree:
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


def _batches(tree: Tree) -> Iterator[tuple[Iterator[Cell], array[int]]]:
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
