"""Keeping drawings that the user had no chance to save."""

from __future__ import annotations

import time
from contextlib import suppress
from pathlib import Path

from platformdirs import user_state_path
from platformdirs.unix import Unix

from pylife import formats
from pylife.errors import LifeError
from pylife.values.pattern import Pattern

MOST_CELLS_AS_RLE = 1_000_000
NEWS_FOR_SECONDS = 24 * 3600


def recent_recovery() -> Path | None:
    """The newest file of the last day. After a hang-up, no terminal was left to print its path."""
    # Earlier versions used the Unix folder on macOS too.
    folders = {user_state_path("pylife"), Unix("pylife").user_state_path}
    with suppress(OSError, ValueError):
        found = (path for folder in folders for path in folder.glob("recovered-*"))
        newest = max(found, key=lambda path: path.name)
        if time.time() - newest.stat().st_mtime < NEWS_FOR_SECONDS:
            return newest
    return None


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
