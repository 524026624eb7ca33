"""Slow work on a copy of the cells, done on a thread of its own while the world runs on."""

from __future__ import annotations

from collections.abc import Callable
from typing import Generic, TypeVar

from pylife._core.threads import Call, as_future
from pylife.engines.driver import Progress

Result = TypeVar("Result")

STOPPING_SECONDS = 1


class JobCancelled(Exception):
    """What a cancelled job ends in."""


class Job(Generic[Result]):
    """Starts `work(progress)` at once. Calling `progress` often is what lets it be cancelled."""

    def __init__(self, doing: str, work: Callable[[Progress], Result]) -> None:
        self.doing, self._cancelled = doing, False
        run, self.future = as_future(lambda: work(self._progress))
        self._call = Call(run).start()

    def cancel(self) -> None:
        self._cancelled = True

    def close(self) -> None:
        """Cancels it, and gives it time to remove any unfinished file."""
        self.cancel()
        self._call.wait(STOPPING_SECONDS)

    def _progress(self, *_: object) -> None:
        if self._cancelled:
            raise JobCancelled
