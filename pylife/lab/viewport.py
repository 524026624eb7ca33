"""Which cells the board shows, how large, and how it keeps up with them."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from math import ceil, floor, log2
from typing import Literal

from pylife.drawing.camera import Camera
from pylife.drawing.glyphs import GlyphStyle, best_glyphs, pixels_for
from pylife.geometry import MAX_ZOOM, Box, Cell, View
from pylife.text import brief_number
from pylife.world import World

Place = tuple[int, int]  # on the board, in characters or a page's pixels

CLOSEST_LEVEL = -2
LARGE_BOARD = 40  # lines
_STYLES: tuple[GlyphStyle, ...] = "square", "half", "braille"  # by the level of a cell a pixel


@dataclass(frozen=True)
class Viewport:
    """`columns` x `lines` characters around the cell (x, y).

    At level 0 a cell is two columns wide and one line high. Each level above halves that, and each
    level below doubles it.
    """

    columns: int
    lines: int
    x: int = 0
    y: int = 0
    level: int = 0
    hexagonal: bool = False

    @cached_property
    def style(self) -> GlyphStyle:
        if (further := self.level - _STYLES.index("braille")) > 0:
            return best_glyphs(View(0, 0, 1, 1, further))[1]
        return _STYLES[max(self.level, 0)]

    @property
    def cell_lines(self) -> int:
        """The height of a cell, which is half its width in columns; 1 if it is smaller still."""
        return 1 << max(-self.level, 0)

    @property
    def cells_per_line(self) -> int:
        return 1 << max(self.level, 0)

    @property
    def is_staggered(self) -> bool:
        """Whether each row lies half a cell left of the last, so that a cell touches six others."""
        return self.hexagonal and self.level <= 0

    @property
    def squares(self) -> tuple[int, int]:
        """The size in whole cells at this level or, if further out, at level 0."""
        width, height = pixels_for("square", self.columns, self.lines)
        return max(width // self.cell_lines, 1), max(height // self.cell_lines, 1)

    @property
    def scale(self) -> str:
        if self.level < 0:
            return f"{self.cell_lines}:1"
        return f"1:{brief_number(1 << self.level)}" if self.level < 17 else f"1:2^{self.level}"

    @cached_property
    def view(self) -> View:
        """The pixels that the board needs. Of large or staggered cells, some may be cut off."""
        zoom = max(self.level - _STYLES.index(self.style), 0)
        width, height = pixels_for(self.style, self.columns, self.lines)
        width, height = -(-width // self.cell_lines), -(-height // self.cell_lines)
        width += height // 2 + 1 if self.is_staggered else 0
        # Pixels keep to one lattice, so that panning never changes the picture itself.
        x, y = (self.x >> zoom) - width // 2, (self.y >> zoom) - height // 2
        return View(x << zoom, y << zoom, width, height, zoom)

    def cut_off(self, row: int) -> int:
        """How many columns of a row of the view lie left of the board."""
        return row * self.cell_lines if self.is_staggered else 0

    def cell_at(self, column: int, line: int) -> Cell:
        """The cell of a character or, if it shows several, the top-left one."""
        if self.level > 0:
            return self.view.x + (column << self.level >> 1), self.view.y + (line << self.level)
        row = line // self.cell_lines
        across = (column + self.cut_off(row)) // (2 * self.cell_lines)
        return self.view.x + across, self.view.y + row

    def shows(self, box: Box) -> bool:
        corners = ((x, y) for x in (box.x, box.right - 1) for y in (box.y, box.bottom - 1))
        return all(self._overshoot(corner) == (0, 0) for corner in corners)

    def panned(self, dx: int, dy: int) -> Viewport:
        """Moved by so many cells."""
        return replace(self, x=self.x + dx, y=self.y + dy)

    def dragged(self, start: Place, end: Place) -> Viewport:
        (x, y), (new_x, new_y) = self.cell_at(*start), self.cell_at(*end)
        return self.panned(x - new_x, y - new_y)

    def zoomed(self, levels: float, about: Place | None = None) -> Viewport:
        """Further out by so many levels. The character `about` keeps its cell."""
        zoomed = replace(self, level=min(max(self.level + int(levels), CLOSEST_LEVEL), MAX_ZOOM))
        if about is None:
            return zoomed
        (x, y), (new_x, new_y) = self.cell_at(*about), zoomed.cell_at(*about)
        return zoomed.panned(x - new_x, y - new_y)

    def centered(self, box: Box, level: int) -> Viewport:
        return replace(self, x=box.x + box.width // 2, y=box.y + box.height // 2, level=level)

    def fitting(self, box: Box | None) -> Viewport:
        """As close as shows all of `box`, but past 1:1 only as far as it is now."""
        box = box or Box(0, 0, 1, 1)
        level = min(self.level, 0) + View.fitting(box, *self.squares).zoom
        fitted = self.centered(box, level)
        # The lattice can cost the last pixel, and staggering the corners.
        while not fitted.shows(box) and fitted.level < max(level, 0) + 2:
            fitted = self.centered(box, fitted.level + 1)
        return fitted

    def opening(self, box: Box | None) -> Viewport:
        """As `fitting`, but closer if so few cells would be a speck on so large a board."""
        is_speck = box and self.lines >= LARGE_BOARD and 4 * max(box[2:]) <= self.lines
        return replace(self, level=-1 if is_speck else 0).fitting(box)

    def reaching(self, cell: Cell) -> Viewport:
        """Moved just far enough to show a cell."""
        level_with_it = self.panned(0, self._overshoot(cell)[1])
        return level_with_it.panned(level_with_it._overshoot(cell)[0], 0)

    def _overshoot(self, cell: Cell) -> tuple[int, int]:
        """How many cells beyond the board's edges a cell lies, across and down."""
        view = self.view
        x, y, (width, height) = cell[0] - view.x, cell[1] - view.y, view.box[2:]
        if self.level <= 0:
            width, height = self.squares
        if self.is_staggered:  # an odd row begins with half a cell
            x, width = x - (y + 1) // 2, max(width - y % 2, 1)
        return min(x, 0) + max(x + 1 - width, 0), min(y, 0) + max(y + 1 - height, 0)


CELL_PIXELS = 16  # at level 0
PIXEL_LEVEL = 4  # where a cell is one pixel
MOST_SHOWN = 0.75  # of the page, by a pattern that is fitted to it; the controls have the rest


@dataclass(frozen=True)
class PageViewport(Viewport):
    """In a page's pixels. It zooms and pans smoothly, by fractions of a level and of a cell."""

    closer: float = 0  # than `level`, by less than one
    offset: tuple[float, float] = (0, 0)  # of the centre from (x, y), in the view's pixels

    @cached_property
    def style(self) -> GlyphStyle:
        return "half"

    @property
    def zoom(self) -> int:
        return max(self.level - PIXEL_LEVEL, 0)

    @property
    def pixel(self) -> float:
        """The side of one of the view's pixels, on the page."""
        return CELL_PIXELS * 2 ** (self.zoom - self.level + self.closer)

    @property
    def cells_per_line(self) -> int:
        return 1 << max(self.level - 1, 0)

    @property
    def is_staggered(self) -> bool:
        return self.hexagonal and self.level < PIXEL_LEVEL

    @property
    def squares(self) -> tuple[int, int]:
        side = CELL_PIXELS * self.cell_lines
        return max(self.columns // side, 1), max(self.lines // side, 1)

    def _pixel_at(self, across: float, down: float) -> tuple[float, float]:
        """Counted from the pixel of (x, y)."""
        y = (down - self.lines / 2) / self.pixel + self.offset[1]
        x = (across - self.columns / 2) / self.pixel + self.offset[0]
        return x + self.is_staggered * floor(y) / 2, y

    @cached_property
    def view(self) -> View:
        left, top = map(floor, self._pixel_at(0, 0))
        right, bottom = map(floor, self._pixel_at(self.columns, self.lines))
        return View(*self.cell_at(0, 0), right - left + 1, bottom - top + 1, self.zoom)

    @property
    def corner(self) -> tuple[float, float]:
        """Where the view's first pixel lies on the page."""
        x, y = self._pixel_at(0, 0)
        return -(x % 1) * self.pixel, -(y % 1) * self.pixel

    def cell_at(self, column: int, line: int) -> Cell:
        (x, y), zoom = map(floor, self._pixel_at(column, line)), self.zoom
        return (self.x >> zoom) + x << zoom, (self.y >> zoom) + y << zoom

    def _slid(self, across: float, down: float) -> PageViewport:
        """Moved by so many of the page's pixels."""
        dy, y = divmod(self.offset[1] + down / self.pixel, 1)
        dx, x = divmod(self.offset[0] + across / self.pixel + self.is_staggered * dy / 2, 1)
        dx, dy = int(dx) << self.zoom, int(dy) << self.zoom
        return replace(self, x=self.x + dx, y=self.y + dy, offset=(x, y))

    def dragged(self, start: Place, end: Place) -> Viewport:
        return self._slid(start[0] - end[0], start[1] - end[1])

    def zoomed(self, levels: float, about: Place | None = None) -> Viewport:
        exact = min(max(self.level - self.closer + levels, CLOSEST_LEVEL), MAX_ZOOM)
        x, y = (about[0] - self.columns / 2, about[1] - self.lines / 2) if about else (0, 0)
        return replace(self._slid(x, y), level=ceil(exact), closer=-exact % 1)._slid(-x, -y)

    def centered(self, box: Box, level: int) -> Viewport:
        fitted = replace(self, closer=0, offset=(0, 0))
        return Viewport.centered(fitted, box, level)

    def fitting(self, box: Box | None) -> Viewport:
        box = box or Box(0, 0, 1, 1)
        width = box.width + self.hexagonal * box.height // 2
        sides = (width, self.columns), (box.height, self.lines)
        needed = max(log2(cells * CELL_PIXELS) - log2(room * MOST_SHOWN) for cells, room in sides)
        exact = min(max(needed, min(self.level - self.closer, 0)), MAX_ZOOM)
        return self.centered(box, ceil(exact)).zoomed(exact - ceil(exact))

    opening = fitting  # its cells are large enough at level 0

    def _overshoot(self, cell: Cell) -> tuple[int, int]:
        left, top, width, height = self.view.box
        x, y = cell[0] - left, cell[1] - top
        if self.is_staggered:
            x, width = x - y // 2, width - height // 2
        return min(x, 0) + max(x + 1 - width, 0), min(y, 0) + max(y + 1 - height, 0)


# "leaving" goes after a pattern only as it moves off the board; "all" keeps every cell in view.
Follow = Literal["off", "leaving", "all"]


class Follower:
    """Starts from a viewport that the user chose."""

    def __init__(self, viewport: Viewport, follow: Follow) -> None:
        self.viewport, self._follow = viewport, follow
        self._closest = min(viewport.level, 0)
        self._camera, self._epoch = Camera(), -1
        self._had_all = False  # a user who looks at one part of a pattern is left to it

    def viewport_for(self, world: World) -> Viewport:
        if self.viewport.hexagonal != world.rule.hexagonal:
            self.viewport = replace(self.viewport, hexagonal=world.rule.hexagonal)
        shows_grid = world.topology.box and self.viewport.shows(world.topology.box)
        wanted = self._follow == "all" or (self._follow == "leaving" and not shows_grid)
        if wanted and (box := world.bbox):
            self.viewport = self._around(box) if self._follow == "all" else self._after(box, world)
        self._epoch = world.epoch
        return self.viewport

    def _around(self, box: Box) -> Viewport:
        view = self._camera.follow(box, *replace(self.viewport, level=self._closest).squares)
        return self.viewport.centered(view.box, self._closest + view.zoom)

    def _after(self, box: Box, world: World) -> Viewport:
        """A gun stays put as its gliders leave, since its box still covers the board's middle."""
        viewport, stepped = self.viewport, world.epoch != self._epoch
        if viewport.shows(box):
            self._had_all = True
        elif self._had_all and stepped:
            x, y = box.x + box.width // 2, box.y + box.height // 2
            centered = replace(viewport, x=x, y=y)
            if not box.intersection(Box(viewport.x, viewport.y, 1, 1)) and centered.shows(box):
                return centered
            if viewport.level < 0:  # it has outgrown large cells
                return replace(viewport, level=viewport.level + 1)
            if not world.raster(viewport.view).pixels.strip(b"\0"):
                return viewport.fitting(box)
        return viewport
