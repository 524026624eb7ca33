"""The spaces that cells live in."""

from collections.abc import Callable, Iterable
from typing import ClassVar, Literal, NoReturn

from pylife._core.edges import MAX_COORDINATE, Edges
from pylife.errors import GridError, whole_number
from pylife.geometry import Box, Cell
from pylife.old_pickles import public
from pylife.text import brief_number

MAX_SIDE = MAX_COORDINATE // 4

Relation = Callable[[Cell], Iterable[Cell]]


class Topology:
    """An immutable space. `width` or `height` is None along an axis that has no end."""

    # These are not dataclasses, because making those would slow every start of the command.
    __match_args__ = ("width", "height")
    name: ClassVar[str]
    width: int | None
    height: int | None

    @property
    def box(self) -> Box | None:
        """The whole grid, if it is finite."""
        return Box(0, 0, self.width, self.height) if self.width and self.height else None

    @property
    def edges(self) -> Edges:
        """What lies beyond each edge, as the engines take it."""
        return Edges(self.width or 0, self.height or 0)

    def contains(self, x: int, y: int) -> bool:
        """Whether (x, y) is on the grid without crossing an edge."""
        return (self.width is None or 0 <= x < self.width) and (
            self.height is None or 0 <= y < self.height
        )

    def fits(self, box: tuple[int, int, int, int] | None) -> bool:
        """Whether all of a box is on the grid. None, the box of no cells, always is."""
        if box is None:
            return True
        x, y, width, height = box
        return self.contains(x, y) and self.contains(x + width - 1, y + height - 1)

    def check_fits(self, box: tuple[int, int, int, int] | None) -> None:
        """Refuses a pattern's box unless all of it is on the grid."""
        if box and not self.fits(box):
            x, y, width, height = box
            too_large = width > (self.width or width) or height > (self.height or height)
            place = "" if too_large else f" at ({brief_number(x)}, {brief_number(y)})"
            raise GridError(f"the pattern, {Box(*box).size}{place}, does not fit a {self}")

    def locate(self, x: int, y: int) -> Cell | None:
        """The cell that (x, y) stands for, or None beyond a dead edge."""
        return (x, y) if self.contains(x, y) else self.edges.locate(x, y)

    def __setattr__(self, name: str, value: object = None) -> NoReturn:
        raise AttributeError("a topology is immutable")

    __delattr__ = __setattr__

    def __eq__(self, other: object) -> bool:
        return type(self) is type(other) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash((self.name, frozenset(vars(self).items())))

    def __repr__(self) -> str:
        shown = ", ".join(f"{name}={value!r}" for name, value in vars(self).items())
        return f"{type(self).__name__}({shown})"

    def __str__(self) -> str:
        if self.width is None and self.height is None:
            return self.name
        return f"{self.width or 'inf'}x{self.height or 'inf'} {self.name}"

    def _set_sides(self, width: object, height: object, *, may_be_endless: bool = False) -> None:
        if may_be_endless and width is None and height is None:
            raise GridError(f"a {self.name} needs a width or a height; the plane is Infinite()")
        for side, given in (("width", width), ("height", height)):
            is_endless = given is None and may_be_endless
            length = None if is_endless else whole_number(given, f"a grid's {side}")
            if length is not None and not 1 <= length <= MAX_SIDE:
                raise GridError(f"a grid's {side} must be from 1 to {MAX_SIDE:,}, not {length:,}")
            vars(self)[side] = length


def as_topology(value: object) -> Topology:
    """`value` if it is a topology."""
    if not isinstance(value, Topology):
        raise GridError(f"a topology is something like Torus(50, 50) or Infinite(), not {value!r}")
    return value


@public
class Infinite(Topology):
    """The plane, with no edge anywhere."""

    name = "infinite plane"
    width = height = None


@public
class Bounded(Topology):
    """A grid whose outside is always dead. A side of None makes an endless strip."""

    name = "bounded grid"

    def __init__(self, width: int | None, height: int | None) -> None:
        self._set_sides(width, height, may_be_endless=True)


@public
class Torus(Topology):
    """A grid whose opposite edges are joined. A side of None makes an endless tube.

    Leaving by the bottom adds `shift_x` to x; leaving by the right adds `shift_y` to y.
    """

    name = "torus"
    shift_x: int
    shift_y: int

    def __init__(
        self, width: int | None, height: int | None, *, shift_x: int = 0, shift_y: int = 0
    ) -> None:
        self._set_sides(width, height, may_be_endless=True)
        shift_x, shift_y = whole_number(shift_x, "shift_x"), whole_number(shift_y, "shift_y")
        if shift_x and shift_y:
            raise GridError("a torus cannot have shifts on both axes")
        if (shift_x or shift_y) and not self.box:
            raise GridError("an endless tube cannot have a shift")
        vars(self).update(shift_x=shift_x % (self.width or 1), shift_y=shift_y % (self.height or 1))

    @property
    def edges(self) -> Edges:
        return super().edges._replace(wraps=True, shift_x=self.shift_x, shift_y=self.shift_y)

    def __repr__(self) -> str:
        shifts = {"shift_x": self.shift_x, "shift_y": self.shift_y}
        shown = "".join(f", {name}={amount}" for name, amount in shifts.items() if amount)
        return f"Torus({self.width}, {self.height}{shown})"


@public
class Klein(Topology):
    """A Klein bottle: a torus that mirrors x across the top and bottom, or y across the sides.

    `twist` names the mirrored coordinate. `shift` moves the mirror by one cell, and is dropped
    where the mirrored side is odd.
    """

    name = "Klein bottle"
    width: int
    height: int
    twist: Literal["x", "y"]
    shift: bool

    def __init__(
        self, width: int, height: int, *, twist: Literal["x", "y"] = "y", shift: bool = False
    ) -> None:
        self._set_sides(width, height)
        if twist not in ("x", "y"):
            raise GridError(f"a Klein bottle's twist is 'x' or 'y', not {twist!r}")
        mirrored_side = self.width if twist == "x" else self.height
        vars(self).update(twist=twist, shift=bool(shift) and mirrored_side % 2 == 0)

    @property
    def edges(self) -> Edges:
        if self.twist == "x":
            return super().edges._replace(wraps=True, mirror_x=True, shift_x=-self.shift)
        return super().edges._replace(wraps=True, mirror_y=True, shift_y=-self.shift)


@public
class CrossSurface(Topology):
    """A grid whose opposite edges are both joined with a twist."""

    name = "cross-surface"
    width: int
    height: int

    def __init__(self, width: int, height: int) -> None:
        self._set_sides(width, height)

    @property
    def edges(self) -> Edges:
        return super().edges._replace(wraps=True, mirror_x=True, mirror_y=True)


@public
class Sphere(Topology):
    """A square whose top is joined to its left side, and its bottom to its right."""

    name = "sphere"
    width: int
    height: int

    def __init__(self, width: int, height: int | None = None) -> None:
        self._set_sides(width, width if height is None else height)
        if self.width != self.height:
            raise GridError(f"a sphere is square, so it cannot be {width}x{height}")

    @property
    def edges(self) -> Edges:
        return super().edges._replace(wraps=True, sphere=True)


@public
class Graph(Topology):
    """Any neighbour relation: a cell counts the cells in `neighbors(cell)`, repeats again.

    If the relation is not symmetric, `influenced(cell)` gives the cells that count `cell`.
    """

    name = "graph"
    width = height = None
    neighbors: Relation
    influenced: Relation | None

    def __init__(self, neighbors: Relation, influenced: Relation | None = None) -> None:
        if not callable(neighbors) or not (influenced is None or callable(influenced)):
            raise GridError("a Graph takes functions from a cell (x, y) to cells")
        vars(self).update(neighbors=neighbors, influenced=influenced)


def clipped(box: Box, grid: Topology) -> Box | None:
    """The part of `box` that is on the grid."""
    x, width = (0, grid.width) if grid.width else (box.x, box.width)
    y, height = (0, grid.height) if grid.height else (box.y, box.height)
    return box.intersection(Box(x, y, width, height))
