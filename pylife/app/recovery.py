"""Keeping a drawing that the user had no chance to save."""

from __future__ import annotations

import os
import time
from contextlib import suppress
from pathlib import Path

from pylife import formats
from pylife.errors import LifeError
from pylife.values.pattern import Pattern

MOST_CELLS_AS_RLE = 1_000_000
NEWS_FOR_SECONDS = 24 * 3600


def recovery_folder() -> Path:
    state = os.environ.get("XDG_STATE_HOME") or os.path.expanduser("~/.local/state")
    return Path(state, "pylife")


def recent_recovery() -> Path | None:
    """The newest file of the last day. After a hang-up, no terminal was left to print its path."""
    with suppress(OSError, ValueError):
        newest = max(recovery_folder().glob("recovered-*"))
        if time.time() - newest.stat().st_mtime < NEWS_FOR_SECONDS:
            return newest
    return None


def recover(cells: Pattern, stem: str) -> Path:
    """Writes the cells to the recovery folder or, failing that, the one for temporary files."""
    name = f"recovered-{stem}.{'rle' if cells.population <= MOST_CELLS_AS_RLE else 'mc'}"
    try:
        recovery_folder().mkdir(parents=True, exist_ok=True)
        formats.write(cells, path := recovery_folder() / name)
    except (OSError, LifeError):
        from tempfile import gettempdir

        formats.write(cells, path := Path(gettempdir(), f"pylife-{name}"))
    return path
