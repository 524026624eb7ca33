"""The plugin that films a run, for pictures and the player alike."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from pylife.engines.recurrence import Cycle
from pylife.errors import ArgumentError, LimitError
from pylife.formats.files import check_writable
from pylife.pictures.style import STYLE_OPTIONS, PictureStyle, check_flag
from pylife.plugin_api.hookspecs import hookimpl
from pylife.plugin_api.loop import Frame, Run
from pylife.plugin_api.records import Option
from pylife.text import brief_number

if TYPE_CHECKING:
    from pylife.pictures.film import Film

MOST_FRAMES = 100_000


class Recorder:
    """Films one run, and calls `develop(film, run)` if it ends well.

    With `loop`, the film of an oscillator or spaceship is cut to loop seamlessly. With `still`, it
    has only the last generation. Other keywords are those of `PictureStyle`.
    A renderer that makes one gets all of these as options, without declaring them.
    """

    options: Sequence[Option] = (
        *STYLE_OPTIONS,
        Option("loop", True, "cut an oscillator or spaceship to loop seamlessly"),
        Option("still", False, "show only the last generation"),
    )

    def __init__(self, develop: Callable[[Film, Run], object], **options: Any) -> None:
        self._develop, self._loop, self.still, self._style = develop, True, False, PictureStyle()
        self._film: Film | None = None
        self._first_epoch = self._first_population = 0
        self._cycle: Cycle | None = None
        self.set_options(**options)

    def set_options(self, **options: Any) -> None:
        """Changes some of the `options`. A bad one is refused now, before any run."""
        known = [option.name for option in Recorder.options]
        if unknown := options.keys() - known:
            raise ArgumentError(f"a picture has no {unknown.pop()}; it has {', '.join(known)}")
        loop, still = options.pop("loop", self._loop), options.pop("still", self.still)
        check_flag(loop, "loop")
        check_flag(still, "still")
        self._loop, self.still, self._style = loop, still, replace(self._style, **options)

    @hookimpl
    def pylife_run_start(self, run: Run) -> None:
        from pylife.pictures.film import Film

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
        self._first_population = run.world.population

    @hookimpl
    def pylife_frame(self, frame: Frame) -> None:
        if self._film is not None and not self.still:
            self._film.add(frame, frame.epoch, frame.caption)
            # Only a return of the first frame makes a loop, and looking for one can be slow.
            if self._loop and frame.population == self._first_population:
                self._cycle = frame.cycle

    @hookimpl
    def pylife_run_finish(self, run: Run, error: BaseException | None) -> None:
        if self._film is None:  # the run was refused
            return
        with closing(self._film) as film:
            if error is not None:
                return
            if not film:
                last = Frame(run)
                film.add(last, last.epoch, last.caption)
            elif (cycle := self._cycle) and cycle.since <= self._first_epoch:
                crosses_view = run.view and any(cycle.displacement)
                if not crosses_view:
                    film.loop(cycle.period, cycle.displacement)
            film.progress = run.progress  # encoding takes far longer than stepping
            self._develop(film, run)
