"""Calls into C that are too long or too deep for the caller's own thread.

C cannot stop half-way through building a vast tree, and it recurses once for each of a tree's
levels. So another thread, with a large stack, makes such calls while the caller waits, and stays
free to answer Ctrl-C. A call that the caller walks away from runs on, and its result is dropped.
"""

from __future__ import annotations

import threading
from collections.abc import Callable
from typing import Any, TypeVar, cast

from pylife.errors import OutOfMemoryError

Result = TypeVar("Result")

DEEP_LEVEL = 128  # trees of more levels than this might overflow a 256 KB stack
_STACK_BYTES = 16 << 20
_STARTING = threading.Lock()  # the stack size is one setting for the whole process


class _Call:
    """One call, from before its thread starts."""

    def __init__(self) -> None:
        self.running = threading.Lock()
        self.dropped = False
        self.result: Any = None
        self.error: BaseException | None = None

    def make(self, function: Callable[..., object], *arguments: Any) -> None:
        with self.running:
            try:
                self.result = None if self.dropped else function(*arguments)
            except BaseException as error:
                self.error = error


class Aside:
    """Makes such calls, for something that takes one caller at a time."""

    busy: _Call | None = None  # the latest call, until it is known to have ended

    def run(self, function: Callable[..., Result], *arguments: Any) -> Result:
        """`function(*arguments)`, on a thread of its own."""
        self.wait()
        call = self.busy = _Call()
        thread = threading.Thread(target=call.make, args=(function, *arguments), daemon=True)
        with _STARTING:
            usual = threading.stack_size(_STACK_BYTES)
            try:
                thread.start()
            except RuntimeError:
                raise OutOfMemoryError("out of memory: no thread could be started") from None
            finally:
                threading.stack_size(usual)
        thread.join()
        self.busy = None
        if call.error:
            raise call.error
        return cast(Result, call.result)

    def wait(self) -> None:
        """Returns once any call that Ctrl-C walked away from has ended."""
        if self.busy:
            self.busy.dropped = True
            with self.busy.running:
                self.busy = None


def aside_if(needed: bool, function: Callable[..., Result], *arguments: Any) -> Result:
    """`function(*arguments)`, on a thread of its own if that is needed."""
    return Aside().run(function, *arguments) if needed else function(*arguments)
