"""Which cells the board shows, and how large."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

from pylife._core.status import MAX_LEVEL
from pylife.drawing.glyphs import GlyphStyle, pixels_for
from pylife.text import brief_number
from pylife.values.geometry import Box, Cell
from pylife.values.view import View

_STYLES: tuple[GlyphStyle, ...] = "square", "half", "braille"
_LAST_EXACT_LEVEL = len(_STYLES) - 1


@dataclass(frozen=True)
class Viewport:
    """`columns` x `lines` characters around the cell (x, y).

    At level 0 a cell is two columns wide and one line high. Each further level halves that.
    """

    columns: int
    lines: int
    x: int = 0
    y: int = 0
    level: int = 0

    @property
    def style(self) -> GlyphStyle:
        return _STYLES[min(self.level, _LAST_EXACT_LEVEL)]

    @property
    def squares(self) -> tuple[int, int]:
        """The size in cells at level 0. A view of that size has a zoom equal to the level."""
        return pixels_for("square", self.columns, self.lines)

    @property
    def scale(self) -> str:
        return f"1:{brief_number(1 << self.level)}" if self.level < 17 else f"1:2^{self.level}"

    @cached_property
    def view(self) -> View:
        zoom = max(self.level - _LAST_EXACT_LEVEL, 0)
        width, height = pixels_for(self.style, self.columns, self.lines)
        # Pixels keep to one lattice, so that panning never changes the picture itself.
        x, y = (self.x >> zoom) - width // 2, (self.y >> zoom) - height // 2
        return View(x << zoom, y << zoom, width, height, zoom)

    def cell_at(self, column: int, line: int) -> Cell:
        """The top-left cell of a character."""
        return self.view.x + (column << self.level >> 1), self.view.y + (line << self.level)

    def panned(self, dx: int, dy: int) -> Viewport:
        """Moved by so many cells."""
        return replace(self, x=self.x + dx, y=self.y + dy)

    def zoomed(self, levels: int, about: tuple[int, int] | None = None) -> Viewport:
        """Further out by so many levels. The character `about` keeps its cell."""
        zoomed = replace(self, level=min(max(self.level + levels, 0), MAX_LEVEL))
        if about is None:
            return zoomed
        (x, y), (new_x, new_y) = self.cell_at(*about), zoomed.cell_at(*about)
        return zoomed.panned(x - new_x, y - new_y)

    def centered(self, box: Box, level: int) -> Viewport:
        return replace(self, x=box.x + box.width // 2, y=box.y + box.height // 2, level=level)

    def fitting(self, box: Box | None) -> Viewport:
        """As close as shows all of `box`."""
        box = box or Box(0, 0, 1, 1)
        fitted = self.centered(box, View.fitting(box, *self.squares).zoom)
        # The lattice can cost the last pixel.
        return fitted if fitted.view.box.intersection(box) == box else fitted.zoomed(1)

    def reaching(self, cell: Cell) -> Viewport:
        """Moved just far enough to show a cell."""
        (x, y), box = cell, self.view.box
        return self.panned(
            min(x - box.x, 0) + max(x - box.right + (1 << self.view.zoom), 0),
            min(y - box.y, 0) + max(y - box.bottom + (1 << self.view.zoom), 0),
        )
