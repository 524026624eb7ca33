"""Turning a pixel for each cell into a finished picture, of squares or hexagons."""

from collections.abc import Sequence
from functools import cached_property
from itertools import chain
from math import dist

from PIL import Image, ImageDraw, ImageFont

from pylife.drawing.palette import Color, Palette
from pylife.drawing.shading import ColorRaster
from pylife.geometry import View
from pylife.pictures.style import CAPTION_HEIGHT, SMALLEST_RULED_CELL, PictureStyle, contrasting

CAPTION_CONTRAST = 0.8
CAPTION_FONT_SIZE, CAPTION_PADDING = 14, 6
_CAPTION_TONES = 4  # to smooth the letters' edges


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


Point = tuple[int, int]
_NEAREST = Image.Resampling.NEAREST


class Squares:
    """`columns` x `rows` cells, in a picture whose `size` is in pixels."""

    def __init__(self, columns: int, rows: int, cell_size: int) -> None:
        self.columns, self.rows, self.cell_size = columns, rows, cell_size
        self.size = columns * cell_size, rows * cell_size

    @cached_property
    def _lines(self) -> Image.Image:
        """With a spare row and column, for the picture to slide over."""
        lines = Image.new("1", (self.size[0] + self.cell_size, self.size[1] + self.cell_size))
        pen = ImageDraw.Draw(lines)
        for at in range(self.cell_size - 1, max(lines.size), self.cell_size):
            pen.line((at, 0, at, lines.height), fill=1)
            pen.line((0, at, lines.width, at), fill=1)
        return lines

    def enlarge(self, cells: Image.Image, line_color: int | None, slide: Point) -> Image.Image:
        """The picture, from a corner that is less than a cell's size into `cells`."""
        size = cells.width * self.cell_size, cells.height * self.cell_size
        picture = cells.resize(size, _NEAREST)
        if line_color is not None:
            picture.paste(line_color, (0, 0), self._lines)
        return picture.crop((*slide, slide[0] + self.size[0], slide[1] + self.size[1]))


class Hexagons:
    """Each row lies half a cell to the left of the one above, so a cell touches its neighbours."""

    def __init__(self, columns: int, rows: int, cell_size: int) -> None:
        self.columns, self.rows, self.cell_size = columns, rows, cell_size
        self._pitch, self._tip = round(cell_size * 3**0.5 / 2), round(cell_size / 12**0.5)
        self.size = self.place(columns, 0)[0] + 1, rows * self._pitch + self._tip + 1

    def outline(self, left: int, top: int) -> list[Point]:
        """The corners of the hexagon whose box starts there."""
        middle, right = left + self.cell_size // 2, left + self.cell_size
        upper, lower = top + self._tip, top + self._pitch
        tips = (middle, top), (middle, lower + self._tip)
        return [tips[0], (right, upper), (right, lower), tips[1], (left, lower), (left, upper)]

    def place(self, column: int, row: int) -> Point:
        """Where a cell's box starts."""
        return (2 * column + self.rows - 1 - row) * self.cell_size // 2, row * self._pitch

    @cached_property
    def _row_masks(self) -> list[Image.Image]:
        """A row's hexagons, and their edges."""
        size = self.columns * self.cell_size + 1, self._pitch + self._tip + 1
        masks = [Image.new("1", size), Image.new("1", size)]
        for left in range(0, size[0] - 1, self.cell_size):
            ImageDraw.Draw(masks[0]).polygon(self.outline(left, 0), fill=1)
            ImageDraw.Draw(masks[1]).polygon(self.outline(left, 0), outline=1)
        return masks

    def enlarge(self, cells: Image.Image, line_color: int | None, slide: Point) -> Image.Image:
        """The picture. It does not slide: it moves by whole cells."""
        picture, (inside, edges) = Image.new("L", self.size), self._row_masks
        for y in range(self.rows):
            size = (self.columns + 1) * self.cell_size, inside.height
            row = cells.crop((0, y, self.columns + 1, y + 1)).resize(size, _NEAREST)
            picture.paste(row.crop((0, 0, *inside.size)), self.place(0, y), inside)
            if line_color is not None:
                picture.paste(line_color, self.place(0, y), edges)
        return picture


def tiling_for(view: View, style: PictureStyle, hexagonal: bool) -> Squares | Hexagons:
    """Hexagons if the rule has them and they would be large enough to see."""
    if hexagonal and not view.zoom:
        cells = max(view.width + view.height // 2, view.height) + 1
        cell_size = style.cell_size_for(cells)
        if cell_size >= SMALLEST_RULED_CELL and cells * cell_size <= style.most_pixels:
            return Hexagons(view.width, view.height, cell_size)
    return Squares(view.width, view.height, style.cell_size_for(max(view.width, view.height)))
