"""Pattern: an immutable set of cells, with what is known about it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from functools import reduce
from itertools import chain
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from pylife._core.bitmap import bitmap_of
from pylife._core.square import MOST_GENERATIONS, Square, as_square
from pylife._core.tree import Combination, Tree, unpack
from pylife.conversions import Arrayed, cell_batches, new_array, tree_from_array, tree_from_cells
from pylife.drawable import Drawable
from pylife.errors import ArgumentError, LimitError, whole_number
from pylife.geometry import Box, Cell, Raster, View, as_cell
from pylife.old_pickles import public
from pylife.rules.rule import Rule
from pylife.text import brief_number
from pylife.topology import Bounded, Topology, as_topology

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from pylife.conversions import States


_new_tuple = tuple.__new__  # twice as quick as calling a NamedTuple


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


@public
class Pattern(Drawable, Arrayed):
    """Cells and their states. Equality and hashing see nothing else.

    Give live cells as `(x, y)` pairs, or a mapping from pairs to states. Metadata is given by
    keyword: `rule`, `topology`, `epoch`, `name`, `author` and `comments`.
    """

    __slots__ = ("_metadata", "_tree")
    _tree: Tree
    _metadata: _Metadata

    def __init__(self, cells: Iterable[Cell] | Mapping[Cell, int] = (), **metadata: Any) -> None:
        if not isinstance(cells, Pattern):
            cells = Pattern._of(tree_from_cells(cells))
        self._metadata = known = cells._metadata
        if metadata:
            self._metadata = known.changed(metadata)
            # Marks mean nothing to a two-state rule.
            if known.rule and self.rule and known.rule.states > self.rule.states == 2:
                cells = cells if known.rule.base == known.rule else cells.live
        self._tree = cells._tree

    @staticmethod
    def _of(tree: Tree, metadata: _Metadata = _Metadata()) -> Pattern:  # noqa: B008
        pattern = object.__new__(Pattern)
        pattern._tree, pattern._metadata = tree, metadata
        return pattern

    def _compact(self) -> Tree:
        """Its cells, which from now on are a Square if they can be."""
        if self._tree.__class__ is not Square:
            self._tree = as_square(self._tree)
        return self._tree

    @classmethod
    def from_array(cls, array: ArrayLike, origin: Cell = (0, 0)) -> Pattern:
        """The cells of a 2-D array of states, indexed [y, x], with [0, 0] at `origin`."""
        return cls(Pattern._of(tree_from_array(array).moved(*as_cell(origin))))

    def to_array(self, box: tuple[int, int, int, int] | None = None) -> States:
        """A uint8 copy of `box`, or of the bounding box, indexed [y, x]."""
        states, area = new_array(self.bbox if box is None else box)
        bitmap_of(self._tree, area).fill(states)
        return states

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

    @property
    def live(self) -> Pattern:
        """Only the live cells, all in state 1: the odd states under History and Super, else 1.

        Under History and Super, the result has their base rule.
        """
        rule, tree = self.rule, self._tree
        if tree.highest_state > 1:
            tree = tree.selected(rule.live_states if rule else {1})
        return Pattern._of(tree, self._metadata._replace(rule=rule and rule.base))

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
        if isinstance(cell, Pattern):
            raise ArgumentError(
                "`in` takes a cell (x, y): for a pattern, `part <= whole` looks where it is, "
                "and pylife.find(whole, part) looks everywhere"
            )
        try:
            return self[cell] != 0
        except ArgumentError:
            return False

    def __iter__(self) -> Iterator[Cell]:
        return chain.from_iterable(cells for cells, _ in cell_batches(self._tree))

    def items(self) -> Iterator[tuple[Cell, int]]:
        """Each `((x, y), state)` in reading order."""
        return chain.from_iterable(zip(*batch, strict=True) for batch in cell_batches(self._tree))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Pattern):
            return NotImplemented
        return self._tree.same_cells(other._tree)

    def __le__(self, other: Pattern) -> bool:
        """Whether the other has each of these cells, in the same place and state."""
        if not isinstance(other, Pattern):
            return NotImplemented
        own, its = self._compact(), other._compact()
        if isinstance(own, Square) and isinstance(its, Square):
            return own.is_within(its)
        return own.same_cells(its.combined(own, "AND"))

    def __lt__(self, other: Pattern) -> bool:
        return self <= other and self != other

    def __hash__(self) -> int:
        return hash((self.bbox, self._tree.fingerprint))

    def _combined(self, other: Pattern, how: Combination) -> Pattern:
        if not isinstance(other, Pattern):
            return NotImplemented
        (own, topology, epoch, _, _, _), its = self._metadata, other._metadata.rule
        rule = its if its is not own and _adds_marks(its, own) else own
        if self._tree.__class__ is other._tree.__class__ is Square:
            cells = self._tree.combined(other._tree, how)
        else:
            cells = combined(self._compact(), other._compact(), how, rule)
        rule = own if how == "MINUS" else rule  # none of the other's marks is left
        return Pattern._of(cells, _new_tuple(_Metadata, (rule, topology, epoch, None, None, ())))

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
        if x.__class__ is not int or y.__class__ is not int:
            x, y = as_cell((x, y))
        return Pattern._of(self._compact().moved(x, y), self._metadata)

    def rotate(self, degrees: int = 90) -> Pattern:
        """Turned clockwise by a multiple of 90 degrees, keeping the box's top-left corner."""
        turns, remainder = divmod(whole_number(degrees, "the angle") % 360, 90)
        if remainder:
            raise ArgumentError(f"a pattern turns by multiples of 90 degrees, not {degrees}")
        return from_tree(self._tree.oriented(*TURNS[turns]), self)

    def flip(self, axis: Literal["x", "y"] = "x") -> Pattern:
        """Mirrored left to right ("x") or top to bottom ("y"), within the same box."""
        if axis not in ("x", "y"):
            raise ArgumentError(f"a pattern flips along 'x' or 'y', not {axis!r}")
        return from_tree(self._tree.oriented(False, axis == "x", axis == "y"), self)

    def orientations(self) -> list[Pattern]:
        """Its distinct turns and mirrors, itself first. All keep the box's top-left corner."""
        turned = (self._tree.oriented(*way) for way in (*TURNS[1:], *_MIRRORS))
        return list(dict.fromkeys(from_tree(tree, self) for tree in (self._tree, *turned)))

    def canonical(self) -> Pattern:
        """A standard form at (0, 0), shared by every shift, turn and mirror image of it."""
        tree = self._compact()
        tree = tree.canonical() if isinstance(tree, Square) else canonical_orientation(tree)
        return Pattern._of(tree, self._metadata)

    def centered(self, width: int | None, height: int | None) -> Pattern:
        """Moved to the middle of a grid of that size. Along a side of None it stays put."""
        if not (box := self.bbox):
            return self
        dx = 0 if width is None else (whole_number(width, "the width") - box.width) // 2 - box.x
        dy = 0 if height is None else (whole_number(height, "the height") - box.height) // 2 - box.y
        if width is not None or height is not None:
            Bounded(width, height).check_fits((box.x + dx, box.y + dy, *box[2:]))
        return self.shift(dx, dy)

    def crop(self, box: tuple[int, int, int, int]) -> Pattern:
        """Only the cells inside `box`: (x, y, width, height)."""
        return from_tree(self._tree.cropped(*Box.of(box)), self)

    def __sizeof__(self) -> int:
        """The bytes that its cells take, for `sys.getsizeof`."""
        return self._tree.stored_bytes

    def __reduce__(self) -> tuple[Any, ...]:
        tree = self._tree
        return Pattern, (), {"tree": (tree.packed(), tree.x, tree.y), **self._metadata._asdict()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._tree = unpack(*state["tree"])
        self._metadata = _Metadata(*(state[field] for field in _Metadata._fields))

    def __repr__(self) -> str:
        name = f" {self.name!r}" if self.name else ""
        place = f" in {self.bbox.size}" if self.bbox else ""
        return f"<Pattern{name}: {brief_number(self.population)} cells{place}>"


def step_small(pattern: Pattern, generations: int, rule: Rule, plane: Topology) -> Pattern | None:
    """A few generations of a small pattern, with no World. None for anything else."""
    stepper, (known, _, epoch, name, author, comments) = rule.kind.square_stepper, pattern._metadata
    if not stepper or not 0 < generations <= MOST_GENERATIONS:
        return None
    cells = pattern._compact()
    if not isinstance(cells, Square) or not (known is None or known is rule or known.states == 2):
        return None
    later = cells.stepped(stepper, generations)
    metadata = _new_tuple(_Metadata, (rule, plane, epoch + generations, name, author, comments))
    return None if later is None else Pattern._of(later, metadata)


def tree_of(pattern: Pattern) -> Tree:
    """Its cells, for the parts of pylife that hand them to the core."""
    return pattern._tree


def from_tree(tree: Tree, like: Pattern | None = None) -> Pattern:
    """The core's cells as a Pattern, with the metadata of `like`."""
    return Pattern._of(tree) if like is None else Pattern._of(tree, like._metadata)


def moved_to(pattern: Pattern, x: int = 0, y: int = 0) -> Pattern:
    """With the top-left corner of its cells at (x, y)."""
    left, top, _, _ = pattern._tree.bounds or (x, y, 0, 0)
    return pattern.shift(x - left, y - top)


def union(patterns: Iterable[Pattern]) -> Pattern:
    """All their cells. Joining them in pairs keeps the cost near their total size."""
    parts = list(patterns) or [Pattern()]
    while len(parts) > 1:
        odd_one = parts[len(parts) // 2 * 2 :]
        parts = [a | b for a, b in zip(parts[::2], parts[1::2], strict=False)] + odd_one
    return parts[0]


def combined(left: Tree, right: Tree, how: Combination, rule: Rule | None) -> Tree:
    """A set operation. Where both sides have a cell, its state comes from the left.

    Under History and Super a dead mark is less than a live cell, and more than nothing. So the live
    cells of the result are what the operation makes of the live cells alone.
    """
    if not (rule and rule.kind.base) or max(left.highest_state, right.highest_state) <= 1:
        return left.combined(right, how)
    left_live, right_live = left.selected(rule.live_states), right.selected(rule.live_states)
    left_wins = left_live.combined(right_live, "MINUS")
    if how == "AND":
        rest = left.combined(left_wins, "MINUS").combined(right, "AND")
        return rest.combined(right.combined(left_wins, "AND"), "OR")
    if how != "MINUS":
        left = left.combined(right_live.combined(left_live, "MINUS"), "MINUS")
    return left.combined(right.combined(left_wins, "MINUS"), how)


def _adds_marks(marked: Rule | None, rule: Rule | None) -> bool:
    """Whether `marked` is History or Super, and can stand in for `rule`, which has fewer states."""
    if not marked or not marked.kind.base:
        return False
    return not rule or (rule.base == marked.base and rule.states < marked.states)


# Transpose, mirror x, mirror y: the turns by 0, 90, 180 and 270 degrees, then the four mirrors.
TURNS = (False, False, False), (True, True, False), (False, True, True), (True, False, True)
_MIRRORS = (False, True, False), (True, True, True), (False, False, True), (True, False, False)
_SMALL_AREA = 1 << 16  # up to it, comparing every cell is the quicker way to the same choice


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
