"""The dense and tiled engines, which C serves through one interface."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pylife._core.edges import Edges
from pylife._core.raster import new_raster
from pylife._core.status import SLICE_SECONDS, check, ffi, lib, owned
from pylife._core.stepper import Stepper
from pylife._core.tree import Bounds, Tree, movable_fingerprint

if TYPE_CHECKING:
    from pylife.values.view import View

FLAT_REACH = 1 << 60  # from the engine's origin
_INSET = 16  # so that a small pattern starts in one tile, and not at the corner of four
_MOST_PER_CALL = 1 << 32


def dense_bytes(stepper: Stepper, edges: Edges) -> float:
    """The memory that the dense engine takes for a finite grid."""
    return float(lib.dense_bytes(stepper.pointer, ffi.new("Grid *", edges)))


class FlatEngine:
    """Cells held bit by bit. Along an endless axis, C counts from near the first pattern."""

    def __init__(
        self,
        name: str,
        cells: Tree,
        epoch: int,
        stepper: Stepper,
        edges: Edges,
        threads: int,
        max_memory: int,
    ) -> None:
        cells = cells.flat()
        if cells.level > 60:
            cells = cells.tight()
        if cells.level > 60:
            check(lib.STATUS_TOO_FAR)
        if name == "tiles" and cells.level > 12 and cells.block_count * 1024 > max_memory:
            check(lib.STATUS_OVER_BUDGET)  # a small tree can hold more blocks than could be walked
        self.name = name
        self._first_epoch, self._stepper, self._threads = epoch, stepper, threads
        self._x = 0 if edges.width else cells.x - _INSET
        self._y = 0 if edges.height else cells.y - _INSET
        made = ffi.new("Flat **")
        make = lib.dense_new if name == "dense" else lib.tiles_new
        check(make(stepper.pointer, ffi.new("Grid *", edges), max_memory, made))
        self._flat = owned(made[0], lib.flat_free)
        if cells:
            check(lib.flat_load(self._flat, cells.pointer, cells.x - self._x, cells.y - self._y))

    @property
    def epoch(self) -> int:
        # C keeps the count, so that Ctrl-C cannot come between a step and its record.
        return self._first_epoch + int(lib.flat_generation(self._flat))

    def advance(self, generations: int, seconds: float = SLICE_SECONDS) -> None:
        most = generations if generations < _MOST_PER_CALL else _MOST_PER_CALL
        if status := lib.flat_step(self._flat, most, self._threads, seconds):
            check(status)

    def skip(self, generations: int, dx: int, dy: int) -> None:
        """Counts generations that are known to do no more than move the cells."""
        self._first_epoch, self._x, self._y = (
            self._first_epoch + generations,
            self._x + dx,
            self._y + dy,
        )

    @property
    def activity(self) -> int:
        """How many cells the latest generation had to step."""
        return int(lib.flat_activity(self._flat))

    @property
    def population(self) -> int:
        return int(lib.flat_population(self._flat))

    @property
    def bounds(self) -> Bounds | None:
        box = lib.flat_bounds(self._flat)
        return (box.x + self._x, box.y + self._y, box.width, box.height) if box.width else None

    def fingerprint(self, corner: tuple[int, int] | None) -> int:
        value = int(lib.flat_fingerprint(self._flat, corner is not None))
        if corner is None:
            return value
        return movable_fingerprint(value, corner[0] - self._x, corner[1] - self._y)

    def _reaches(self, x: int, y: int) -> bool:
        return abs(x - self._x) < 2 * FLAT_REACH and abs(y - self._y) < 2 * FLAT_REACH

    def state_at(self, x: int, y: int) -> int:
        if not self._reaches(x, y):
            return 0
        return int(lib.flat_state_at(self._flat, x - self._x, y - self._y))

    def set_state(self, x: int, y: int, state: int) -> None:
        if not self._reaches(x, y):
            check(lib.STATUS_TOO_FAR)
        check(lib.flat_set_state(self._flat, x - self._x, y - self._y, state))

    def raster(self, view: View) -> bytearray:
        box = view.box
        if view.zoom > 60 or not (
            self._reaches(box.x, box.y) and self._reaches(box.right, box.bottom)
        ):
            return self.snapshot().raster(view)
        pixels, raster = new_raster(view)
        lib.flat_raster(self._flat, view.x - self._x, view.y - self._y, raster)
        return pixels

    def snapshot(self) -> Tree:
        origin = ffi.new("int64_t[2]")
        pointer = lib.flat_to_tree(self._flat, origin)
        return Tree.adopt(pointer, origin[0] + self._x, origin[1] + self._y)
