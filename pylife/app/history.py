"""The past, for undo and rewind, in bounded memory.

Life is deterministic, so a run needs only its start and some checkpoints: any generation between
them is stepped to again.
"""

from __future__ import annotations

from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple

from pylife.values.pattern import Pattern

MOST_BYTES = 48 << 20
MOST_MOMENTS = 1000
MOST_CHECKPOINTS = 24


class Change(Enum):
    """What came after a moment."""

    EDIT = auto()
    RESTART = auto()  # other cells with a generation count of their own
    RUN = auto()
    MORE_RUN = auto()  # a checkpoint, which undo passes over


_STEPPING = Change.RUN, Change.MORE_RUN


class Moment(NamedTuple):
    """A world as it was. `revision` tells one state of the user's drawing from another."""

    cells: Pattern
    revision: int
    path: Path | None = None
    change: Change = Change.EDIT


class History:
    """When full, it thins out the checkpoints, and only then forgets the oldest changes."""

    def __init__(self, most_bytes: int = MOST_BYTES) -> None:
        self._most_bytes = most_bytes
        self._past: list[Moment] = []
        self._future: list[Moment] = []

    @property
    def stored_bytes(self) -> int:
        return sum(moment.cells._tree.stored_bytes for moment in (*self._past, *self._future))

    @property
    def in_run(self) -> bool:
        """Whether the present follows from the latest moment by stepping alone."""
        return bool(self._past) and self._past[-1].change in _STEPPING

    def record(self, moment: Moment) -> None:
        self._past.append(moment)
        if moment.change is not Change.MORE_RUN:
            self._future.clear()
        self._trim()

    def undo(self, present: Moment) -> Moment | None:
        while len(self._past) > 1 and self._past[-1].change is Change.MORE_RUN:
            self._past.pop()
        return self._exchange(present, self._past, self._future)

    def redo(self, present: Moment) -> Moment | None:
        return self._exchange(present, self._future, self._past)

    def rewind(self, present: Moment, epoch: int) -> tuple[Moment, int] | None:
        """The moment to step on from, and the generation nearest `epoch` that it leads to."""
        found, reach = None, present.cells.epoch
        for at, moment in reversed(list(enumerate(self._past))):
            if moment.change is Change.RESTART:
                break
            if moment.change in _STEPPING and moment.cells.epoch < present.cells.epoch:
                found = at, max(min(epoch, reach), moment.cells.epoch)
                if moment.cells.epoch <= epoch:
                    break
            reach = moment.cells.epoch
        if not found:
            return None
        at, epoch = found
        start, passed = self._past[at], self._past[at + 1 :]
        del self._past[at + (epoch > start.cells.epoch) :]
        # What can be redone no longer follows from the present by stepping alone.
        self._future = [
            moment._replace(change=Change.EDIT) if moment.change in _STEPPING else moment
            for moment in self._future
        ]
        if any(moment.change is Change.EDIT for moment in passed):
            self._future.append(present)
        self._trim()
        return start, epoch

    def _exchange(self, present: Moment, source: list[Moment], sink: list[Moment]) -> Moment | None:
        if not source:
            return None
        moment = source.pop()
        sink.append(present._replace(change=moment.change))
        self._trim()
        return moment

    def _trim(self) -> None:
        past = self._past
        while len(past) + len(self._future) > 1:
            spare = [at for at in range(1, len(past)) if past[at].change is Change.MORE_RUN]
            full = self.stored_bytes > self._most_bytes
            if len(spare) > MOST_CHECKPOINTS or (full and spare):
                del past[min(spare, key=self._worth)]
            elif full or len(past) > MOST_MOMENTS:
                del (past if len(past) > 1 or not self._future else self._future)[0]
            else:
                return

    def _worth(self, at: int) -> float:
        """The gap that dropping a checkpoint would leave, against how long ago that was."""
        past = self._past
        if at == len(past) - 1:
            return float("inf")
        gap = past[at + 1].cells.epoch - past[at - 1].cells.epoch
        return gap / max(past[-1].cells.epoch - past[at - 1].cells.epoch, gap, 1)
