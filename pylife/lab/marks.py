"""The board's colours, and the grid's edges and the editor's marks that are laid over the cells."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from pylife.drawing.palette import Color, Palette, mix, parse_color
from pylife.drawing.shading import LIT_TO_255, ColorRaster
from pylife.geometry import Box, Cell, Raster, grown
from pylife.lab.viewport import Viewport
from pylife.pattern import Pattern
from pylife.rules.rule import Rule
from pylife.topology import Topology, clipped

BACKGROUND, GREEN, AMBER, BLUE, RED = "#0c1016", "#3ddc97", "#ffc857", "#6cb6ff", "#ff6b6b"
TEXT = "#d5dde8"

CELL_COLORS = 240
_MARKS: dict[int, tuple[str, float]] = {}


def _mark(color: str, share: float = 1) -> int:
    """A new shade, which is that share of the colour mixed into the board's background."""
    _MARKS[shade := CELL_COLORS + len(_MARKS)] = color, share
    return shade


GHOST, SELECTED, ERASING = _mark(AMBER), _mark(BLUE), _mark(RED)
CURSOR, CURSOR_ON_CELL = _mark(AMBER), _mark("#ffffff")
EDGE, DOT, TINT = _mark("#7f93b5", 0.42), _mark("#7f93b5", 0.37), _mark("#3f7fe0", 0.33)
EMPTY_CELL = _mark("#a0a0a0", 0.13)  # any bluer, and a terminal of 256 colours shows it as black
BEING_BORN, DYING = _mark(GREEN, 0.33), _mark(RED, 0.9)
DARK_TEXT, FAINT_TEXT, LIGHT_TEXT = _mark(BACKGROUND), _mark("#7f93b5", 0.9), _mark("#ffffff")
BRIGHT = GHOST, SELECTED, CURSOR, CURSOR_ON_CELL, ERASING


def page_palette(cells: tuple[Color, ...]) -> bytes:
    """Red, green, blue and opacity of every shade, to lay on a background of any colour."""
    marks = _MARKS | {DOT: (TEXT, 0), CURSOR: (AMBER, 0.55), CURSOR_ON_CELL: (AMBER, 1)}
    colors = [(*color, 255 * bool(at)) for at, color in enumerate(with_marks(cells)[:CELL_COLORS])]
    colors += [(*parse_color(color), round(255 * share)) for color, share in marks.values()]
    return b"".join(map(bytes, colors))


def palette_of(rule: Rule | None, states: int = 2) -> Palette:
    dead = None if rule and rule.colors else BACKGROUND
    return Palette.of(rule, dead=dead, states=states, most=CELL_COLORS)


@lru_cache(maxsize=8)
def with_marks(cells: tuple[Color, ...]) -> tuple[Color, ...]:
    """The colour of every shade, given those of the cells."""
    unused = cells[:1] * (CELL_COLORS - len(cells))
    marks = (mix(cells[0], parse_color(color), share) for color, share in _MARKS.values())
    return *cells, *unused, *marks


class Marks(NamedTuple):
    """What the editor shows on top of the cells."""

    cursor: Cell | None = None
    selection: Box | None = None
    ghost: Pattern | None = None
    erasing: bool = False


def _table(shade_of: Callable[[int], int]) -> bytes:
    """A function of a byte, as `translate` takes it, so that no Python runs for each cell."""
    return bytes(map(shade_of, range(256)))


_DOTTED = _table(lambda shade: shade or DOT)
_EDGED = _table(lambda shade: shade or EDGE)
_TINTED = _table(lambda shade: SELECTED if 0 < shade < CELL_COLORS else TINT)
_PICKED = _table(lambda shade: shade and SELECTED)
_OUTLINED = _table(lambda shade: SELECTED)
_POINTED = _table(lambda shade: CURSOR if shade in (0, EDGE, DOT, TINT) else CURSOR_ON_CELL)


def _recolor(raster: Raster, area: Box, shades: bytes) -> None:
    view, pixels = raster.view, raster.pixels
    if visible := area.intersection(Box(0, 0, view.width, view.height)):
        for y in range(visible.y, visible.bottom):
            row = slice(y * view.width + visible.x, y * view.width + visible.right)
            pixels[row] = pixels[row].translate(shades)


def _outline(raster: Raster, area: Box, shades: bytes) -> None:
    for y in area.y, area.bottom - 1:
        _recolor(raster, area._replace(y=y, height=1), shades)
    for x in area.x, area.right - 1:
        _recolor(raster, area._replace(x=x, width=1), shades)


def _overlay(raster: Raster, shape: Pattern, shade: int) -> None:
    size, lit = len(raster.pixels), shape.raster(raster.view).pixels.translate(LIT_TO_255)
    below, mask, above = (
        int.from_bytes(each, "little") for each in (raster.pixels, lit, bytes([shade]) * size)
    )
    raster.pixels[:] = (below & ~mask | above & mask).to_bytes(size, "little")


def _paint_marks(raster: Raster, marks: Marks, braille: bool) -> None:
    view = raster.view
    if marks.selection:
        area = view.pixels_of(marks.selection)
        _recolor(raster, area, _PICKED if braille else _TINTED)
        if braille:
            _outline(raster, area, _OUTLINED)
    if marks.ghost:
        _overlay(raster, marks.ghost, ERASING if marks.erasing else GHOST)
    elif marks.cursor:
        x, y, _, _ = area = view.pixels_of(Box(*marks.cursor, 1, 1))
        if braille:  # one dot could not be told from a cell, so the whole character stands in
            _recolor(raster, Box(x - x % 2, y - y % 4, 2, 4), _OUTLINED)
        else:
            _recolor(raster, area, _POINTED)


def marked(
    viewport: Viewport, picture: ColorRaster, grid: Topology, marks: Marks, dots: bool = False
) -> ColorRaster:
    """With `dots`, dead cells show as dots at 1:1. Closer in, they always show."""
    view = picture.view
    raster = ColorRaster(view, picture.pixels.copy(), with_marks(picture.colors))
    if inside := clipped(grown(view.box, 2 << view.zoom), grid):
        area = view.pixels_of(inside)
        if viewport.level < (1 if dots else 0):
            _recolor(raster, area, _DOTTED)
        _outline(raster, grown(area, 1), _EDGED)
    _paint_marks(raster, marks, viewport.style == "braille")
    return raster
