"""Calls into C that are too long or too deep for the caller's own thread.

C cannot stop half-way through building a vast tree, and it recurses once for each of a tree's
levels. So another thread, with a large stack, makes such calls while the caller waits, and stays
free to answer Ctrl-C. A call that the caller walks away from runs on, and its result is dropped.
"""

from __future__ import annotations

import threading
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

from pylife.errors import OutOfMemoryError

if TYPE_CHECKING:
    from concurrent.futures import Future

Result = TypeVar("Result")

DEEP_LEVEL = 128  # trees of more levels than this might overflow a 256 KB stack
_STACK_BYTES = 16 << 20
_STARTING = threading.Lock()  # the stack size is one setting for the whole process


class Aside:
    """Makes such calls, for something that takes one caller at a time."""

    busy: Future[Any] | None = None  # the latest call, until it is known to have ended

    def run(self, function: Callable[..., Result], *arguments: Any) -> Result:
        """`function(*arguments)`, on a thread of its own."""
        from concurrent.futures import Future

        def work() -> None:
            if call.set_running_or_notify_cancel():
                try:
                    call.set_result(function(*arguments))
                except BaseException as error:
                    call.set_exception(error)

        self.wait()
        call = self.busy = Future[Result]()
        with _STARTING:
            usual = threading.stack_size(_STACK_BYTES)
            try:
                threading.Thread(target=work, daemon=True).start()
            except RuntimeError:
                raise OutOfMemoryError("out of memory: no thread could be started") from None
            finally:
                threading.stack_size(usual)
        result = call.result()
        self.busy = None
        return result

    def wait(self) -> None:
        """Returns once any call that Ctrl-C walked away from has ended."""
        if self.busy:
            if not self.busy.cancel():
                self.busy.exception()
            self.busy = None


def aside_if(needed: bool, function: Callable[..., Result], *arguments: Any) -> Result:
    """`function(*arguments)`, on a thread of its own if that is needed."""
    return Aside().run(function, *arguments) if needed else function(*arguments)
