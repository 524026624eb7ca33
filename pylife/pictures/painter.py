"""Turning an image of states, a pixel for each cell, into a finished picture."""

from __future__ import annotations

from io import BytesIO
from itertools import chain

from PIL import Image, ImageDraw

from pylife.drawing.glyphs import state_shades
from pylife.pictures.style import PictureStyle


def png_bytes(image: Image.Image) -> bytes:
    """An image as a PNG file."""
    file = BytesIO()
    image.save(file, "PNG")
    return file.getvalue()


class Painter:
    """Paints pictures of `width` x `height` cells, all with one palette.

    It is made for `highest_state`, as a short palette packs more pixels in a byte.
    """

    def __init__(
        self,
        style: PictureStyle,
        size: tuple[int, int],
        *,
        states: int,
        highest_state: int,
        zoomed_out: bool,
    ) -> None:
        self.cell_size = style.cell_size_for(max(size))
        self._size = size
        self._shades = state_shades(max(states, highest_state + 1))
        self._palette = style.shade_colors()[: self._shades[highest_state] + 1]
        self._lines: Image.Image | None = None
        if not zoomed_out and (line_color := style.grid_color(self.cell_size)):
            self._palette.append(line_color)
            self._lines = self._rule_lines()

    def blank(self) -> Image.Image:
        """A sheet for states. It has a spare row and column, for `paint` to slide over."""
        return Image.new("L", (self._size[0] + 1, self._size[1] + 1))

    def _enlarged(self, sheet: Image.Image) -> Image.Image:
        size = sheet.width * self.cell_size, sheet.height * self.cell_size
        return sheet.resize(size, Image.Resampling.NEAREST)

    def _rule_lines(self) -> Image.Image:
        lines = self._enlarged(self.blank()).convert("1")
        pen = ImageDraw.Draw(lines)
        for at in range(self.cell_size - 1, max(lines.size), self.cell_size):
            pen.line((at, 0, at, lines.height), fill=1)
            pen.line((0, at, lines.width, at), fill=1)
        return lines

    def paint(self, sheet: Image.Image, slide_x: int, slide_y: int) -> Image.Image:
        """The picture of a sheet, from a corner that is less than a cell's size into it."""
        picture = self._enlarged(sheet.point(list(self._shades)))
        if self._lines:
            picture.paste(len(self._palette) - 1, mask=self._lines)
        width, height = (side * self.cell_size for side in self._size)
        picture = picture.crop((slide_x, slide_y, slide_x + width, slide_y + height))
        picture.putpalette(bytes(chain.from_iterable(self._palette)))
        return picture
