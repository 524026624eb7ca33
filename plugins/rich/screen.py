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

from .alternate import AlternateScreen

_STATUS_STYLE = Style(reverse=True)
_BORDER_STYLE = Style(dim=True)
_SPEED_WINDOW = 30  # frames


class _Console(Console):
    def on_broken_pipe(self) -> None:
        """rich would exit the whole program; the caller should decide."""
        self.quiet = True
        raise BrokenPipeError(errno.EPIPE, "Broken pipe")


def _width(rows: list[list[Segment]]) -> int:
    return sum(len(segment.text) for segment in rows[0])


def _bordered(rows: list[list[Segment]]) -> list[list[Segment]]:
    """Shows where a grid that is smaller than the screen ends."""
    bar = "─" * _width(rows)
    top, side, bottom = (Segment(text, _BORDER_STYLE) for text in (f"╭{bar}╮", "│", f"╰{bar}╯"))
    return [[top], *([side, *row, side] for row in rows), [bottom]]


def _status_line(facts: list[str], columns: int) -> Segment:
    """As many facts as fit, the first ones first."""
    status = ""
    for fact in filter(None, facts):
        if not status or len(status) + len(fact) + 3 <= columns:
            status += f" · {fact}" if status else f" {fact}"
    return Segment(status[:columns].ljust(columns), _STATUS_STYLE)


class Screen:
    """Each frame overwrites the last in one write, so nothing flickers."""

    def __init__(self, cells: Literal["auto"] | pylife.GlyphStyle) -> None:
        self._cells = cells
        self._console = _Console()
        self._alternate = AlternateScreen(self._console.file)
        self._camera = pylife.Camera()
        self._ticks: deque[tuple[float, int]] = deque(maxlen=_SPEED_WINDOW)
        self._rows: list[list[Segment]] = []
        self._facts: list[str] = []
        self._has_edges = False
        self._fullscreen = self._console.is_terminal and not self._console.is_dumb_terminal
        self._style: pylife.GlyphStyle = "half" if cells == "auto" else cells

    @pylife.hookimpl
    def pylife_run_start(self) -> None:
        if self._fullscreen:
            self._alternate.enter()

    @pylife.hookimpl
    def pylife_frame(self, frame: pylife.Frame) -> None:
        columns, lines = self._console.size
        view = self._view(frame, columns, max(lines - 1, 1))
        colored = self._console.color_system and not self._console.no_color
        shades = pylife.state_shades(frame.rule.states) if colored else None
        rows = pylife.glyph_rows(frame.raster(view), self._style, shades)
        self._rows, self._facts = [*map(pylife.rich_segments, rows)], self._facts_of(frame, view)
        self._has_edges = frame.shows_grid
        if self._has_edges and _width(self._rows) + 2 <= columns and len(rows) + 3 <= lines:
            self._rows = _bordered(self._rows)
        if self._fullscreen:
            self._cover_screen(columns, lines)
        else:
            self._print_latest()

    @pylife.hookimpl
    def pylife_run_finish(self, error: BaseException | None) -> None:
        if self._fullscreen:
            self._alternate.leave()
            if error is None and self._facts:
                self._print_latest()

    def _cover_screen(self, columns: int, lines: int) -> None:
        margin = columns - _width(self._rows)
        left, right = Segment(" " * (margin // 2)), Segment(" " * (margin - margin // 2))
        first, segments = (lines - 1 - len(self._rows)) // 2, []
        # Placing each line, rather than ending it, keeps a resize mid-frame from scrolling.
        for y in range(lines - 1):
            inside = first <= y < first + len(self._rows)
            segments.append(Control.move_to(0, y).segment)
            segments += (
                [left, *self._rows[y - first], right] if inside else [Segment(" " * columns)]
            )
        status = _status_line([*self._facts, "Ctrl-C quits"], columns)
        segments += [Control.move_to(0, lines - 1).segment, status]
        self._console.print(Segments(segments), crop=False)

    def _print_latest(self) -> None:
        """Prints the frame as ordinary lines, without the empty plane above and below it."""
        rows = self._rows
        if not self._has_edges:
            used = [y for y, row in enumerate(rows) if any(part.text.strip() for part in row)]
            rows = rows[used[0] : used[-1] + 1] if used else []
        lines = [*rows, [_status_line(self._facts, self._console.width)]]
        segments = [part for line in lines for part in (*line, Segment.line())]
        self._console.print(Segments(segments), crop=False)

    def _view(self, frame: pylife.Frame, columns: int, lines: int) -> pylife.View:
        scene = frame.scene
        if self._cells == "auto" and scene:
            # Once in braille, wait for real room, or a pulsing pattern would flip between the two.
            whole = self._style == "half" or frame.shows_grid
            width, height = (columns, 2 * lines) if whole else (columns // 2, lines)
            self._style = "half" if scene.width <= width and scene.height <= height else "braille"
        return self._camera.show(frame, *pylife.pixels_for(self._style, max(columns, 2), lines))

    def _facts_of(self, frame: pylife.Frame, view: pylife.View) -> list[str]:
        now, number = time.perf_counter(), pylife.brief_number
        self._ticks.append((now, frame.epoch))
        then, epoch = self._ticks[0]
        tenths = (frame.epoch - epoch) * 10**7 // max(round((now - then) * 1e6), 1)
        speed = number((tenths + 5) // 10) if tenths >= 95 else str(tenths / 10)
        return [
            f"generation {number(frame.epoch)}",
            f"population {number(frame.population)}",
            str(frame.cycle or ""),
            str(frame.rule),
            f"{speed} gen/s" if tenths else "",
            f"scale 1:{number(1 << view.zoom)}" if view.zoom else "",
        ]
