"""Slow work on a copy of the cells, done on a thread of its own while the world runs on."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import Future
from threading import Thread
from typing import Generic, TypeVar

from pylife.engines.driver import Progress

Result = TypeVar("Result")

STOPPING_SECONDS = 1


class JobCancelled(Exception):
    """What a cancelled job ends in."""


class Job(Generic[Result]):
    """Starts `work(progress)` at once. Calling `progress` often is what lets it be cancelled."""

    def __init__(self, doing: str, work: Callable[[Progress], Result]) -> None:
        self.doing = doing
        self.future: Future[Result] = Future()
        self.future.set_running_or_notify_cancel()
        self._cancelled = False
        self._thread = Thread(target=self._run, args=(work,), name="pylife-job", daemon=True)
        self._thread.start()

    def cancel(self) -> None:
        self._cancelled = True

    def close(self) -> None:
        """Cancels it, and gives it time to remove any unfinished file."""
        self.cancel()
        self._thread.join(STOPPING_SECONDS)

    def _progress(self, *_: object) -> None:
        if self._cancelled:
            raise JobCancelled

    def _run(self, work: Callable[[Progress], Result]) -> None:
        try:
            self.future.set_result(work(self._progress))
        except Exception as error:
            self.future.set_exception(error)
