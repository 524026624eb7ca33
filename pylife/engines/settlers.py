"""Lending out settlers, which are worth keeping for their memory and the shapes that they know."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from threading import Condition
from typing import TYPE_CHECKING, Any, TypeVar

from pylife._core.settle import Checkpoint, Settler
from pylife._core.stepper import Stepper
from pylife._core.threads import Call, as_future
from pylife.rules.rule import Rule
from pylife.system import usable_memory

if TYPE_CHECKING:
    from concurrent.futures import Future

Result = TypeVar("Result")

ENDING_SECONDS = 0.1  # after which a job on a vast pattern is left to end by itself
MOST_IDLE = 64
LARGEST_KEPT = 8 << 20  # bytes; a larger one starts afresh, so that long searches stay flat

# No lock guards it, so that a fork cannot inherit one that is held. Each operation is atomic.
_idle: deque[Settler] = deque(maxlen=MOST_IDLE)


def _take_idle(stepper: Stepper) -> Settler | None:
    for settler in reversed(_idle.copy()):
        if settler.stepper is stepper:
            with suppress(ValueError, IndexError, RuntimeError):  # another thread came first
                _idle.remove(settler)
                return settler
    return None


@contextmanager
def borrow_settler(
    rule: Rule,
    progress: Checkpoint | None = lambda: None,
    threads: int = 1,
    max_memory: int | None = None,
) -> Iterator[Settler]:
    """A settler for one `with` block. With `progress=None`, long calls do not answer Ctrl-C."""
    stepper = rule.kind.stepper(plane_epoch=0)
    settler = _take_idle(stepper) or Settler(stepper, rule.symmetries)
    settler.allow(threads, max_memory or usable_memory() // 2, progress)
    try:
        yield settler
    except (Exception, KeyboardInterrupt):  # but not the closing of a generator that holds it
        settler.interrupt()
        raise
    finally:
        if not settler.interrupted and settler.stored_bytes <= LARGEST_KEPT:
            settler.allow(1, 0, None)
            _idle.append(settler)


class SettlingThreads:
    """Runs jobs on settlers, so many at a time. Leaving its `with` block ends them all at once."""

    def __init__(self, count: int) -> None:
        self._count, self._max_memory = count, max(usable_memory() // (2 * count), 1)
        self._lock, self._workers = Condition(), 0
        self._waiting: deque[Callable[[], None]] = deque()
        self._busy: set[Settler] = set()
        self._ended = False

    def submit(self, job: Callable[..., Result], rule: Rule, *arguments: Any) -> Future[Result]:
        """Calls `job(settler, rule, *arguments)` as soon as there is room."""
        work, future = as_future(partial(self._run, job, rule, *arguments))
        with self._lock:
            self._waiting.append(work)
            self._workers += (needed := self._workers < self._count)
        if needed:
            Call(self._work).start()
        return future

    def _work(self) -> None:
        while True:
            with self._lock:
                if self._ended or not self._waiting:
                    self._workers -= 1
                    self._lock.notify()
                    return
                work = self._waiting.popleft()
            work()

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

    def __enter__(self) -> SettlingThreads:
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._ended = True
            for settler in self._busy:
                settler.interrupt()
            self._lock.wait_for(lambda: not self._workers, ENDING_SECONDS)
