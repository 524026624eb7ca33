"""Enlarging an image with a pixel for each cell into squares or hexagons, with lines between."""

from __future__ import annotations

from functools import cached_property

from PIL import Image, ImageDraw

from pylife.pictures.style import SMALLEST_RULED_CELL, PictureStyle
from pylife.values.view import View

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
        self.size = (
            self._corner(0)[0] + columns * cell_size + 1,
            self._corner(rows)[1] + self._tip + 1,
        )

    def _corner(self, row: int) -> Point:
        return (self.rows - 1 - row) * self.cell_size // 2, row * self._pitch

    def outline(self, left: int, top: int) -> list[Point]:
        """The corners of the hexagon whose box starts there."""
        middle, right = left + self.cell_size // 2, left + self.cell_size
        upper, lower = top + self._tip, top + self._pitch
        tips = (middle, top), (middle, lower + self._tip)
        return [tips[0], (right, upper), (right, lower), tips[1], (left, lower), (left, upper)]

    def place(self, column: int, row: int) -> Point:
        """Where a cell's box starts."""
        left, top = self._corner(row)
        return left + column * self.cell_size, top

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
            picture.paste(row.crop((0, 0, *inside.size)), self._corner(y), inside)
            if line_color is not None:
                picture.paste(line_color, self._corner(y), edges)
        return picture


def tiling_for(view: View, style: PictureStyle, hexagonal: bool) -> Squares | Hexagons:
    """Hexagons if the rule has them and they would be large enough to see."""
    if hexagonal and not view.zoom:
        cells = max(view.width + view.height // 2, view.height) + 1
        cell_size = style.cell_size_for(cells)
        if cell_size >= SMALLEST_RULED_CELL and cells * cell_size <= style.most_pixels:
            return Hexagons(view.width, view.height, cell_size)
    return Squares(view.width, view.height, style.cell_size_for(max(view.width, view.height)))
