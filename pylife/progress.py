"""Following long work, and ending it when its time is up."""

from collections.abc import Callable
from math import inf
from numbers import Real
from time import perf_counter

from pylife.errors import ArgumentError, LimitError

Progress = Callable[[int, int], object]  # is told how much is done, and of what total


class OutOfTimeError(LimitError):
    """Work has had its seconds, and is not done."""


class Clock:
    """Its `tick` passes progress on, and raises once so many seconds have gone."""

    def __init__(self, seconds: float | None, progress: Progress | None = None) -> None:
        if seconds is not None and not (isinstance(seconds, Real) and seconds >= 0):
            raise ArgumentError(f"seconds must be a number from 0 up, not {seconds!r}")
        if progress is not None and not callable(progress):
            raise ArgumentError(f"progress is a function of (done, total), not {progress!r}")
        self._seconds, self._progress = inf if seconds is None else seconds, progress
        self._started = perf_counter()

    def tick(self, done: int = 0, total: int = 1) -> None:
        if self._progress:
            self._progress(done, total)
        if perf_counter() - self._started >= self._seconds:
            raise OutOfTimeError(f"out of time: the search was not over after {self._seconds:g} s")
