"""The dense and tiled engines, which C serves through one interface."""

from collections.abc import Sequence
from contextlib import suppress
from math import prod
from typing import Any

from pylife._core.bitmap import LazyTree
from pylife._core.edges import Edges
from pylife._core.engine import BLOCK_CELLS, Edit, Engine
from pylife._core.raster import new_raster
from pylife._core.status import SLICE_SECONDS, address, check, ffi, lib, owned
from pylife._core.stepper import Stepper
from pylife._core.threads import Shared, is_long
from pylife._core.tree import Bounds, Tree, movable_fingerprint
from pylife.errors import LimitError
from pylife.geometry import View

FLAT_REACH = 1 << 60  # from the engine's origin
_INSET_X, _INSET_Y = 8, 20  # so that a small pattern starts in one tile, not on a corner of four
_MOST_PER_CALL = 1 << 32
_TILE_BYTES = 512  # at least, for each block and plane
_FEW_BLOCKS = 32


def dense_bytes(stepper: Stepper, edges: Edges) -> float:
    """The memory that the dense engine takes for a finite grid."""
    return float(lib.dense_bytes(stepper.pointer, ffi.new("Grid *", edges)))


class FlatEngine(Engine):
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
        self._flat = Shared(owned(made[0], lib.flat_free), stepper)
        self._edges, self._max_memory = edges, max_memory
        self._most_cells = edges.width * edges.height if name == "dense" else 0  # held at any time
        self._paste(cells, "OR")

    @property
    def _heavy(self) -> bool:
        """Whether reading all of the cells may take long."""
        return is_long(max(self._most_cells, self.activity) / 8)

    def _admit(self, cells: Tree) -> bool:
        """Refuses more new cells than could be held, and tells whether they will take long."""
        blocks = cells.block_count if cells.level > 12 else 0
        if self.name == "tiles":
            # A small tree can hold too many even to walk.
            if blocks * self._stepper.planes * _TILE_BYTES > self._max_memory:
                check(lib.STATUS_OVER_BUDGET)
            self._most_cells = max(self._most_cells, blocks * BLOCK_CELLS)
        return is_long(blocks * _TILE_BYTES)

    @property
    def epoch(self) -> int:
        # C keeps the count, so that Ctrl-C cannot come between a step and its record.
        return self._first_epoch + int(self._flat.pointer.generation)

    def advance(self, generations: int, seconds: float = SLICE_SECONDS) -> None:
        most = generations if generations < _MOST_PER_CALL else _MOST_PER_CALL
        if status := lib.flat_step(self._flat.pointer, most, self._threads, seconds):
            check(status)

    def skip(self, generations: int, dx: int, dy: int) -> bool:
        first = self._first_epoch + generations
        self._first_epoch, self._x, self._y = first, self._x + dx, self._y + dy
        return True

    def close(self) -> None:
        del self._flat

    @property
    def stored_bytes(self) -> int:
        return int(self._flat.pointer.bytes)

    @property
    def activity(self) -> int:
        return int(self._flat.pointer.activity)

    @property
    def population(self) -> int:
        return int(lib.flat_population(self._flat.pointer))

    @property
    def bounds(self) -> Bounds | None:
        box = self._flat.call(self._heavy, lib.flat_bounds)
        return (box.x + self._x, box.y + self._y, box.width, box.height) if box.width else None

    def fingerprint(self, corner: tuple[int, int] | None) -> int:
        value = int(self._flat.call(self._heavy, lib.flat_fingerprint, corner is not None))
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
        return int(lib.flat_state_at(self._flat.pointer, x - self._x, y - self._y))

    def set_state(self, x: int, y: int, state: int) -> None:
        if not self._reaches(x, y):
            check(lib.STATUS_TOO_FAR)
        check(lib.flat_set_state(self._flat.pointer, x - self._x, y - self._y, state))

    def raster(self, view: View) -> bytearray:
        box = view.box
        if view.zoom > 60 or not self._reaches_all(box):
            return super().raster(view)
        pixels, raster = new_raster(view)
        heavy = self._heavy and is_long(box.width * box.height / 64)
        self._flat.call(heavy, lib.flat_raster, view.x - self._x, view.y - self._y, raster)
        return pixels

    def paste(self, edits: Sequence[Edit]) -> bool:
        if self.name == "tiles" and not self._make_room_for(edits):
            return False
        for cells, how in edits:
            self._paste(cells, how)
        return True

    def _make_room_for(self, edits: Sequence[Edit]) -> bool:
        """Adds every tile that they need, so that none can fail half-way."""
        added = [cells for cells, how in edits if how != "ERASE"]
        blocks, area = sum(cells.block_count for cells in added), prod(self._edges[:2])
        if blocks > _FEW_BLOCKS and 0 < area < 8 * BLOCK_CELLS * blocks:
            return False  # they may suit another engine
        trees = (cells.flat() for cells, _ in edits)
        if not all(self._reaches_all((t.x, t.y, 1 << t.level, 1 << t.level)) for t in trees):
            return False
        with suppress(LimitError):
            for cells in added:
                self._paste(cells, "ROOM")
            return True
        return False

    def _paste(self, cells: Tree, edit: str) -> None:
        cells = cells.flat()
        bitmap = cells.bitmap if isinstance(cells, LazyTree) else None
        paste = lib.flat_paste_bitmap if bitmap else lib.flat_paste_tree
        place, mode = (cells.x - self._x, cells.y - self._y), getattr(lib, f"PASTE_{edit}")
        check(self._flat.call(self._admit(cells), paste, (bitmap or cells).pointer, *place, mode))

    def load_rows(self, top: int, states: Any, state_count: int) -> bool:
        """Fills empty rows from a contiguous array. False if the rule lacks one of its states."""
        height, width = states.shape
        given = ffi.from_buffer("uint8_t[]", states)
        if lib.dense_from_array(self._flat.pointer, top, height, given):
            return True
        cells = LazyTree.from_states(states, width, height)
        if fits := cells.highest_state < state_count:
            self._paste(cells.moved(0, top), "OR")
        return fits

    def fill(self, states: Any, box: Bounds) -> None:
        if self._reaches_all(box):
            heavy, given = is_long(box[2] * box[3] / 8), ffi.from_buffer("uint8_t[]", states)
            check(self._flat.call(heavy, lib.flat_to_array, self._own(box), given))
        else:
            super().fill(states, box)

    def _own(self, box: Bounds) -> Bounds:
        """The box as C counts it."""
        return box[0] - self._x, box[1] - self._y, box[2], box[3]

    def record(self, every: int, frames: Any, box: Bounds | None) -> int:
        """The frames may be one grid's slice of a batch's."""
        if box and not self._reaches_all(box):
            return super().record(every, frames, box)
        size = frames.itemsize * (box[2] * box[3] if box else 1)
        first, stride = self._flat.pointer.generation, frames.strides[0] // max(size, 1)
        recording = ffi.new("Recording *", (first, every % 2**64, 0, len(frames), stride))
        if box:
            recording.states, recording.box = address("uint8_t *", frames), self._own(box)
        else:
            recording.populations = address("int64_t *", frames)

        def record(flat: Any, kept_alive: object) -> Any:
            return lib.flat_record(flat, recording, self._threads, SLICE_SECONDS)

        status = self._flat.call(is_long(size / 8), record, frames)
        if not recording.done:  # a limit that comes later is met again by the caller's next step
            check(status)
        return int(recording.done)

    def snapshot(self) -> Tree:
        def read(flat: Any) -> Tree:
            origin = ffi.new("int64_t[2]")
            pointer = lib.flat_to_tree(flat, origin)
            return Tree.adopt(pointer, origin[0] + self._x, origin[1] + self._y)

        return self._flat.call(self._heavy, read)
