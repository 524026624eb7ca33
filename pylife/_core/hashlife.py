"""The HashLife engine."""

from __future__ import annotations

from pylife._core.status import SLICE_SECONDS, big, check, ffi, lib, owned
from pylife._core.stepper import Stepper
from pylife._core.tree import Bounds, Tree

_FIRST_STRIDE = 16


class HashEngine:
    """Cells on the plane, in a tree that remembers the future of each of its nodes."""

    name = "hash"

    def __init__(self, cells: Tree, epoch: int, stepper: Stepper, max_memory: int) -> None:
        made = ffi.new("HashLife **")
        check(lib.hashlife_new(stepper.pointer, cells.pointer, max_memory, made))
        self._life, self._stepper = owned(made[0], lib.hashlife_free), stepper
        half = 1 << cells.level - 1
        self._centre = cells.x + half, cells.y + half
        self._first_epoch = epoch
        # C's step count and the epoch before the latest attempt, and that attempt's length. They
        # are written first, so that Ctrl-C cannot come between a step and its record.
        self._attempt = 0, epoch, 0

    @property
    def epoch(self) -> int:
        steps, epoch, stride = self._attempt
        return epoch if lib.hashlife_steps(self._life) == steps else epoch + stride

    def advance(self, generations: int, seconds: float = SLICE_SECONDS) -> None:
        # Doubling shows progress and leaves something done after Ctrl-C, and it keeps each stride
        # in phase with the results already known.
        epoch = self.epoch
        stride = min(generations, max(epoch - self._first_epoch, _FIRST_STRIDE))
        self._attempt = lib.hashlife_steps(self._life), epoch, stride
        check(lib.hashlife_step(self._life, big(stride), seconds))

    @property
    def _present(self) -> Tree:
        """Borrowed from C: good only until the next change."""
        pointer = lib.hashlife_tree(self._life)
        half = 1 << lib.tree_level(pointer) - 1
        return Tree(pointer, self._centre[0] - half, self._centre[1] - half)

    @property
    def population(self) -> int:
        return self._present.population

    @property
    def block_count(self) -> int:
        return self._present.block_count

    @property
    def bounds(self) -> Bounds | None:
        return self._present.bounds

    def fingerprint(self, corner: tuple[int, int] | None) -> int:
        present = self._present
        return present.fingerprint if corner else hash((present.fingerprint, present.bounds))

    def state_at(self, x: int, y: int) -> int:
        return self._present.state_at(x, y)

    def set_state(self, x: int, y: int, state: int) -> None:
        while (x - (tree := self._present).x | y - tree.y) >> tree.level:
            check(lib.hashlife_grow(self._life))
        check(lib.hashlife_set_state(self._life, big(x - tree.x), big(y - tree.y), state))

    def raster(self, x: int, y: int, width: int, height: int, zoom: int) -> bytearray:
        return self._present.raster(x, y, width, height, zoom)

    def snapshot(self) -> Tree:
        present = self._present
        return present.copied(present.x, present.y, present.level)
