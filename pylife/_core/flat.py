"""The dense and tiled engines, which C serves through one interface."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, Literal

from pylife._core.aside import Aside
from pylife._core.bitmap import LONG_JOB_CELLS, Bitmap, LazyTree, bitmap_of
from pylife._core.edges import Edges
from pylife._core.raster import new_raster
from pylife._core.status import SLICE_SECONDS, address, check, ffi, lib, owned
from pylife._core.stepper import Stepper
from pylife._core.tree import Bounds, Tree, movable_fingerprint

if TYPE_CHECKING:
    from pylife.values.view import View

Edit = Literal["OR", "XOR", "ERASE"]

FLAT_REACH = 1 << 60  # from the engine's origin
_INSET_X, _INSET_Y = 8, 20  # so that a small pattern starts in one tile, not on a corner of four
_MOST_PER_CALL = 1 << 32
_TILE_BYTES = 512  # for each plane
_FEW_BLOCKS = 32
_LONG_JOB_BLOCKS = 1 << 14


def dense_bytes(stepper: Stepper, edges: Edges) -> float:
    """The memory that the dense engine takes for a finite grid."""
    return float(lib.dense_bytes(stepper.pointer, ffi.new("Grid *", edges)))


def tiles_bytes(stepper: Stepper, blocks: int) -> int:
    """The least memory that the tiled engine takes for that many blocks with cells."""
    return blocks * stepper.planes * _TILE_BYTES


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
        self.name = name
        self._first_epoch, self._stepper, self._threads = epoch, stepper, threads
        self._x = 0 if edges.width else cells.x - _INSET_X
        self._y = 0 if edges.height else cells.y - _INSET_Y
        made = ffi.new("Flat **")
        make = lib.dense_new if name == "dense" else lib.tiles_new
        check(make(stepper.pointer, ffi.new("Grid *", edges), max_memory, made))
        self._pointer, self._aside = owned(made[0], lib.flat_free), Aside()
        self._edges, self._max_memory = edges, max_memory
        self._most_cells = edges.width * edges.height if name == "dense" else 0  # held at any time
        self.paste(cells, "OR")

    @property
    def _flat(self) -> Any:
        """The C engine, once any call that Ctrl-C walked away from has ended."""
        if self._aside.busy:
            self._aside.wait()
        return self._pointer

    def _call(self, heavy: bool, function: Callable[..., Any], *given: Any) -> Any:
        """`function` of the C engine and the rest."""
        if not heavy:
            return function(self._flat, *given)
        return self._aside.run(lambda: function(self._pointer, *given))  # which keeps the stepper

    @property
    def _heavy(self) -> bool:
        """Whether reading all of the cells may take long."""
        return max(self._most_cells, self.activity) > LONG_JOB_CELLS

    def _admit(self, cells: Tree) -> bool:
        """Refuses more new cells than could be held, and tells whether they will take long."""
        blocks = cells.block_count if cells.level > 12 else 0
        if self.name == "tiles":
            # A small tree can hold too many even to walk.
            if tiles_bytes(self._stepper, blocks) > self._max_memory:
                check(lib.STATUS_OVER_BUDGET)
            self._most_cells = max(self._most_cells, blocks << 12)
        return blocks > _LONG_JOB_BLOCKS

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
        box = self._call(self._heavy, lib.flat_bounds)
        return (box.x + self._x, box.y + self._y, box.width, box.height) if box.width else None

    def fingerprint(self, corner: tuple[int, int] | None) -> int:
        value = int(self._call(self._heavy, lib.flat_fingerprint, corner is not None))
        if corner is None:
            return value
        return movable_fingerprint(value, corner[0] - self._x, corner[1] - self._y)

    def _reaches(self, x: int, y: int) -> bool:
        return abs(x - self._x) < 2 * FLAT_REACH and abs(y - self._y) < 2 * FLAT_REACH

    def _reaches_all(self, box: Bounds) -> bool:
        x, y, width, height = box
        return self._reaches(x, y) and self._reaches(x + width, y + height)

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
        if view.zoom > 60 or not self._reaches_all(box):
            return self.snapshot().raster(view)
        pixels, raster = new_raster(view)
        heavy = self._heavy and box.width * box.height > 8 * LONG_JOB_CELLS
        self._call(heavy, lib.flat_raster, view.x - self._x, view.y - self._y, raster)
        return pixels

    def has_room_for(self, edits: Sequence[tuple[Tree, Edit]]) -> bool:
        """Whether to make them in place. Many new tiles might not fit, or suit another engine."""
        if self.name == "dense":
            return True
        blocks = sum(cells.block_count for cells, edit in edits if edit != "ERASE")
        near = all(self._reaches_tree(cells.flat()) for cells, _ in edits)
        width, height = self._edges[:2]
        crowds = blocks > _FEW_BLOCKS and 0 < width * height < 8 * 4096 * blocks
        return near and not crowds and tiles_bytes(self._stepper, blocks) < self._max_memory // 32

    def _reaches_tree(self, cells: Tree) -> bool:
        return self._reaches_all((cells.x, cells.y, 1 << cells.level, 1 << cells.level))

    def paste(self, cells: Tree, edit: Edit) -> None:
        """Edits with cells that are on the grid, in states that the rule has."""
        cells = cells.flat()
        bitmap = cells.bitmap if isinstance(cells, LazyTree) else None
        paste = lib.flat_paste_bitmap if bitmap else lib.flat_paste_tree
        place, mode = (cells.x - self._x, cells.y - self._y), getattr(lib, f"PASTE_{edit}")
        check(self._call(self._admit(cells), paste, (bitmap or cells).pointer, *place, mode))

    def load_rows(self, top: int, states: Any, state_count: int) -> bool:
        """Fills empty rows from a contiguous array. False if the rule lacks one of its states."""
        height, width = states.shape
        if lib.dense_from_array(self._flat, top, height, ffi.from_buffer("uint8_t[]", states)):
            return True
        cells = LazyTree.from_states(states, width, height)
        if fits := cells.highest_state < state_count:
            self.paste(cells.moved(0, top), "OR")
        return fits

    def fill(self, states: Any, box: Bounds) -> None:
        """Writes the states in a box to a contiguous array."""
        x, y, width, height = box
        if not self._reaches_all(box):
            bitmap_of(self.snapshot(), box).fill(states)
            return
        heavy, given = width * height > LONG_JOB_CELLS, ffi.from_buffer("uint8_t[]", states)
        if self.name != "dense" or not self._call(heavy, lib.dense_to_array, box, given):
            bitmap = Bitmap.blank(width, height, self._stepper.planes)
            self._call(heavy, lib.flat_to_bitmap, bitmap.pointer, self._x - x, self._y - y)
            bitmap.fill(states)

    def record(
        self, epoch: int, every: int, frames: Any, box: Bounds | None, stride: int = 1
    ) -> int:
        """Fills frames from that epoch on for a short while, and returns how many.

        A frame is the states in `box` or, without one, the population.
        """
        first = (epoch - self._first_epoch) % 2**64
        recording = ffi.new("Recording *", (first, every, 0, len(frames), stride))
        bitmap = box and Bitmap.blank(*box[2:], self._stepper.planes)
        if box and bitmap:
            if not self._reaches_all(box):
                check(lib.STATUS_TOO_FAR)
            recording.states, recording.bitmap = address("uint8_t *", frames), bitmap.pointer
            recording.x, recording.y = self._x - box[0], self._y - box[1]
        else:
            recording.populations = address("int64_t *", frames)

        def record(flat: Any, *kept_alive: object) -> None:
            check(lib.flat_record(flat, recording, self._threads, SLICE_SECONDS))

        self._call(bool(bitmap and bitmap.heavy), record, frames, bitmap)
        return int(recording.done)

    def snapshot(self) -> Tree:
        def read(flat: Any) -> Tree:
            origin = ffi.new("int64_t[2]")
            pointer = lib.flat_to_tree(flat, origin)
            return Tree.adopt(pointer, origin[0] + self._x, origin[1] + self._y)

        tree: Tree = self._call(self._heavy, read)
        return tree
