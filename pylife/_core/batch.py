"""Many small grids under one stepper, packed so that a vector holds one cell of each."""

from array import array
from collections.abc import Iterable
from typing import Any

from pylife._core.edges import Edges
from pylife._core.status import address, check, ffi, lib, owned
from pylife._core.stepper import Stepper
from pylife._core.threads import Shared, is_long
from pylife._core.tree import Bounds


def can_pack(stepper: Stepper) -> bool:
    """False for a rule whose counts are too large."""
    return bool(lib.batch_takes(stepper.pointer))


class PackedGrids:
    """Owns a C batch. Arrays are contiguous NumPy arrays with a byte for each cell."""

    def __init__(self, stepper: Stepper, edges: Edges, count: int, threads: int) -> None:
        made = lib.batch_new(stepper.pointer, ffi.new("Grid *", edges), count, threads)
        self._batch = Shared(owned(made, lib.batch_free), stepper)
        self.group_size = int(lib.batch_group_size(made))

    @property
    def generation(self) -> int:
        return int(lib.batch_generation(self._batch.pointer))

    def set_rules(self, rules: Iterable[int]) -> None:
        """For each grid: bit n is birth with n neighbours, and bit 9 + n is survival."""
        given = ffi.from_buffer("uint32_t[]", array("I", rules))
        check(lib.batch_set_rules(self._batch.pointer, given))

    def load_bytes(self, first: int, states: Any) -> bool:
        """Fills the grids from a multiple of `group_size`. False if the rule lacks a state."""
        given = ffi.from_buffer("uint8_t[]", states)
        return bool(lib.batch_load(self._batch.pointer, first, len(states), given))

    def store_bytes(self, first: int, states: Any) -> None:
        result = ffi.from_buffer("uint8_t[]", states)
        lib.batch_store(self._batch.pointer, first, len(states), result)

    def paste_bytes(self, grids: Any, stamps: Any, box: Bounds, how: str, *, marks: bool) -> None:
        """`grids` are int64 indices, and `stamps` is [k, y, x] with one for all or one for each."""
        count, area, mode = len(grids), box[2] * box[3], getattr(lib, f"PASTE_{how.upper()}")
        chosen, given = ffi.from_buffer("int64_t[]", grids), ffi.from_buffer("uint8_t[]", stamps)
        stride = area if len(stamps) > 1 else 0
        arguments = chosen, count, box, given, stride, mode, marks
        self._batch.call(is_long(count * area), lib.batch_paste, *arguments)

    def step_to(self, generations: int, states: Any) -> None:
        """A short step, whose result goes to the array."""
        result = ffi.from_buffer("uint8_t[]", states)
        lib.batch_run(self._batch.pointer, generations, 1, result, ffi.NULL, 0)

    def run(self, every: int, frames: Any, *, long: bool) -> None:
        """Steps `every` generations before each frame of states or populations, or else once.

        The frames may be a slice of the grids of a contiguous array. `long` says that it may take
        too long to keep Ctrl-C waiting.
        """
        count, stride = (1, 0) if frames is None else (len(frames), frames.strides[0])
        stride //= 1 if frames is None else frames[0, :1].nbytes
        states, counts = (frames, None) if frames is None or frames.ndim == 4 else (None, frames)
        given = every, count, address("uint8_t *", states), address("int64_t *", counts), stride
        self._batch.call(long, lambda batch, _: lib.batch_run(batch, *given), frames)
