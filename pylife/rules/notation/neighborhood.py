"""The cells that a cell counts."""

from __future__ import annotations

from array import array
from collections import Counter
from collections.abc import Callable, Iterable
from math import isqrt
from typing import NamedTuple

from pylife.geometry import Cell

_Run = range  # within Neighborhood, that name is a field


def _within(reach: int) -> list[range]:
    return [range(-reach, reach + 1)]


def _at(*places: int) -> list[range]:
    return [range(dx, dx + 1) for dx in set(places)]


# The dx that each shape has in row dy, for range r. Hexagonal grids have no NE or SW neighbour.
SHAPES: dict[str, Callable[[int, int], list[range]]] = {
    "moore": lambda r, dy: _within(r),
    "von_neumann": lambda r, dy: _within(r - abs(dy)),
    "circular": lambda r, dy: _within(isqrt(r * r + r - dy * dy)),
    "hexagonal": lambda r, dy: [range(max(-r, dy - r), min(r, dy + r) + 1)],
    "euclidean": lambda r, dy: _within(isqrt(r * r - dy * dy)),
    "cross": lambda r, dy: _at(0) if dy else _within(r),
    "saltire": lambda r, dy: _at(-dy, dy),
    "star": lambda r, dy: _at(-dy, 0, dy) if dy else _within(r),
    "hash": lambda r, dy: _within(r) if abs(dy) == 1 else _at(-1, 1),
    "checkerboard": lambda r, dy: [range(-r + (r + dy + 1) % 2, r + 1, 2)],
    "aligned_checkerboard": lambda r, dy: [range(-r + (r + dy) % 2, r + 1, 2)],
    "asterisk": lambda r, dy: _at(0, dy) if dy else _within(r),
    "tripod": lambda r, dy: _at(max(dy, 0)) if dy else [range(-r, 0)],
}
_HEXAGONAL_SHAPES = ("hexagonal", "asterisk", "tripod")


class Neighborhood(NamedTuple):
    """One of `SHAPES`, which leave the cell itself out; "gaussian"; a list of "custom" offsets, in
    which repeats count again; or "weighted", with a weight for each cell of its square."""

    kind: str
    range: int = 1
    custom: tuple[Cell, ...] = ()
    weighted: tuple[int, ...] = ()
    marked_hexagonal: bool = False

    @classmethod
    def of(cls, offsets: Iterable[Cell]) -> Neighborhood:
        """The shape that has exactly these offsets, or else a custom one."""
        ordered = tuple(sorted(offsets, key=lambda offset: offset[::-1]))
        reach = max([1, *(max(abs(dx), abs(dy)) for dx, dy in ordered)])
        for shape in (cls(kind, reach) for kind in SHAPES):
            if shape.size() == len(ordered) and shape.offsets() == ordered:
                return shape
        return cls("custom", reach, ordered)

    @property
    def side(self) -> int:
        """The side of the square that holds it."""
        return 2 * self.range + 1

    @property
    def hexagonal(self) -> bool:
        """Whether it is meant for a hexagonal grid."""
        return self.marked_hexagonal or self.kind in _HEXAGONAL_SHAPES

    @property
    def has_weights(self) -> bool:
        """Whether an offset may count other than once."""
        return self.kind in ("weighted", "gaussian")

    def weights(self) -> array[int]:
        """How much each cell of its square counts, in reading order."""
        reach, side = self.range, self.side
        if self.kind == "weighted":
            return array("h", self.weighted)
        if self.kind == "gaussian":
            ramp = [reach + 1 - abs(at - reach) for at in range(side)]
            return array("h", [across * down for down in ramp for across in ramp])
        weights, centre = array("h", [0]) * side**2, side**2 // 2
        for (dx, dy), times in Counter(self.custom).items():
            weights[centre + dy * side + dx] = times
        for dy, run in self._runs():
            middle, ones = centre + dy * side, array("h", [1]) * len(run)
            weights[middle + run.start : middle + run.stop : run.step] = ones
        if self.kind in SHAPES:
            weights[centre] = 0
        return weights

    def offsets(self) -> tuple[Cell, ...]:
        """Each (dx, dy) that counts, in reading order."""
        if self.kind == "custom":
            return self.custom
        reach, side = self.range, self.side
        places = (at for at, weight in enumerate(self.weights()) if weight)
        return tuple((at % side - reach, at // side - reach) for at in places)

    def terms(self) -> list[tuple[Cell, int]]:
        """Each of `offsets`, with its weight."""
        if self.has_weights:
            return list(zip(self.offsets(), filter(None, self.weights()), strict=True))
        return [(offset, 1) for offset in self.offsets()]

    def size(self) -> int:
        """The count when every neighbour is alive."""
        if self.kind in SHAPES:
            return sum(len(run) - (dy == 0 and 0 in run) for dy, run in self._runs())
        return len(self.custom) or sum(self.weights())

    def _runs(self) -> list[tuple[int, _Run]]:
        rows = range(-self.range, self.range + 1) if self.kind in SHAPES else ()
        return [(dy, run) for dy in rows for run in SHAPES[self.kind](self.range, dy)]


MOORE = Neighborhood("moore")
VON_NEUMANN = Neighborhood("von_neumann")
HEXAGONAL = Neighborhood("hexagonal")
# Those of range 1, by the letter that ends a rule string.
BY_SUFFIX = {"": MOORE, "V": VON_NEUMANN, "H": HEXAGONAL}
