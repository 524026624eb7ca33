"""Laying the board and the status line out on the terminal."""

from __future__ import annotations

from typing import Any

from rich.console import Console

import pylife
from pylife import drawing

from .board import Board, Picture

_DIM, _PLAIN, _ERASE = "\x1b[2m", "\x1b[0m", "\x1b[K"


class RichRenderer:
    """Fills a terminal. Anywhere else, it prints one frame after another."""

    def __init__(self, cells: Any, age: bool, ships: bool, **colors: str | None) -> None:
        self._console = console = Console()
        self._fullscreen = console.is_terminal and not console.is_dumb_terminal
        system = None if console.no_color else console.color_system
        self._board = Board(cells, colors, system, age=age, ships=ships, large=self._fullscreen)
        self._screen, self._status = drawing.Screen(), drawing.Status()
        self._picture: Picture | None = None

    @pylife.hookimpl
    def pylife_run_start(self) -> None:
        if self._fullscreen:
            self._screen.enter()

    @pylife.hookimpl
    def pylife_frame(self, frame: pylife.Frame) -> None:
        columns, lines = self._console.size
        picture = self._board.draw(frame, max(columns, 2), max(lines - 1, 1))
        self._status.update(frame, picture.zoom)
        if frame.shows_grid and picture.width + 2 <= columns and len(picture.lines) + 3 <= lines:
            picture = self._bordered(picture)
        self._picture = picture
        if self._fullscreen:
            self._cover_screen(picture, columns, lines)
        else:
            self._print(picture.lines[picture.used])

    pylife_redraw = pylife_frame

    @pylife.hookimpl
    def pylife_run_finish(self, run: pylife.Run) -> None:
        self._screen.leave()
        if self._fullscreen and self._picture and run.ended_by != "p":
            self._print(self._picture.lines[self._picture.used])

    def _bordered(self, picture: Picture) -> Picture:
        """Shows where a grid that is smaller than the screen ends."""
        bar, form = "─" * picture.width, f"{_DIM}{{}}{_PLAIN}" if self._fullscreen else "{}"
        top, side, bottom = map(form.format, (f"╭{bar}╮", "│", f"╰{bar}╯"))
        lines = [top, *(side + line + side for line in picture.lines), bottom]
        return picture._replace(lines=lines, width=picture.width + 2)

    def _cover_screen(self, picture: Picture, columns: int, lines: int) -> None:
        spare_columns, spare_lines = columns - picture.width, lines - 1 - len(picture.lines)
        above, indent = (spare_lines + 1) // 2, spare_columns // 2
        bar, rest = drawing.status_bar(self._status, columns)
        # Facts that the status line has no room for go over an empty top line, or else beside.
        on_top = rest and (above > 0 or picture.used.start)
        notes = [] if on_top else [f" {fact}" for fact in rest if len(fact) + 2 <= indent]
        margins = [f"{_DIM}{note:{indent}}{_PLAIN}" for note in notes] + [" " * indent] * lines
        # Erasing after a line that reaches the margin would take its last character too.
        right = _ERASE * (spare_columns > 0)
        rows = [left + line + right for left, line in zip(margins, picture.lines, strict=False)]
        rows = [_ERASE] * above + rows + [_ERASE] * (spare_lines // 2)
        if on_top:
            rows[0] = f"{_DIM} {' · '.join(rest)[: columns - 2]}{_PLAIN}{_ERASE}"
        self._screen.show([*rows[: lines - 1], bar])

    def _print(self, lines: list[str]) -> None:
        """As ordinary lines, which stay."""
        bar = self._status.line(self._console.width, keys=False)[0].rstrip()
        if self._fullscreen:
            bar = drawing.status_bar(self._status, self._console.width, keys=False)[0]
        drawing.write("\n".join([*lines, bar, ""]))
