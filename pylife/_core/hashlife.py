"""The HashLife engine."""

from __future__ import annotations

from threading import Thread
from typing import TYPE_CHECKING, Any

from pylife._core.status import SLICE_SECONDS, big, check, ffi, lib, owned
from pylife._core.stepper import Stepper
from pylife._core.tree import Bounds, Tree

if TYPE_CHECKING:
    from concurrent.futures import Future

    from pylife.values.view import View

_FIRST_STRIDE = 16
_LARGE_CACHE = 100 << 20  # bytes


class HashEngine:
    """Cells on the plane, in a tree that remembers the future of each of its nodes."""

    name = "hash"

    def __init__(
        self, cells: Tree, epoch: int, stepper: Stepper, threads: int, max_memory: int
    ) -> None:
        made = ffi.new("HashLife **")
        check(lib.hashlife_new(stepper.pointer, cells.pointer, max_memory, made))
        self._pointer, self._stepper = owned(made[0], lib.hashlife_free), stepper
        self._threads = threads
        self._aside: Future[int] | None = None
        half = 1 << cells.level - 1
        self._centre = cells.x + half, cells.y + half
        self._first_epoch = epoch
        # C's step count and the epoch before the latest attempt, and that attempt's length. They
        # are written first, so that Ctrl-C cannot come between a step and its record.
        self._attempt = 0, epoch, 0

    @property
    def _life(self) -> Any:
        """The C engine, once any slice that Ctrl-C walked away from has ended."""
        if self._aside and not self._aside.cancel():
            self._aside.result()
        self._aside = None
        return self._pointer

    def _step(self, stride: int, seconds: float) -> int:
        return int(lib.hashlife_step(self._pointer, big(stride), self._threads, seconds))

    def _step_aside(self, stride: int, seconds: float) -> int:
        """Growing or collecting a large cache takes seconds, and C cannot stop half-way. So another
        thread makes the call, and this one stays free for signals."""
        from concurrent.futures import Future

        def step() -> None:
            if outcome.set_running_or_notify_cancel():
                outcome.set_result(self._step(stride, seconds))

        outcome = self._aside = Future[int]()
        Thread(target=step, daemon=True).start()
        return outcome.result()

    @property
    def epoch(self) -> int:
        steps, epoch, stride = self._attempt
        return epoch if lib.hashlife_steps(self._life) == steps else epoch + stride

    def advance(self, generations: int, seconds: float = SLICE_SECONDS) -> None:
        # Doubling shows progress and leaves something done after Ctrl-C. The count's low bits go
        # first, so that the long strides are powers of two, in phase with the results known.
        epoch = self.epoch
        doubling = 1 << max(epoch - self._first_epoch, _FIRST_STRIDE).bit_length() - 1
        stride = min(generations, generations % (2 * doubling) or doubling)
        self._attempt = lib.hashlife_steps(self._life), epoch, stride
        if lib.tree_bytes(lib.hashlife_tree(self._life)) > _LARGE_CACHE:
            check(self._step_aside(stride, seconds))
        else:
            check(self._step(stride, seconds))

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

    def raster(self, view: View) -> bytearray:
        return self._present.raster(view)

    def snapshot(self) -> Tree:
        present = self._present
        return present.copied(present.x, present.y, present.level)
