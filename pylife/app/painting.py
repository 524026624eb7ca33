"""From a raster and the editor's marks to rows of coloured characters.

Each pixel is one byte, changed only by whole slices and `translate`, so no Python runs for a cell.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from pylife.app.shapes import clipped
from pylife.app.viewport import Viewport
from pylife.drawing.glyphs import SHADES, GlyphRun, glyph_rows, state_shades
from pylife.values.geometry import Box, Cell
from pylife.values.pattern import Pattern
from pylife.values.topology import Topology
from pylife.values.view import Raster, View

# Shades 1 to 5 are cells. Braille has dots only up to shade 8, so it goes without the others.
CELL_SHADES = 5
GHOST, SELECTED, WALL, PAPER, TINT, CURSOR, CURSOR_ON_CELL, ERASING = range(6, 14)

_STAND_INS = {PAPER: "· ", CURSOR: "[]"}  # for a square of that shade


class Marks(NamedTuple):
    """What the editor shows on top of the cells."""

    cursor: Cell | None = None
    selection: Box | None = None
    ghost: Pattern | None = None
    erasing: bool = False


def table(shade_of: Callable[[int], int]) -> bytes:
    """A function of a byte, as `translate` takes it."""
    return bytes(map(shade_of, range(256)))


_SAME = table(lambda shade: shade)
_FLAG = table(lambda state: 16 if state else 0)
_PAPERED = table(lambda shade: shade or PAPER)
_WALLED = table(lambda shade: shade or WALL)
_TINTED = table(lambda shade: SELECTED if 0 < shade <= CELL_SHADES else TINT)
_PICKED = table(lambda shade: shade and SELECTED)
_OUTLINED = table(lambda shade: SELECTED)
_POINTED = table(lambda shade: CURSOR if shade in (0, WALL, PAPER, TINT) else CURSOR_ON_CELL)
_HAUNTED = {
    erasing: table(lambda pair, ghost=ghost: ghost if pair >> 4 else pair)  # type: ignore[misc]
    for erasing, ghost in ((False, GHOST), (True, ERASING))
}


@cache
def shades_of_states(states: int) -> bytes:
    """The library's shades for a rule's states, on our fewer colours."""
    fewer = table(
        lambda shade: shade if shade < 2 else 2 + (shade - 2) * CELL_SHADES // (SHADES + 1)
    )
    return state_shades(states).translate(fewer)


def flagged(pixels: bytes | bytearray, flags: bytes | bytearray) -> bytes:
    """`pixels`, all below 16, with 16 added wherever `flags` is not 0."""
    both = int.from_bytes(pixels, "little") | int.from_bytes(flags.translate(_FLAG), "little")
    return both.to_bytes(len(pixels), "little")


def in_pixels(box: Box, view: View) -> Box:
    """The pixels that a box of cells touches, counted from the view's corner."""
    x, y = box.x - view.x >> view.zoom, box.y - view.y >> view.zoom
    right, bottom = box.right - 1 - view.x >> view.zoom, box.bottom - 1 - view.y >> view.zoom
    return Box(x, y, right + 1 - x, bottom + 1 - y)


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


def _paint_grid(raster: Raster, grid: Topology, paper: bool) -> None:
    view, margin = raster.view, 2 << raster.view.zoom
    x, y, width, height = view.box
    surroundings = Box(x - margin, y - margin, width + 2 * margin, height + 2 * margin)
    if inside := clipped(surroundings, grid):
        area = in_pixels(inside, view)
        if paper:
            _recolor(raster, area, _PAPERED)
        _outline(raster, Box(area.x - 1, area.y - 1, area.width + 2, area.height + 2), _WALLED)


def _paint_marks(raster: Raster, marks: Marks, braille: bool) -> None:
    view = raster.view
    if marks.selection:
        area = in_pixels(marks.selection, view)
        _recolor(raster, area, _PICKED if braille else _TINTED)
        if braille:
            _outline(raster, area, _OUTLINED)
    if marks.ghost:
        both = flagged(raster.pixels, marks.ghost.raster(view).pixels)
        raster.pixels[:] = both.translate(_HAUNTED[marks.erasing])
    elif marks.cursor:
        x, y, _, _ = area = in_pixels(Box(*marks.cursor, 1, 1), view)
        if braille:  # one dot could not be told from a cell, so the whole character stands in
            _recolor(raster, Box(x - x % 2, y - y % 4, 2, 4), _OUTLINED)
        else:
            _recolor(raster, area, _POINTED)


def paint(
    viewport: Viewport,
    shades: bytes,
    grid: Topology,
    marks: Marks = Marks(),  # noqa: B008
    paper: bool = False,
) -> list[list[GlyphRun]]:
    """Each line of the board. With `paper`, dead cells show as dots where there is room."""
    raster, style = Raster(viewport.view, bytearray(shades)), viewport.style
    _paint_grid(raster, grid, paper and style == "square")
    _paint_marks(raster, marks, style == "braille")
    rows = glyph_rows(raster, style, _SAME)
    if style == "square":
        for row in rows:
            for at, (text, shade, _) in enumerate(row):
                if shade in _STAND_INS:
                    row[at] = GlyphRun(text.replace("██", _STAND_INS[shade]), shade)
    return rows
