"""Looking for patterns. Here is what both searches start from: the rule as a table, and a clock."""

import time
from collections.abc import Callable
from functools import lru_cache
from math import inf
from numbers import Real

from pylife.errors import ArgumentError, LimitError, RuleError
from pylife.rules.notation import truth_tables
from pylife.rules.rule import Rule

Progress = Callable[[int, int], object]
BLOCKS = 512


@lru_cache(maxsize=32)
def table_of(rule: Rule, epoch: int | None = None) -> int:
    """Laid out as `Rule.table`. Given an epoch, it is for what differs from the background."""
    if rule.states > 2 or rule.range > 1:
        why = f"{rule.states} states" if rule.states > 2 else f"range {rule.range}"
        raise RuleError(f"searching needs a rule of two states and range 1, but {rule} has {why}")
    if epoch is not None and rule.births_from_nothing:
        backgrounds = rule.background(epoch), rule.background(epoch + 1)
        return truth_tables.relative(table_of(rule), *backgrounds)
    if rule.table is not None:
        return rule.table
    places = [3 * dy + dx + 4 for dx, dy in rule.neighborhood]
    return sum(
        rule.next_state(at >> 4 & 1, [at >> place & 1 for place in places]) << at
        for at in range(BLOCKS)
    )


class OutOfTimeError(LimitError):
    """A search has shown nothing either way."""


class Clock:
    """Reports progress, and ends a search that has had its time."""

    def __init__(self, seconds: float | None, progress: Progress | None) -> None:
        if seconds is not None and not (isinstance(seconds, Real) and seconds >= 0):
            raise ArgumentError(f"seconds must be a number from 0 up, not {seconds!r}")
        if progress is not None and not callable(progress):
            raise ArgumentError(f"progress is a function of (done, total), not {progress!r}")
        self._seconds, self._progress = inf if seconds is None else seconds, progress
        self._started = time.monotonic()

    def tick(self, done: int, total: int) -> None:
        if self._progress:
            self._progress(done, total)
        if time.monotonic() - self._started > self._seconds:
            raise OutOfTimeError(f"out of time: the search was not over after {self._seconds:g} s")
