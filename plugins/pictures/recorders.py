"""Recorders that develop their film into the run's file."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any, BinaryIO

import pylife

from .encoders import write_gif, write_png

Writer = Callable[[pylife.Film, pylife.Run, BinaryIO], None]


def _save(write: Writer, film: pylife.Film, run: pylife.Run) -> None:
    assert run.output
    with pylife.replacing(run.output) as file:
        write(film, run, file)


class PngRecorder(pylife.Recorder):
    """Most people who ask for a PNG, and for no generations, want a still."""

    def __init__(self, **options: Any) -> None:
        super().__init__(partial(_save, write_png), **options)

    @pylife.hookimpl
    def pylife_run_start(self, run: pylife.Run) -> None:
        if run.generations is None and not run.until_settled:
            run.generations = 0
        super().pylife_run_start(run)


RECORDERS: dict[str, Callable[..., pylife.Recorder]] = {
    "gif": partial(pylife.Recorder, partial(_save, write_gif)),
    "png": PngRecorder,
    "html": partial(pylife.Recorder, partial(_save, pylife.write_player)),
}
