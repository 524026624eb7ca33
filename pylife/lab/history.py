"""The past, for undo and rewind, in bounded memory.

Life is deterministic, so a run needs only its start and some checkpoints: any generation between
them is stepped to again.
"""

from enum import Enum, auto
from sys import getsizeof
from typing import NamedTuple

from pylife.lab.drawings import StoredFile
from pylife.pattern import Pattern

MOST_BYTES = 48 << 20
MOST_SNAPSHOTS = 1000
MOST_CHECKPOINTS = 24


class Change(Enum):
    """What came after a snapshot."""

    EDIT = auto()
    RESTART = auto()  # other cells with a generation count of their own
    RUN = auto()
    CHECKPOINT = auto()  # more of a run, which undo passes over
    REWIND = auto()  # going back past an edit


_STEPPING = Change.RUN, Change.CHECKPOINT


class Snapshot(NamedTuple):
    """A document as it was.

    It is `drawn` if it has been drawn on since it last ran. One from before a restart has the
    drawings that were `let_go` then.
    """

    cells: Pattern
    file: StoredFile | None = None
    drawn: bool = False
    change: Change = Change.EDIT
    let_go: tuple[Pattern, ...] = ()


class History:
    """When full, it thins out the checkpoints, and only then forgets the oldest changes."""

    def __init__(self) -> None:
        self._past: list[Snapshot] = []
        self._future: list[Snapshot] = []

    @property
    def stored_bytes(self) -> int:
        snapshots = *self._past, *self._future
        return sum(getsizeof(cells) for each in snapshots for cells in (each.cells, *each.let_go))

    @property
    def in_run(self) -> bool:
        """Whether the present follows from the latest snapshot by stepping alone."""
        return bool(self._past) and self._past[-1].change in _STEPPING

    def start(self, epoch: int) -> Pattern | None:
        """The earliest cells that going back from `epoch` reaches, if there are any."""
        found = self._run_toward(0, epoch)
        return self._past[found[0]].cells if found else None

    def record(self, snapshot: Snapshot) -> None:
        self._past.append(snapshot)
        self._future.clear()
        self._trim()

    def add_checkpoint(self, present: Snapshot) -> None:
        """Files the present under the run that led to it."""
        if found := self._run_toward(present.cells.epoch, present.cells.epoch):
            self._past.insert(found[0] + 1, present._replace(change=Change.CHECKPOINT))
            self._trim()

    def undo(self, present: Snapshot) -> Snapshot | None:
        while len(self._past) > 1 and self._past[-1].change is Change.CHECKPOINT:
            self._past.pop()
        return self._exchange(present, self._past, self._future)

    def redo(self, present: Snapshot) -> Snapshot | None:
        return self._exchange(present, self._future, self._past)

    def rewind(self, present: Snapshot, epoch: int, undoable: bool) -> tuple[Pattern, int] | None:
        """The cells to step on from, and the generation nearest `epoch` that they lead to.

        Going back past an edit is always undoable, as stepping could not bring the edit back.
        """
        if not (found := self._run_toward(epoch, present.cells.epoch)):
            return None
        at, epoch = found
        start = self._past[at].cells
        # What can be redone no longer follows from the present by stepping alone.
        self._future = [
            snapshot._replace(change=Change.EDIT) if snapshot.change in _STEPPING else snapshot
            for snapshot in self._future
        ]
        if not undoable and all(passed.change in _STEPPING for passed in self._past[at:]):
            del self._past[at + (epoch > start.epoch) :]
        elif self._past[-1].change is not Change.REWIND:
            self._past.append(present._replace(change=Change.REWIND))
            self._trim()
        return start, epoch

    def _run_toward(self, epoch: int, reach: int) -> tuple[int, int] | None:
        """Where the snapshot to step from is, and how near it gets to `epoch` from `reach`."""
        found = None
        for at, snapshot in reversed(list(enumerate(self._past))):
            if snapshot.change is Change.RESTART:
                break
            # A later generation than `reach` is on a course that going back has left.
            if snapshot.change in _STEPPING and snapshot.cells.epoch < reach:
                found = at, max(min(epoch, reach), snapshot.cells.epoch)
                if snapshot.cells.epoch <= epoch:
                    break
            reach = min(reach, snapshot.cells.epoch)
        return found

    def _exchange(
        self, present: Snapshot, source: list[Snapshot], sink: list[Snapshot]
    ) -> Snapshot | None:
        if not source:
            return None
        snapshot = source.pop()
        sink.append(present._replace(change=snapshot.change))
        self._trim()
        return snapshot

    def _trim(self) -> None:
        past = self._past
        while len(past) + len(self._future) > 1:
            spare = [at for at in range(1, len(past)) if past[at].change is Change.CHECKPOINT]
            full = self.stored_bytes > MOST_BYTES
            if len(spare) > MOST_CHECKPOINTS or (full and spare):
                del past[min(spare, key=self._worth)]
            elif full or len(past) > MOST_SNAPSHOTS:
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
