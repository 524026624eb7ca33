"""Keeping drawings that the user had no chance to save."""

from __future__ import annotations

import os
import time
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from platformdirs import user_state_path
from platformdirs.unix import Unix

from pylife import formats
from pylife.errors import LifeError
from pylife.values.pattern import Pattern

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


def _write(cells: Pattern, stem: str) -> Path:
    # Only RLE can carry a rule's table.
    as_rle = cells.population <= MOST_CELLS_AS_RLE or (cells.rule and cells.rule.rule_file)
    name = f"{stem}.{'rle' if as_rle else 'mc'}"
    try:
        formats.write(cells, path := user_state_path("pylife", ensure_exists=True) / name)
    except (OSError, LifeError):
        from tempfile import gettempdir

        formats.write(cells, path := Path(gettempdir(), f"pylife-{name}"))
    return path
