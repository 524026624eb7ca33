"""The boards that the user drew on and then ran from, and which of them are in a file.

They are kept apart from the history, so that nothing that is done to the world can lose one.
"""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from sys import getsizeof

from pylife.app.recovery import new_stem, recover
from pylife.app.stored_file import StoredFile
from pylife.errors import LifeError
from pylife.values.pattern import Pattern

MOST_BYTES = 64 << 20


def is_same_board(one: Pattern, other: Pattern) -> bool:
    """Trying another rule on a drawing does not make a new one."""
    return one is other or (one.epoch == other.epoch and one == other)


def each_once(boards: Iterable[Pattern]) -> list[Pattern]:
    """In their order, leaving out any that is the same as an earlier one."""
    found: list[Pattern] = []
    by_epoch: dict[int, list[Pattern]] = {}
    for board in boards:
        if board not in (abreast := by_epoch.setdefault(board.epoch, [])):
            abreast.append(board)
            found.append(board)
    return found


class Drawings:
    """`kept` has the newest first. It is only ever replaced, so that any thread may read it."""

    def __init__(self) -> None:
        self.kept: tuple[Pattern, ...] = ()
        self._files: dict[Path, tuple[StoredFile, Pattern]] = {}

    def keep(self, *boards: Pattern) -> None:
        """When memory is full, older drawings go to where recovered ones are, but for the first."""
        fresh = [board for board in boards if board]
        kept = fresh + [
            old for old in self.kept if not any(is_same_board(old, new) for new in fresh)
        ]
        with suppress(LifeError):  # one that cannot be written stays in memory
            while len(kept) > 2 and sum(map(getsizeof, kept)) > MOST_BYTES:
                if not self.file_of(kept[-2]):
                    recover([kept[-2]], new_stem())
                del kept[-2]
        self.kept = tuple(kept)

    def note_saved(self, file: StoredFile, board: Pattern) -> None:
        """What that file held before is no longer in it."""
        self._files = self._files | {file.path.resolve(): (file, board)}

    def file_of(self, board: Pattern) -> Path | None:
        """A file that the board was saved to, and that has not changed since."""
        for file, saved in self._files.values():
            if is_same_board(saved, board) and file.is_unchanged:
                return file.path
        return None
