"""The `ascii` renderer: plain characters, redrawn in place on a terminal."""

from __future__ import annotations

import os
import shutil
import sys

import pylife

LARGEST_PIPED_FRAME = 4096  # characters a side; beyond it, frames zoom out


def _symbol(text: str) -> str:
    if not text or text != pylife.plain_text(text):
        raise ValueError("a symbol is one or more printable characters")
    return text


def _heading(frame: pylife.Frame, view: pylife.View) -> str:
    scale = f", scale 1:{pylife.brief_number(1 << view.zoom)}" if view.zoom else ""
    return frame.caption + scale


class AsciiRenderer:
    """Writes each frame as rows of symbols, with a heading."""

    def __init__(self, alive: str, dead: str, decaying: str) -> None:
        self._symbols = alive, dead, decaying
        self._in_place = sys.stdout.isatty() and os.environ.get("TERM") != "dumb"
        self._camera = pylife.Camera()
        self._size: os.terminal_size | None = None

    @pylife.hookimpl
    def pylife_frame(self, frame: pylife.Frame) -> None:
        sys.stdout.write(self._redraw(frame) if self._in_place else self._plain(frame))
        sys.stdout.flush()

    @pylife.hookimpl
    def pylife_run_finish(self) -> None:
        if self._size:
            print()

    def _plain(self, frame: pylife.Frame) -> str:
        view = pylife.View.around(frame.scene, LARGEST_PIPED_FRAME, LARGEST_PIPED_FRAME)
        rows = pylife.text_rows(frame.raster(view), *self._symbols)
        return "\n".join([_heading(frame, view), *rows, "\n"])

    def _redraw(self, frame: pylife.Frame) -> str:
        from rich.cells import cell_len, set_cell_size

        size, earlier_size = shutil.get_terminal_size(), self._size
        self._size = size
        width = max(1, *map(cell_len, self._symbols))
        symbols = [set_cell_size(symbol, width) for symbol in self._symbols]
        view = self._camera.show(frame, max(size.columns // width, 1), max(size.lines - 1, 1))
        rows = pylife.text_rows(frame.raster(view), *symbols)
        clear = "\x1b[2J" if size != earlier_size else ""
        # The heading comes last here, so that the cursor rests where "^C" has room.
        heading = _heading(frame, view)[: size.columns - 1]
        return f"{clear}\x1b[H" + "\n".join([*rows, heading]) + "\x1b[J"


@pylife.hookimpl
def pylife_renderers() -> list[pylife.Renderer]:
    options = [
        pylife.Option("alive", "*", "the symbol for a live cell", parse=_symbol),
        pylife.Option("dead", ".", "the symbol for a dead cell", parse=_symbol),
        pylife.Option("decaying", "+", "the symbol for any other state", parse=_symbol),
    ]
    description = "Plain characters; the default on a pipe."
    return [pylife.Renderer("ascii", description, AsciiRenderer, options=options)]
