"""Drawing frames on the terminal's alternate screen."""

from __future__ import annotations

import errno
import time
from collections import deque
from typing import Literal

from rich.console import Console
from rich.control import Control
from rich.segment import Segment, Segments
from rich.style import Style

import pylife

_STATUS_STYLE = Style(reverse=True)
_SPEED_WINDOW = 30  # frames


class _Console(Console):
    def on_broken_pipe(self) -> None:
        """rich would exit the whole program; the caller should decide."""
        self.quiet = True
        raise BrokenPipeError(errno.EPIPE, "Broken pipe")


class Screen:
    """Each frame overwrites the last in one write, so nothing flickers."""

    def __init__(self, cells: Literal["auto"] | pylife.GlyphStyle) -> None:
        self._cells = cells
        self._console = _Console()
        self._camera = pylife.Camera()
        self._ticks: deque[tuple[float, int]] = deque(maxlen=_SPEED_WINDOW)
        self._latest: list[list[Segment]] = []
        self._fullscreen = self._console.is_terminal and not self._console.is_dumb_terminal
        self._style: pylife.GlyphStyle = "half" if cells == "auto" else cells

    @pylife.hookimpl
    def pylife_run_start(self) -> None:
        if self._fullscreen:
            self._console.set_alt_screen(True)
            self._console.show_cursor(False)

    @pylife.hookimpl
    def pylife_frame(self, frame: pylife.Frame) -> None:
        columns, lines = self._console.size
        view = self._view(frame, columns, max(lines - 1, 1))
        colored = self._console.color_system and not self._console.no_color
        shades = pylife.state_shades(frame.rule.states) if colored else None
        rows = pylife.glyph_rows(frame.raster(view), self._style, shades)
        status = self._status(frame, view, columns)
        self._latest = [*map(pylife.rich_segments, rows), [Segment(status, _STATUS_STYLE)]]
        if not self._fullscreen:
            self._print_latest()
            return
        # Placing each line, rather than ending it, keeps a resize mid-frame from scrolling.
        margin = columns - sum(len(run.text) for run in rows[0])
        left, right = Segment(" " * (margin // 2)), Segment(" " * (margin - margin // 2))
        first, segments = (lines - 1 - len(rows)) // 2, []
        for y in range(lines - 1):
            inside = first <= y < first + len(rows)
            segments.append(Control.move_to(0, y).segment)
            segments += (
                [left, *self._latest[y - first], right] if inside else [Segment(" " * columns)]
            )
        segments += [Control.move_to(0, lines - 1).segment, *self._latest[-1]]
        self._console.print(Segments(segments), crop=False)

    @pylife.hookimpl
    def pylife_run_finish(self, error: BaseException | None) -> None:
        if self._fullscreen:
            self._console.show_cursor(True)
            self._console.set_alt_screen(False)
            if error is None:
                self._print_latest()

    def _print_latest(self) -> None:
        segments = [part for line in self._latest for part in (*line, Segment.line())]
        self._console.print(Segments(segments), crop=False)

    def _view(self, frame: pylife.Frame, columns: int, lines: int) -> pylife.View:
        scene = frame.scene
        if self._cells == "auto" and scene:
            # Once in braille, wait for real room, or a pulsing pattern would flip between the two.
            whole = self._style == "half" or scene == frame.topology.box
            width, height = (columns, 2 * lines) if whole else (columns // 2, lines)
            self._style = "half" if scene.width <= width and scene.height <= height else "braille"
        width, height = pylife.pixels_for(self._style, max(columns, 2), lines)
        if scene and scene == frame.topology.box:
            return pylife.View.around(scene, width, height)
        return self._camera.follow(scene, width, height)

    def _status(self, frame: pylife.Frame, view: pylife.View, columns: int) -> str:
        now, number = time.perf_counter(), pylife.brief_number
        self._ticks.append((now, frame.epoch))
        then, epoch = self._ticks[0]
        tenths = (frame.epoch - epoch) * 10**7 // max(round((now - then) * 1e6), 1)
        speed = number((tenths + 5) // 10) if tenths >= 95 else str(tenths / 10)
        parts = [
            f"generation {number(frame.epoch)}",
            f"population {number(frame.population)}",
            str(frame.cycle or ""),
            str(frame.rule),
            f"{speed} gen/s" if tenths else "",
            f"scale 1:{number(1 << view.zoom)}" if view.zoom else "",
            "Ctrl-C quits",
        ]
        status = ""
        for part in filter(None, parts):
            if not status or len(status) + len(part) + 3 <= columns:
                status += f" · {part}" if status else f" {part}"
        return status[:columns].ljust(columns)
