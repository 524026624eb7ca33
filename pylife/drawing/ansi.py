"""Pixels as a terminal's escape codes: coloured text, or kitty and sixel images."""

from __future__ import annotations

import re
from base64 import b64encode
from collections.abc import Sequence
from functools import lru_cache
from io import BytesIO
from typing import TYPE_CHECKING, Any

from pylife._core.raster import escape_table, sixel_bands
from pylife.drawing.glyphs import GlyphStyle, glyphs_of
from pylife.drawing.palette import Color, mix
from pylife.drawing.shading import ColorRaster

if TYPE_CHECKING:
    from PIL.Image import Image


_RUNS = re.compile(rb"(.)\1*", re.DOTALL)
_ROWS_KEPT = 512
_GRID_GRAY = 128, 128, 128  # the terminal's background may be dark or light


@lru_cache(maxsize=4096)
def _escape(color: Color, system: str, front: bool) -> str:
    from rich.color import Color as RichColor
    from rich.console import COLOR_SYSTEMS

    codes = RichColor.from_rgb(*color).downgrade(COLOR_SYSTEMS[system]).get_ansi_codes(front)
    return f"\x1b[{';'.join(codes)}m"


def _tile(size: int, hexagonal: bool) -> tuple[list[str], list[str]]:
    """The lines of a dead cell and of any other, each `size` lines high and twice that wide."""
    if size == 1:
        return ["· "], ["██"]
    inner, dead = 2 * size - 1, [" " * 2 * size] * size
    dead[size // 2] = ("·" if size == 2 else "+").center(inner) + " "
    alive = ["▄" * inner, *["█" * inner] * (size - 1)]
    if hexagonal and size > 2:
        alive[0], alive[-1] = f"▗{alive[0][2:]}▖", f"▜{alive[-1][2:]}▛"
    return dead, [line + " " for line in alive]


class AnsiFormatter:
    """Draws in the nearest colours of a rich `color_system`, or without colour if that is None.

    If `opaque`, colour 0 is painted behind dead cells; otherwise the terminal shows through.
    """

    def __init__(self, color_system: str | None, *, opaque: bool = False) -> None:
        self._system, self._opaque = color_system, opaque
        self._colors: Sequence[Color] | None = None

    def _use(self, colors: Sequence[Color]) -> None:
        if colors is self._colors or colors == self._colors:
            return
        self._colors, self._fronts, backs = colors, [""] * len(colors), [""] * len(colors)
        self._start = self._end = ""
        self._remembered_row = lru_cache(_ROWS_KEPT)(self._large_row)  # most rows recur
        if system := self._system:
            grid = mix(colors[0], _GRID_GRAY, 0.6) if self._opaque else _GRID_GRAY
            self._fronts = [_escape(color, system, True) for color in (grid, *colors[1:])]
            backs = [_escape(color, system, False) for color in colors]
            self._start, self._end = backs[0] * self._opaque, "\x1b[0m"
            backs[0] = self._start or "\x1b[49m"
        self._backs, self._table = backs, escape_table(self._fronts, backs)

    def lines(self, raster: ColorRaster, style: GlyphStyle) -> list[str]:
        """Equally wide lines, each of which leaves the terminal's colours as it found them."""
        self._use(raster.colors)
        text = glyphs_of(raster.pixels, raster.view, style).ansi(self._table, raster.view.zoom > 0)
        return [f"{self._start}{line}{self._end}" for line in text.split("\n")[:-1]]

    def large_cells(
        self, row: bytes | bytearray, colors: Sequence[Color], size: int, hexagonal: bool = False
    ) -> list[str]:
        """The `size` lines of one row of pixels. Dead cells are the dots of a faint grid."""
        self._use(colors)
        return list(self._remembered_row(bytes(row), size, hexagonal))

    def _large_row(self, row: bytes, size: int, hexagonal: bool) -> list[str]:
        runs = [(run[1][0], len(run[0])) for run in _RUNS.finditer(row)]
        return [
            self._start
            + "".join([self._run(pixel, line[pixel > 0], count) for pixel, count in runs])
            + self._end
            for line in zip(*_tile(size, hexagonal), strict=True)
        ]

    def _run(self, pixel: int, tile: str, count: int) -> str:
        # In some fonts a block is shorter than a line, so its own colour goes behind it too.
        if solid := "█" * tile.count("█"):
            tile = tile.replace(solid, self._backs[pixel] + solid + self._backs[0])
        return self._fronts[pixel] + tile * count


_KITTY_CHUNK = 4096  # the most that the protocol allows


def png_bytes(image: Image, **options: Any) -> bytes:
    """An image as a PNG file. The options are Pillow's."""
    image.save(file := BytesIO(), "PNG", **options)
    return file.getvalue()


def kitty_image(image: Image, number: int | None = None) -> str:
    """Shows an image at the cursor. One with a `number` replaces the last with that number."""
    data = b64encode(png_bytes(image, compress_level=1)).decode()
    keys = "a=T,f=100,q=2," + (f"i={number},p=1,C=1," if number else "")
    return "".join(
        f"\x1b_G{'' if at else keys}m={int(at + _KITTY_CHUNK < len(data))};"
        f"{data[at : at + _KITTY_CHUNK]}\x1b\\"
        for at in range(0, len(data), _KITTY_CHUNK)
    )


def sixel_image(image: Image) -> str:
    """Shows an image with a palette at the cursor."""
    percents = [round(part / 2.55) for part in image.getpalette() or ()]
    colors = "".join(
        "#{};2;{};{};{}".format(at // 3, *percents[at : at + 3])
        for at in range(0, len(percents), 3)
    )
    bands = sixel_bands(image.tobytes(), image.width)
    return f'\x1bP0;1q"1;1;{image.width};{image.height}{colors}{bands}\x1b\\'
