"""The one way to leave the caller's thread.

C cannot stop half-way through building a vast tree, and it recurses once for each of a tree's
levels. So another thread, with a large stack, makes such calls while the caller waits, and stays
free to answer Ctrl-C. A call that the caller walks away from runs on, and its result is dropped.
"""

from __future__ import annotations

import threading
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from pylife._core.status import SLICE_SECONDS

if TYPE_CHECKING:
    from concurrent.futures import Future

Result = TypeVar("Result")

DEEP_LEVEL = 128  # trees of more levels than this might overflow a 256 KB stack
_LONG_JOB_BYTES = 8 << 20  # some 50 ms
_STACK_BYTES = 16 << 20
_STARTING = threading.Lock()  # the stack size is one setting for the whole process


def is_long(size: float) -> bool:
    """Whether work like building so many bytes of packed cells would keep Ctrl-C waiting."""
    return size > _LONG_JOB_BYTES


class Call(Generic[Result]):
    """`function(*arguments)`, to be made on a thread of its own."""

    _result: Result

    def __init__(self, function: Callable[..., Result], *arguments: Any) -> None:
        self._work: tuple[Callable[..., Result], tuple[Any, ...]] | None = function, arguments
        self._running, self._ended = threading.Lock(), threading.Event()
        self._error: BaseException | None = None

    def start(self) -> Call[Result]:
        """Where no thread can start, as while Python shuts down, it makes the call itself."""
        with _STARTING:
            usual = threading.stack_size(_STACK_BYTES)
            try:
                threading.Thread(target=self._make, name="pylife", daemon=True).start()
                return self
            except RuntimeError:
                pass
            finally:
                threading.stack_size(usual)
        self._make()
        return self

    def _make(self) -> None:
        with self._running:
            work, self._work = self._work, None
            try:
                if work:
                    self._result = work[0](*work[1])
            except BaseException as error:
                self._error = error
        self._ended.set()

    def wait(self, seconds: float) -> bool:
        """Whether it has ended within that long."""
        return self._ended.wait(seconds)

    def result(self, meanwhile: Callable[[], object] = lambda: None) -> Result:
        """Waits for what it returns or raises, and calls `meanwhile` many times a second."""
        while not self.wait(SLICE_SECONDS):  # on Windows, Ctrl-C does not end a wait
            meanwhile()
        if self._error:
            raise self._error
        return self._result

    def drop(self) -> None:
        """Returns once it has ended, or can no longer begin."""
        with self._running:
            self._work = None


def aside_if(needed: bool, function: Callable[..., Result], *arguments: Any) -> Result:
    """`function(*arguments)`, on a thread of its own if that is needed."""
    return Call(function, *arguments).start().result() if needed else function(*arguments)


def side_by_side(function: Callable[[Any], object], shares: Sequence[Any]) -> None:
    """Calls `function` of every share at once. Even after Ctrl-C, none is left running."""
    calls = [Call(function, share) for share in shares]
    try:
        for call in [call.start() for call in calls]:
            call.result()
    finally:
        for call in calls:
            call.drop()


def as_future(work: Callable[[], Result]) -> tuple[Callable[[], None], Future[Result]]:
    """The work, as something that never raises, and the future that gets its outcome."""
    from concurrent.futures import Future

    future: Future[Result] = Future()

    def run() -> None:
        if future.set_running_or_notify_cancel():
            try:
                future.set_result(work())
            except Exception as error:
                future.set_exception(error)

    return run, future


class Shared:
    """A C object that takes one caller at a time. What it has `borrowed` lives as long as it."""

    def __init__(self, pointer: Any, borrowed: object) -> None:
        self._pointer, self._borrowed = pointer, borrowed
        self._busy: Call[Any] | None = None  # the latest call, until it is known to have ended

    @property
    def pointer(self) -> Any:
        """The object, once any call that Ctrl-C walked away from has ended."""
        if self._busy:
            self._busy.drop()
            self._busy = None
        return self._pointer

    def call(self, aside: bool, function: Callable[..., Result], *given: Any) -> Result:
        """`function` of the object and the rest, which all live until it ends, despite Ctrl-C."""
        pointer = self.pointer
        if not aside:
            return function(pointer, *given)
        self._busy = call = Call(lambda: function(self._pointer, *given))
        result = call.start().result()
        self._busy = None
        return result
