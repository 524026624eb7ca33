"""Starting the app, and leaving the terminal and the drawing safe however it ends."""

from __future__ import annotations

import gc
import io
import os
import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from pylife.app.lab import Lab
from pylife.app.recovery import recover
from pylife.app.runner import Runner
from pylife.errors import LifeError
from pylife.plugin_api.loop import Run
from pylife.plugin_api.registry import installed
from pylife.values.pattern import Pattern

ENDING_SIGNALS = signal.SIGTERM, signal.SIGHUP, signal.SIGINT, signal.SIGQUIT


class _Terminal(io.FileIO):
    """Textual waits for ever on its writing thread if that dies, as it would after a hang-up."""

    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except OSError:
            return len(data)


@contextmanager
def _drawing_on_standard_output() -> Iterator[None]:
    """Textual draws on `sys.__stderr__`, which may be redirected or gone."""
    terminal = io.BufferedWriter(_Terminal(sys.stdout.fileno(), "w", closefd=False))
    original = sys.__stderr__
    setattr(sys, "__stderr__", io.TextIOWrapper(terminal, "utf-8", "replace"))  # noqa: B010
    try:
        yield
    finally:
        setattr(sys, "__stderr__", original)  # noqa: B010


def launch(lab: Lab, tell_recovered: Callable[[Path], None], running: bool = False) -> int:
    """Runs the app until it ends, and returns the exit status."""
    # At its default of 60, Textual's repainting would beat against our frames and drop some.
    os.environ.setdefault("TEXTUAL_FPS", "240")
    # Textual makes very many small objects, and collecting them so often costs a tenth of a start.
    gc.set_threshold(20_000)
    from pylife.app.widgets.application import LifeApp

    gc.freeze()
    stem, signals = f"{time.strftime('%Y%m%d-%H%M%S')}-{os.getpid()}", []

    def rescue() -> Path | None:
        drawing = lab.unsaved
        return None if app.return_value or drawing is None else recover(drawing, stem)

    def on_signal(number: int, frame: object) -> None:
        signals.append(number)
        if len(signals) == 1:
            with suppress(LifeError):  # now, in case SIGKILL follows; and again at the end
                rescue()
            app.end_soon()

    def finish() -> None:
        runner.close()
        if path := rescue():
            tell_recovered(path)

    with Run(lab.world) as run, ExitStack() as cleanup:
        runner = Runner(lab, run)
        runner.running = running
        app = LifeApp(runner, installed(), lab.world.scene)
        for number in ENDING_SIGNALS:
            cleanup.callback(signal.signal, number, signal.signal(number, on_signal))
        cleanup.callback(finish)
        with _drawing_on_standard_output():
            app.run()
    return 128 + signals[0] if signals else app.return_code or 0


def play(
    cells: Pattern,
    *,
    path: Path | None = None,
    density: float | None = None,
    running: bool = False,
    tell_recovered: Callable[[Path], None],
    **options: Any,
) -> int:
    """Runs the app on `cells`, and returns the exit status. `options` are those of `World`."""
    return launch(Lab(cells, path, density, **options), tell_recovered, running)
