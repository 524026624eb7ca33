"""The `pixels` renderer: real pixels, on terminals that take kitty or sixel images."""

from __future__ import annotations

import os
import re
import sys
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import pylife
from pylife import drawing, pictures

if TYPE_CHECKING:
    from PIL.Image import Image

PATIENCE_SECONDS = 2  # for a terminal at the far end of a slow line
_USUAL_CHARACTER = 8, 16
_KITTY_QUESTION = "\x1b_Gi=31,s=1,v=1,a=q,t=d,f=24;AAAA\x1b\\"  # would it take this image?
_QUESTIONS = (
    "\x1b[16t"  # a character's size
    "\x1b[?1;1;0S\x1b[?2;1;0S"  # how many colours, and how many pixels, a sixel image may have
    "\x1b[c"  # the features. Every terminal answers this one, so it marks the end
)
_FEATURES = re.compile(r"\x1b\[\?([\d;]*)c")


def in_multiplexer() -> bool:
    """tmux and screen take any message of kitty's protocol for the pane's new title."""
    return bool(os.getenv("TMUX")) or os.getenv("TERM", "").startswith(("tmux", "screen"))


class Terminal:
    """The terminal on standard output, as its answers describe it. Without any, a usual one."""

    def __init__(self, answers: str = "") -> None:
        def numbers(pattern: str) -> tuple[int, ...]:
            found = re.search(pattern.replace("N", r"([1-9]\d{0,4})"), answers)
            return tuple(map(int, found.groups())) if found else ()

        self.has_kitty = "\x1b_Gi=31;OK" in answers
        features = _FEATURES.search(answers)
        self.has_sixel = features is not None and "4" in features[1].split(";")[1:]
        self.sixel_colors = min((*numbers(r"\x1b\[\?1;0;NS"), 256))
        self.largest_sixel = numbers(r"\x1b\[\?2;0;N;NS")
        self._character = numbers(r"\x1b\[6;N;Nt")[::-1] or _USUAL_CHARACTER

    def measure(self) -> tuple[int, int, int, int]:
        """The columns and lines that it has now, and a character's width and height in pixels."""
        (columns, lines), (width, height) = os.get_terminal_size(), drawing.window_pixels()
        columns, lines = columns or 80, lines or 24
        across, down = self._character
        return columns, lines, width // columns or across, height // lines or down


CELL_SIZES = 32, 24, 16, 12, 8, 6, 4, 3, 2, 1
_SIXEL_ROWS = 6  # come together, and one that passed the last line would scroll the screen
_IMAGE_NUMBER = 1


class PixelRenderer:
    """Fills the terminal with an image, above a status line."""

    def __init__(self, protocol: str, **style: Any) -> None:
        self._protocol, self._style = protocol, pictures.PictureStyle(**style)
        self._terminal = Terminal()
        self._framing = pictures.Framing(ships=self._style.ships, tight=True)
        self._camera = drawing.Camera()
        self._screen, self._status = drawing.Screen(), drawing.Status()
        self._painter: pictures.Painter | None = None
        self._layout: object = None
        self._image: Image | None = None

    @pylife.hookimpl
    def pylife_run_start(self) -> None:
        if not sys.stdout.isatty():
            raise pylife.PluginError("pixels draws on a terminal; for a file, give -o out.gif")
        if self._protocol != "kitty":
            questions = _QUESTIONS if in_multiplexer() else _KITTY_QUESTION + _QUESTIONS
            answers = drawing.ask_terminal(questions, _FEATURES.pattern, PATIENCE_SECONDS)
            drawing.write("\r\x1b[K")  # some terminals print a question that they do not know
            self._terminal = Terminal(answers)
        has_images = self._terminal.has_kitty or self._terminal.has_sixel
        if in_multiplexer() and self._protocol != "sixel" and not has_images:
            raise pylife.PluginError(
                "pixels cannot show images through this tmux or screen: "
                "run it outside, or use --renderer rich"
            )
        if self._protocol == "auto":
            if not has_images:
                raise pylife.PluginError(
                    "this terminal shows neither kitty nor sixel graphics, which pixels needs: "
                    "use --renderer rich, or a terminal such as kitty, WezTerm, foot or iTerm2"
                )
            self._protocol = "kitty" if self._terminal.has_kitty else "sixel"
        self._screen.enter()

    @pylife.hookimpl
    def pylife_frame(self, frame: pylife.Frame) -> None:
        columns, lines, across, down = size = self._terminal.measure()
        room, colors = self._limits(columns * across, max(lines - 1, 1) * down)
        cell_size, view = self._view(frame, *room)
        style, palette = self._style, self._style.palette(frame.rule, most=colors)
        layout, clear = (size, cell_size, view.width, view.height, bool(view.zoom), palette), ""
        if layout != self._layout or not self._painter:
            self._layout, clear = layout, "\x1b[2J"
            self._painter = pictures.Painter(
                replace(style, cell_size=cell_size), view, palette, hexagonal=frame.rule.hexagonal
            )
        self._image = image = self._painter.paint(drawing.shade(frame, view, palette))
        self._status.update(frame, view.zoom)
        line, column = (room[1] - image.height) // 2 // down, (room[0] - image.width) // 2 // across
        placed = f"{clear}\x1b[{line + 1};{column + 1}H{self._encoded(image, _IMAGE_NUMBER)}"
        bar = drawing.status_bar(self._status, columns)[0]
        self._screen.show([f"{placed}\x1b[{lines};1H{bar}"])

    pylife_redraw = pylife_frame

    @pylife.hookimpl
    def pylife_run_finish(self, run: pylife.Run) -> None:
        self._screen.leave()
        if self._image and self._status.facts and run.ended_by != "p":
            bar = drawing.status_bar(self._status, self._terminal.measure()[0], keys=False)[0]
            drawing.write(f"{self._encoded(self._image)}\n{bar}\n")

    def _encoded(self, image: Image, number: int | None = None) -> str:
        if self._protocol == "kitty":
            return drawing.kitty_image(image, number)
        return drawing.sixel_image(image)

    def _limits(self, width: int, height: int) -> tuple[tuple[int, int], int]:
        """The most pixels, and the most colours for cells, on a screen of that size."""
        if self._protocol == "kitty":
            return (width, height), 256
        widest, tallest = self._terminal.largest_sixel or (width, height)
        room = min(width, widest), min(height, tallest) // _SIXEL_ROWS * _SIXEL_ROWS
        colors = self._terminal.sixel_colors
        return room, colors if colors == 256 else max(colors - 1, 8)  # one is the grid's

    def _view(self, frame: pylife.Frame, width: int, height: int) -> tuple[int, pylife.View]:
        """The size of a cell, and the cells that then fit in so many pixels."""
        cell_sizes = [self._style.cell_size] if self._style.cell_size else CELL_SIZES
        if frame.shows_grid and not self._style.cell_size:  # it never grows, so any size will do
            cell_sizes = list(range(CELL_SIZES[0], 0, -1))
        rooms = [
            pictures.Painter.cells_in(width, height, size, frame.rule.hexagonal)
            for size in cell_sizes
        ]
        box = self._framing.box(frame, frame.epoch)
        number, view = self._camera.choose(box, rooms, fixed=frame.shows_grid)
        return cell_sizes[number], view


@pylife.hookimpl
def pylife_renderers() -> list[pylife.Renderer]:
    protocols = "auto", "kitty", "sixel"
    options = [
        pylife.Option("protocol", "auto", "how images reach the terminal", choices=protocols),
        pylife.Option("cell_size", None, "pixels a side for each cell", parse=int),
        *pictures.COLOR_OPTIONS,
        pylife.Option("grid", True, "lines between large cells"),
        pictures.SHIPS_OPTION,
    ]
    description = "Real pixels, on a terminal with kitty or sixel graphics."
    return [
        pylife.Renderer(
            "pixels", description, PixelRenderer, options=options, cells_per_character=(2, 4)
        )
    ]
