"""What every engine offers."""

from __future__ import annotations

from typing import Protocol

from pylife._core.tree import Bounds, Tree
from pylife.values.geometry import Cell
from pylife.values.view import View


class Engine(Protocol):
    """Cells that can be stepped. Coordinates given to an engine are on its grid."""

    name: str

    @property
    def epoch(self) -> int: ...

    @property
    def population(self) -> int: ...

    @property
    def bounds(self) -> Bounds | None: ...

    def advance(self, generations: int, seconds: float = ...) -> None:
        """Works toward that many more generations for about that long; `epoch` says how far."""

    def fingerprint(self, corner: Cell | None) -> int:
        """A hash of the cells: counted from their box's corner if given, else where they are."""

    def state_at(self, x: int, y: int) -> int: ...

    def set_state(self, x: int, y: int, state: int) -> None: ...

    def raster(self, view: View) -> bytearray: ...

    def snapshot(self) -> Tree: ...
