"""What the app knows of the file that a world came from, or went to."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from pylife import formats
from pylife.errors import LifeError
from pylife.values.pattern import Pattern


def _stamp(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size


class StoredFile(NamedTuple):
    """With only a path, it may hold anything."""

    path: Path
    epoch: int | None = None
    stamp: tuple[int, int] | None = None

    @classmethod
    def holding(cls, path: Path, cells: Pattern) -> StoredFile:
        """For a file that has just been read or written."""
        return cls(path, cells.epoch, _stamp(path))

    @property
    def is_unchanged(self) -> bool:
        return self.stamp is not None and self.stamp == _stamp(self.path)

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
