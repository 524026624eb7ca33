"""Laying the grid's edges and the editor's marks over the cells.

Each pixel is one byte, changed only by whole slices and `translate`, so no Python runs for a cell.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from pylife.app import colors
from pylife.app.colors import CELL_COLORS, DOT, EDGE, SELECTED, TINT
from pylife.app.shapes import clipped
from pylife.app.viewport import Viewport
from pylife.drawing.shading import LIT_TO_255
from pylife.values.geometry import Box, Cell
from pylife.values.pattern import Pattern
from pylife.values.topology import Topology
from pylife.values.view import Raster


class Marks(NamedTuple):
    """What the editor shows on top of the cells."""

    cursor: Cell | None = None
    selection: Box | None = None
    ghost: Pattern | None = None
    erasing: bool = False


def _table(shade_of: Callable[[int], int]) -> bytes:
    """A function of a byte, as `translate` takes it."""
    return bytes(map(shade_of, range(256)))


_DOTTED = _table(lambda shade: shade or DOT)
_EDGED = _table(lambda shade: shade or EDGE)
_TINTED = _table(lambda shade: SELECTED if 0 < shade < CELL_COLORS else TINT)
_PICKED = _table(lambda shade: shade and SELECTED)
_OUTLINED = _table(lambda shade: SELECTED)
_POINTED = _table(
    lambda shade: colors.CURSOR if shade in (0, EDGE, DOT, TINT) else colors.CURSOR_ON_CELL
)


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


def _paint_grid(raster: Raster, grid: Topology, dots: bool) -> None:
    view, margin = raster.view, 2 << raster.view.zoom
    x, y, width, height = view.box
    surroundings = Box(x - margin, y - margin, width + 2 * margin, height + 2 * margin)
    if inside := clipped(surroundings, grid):
        area = view.pixels_of(inside)
        if dots:
            _recolor(raster, area, _DOTTED)
        _outline(raster, Box(area.x - 1, area.y - 1, area.width + 2, area.height + 2), _EDGED)


def _paint_marks(raster: Raster, marks: Marks, braille: bool) -> None:
    view = raster.view
    if marks.selection:
        area = view.pixels_of(marks.selection)
        _recolor(raster, area, _PICKED if braille else _TINTED)
        if braille:
            _outline(raster, area, _OUTLINED)
    if marks.ghost:
        _overlay(raster, marks.ghost, colors.ERASING if marks.erasing else colors.GHOST)
    elif marks.cursor:
        x, y, _, _ = area = view.pixels_of(Box(*marks.cursor, 1, 1))
        if braille:  # one dot could not be told from a cell, so the whole character stands in
            _recolor(raster, Box(x - x % 2, y - y % 4, 2, 4), _OUTLINED)
        else:
            _recolor(raster, area, _POINTED)


def marked(
    viewport: Viewport,
    pixels: bytes | bytearray,
    grid: Topology,
    marks: Marks = Marks(),  # noqa: B008
    dots: bool = False,
) -> Raster:
    """With `dots`, dead cells show as dots at 1:1. Closer in, they always show."""
    raster = Raster(viewport.view, bytearray(pixels))
    _paint_grid(raster, grid, viewport.level < (1 if dots else 0))
    _paint_marks(raster, marks, viewport.style == "braille")
    return raster
