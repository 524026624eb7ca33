"""A progress bar on standard error, for work that turns out to be long."""

from __future__ import annotations

import sys
import time
from types import TracebackType
from typing import TYPE_CHECKING

from pylife.text import brief_number

if TYPE_CHECKING:
    from rich.progress import Progress

PATIENCE_SECONDS = 0.5
REDRAW_SECONDS = 0.1


class ProgressBar:
    """Call it with (done, total). It shows only on a terminal, and leaves no trace."""

    def __init__(self, unit: str) -> None:
        self._unit = unit
        self._due = time.monotonic() + PATIENCE_SECONDS if sys.stderr.isatty() else float("inf")
        self._bar: Progress | None = None

    def __enter__(self) -> ProgressBar:
        return self

    def __exit__(
        self, kind: type | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        if self._bar:
            self._bar.stop()

    def __call__(self, done: int, total: int) -> None:
        if time.monotonic() < self._due:
            return
        self._due = time.monotonic() + REDRAW_SECONDS
        bar = self._bar or self._start()
        description = f"{brief_number(done)} of {brief_number(total)} {self._unit}"
        bar.update(
            bar.task_ids[0], completed=done / max(total, 1), description=description, refresh=True
        )

    def _start(self) -> Progress:
        from rich.console import Console
        from rich.progress import Progress

        self._bar = Progress(
            console=Console(stderr=True), transient=True, auto_refresh=False, redirect_stdout=False
        )
        self._bar.add_task("", total=1)
        self._bar.start()
        return self._bar
