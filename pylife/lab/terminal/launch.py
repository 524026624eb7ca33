"""Starting the app, and leaving the terminal and the drawing safe however it ends."""

import gc
import io
import os
import sys
from contextlib import ExitStack, suppress
from pathlib import Path

from pylife import system
from pylife.errors import LifeError
from pylife.lab.document import Document
from pylife.lab.drawings import new_stem, recover, tell_recovered
from pylife.lab.runner import Runner
from pylife.plugin_api.loop import Run
from pylife.plugin_api.registry import installed

# Textual makes very many small objects, and collecting at the usual rate costs a tenth of a start.
COLLECTION_THRESHOLD = 20_000


def _draw_on_standard_output(cleanup: ExitStack) -> None:
    """Textual draws on `sys.__stderr__`, which may be redirected or gone."""
    # It waits for ever on its writing thread if that dies, as it would of an error after a hang-up.
    terminal = io.BufferedWriter(system.LossyOutput(sys.stdout.fileno()))
    cleanup.callback(setattr, sys, "__stderr__", sys.__stderr__)
    setattr(sys, "__stderr__", io.TextIOWrapper(terminal, "utf-8", "replace"))  # noqa: B010


def play(document: Document, running: bool) -> int:
    """Runs the app until it ends, and returns the exit status."""
    # At its default of 60, Textual's repainting would beat against our frames and drop some.
    os.environ.setdefault("TEXTUAL_FPS", "240")
    gc.set_threshold(COLLECTION_THRESHOLD)
    from pylife.lab.terminal.application import LifeApp

    gc.freeze()
    stem, signals = new_stem(), []

    def rescue() -> list[Path]:
        return [] if app.return_value else recover(document.unsaved, stem)

    def on_signal(number: int, frame: object) -> None:
        signals.append(number)
        if len(signals) == 1:
            with suppress(LifeError):  # now, in case SIGKILL follows; and again at the end
                rescue()
            app.end_soon()

    def finish() -> None:
        runner.close()
        tell_recovered(rescue())

    with Run(document.world) as run, ExitStack() as cleanup:
        runner = Runner(document, run, running)
        app, registry = LifeApp(runner, document.world), installed()
        cleanup.callback(setattr, registry, "on_failure", registry.on_failure)
        registry.on_failure = app.show_failure
        cleanup.enter_context(system.on_ending(on_signal, ctrl_c=True))
        cleanup.callback(finish)
        _draw_on_standard_output(cleanup)
        app.run()
    return 128 + signals[0] if signals else app.return_code or 0
