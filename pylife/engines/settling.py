"""Lending out settlers, which are worth keeping for their memory and the shapes that they know."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from contextlib import suppress
from threading import Condition
from typing import TYPE_CHECKING, Any, TypeVar

from pylife._core.settle import Progress, Settler
from pylife._core.settle_shapes import MOST_CELLS_IN_ALL_PHASES as MOST_CELLS_IN_ALL_PHASES
from pylife._core.stepper import Stepper
from pylife.engines.limits import usable_memory
from pylife.errors import OutOfMemoryError
from pylife.values.rule import Rule

if TYPE_CHECKING:
    from concurrent.futures import Future

Result = TypeVar("Result")

ENDING_SECONDS = 0.1  # after which a job on a vast pattern is left to end by itself
MOST_IDLE = 64
LARGEST_KEPT = 8 << 20  # bytes; a larger one starts afresh, so that long searches stay flat

# No lock guards it, so that a fork cannot inherit one that is held. Each operation is atomic.
_idle: deque[Settler] = deque(maxlen=MOST_IDLE)


def _carry_on() -> None:
    pass


def _take_idle(stepper: Stepper) -> Settler | None:
    for settler in reversed(_idle.copy()):
        if settler.stepper is stepper:
            with suppress(ValueError, IndexError, RuntimeError):  # another thread came first
                _idle.remove(settler)
                return settler
    return None


def take_settler(
    rule: Rule, progress: Progress | None, threads: int, max_memory: int | None
) -> Settler:
    """A settler for the rule. With `progress=None`, its long calls do not answer Ctrl-C."""
    stepper = rule.kind.stepper(plane_epoch=0)
    settler = _take_idle(stepper) or Settler(stepper, rule.symmetries)
    settler.allow(threads, max_memory or usable_memory() // 2, progress)
    return settler


class Borrowed:
    """A settler for one `with` block, after which it is kept for the next user."""

    def __init__(self, settler: Settler) -> None:
        self._settler = settler

    def __enter__(self) -> Settler:
        return self._settler

    def __exit__(self, failure: object, *_: object) -> None:
        settler = self._settler
        if not failure and not settler.interrupted and settler.stored_bytes <= LARGEST_KEPT:
            settler.allow(1, 0, None)
            _idle.append(settler)


def borrow_settler(
    rule: Rule, progress: Progress | None = _carry_on, max_memory: int | None = None
) -> Borrowed:
    return Borrowed(take_settler(rule, progress, 1, max_memory))


class SettlingThreads:
    """Threads that run jobs on settlers. Leaving its `with` block ends them all at once."""

    def __init__(self, count: int) -> None:
        from concurrent.futures import ThreadPoolExecutor

        self._pool = ThreadPoolExecutor(count, "pylife-settle")
        self._max_memory = max(usable_memory() // (2 * count), 1)
        self._lock = Condition()
        self._busy: set[Settler] = set()
        self._ended = False

    def submit(self, job: Callable[..., Result], rule: Rule, *arguments: Any) -> Future[Result]:
        """Calls `job(settler, rule, *arguments)` on one of the threads."""
        try:
            return self._pool.submit(self._run, job, rule, *arguments)
        except RuntimeError:
            raise OutOfMemoryError("out of memory: no thread could be started") from None

    def _run(self, job: Callable[..., Result], rule: Rule, *arguments: Any) -> Result:
        with borrow_settler(rule, None, max_memory=self._max_memory) as settler:
            with self._lock:
                self._busy.add(settler)
                if self._ended:
                    settler.interrupt()
            try:
                return job(settler, rule, *arguments)
            finally:
                with self._lock:
                    self._busy.remove(settler)
                    self._lock.notify()

    def __enter__(self) -> SettlingThreads:
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._ended = True
            for settler in self._busy:
                settler.interrupt()
            all_ended = self._lock.wait_for(lambda: not self._busy, ENDING_SECONDS)
        self._pool.shutdown(wait=all_ended, cancel_futures=True)
