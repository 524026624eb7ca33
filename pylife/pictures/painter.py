"""Turning a pixel for each cell into a finished picture."""

from __future__ import annotations

from collections.abc import Sequence
from io import BytesIO
from itertools import chain
from math import dist

from PIL import Image, ImageDraw

from pylife.drawing.palette import Color, Palette
from pylife.drawing.shading import ColorRaster
from pylife.pictures.style import CAPTION_HEIGHT, SMALLEST_RULED_CELL, PictureStyle, contrasting
from pylife.pictures.tilings import tiling_for
from pylife.values.view import View

CAPTION_CONTRAST = 0.8
CAPTION_FONT_SIZE, CAPTION_PADDING = 14, 6
_CAPTION_TONES = 4  # to smooth the letters' edges


def png_bytes(image: Image.Image) -> bytes:
    """An image as a PNG file."""
    file = BytesIO()
    image.save(file, "PNG")
    return file.getvalue()


class Painter:
    """Paints pictures of one view, all of one `size` and with the same `colors`.

    With the style's `caption`, there is room under the cells for the widest of `captions`.
    """

    def __init__(
        self,
        style: PictureStyle,
        view: View,
        palette: Palette,
        *,
        hexagonal: bool = False,
        captions: Sequence[str] = (),
    ) -> None:
        self.tiling = tiling_for(view, style, hexagonal)
        self.colors = list((palette.shaded if view.zoom else palette.exact).colors)
        dead, self.size, self.font_size = self.colors[0], self.tiling.size, 0
        lines = None if view.zoom else style.grid_color(self.tiling.cell_size, dead)
        self.line_color = None if lines is None else self._number_of(lines)
        if style.caption:
            self._make_room(captions, style.image_size)
            shares = (CAPTION_CONTRAST * (1 + at) / _CAPTION_TONES for at in range(_CAPTION_TONES))
            tones = [0, *(self._number_of(contrasting(dead, share)) for share in shares)]
            self._tones = [tones[round(cover * _CAPTION_TONES / 255)] for cover in range(256)]
        self._palette = bytes(chain.from_iterable(self.colors))

    @staticmethod
    def cells_in(width: int, height: int, cell_size: int, hexagonal: bool) -> tuple[int, int]:
        """How many cells of that size fit across and down in so many pixels."""
        columns, rows = width // cell_size, height // cell_size
        if hexagonal and cell_size >= SMALLEST_RULED_CELL:  # the rows slant
            rows = min(rows - 1, columns * 2 // 3)
            columns -= rows // 2 + 1
        return columns, rows

    def _number_of(self, color: Color) -> int:
        """Adds a colour. If a rule has taken all 256, the nearest of those will do."""
        if len(self.colors) < 256:
            self.colors.append(color)
            return len(self.colors) - 1
        return min(range(256), key=lambda number: dist(self.colors[number], color))

    def _make_room(self, captions: Sequence[str], most: int | None) -> None:
        from PIL import ImageFont

        longest = max(captions, key=len, default="").translate(dict.fromkeys(b"123456789", "0"))
        for self.font_size in range(CAPTION_FONT_SIZE, 0, -1):
            self._font = ImageFont.load_default(self.font_size)
            width = round(self._font.getlength(longest)) + 2 * CAPTION_PADDING
            if not most or width <= most:
                break
        self.size = max(self.size[0], min(width, most or width)), self.size[1] + CAPTION_HEIGHT

    @property
    def left(self) -> int:
        """Where the cells start, if the caption is wider than they are."""
        return (self.size[0] - self.tiling.size[0]) // 2

    def paint(
        self, raster: ColorRaster, slide: tuple[int, int] = (0, 0), caption: str = ""
    ) -> Image.Image:
        """The picture of a raster, from a corner that is less than a cell's size into it."""
        cells = Image.frombytes("L", (raster.view.width, raster.view.height), raster.pixels)
        picture = self.tiling.enlarge(cells, self.line_color, slide)
        if self.font_size:
            band = Image.new("L", (self.size[0], CAPTION_HEIGHT))
            place = CAPTION_PADDING, (CAPTION_HEIGHT - self.font_size) // 2 - 2
            ImageDraw.Draw(band).text(place, caption, 255, self._font)
            picture = picture.crop((-self.left, 0, self.size[0] - self.left, self.size[1]))
            picture.paste(band.point(self._tones), (0, self.tiling.size[1]))
        picture.putpalette(self._palette)
        return picture
