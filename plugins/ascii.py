"""The `ascii` renderer: plain characters, redrawn in place on a terminal."""

from __future__ import annotations

import os
import shutil
import sys

import pylife
from pylife import drawing, pictures

LARGEST_PIPED_FRAME = 4096  # characters a side; beyond it, frames zoom out


def _symbol(text: str) -> str:
    if not text or text != pylife.plain_text(text):
        raise ValueError("a symbol is one or more printable characters")
    return text


class AsciiRenderer:
    """Writes each frame as rows of symbols, with a heading."""

    def __init__(self, alive: str, dead: str, decaying: str, crowded: str, ships: bool) -> None:
        self._symbols = [alive, dead, decaying, *crowded]
        self._in_place = sys.stdout.isatty() and os.environ.get("TERM") != "dumb"
        self._camera, self._status = drawing.Camera(), drawing.Status(", ")
        self._framing = pictures.Framing(ships=ships, tight=True)
        self._shape: object = None  # of the last frame; one that differs would not cover it

    @pylife.hookimpl
    def pylife_frame(self, frame: pylife.Frame) -> None:
        drawing.write(self._over_last(frame) if self._in_place else self._plain(frame))

    @pylife.hookimpl
    def pylife_redraw(self, frame: pylife.Frame) -> None:
        if self._in_place:
            self._shape = None
            self.pylife_frame(frame)

    @pylife.hookimpl
    def pylife_run_finish(self) -> None:
        if self._status.facts:  # a frame was drawn in place
            heading, _ = self._status.line(shutil.get_terminal_size().columns - 1, keys=False)
            drawing.write(f"\r{heading.rstrip()}\x1b[K\n")

    def _plain(self, frame: pylife.Frame) -> str:
        view = pylife.View.around(frame.scene, LARGEST_PIPED_FRAME, LARGEST_PIPED_FRAME)
        alive, dead, decaying, *crowded = self._symbols
        rows = drawing.shaded_text_rows(frame, view, alive, dead, decaying, crowded)
        scale = f", scale 1:{pylife.brief_number(1 << view.zoom)}" if view.zoom else ""
        return "\n".join([frame.caption + scale, *rows, "\n"])

    def _over_last(self, frame: pylife.Frame) -> str:
        from rich.cells import cell_len, set_cell_size

        size = shutil.get_terminal_size()
        width = max(1, *map(cell_len, self._symbols))
        alive, dead, decaying, *crowded = (set_cell_size(each, width) for each in self._symbols)
        box = self._framing.box(frame, frame.epoch)
        room = size.columns // width, size.lines - 1
        _, view = self._camera.choose(box, [room], fixed=frame.shows_grid)
        rows = drawing.shaded_text_rows(frame, view, alive, dead, decaying, crowded)
        self._status.update(frame, view.zoom, brief=True)
        heading, rest = self._status.line(size.columns - 1)
        if rest and len(rows) + 2 <= size.lines:
            rows.append(", ".join(rest)[: size.columns - 1] + "\x1b[K")
        clear = "\x1b[2J" if (size, len(rows), view.width) != self._shape else ""
        self._shape = size, len(rows), view.width
        return f"{clear}\x1b[H" + "\n".join([*rows, heading]) + "\x1b[J"


@pylife.hookimpl
def pylife_renderers() -> list[pylife.Renderer]:
    crowded = "symbols for ever more cells, zoomed out"
    options = [
        pylife.Option("alive", "*", "the symbol for a live cell", parse=_symbol),
        pylife.Option("dead", ".", "the symbol for a dead cell", parse=_symbol),
        pylife.Option("decaying", "+", "the symbol for any other state", parse=_symbol),
        pylife.Option("crowded", drawing.DENSITY_SYMBOLS, crowded, parse=_symbol),
        pictures.SHIPS_OPTION,
    ]
    description = "Plain characters; the default on a pipe."
    return [pylife.Renderer("ascii", description, AsciiRenderer, options=options)]
