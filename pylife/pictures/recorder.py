"""The plugin that films a run, for pictures and the player alike."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import closing
from dataclasses import fields
from typing import TYPE_CHECKING, Any

from pylife.errors import ArgumentError, LimitError
from pylife.formats.files import check_writable
from pylife.pictures.film import Film
from pylife.pictures.style import PictureStyle
from pylife.plugin_api.hookspecs import hookimpl
from pylife.text import brief_number

if TYPE_CHECKING:
    from pylife.engines.recurrence import Cycle
    from pylife.plugin_api.loop import Frame, Run

MOST_FRAMES = 100_000


class Recorder:
    """Films one run, and calls `develop(film, run)` if it ends well.

    With `loop`, the film of an oscillator or spaceship is cut to loop seamlessly. With `still`, it
    has only the last generation. Other keywords are those of `PictureStyle`.
    """

    def __init__(
        self,
        develop: Callable[[Film, Run], object],
        *,
        loop: bool = True,
        still: bool = False,
        **style: Any,
    ) -> None:
        known = [field.name for field in fields(PictureStyle)]
        if unknown := style.keys() - known:
            raise ArgumentError(f"a picture has no {unknown.pop()}; it has {', '.join(known)}")
        self._develop, self._loop, self.still = develop, loop, still
        self._style = PictureStyle(**style)
        self._film: Film | None = None
        self._first_epoch = 0
        self._cycle: Cycle | None = None

    @hookimpl
    def pylife_run_start(self, run: Run) -> None:
        if run.output:
            check_writable(run.output)
        frames = run.ensure_end()
        if self.still and not run.until_settled:
            run.every = run.generations or 1  # one long step is far quicker than many short ones
        if not self.still and frames > MOST_FRAMES + 1:
            raise LimitError(
                f"{brief_number(frames)} frames are too many: an animation takes up to "
                f"{MOST_FRAMES:,} steps, so make each longer with --every"
            )
        self._film, self._first_epoch = Film(self._style), run.world.epoch

    @hookimpl
    def pylife_frame(self, frame: Frame) -> None:
        if self._film is not None and not self.still:
            self._film.add(frame, frame.epoch, frame.caption)
            self._cycle = frame.cycle if self._loop else None

    @hookimpl
    def pylife_run_finish(self, run: Run, error: BaseException | None) -> None:
        if self._film is None:  # the run was refused
            return
        with closing(self._film) as film:
            if error is not None:
                return
            if not film:
                film.add(run.world)
            elif self._cycle and self._cycle.since <= self._first_epoch:
                film.loop(self._cycle.period, self._cycle.displacement)
            film.progress = run.progress  # encoding takes far longer than stepping
            self._develop(film, run)
