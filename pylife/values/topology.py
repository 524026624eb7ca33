"""The spaces that cells live in."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import KW_ONLY, dataclass
from typing import ClassVar, Literal

from pylife._core.edges import MAX_COORDINATE, Edges
from pylife.arguments import public, whole_number
from pylife.errors import GridError
from pylife.text import brief_number
from pylife.values.geometry import Box, Cell

MAX_SIDE = MAX_COORDINATE // 4


class Topology:
    """A space. `width` or `height` is None along an axis that has no end."""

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

    # Written once here, as having each dataclass make its own would slow every start.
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

    def _check_sides(self, *, may_be_endless: bool = False) -> None:
        if may_be_endless and self.width is None and self.height is None:
            raise GridError(f"a {self.name} needs a width or a height; the plane is Infinite()")
        for side in ("width", "height"):
            if getattr(self, side) is None and may_be_endless:
                continue
            length = whole_number(getattr(self, side), f"a grid's {side}")
            if not 1 <= length <= MAX_SIDE:
                raise GridError(f"a grid's {side} must be from 1 to {MAX_SIDE:,}, not {length:,}")
            object.__setattr__(self, side, length)


def as_topology(value: object) -> Topology:
    """`value` if it is a topology."""
    if not isinstance(value, Topology):
        raise GridError(f"a topology is something like Torus(50, 50) or Infinite(), not {value!r}")
    return value


@public
@dataclass(frozen=True, eq=False, repr=False)
class Infinite(Topology):
    """The plane, with no edge anywhere."""

    name = "infinite plane"
    width = height = None


@public
@dataclass(frozen=True, eq=False, repr=False)
class Bounded(Topology):
    """A grid whose outside is always dead. A side of None makes an endless strip."""

    name = "bounded grid"
    width: int | None
    height: int | None

    def __post_init__(self) -> None:
        self._check_sides(may_be_endless=True)


@public
@dataclass(frozen=True, eq=False, repr=False)
class Torus(Topology):
    """A grid whose opposite edges are joined. A side of None makes an endless tube.

    Leaving by the bottom adds `shift_x` to x; leaving by the right adds `shift_y` to y.
    """

    name = "torus"
    width: int | None
    height: int | None
    _: KW_ONLY
    shift_x: int = 0
    shift_y: int = 0

    def __post_init__(self) -> None:
        self._check_sides(may_be_endless=True)
        if self.shift_x and self.shift_y:
            raise GridError("a torus cannot have shifts on both axes")
        for shift, side in (("shift_x", self.width), ("shift_y", self.height)):
            amount = whole_number(getattr(self, shift), shift)
            if amount and not self.box:
                raise GridError("an endless tube cannot have a shift")
            object.__setattr__(self, shift, amount % (side or 1))

    @property
    def edges(self) -> Edges:
        return super().edges._replace(wraps=True, shift_x=self.shift_x, shift_y=self.shift_y)

    def __repr__(self) -> str:
        shifts = {"shift_x": self.shift_x, "shift_y": self.shift_y}
        shown = "".join(f", {name}={amount}" for name, amount in shifts.items() if amount)
        return f"Torus({self.width}, {self.height}{shown})"


@public
@dataclass(frozen=True, eq=False, repr=False)
class Klein(Topology):
    """A Klein bottle: a torus that mirrors x across the top and bottom, or y across the sides.

    `twist` names the mirrored coordinate. `shift` moves the mirror by one cell, and is dropped
    where the mirrored side is odd.
    """

    name = "Klein bottle"
    width: int
    height: int
    _: KW_ONLY
    twist: Literal["x", "y"] = "y"
    shift: bool = False

    def __post_init__(self) -> None:
        self._check_sides()
        if self.twist not in ("x", "y"):
            raise GridError(f"a Klein bottle's twist is 'x' or 'y', not {self.twist!r}")
        mirrored_side = self.width if self.twist == "x" else self.height
        object.__setattr__(self, "shift", bool(self.shift) and mirrored_side % 2 == 0)

    @property
    def edges(self) -> Edges:
        if self.twist == "x":
            return super().edges._replace(wraps=True, mirror_x=True, shift_x=-self.shift)
        return super().edges._replace(wraps=True, mirror_y=True, shift_y=-self.shift)


@public
@dataclass(frozen=True, eq=False, repr=False)
class CrossSurface(Topology):
    """A grid whose opposite edges are both joined with a twist."""

    name = "cross-surface"
    width: int
    height: int

    def __post_init__(self) -> None:
        self._check_sides()

    @property
    def edges(self) -> Edges:
        return super().edges._replace(wraps=True, mirror_x=True, mirror_y=True)


@public
@dataclass(frozen=True, init=False, eq=False, repr=False)
class Sphere(Topology):
    """A square whose top is joined to its left side, and its bottom to its right."""

    name = "sphere"
    width: int
    height: int

    def __init__(self, width: int, height: int | None = None) -> None:
        object.__setattr__(self, "width", width)
        object.__setattr__(self, "height", width if height is None else height)
        self._check_sides()
        if self.width != self.height:
            raise GridError(f"a sphere is square, so it cannot be {width}x{height}")

    @property
    def edges(self) -> Edges:
        return super().edges._replace(wraps=True, sphere=True)


@public
@dataclass(frozen=True, eq=False, repr=False)
class Graph(Topology):
    """Any neighbour relation: a cell counts the cells in `neighbors(cell)`, repeats again.

    If the relation is not symmetric, `influenced(cell)` gives the cells that count `cell`.
    """

    name = "graph"
    width = height = None
    neighbors: Callable[[Cell], Iterable[Cell]]
    influenced: Callable[[Cell], Iterable[Cell]] | None = None

    def __post_init__(self) -> None:
        if not callable(self.neighbors) or not (
            self.influenced is None or callable(self.influenced)
        ):
            raise GridError("a Graph takes functions from a cell (x, y) to cells")
