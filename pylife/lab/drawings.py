"""The boards that the user drew on and then ran from: keeping them, saved or recovered.

They are kept apart from the history, so that nothing that is done to the world can lose one.
"""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from tempfile import gettempdir
from typing import NamedTuple

from platformdirs import user_state_path
from platformdirs.unix import Unix

from pylife import formats
from pylife.errors import LifeError
from pylife.pattern import Pattern
from pylife.text import plain_text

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
        kept = each_once(filter(None, (*boards, *self.kept)))
        with suppress(LifeError):  # one that cannot be written stays in memory
            while len(kept) > 2 and sum(map(sys.getsizeof, kept)) > MOST_BYTES:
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
            may_hold_it = file.stamp and is_same_board(saved, board)
            if may_hold_it and file == StoredFile.holding(file.path, saved):
                return file.path
        return None


class StoredFile(NamedTuple):
    """With only a path, it may hold anything."""

    path: Path
    epoch: int | None = None
    stamp: tuple[int, int] | None = None

    @classmethod
    def holding(cls, path: Path, cells: Pattern) -> StoredFile:
        """For a file that has just been read or written."""
        try:
            status = path.stat()
        except OSError:
            return cls(path)
        return cls(path, cells.epoch, (status.st_mtime_ns, status.st_size))

    def is_updated_by(self, path: Path, cells: Pattern) -> bool:
        """Whether saving there only adds the user's edits to what the file holds."""
        if not cells or self != self.holding(path, cells):
            return False
        unread: list[str] = []  # such as a second pattern
        try:
            formats.read(path, warn=unread.append)
        except LifeError:
            return False
        return not unread


MOST_CELLS_AS_RLE = 1_000_000
NEWS_FOR_SECONDS = 24 * 3600
MOST_LISTED = 3


def new_stem() -> str:
    """For the names of files, which then sort by when they were written."""
    return f"{datetime.now():%Y%m%d-%H%M%S-%f}-{os.getpid()}"


def recovered_files() -> dict[Path, float]:
    """Each with the time when it was written, the newest first."""
    found = {}
    # Earlier versions used the Unix folder on macOS too.
    for folder in {user_state_path("pylife"), Unix("pylife").user_state_path}:
        with suppress(OSError, ValueError):
            for path in folder.glob("recovered-*"):
                found[path] = path.stat().st_mtime
    return dict(sorted(found.items(), key=lambda item: (-int(item[1]), item[0].stem)))


def recent_recovery() -> Path | None:
    """The newest file of the last day. After a hang-up, no terminal was left to print its path."""
    since = time.time() - NEWS_FOR_SECONDS
    return next((path for path, written in recovered_files().items() if written > since), None)


def recovered_choices() -> dict[Path, str]:
    """What Open lists: the newest files, and then the folder if there are more, with labels."""
    files = list(recovered_files().items())
    choices = {
        path: f"Recovered drawing {number}, from {datetime.fromtimestamp(written):%Y-%m-%d %H:%M}"
        for number, (path, written) in enumerate(files[:MOST_LISTED], 1)
    }
    if len(files) > MOST_LISTED:
        choices[files[MOST_LISTED][0].parent] = f"All {len(files):,} recovered drawings…"
    return choices


def recover(drawings: list[Pattern], stem: str) -> list[Path]:
    """Writes each to the user's state folder or, failing that, the one for temporary files."""
    return [
        _write(cells, f"recovered-{stem}-{number}" if number else f"recovered-{stem}")
        for number, cells in enumerate(drawings)
    ]


def tell_recovered(paths: list[Path]) -> None:
    for path in paths:
        print(f"pylife: your drawing is kept in {plain_text(path)}", file=sys.stderr)


def _write(cells: Pattern, stem: str) -> Path:
    # Only RLE can carry a rule's table.
    as_rle = cells.population <= MOST_CELLS_AS_RLE or (cells.rule and cells.rule.rule_file)
    name = f"{stem}.{'rle' if as_rle else 'mc'}"
    try:
        formats.write(cells, path := user_state_path("pylife", ensure_exists=True) / name)
    except (OSError, LifeError):
        formats.write(cells, path := Path(gettempdir(), f"pylife-{name}"))
    return path
