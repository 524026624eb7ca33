"""Recorders that develop their film into the run's file."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import BinaryIO

import pylife
from pylife import pictures

from .encoders import write_gif, write_png

Writer = Callable[[pylife.Film, pylife.Run, BinaryIO], None]


def _save(write: Writer, film: pylife.Film, run: pylife.Run) -> None:
    assert run.output
    with pylife.replacing(run.output) as file:
        write(film, run, file)


class PngRecorder(pictures.Recorder):
    """Most people who ask for a PNG, and for no generations, want a still."""

    @pylife.hookimpl
    def pylife_run_start(self, run: pylife.Run) -> None:
        if run.generations is None and not run.until_settled:
            run.generations = 0
        super().pylife_run_start(run)


class SvgRecorder(PngRecorder):
    """Always a still."""

    options = tuple(each for each in PngRecorder.options if each.name not in ("loop", "still"))


RECORDERS: dict[str, Callable[..., pictures.Recorder]] = {
    "gif": partial(pictures.Recorder, partial(_save, write_gif)),
    "png": partial(PngRecorder, partial(_save, write_png)),
    "svg": partial(SvgRecorder, partial(_save, pictures.write_svg), still=True),
    "html": partial(pictures.Recorder, partial(_save, pictures.write_player)),
}
