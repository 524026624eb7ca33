"""The HashLife engine."""

from collections.abc import Callable
from time import perf_counter
from typing import Any

from pylife._core.engine import Engine, Result
from pylife._core.status import SLICE_SECONDS, big, check, ffi, lib, owned
from pylife._core.stepper import Stepper
from pylife._core.threads import DEEP_LEVEL, Shared, aside_if, is_long
from pylife._core.tree import Tree

_LEAST_STRIDE = 32


class HashEngine(Engine):
    """Cells on the plane, in a tree that remembers the future of each of its nodes."""

    name = "hash"

    def __init__(
        self, cells: Tree, epoch: int, stepper: Stepper, threads: int, max_memory: int
    ) -> None:

        def make() -> Shared:
            made = ffi.new("HashLife **")
            check(lib.hashlife_new(stepper.pointer, cells.pointer, max_memory, made))
            return Shared(owned(made[0], lib.hashlife_free), stepper)

        self._life, self._threads = aside_if(cells.heavy, make), threads
        half = 1 << cells.level - 1
        self._centre = cells.x + half, cells.y + half
        self._first_epoch = epoch
        self._tally = 0, 0  # tasks and passes
        # A step works afresh on the nodes too large for it, so it should leave few of those.
        self._first_stride: int = max(1 << self._facts.bulk_level - 2, _LEAST_STRIDE)
        # C's step count and the epoch before the latest attempt, and that attempt's length. They
        # are written first, so that Ctrl-C cannot come between a step and its record.
        self._attempt = 0, epoch, 0

    @property
    def _facts(self) -> Any:
        return lib.hashlife_facts(self._life.pointer)

    def _change(self, function: Callable[..., int], *given: Any, level: int = 0) -> None:
        """Calls `function` of the C engine and the rest, for a tree that may grow to `level`."""
        life = self._life.pointer
        level = max(level, lib.tree_level(lib.hashlife_tree(life)))
        # A large cache takes long to grow or to collect.
        aside = level > DEEP_LEVEL or is_long(lib.hashlife_bytes(life) / 8)
        check(self._life.call(aside, function, *given))

    @property
    def epoch(self) -> int:
        steps, epoch, stride = self._attempt
        return epoch if lib.hashlife_steps(self._life.pointer) == steps else epoch + stride

    def _stride(self, done: int, left: int) -> int:
        """The next step, which is short beside those before it. So progress shows, Ctrl-C leaves
        something done, and `auto` can tell a long step from a slow one."""
        if self._facts.alternates:  # only even generations' results are kept
            if done % 2 or left == 1:
                return 1
            left -= left % 2
        # The count's low bits go first, so that long strides are powers of two, in phase with the
        # results known.
        reach = 1 << max(done // 2, self._first_stride).bit_length() - 1
        return left % (2 * reach) or reach

    def advance(self, generations: int, seconds: float = SLICE_SECONDS) -> None:
        epoch, steps = self.epoch, lib.hashlife_steps(self._life.pointer)
        stride = self._stride(epoch - self._first_epoch, generations)
        self._attempt = steps, epoch, stride
        self._change(
            lib.hashlife_step, big(stride), self._threads, seconds, level=stride.bit_length()
        )

    def close(self) -> None:
        del self._life

    @property
    def stored_bytes(self) -> int:
        return int(lib.hashlife_peak_bytes(self._life.pointer))

    @property
    def nodes_stepped(self) -> int:
        """The work so far. On one thread it does not depend on where the steps were paused."""
        return int(self._facts.tasks)

    @property
    def stream_share(self) -> float:
        return float(lib.hashlife_stream_share(self._life.pointer).share)

    def become(self, name: str) -> bool:
        if name == "streams":
            self._change(lib.hashlife_part_streams)
            self.name, self._tally = name, (self._facts.tasks, self._facts.passes)
        return name == "streams"

    @property
    def passing_share(self) -> float:
        """Since it was last read."""
        before, self._tally = self._tally, (self._facts.tasks, self._facts.passes)
        tasks, passes = self._tally[0] - before[0], self._tally[1] - before[1]
        return passes / tasks if tasks else 1.0

    @property
    def _present(self) -> Tree:
        """Borrowed from C: good only until the next change."""
        pointer = lib.hashlife_tree(self._life.pointer)
        half = 1 << lib.tree_level(pointer) - 1
        return Tree(pointer, self._centre[0] - half, self._centre[1] - half)

    def _read(self, reading: Callable[[Tree], Result]) -> Result:
        """Reads the present so that no change can begin until the reading has ended."""
        present, started = self._present, perf_counter()
        try:
            return self._life.call(present.heavy, lambda _: reading(present))
        finally:
            self.reading_seconds += perf_counter() - started

    def state_at(self, x: int, y: int) -> int:
        return self._present.state_at(x, y)

    def set_state(self, x: int, y: int, state: int) -> None:
        while (x - (tree := self._present).x | y - tree.y) >> tree.level:
            check(lib.hashlife_grow(self._life.pointer))
        self._change(lib.hashlife_set_state, big(x - tree.x), big(y - tree.y), state)

    def snapshot(self) -> Tree:
        return self._read(lambda present: present.copied(present.x, present.y, present.level))
