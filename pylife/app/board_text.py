"""From a marked raster to the board's lines of coloured characters."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from itertools import repeat

from pylife.app import colors
from pylife.app.colors import CURSOR, DOT
from pylife.app.forecast import Forecast
from pylife.app.viewport import Viewport
from pylife.drawing.glyphs import GlyphRun, glyph_rows
from pylife.values.view import Raster

Row = list[GlyphRun]

_SAME = bytes(range(256))
_STAND_INS = {DOT: "· ", CURSOR: "[]"}  # for a square of that shade
_BRIGHT_MARKS = colors.GHOST, colors.SELECTED, CURSOR, colors.CURSOR_ON_CELL, colors.ERASING
# By whether a cell is alive now and next: its sign, its word, and any shade of its own.
_FATES = {
    (0, 0): ("", "", None),
    (0, 1): ("+", "born", colors.BEING_BORN),
    (1, 0): ("×", "dies", colors.DYING),
    (1, 1): ("", "lives", None),
}


def board_rows(viewport: Viewport, raster: Raster, forecast: Forecast | None = None) -> list[Row]:
    """A row for each line of the viewport."""
    if viewport.level < 0:
        rows = _large_rows(raster, viewport.cell_lines, forecast)
    else:
        rows = glyph_rows(raster, viewport.style, _SAME)
    if viewport.level == 0:
        for row in rows:
            for at, (text, shade, _) in enumerate(row):
                if shade in _STAND_INS:
                    row[at] = GlyphRun(text.replace("██", _STAND_INS[shade]), shade)
    if viewport.level < 0 or viewport.is_staggered:
        starts = (viewport.cut_off(line // viewport.cell_lines) for line in range(viewport.lines))
        return [cropped(row, at, at + viewport.columns) for at, row in zip(starts, rows)]  # noqa: B905
    return rows


def cropped(row: Row, start: int, stop: int) -> Row:
    """The columns from `start` up to `stop`."""
    kept, at = [], 0
    for run in row:
        end = at + len(run.text)
        if start <= at and end <= stop:
            kept.append(run)
        elif text := run.text[max(start - at, 0) : max(stop - at, 0)]:
            kept.append(run._replace(text=text))
        at = end
    return kept


def _large_rows(raster: Raster, height: int, forecast: Forecast | None) -> list[Row]:
    notes: Iterator[tuple[int | None, int, int]] = repeat((0, 0, 0))
    if forecast:
        notes = zip(forecast.counts or repeat(None), forecast.now, forecast.next)  # noqa: B905
    rows = []
    for shades in raster.rows():
        cells = [_large_cell(height, shade, *next(notes)) for shade in shades]
        rows += [[run for cell in cells for run in cell[line]] for line in range(height)]
    return rows


@lru_cache(maxsize=1024)
def _large_cell(height: int, shade: int, count: int | None, now: int, then: int) -> list[Row]:
    """A square with a gap to its right and below, and on it what the forecast says."""
    width = 2 * height - 1
    if not shade:  # beyond the grid
        return [[GlyphRun(" " * (width + 1), 0)]] * height
    number, word, text_shade, behind = "", "", colors.LIGHT_TEXT, colors.EMPTY_CELL
    if shade != colors.EDGE and count is None:
        number = f"→{then}" if then != now else ""
    elif shade != colors.EDGE:
        sign, word, fate_shade = _FATES[now, then]
        number = f"{sign}{count}" if count or word else ""
        if now or shade in _BRIGHT_MARKS:
            text_shade = colors.DARK_TEXT
        elif not then and shade in (DOT, colors.TINT):
            text_shade = colors.FAINT_TEXT
        if fate_shade and (shade == DOT or shade < colors.CELL_COLORS):  # a mark keeps its own
            shade = fate_shade
    shade = colors.EMPTY_CELL if shade == DOT else shade
    solid = GlyphRun("█" * width, shade, shade)  # some fonts leave seams between blocks
    behind = behind if count is None else shade
    lines = [
        [GlyphRun(_fitted(text, width), text_shade, behind) if text else solid, GlyphRun(" ", 0)]
        for text in ([number] if height == 2 else ["", number, word])
    ]
    return [*lines, [GlyphRun("▀" * width + " ", shade)]]


def _fitted(text: str, width: int) -> str:
    """Centred. What is too long loses its sign, and then shows only that it is large."""
    fitting = (each for each in (text, text.lstrip("+×→"), "…") if len(each) <= width)
    return next(fitting).center(width)
