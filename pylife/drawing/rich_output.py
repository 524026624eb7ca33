"""Patterns and worlds as rich prints them."""

from collections.abc import Sequence
from functools import lru_cache

from rich.color import Color as RichColor
from rich.console import Console, ConsoleOptions
from rich.segment import Segment
from rich.style import Style

from pylife.drawable import Drawable
from pylife.drawing.glyphs import (
    GlyphRun,
    GlyphStyle,
    best_glyphs,
    glyph_raster,
    glyph_rows,
    pixels_for,
    shaded_text_rows,
)
from pylife.drawing.palette import SHADE_COLORS, Color, Palette
from pylife.geometry import View


@lru_cache(maxsize=4096)
def _style(front: Color | str, back: Color | str | None) -> Style:
    colors = (RichColor.from_rgb(*c) if isinstance(c, tuple) else c for c in (front, back))
    return Style(color=next(colors), bgcolor=next(colors))


def rich_segments(
    runs: list[GlyphRun], colors: Sequence[Color | str] = SHADE_COLORS, *, opaque: bool = False
) -> list[Segment]:
    """One of the lines that `glyph_rows` gives. If `opaque`, colour 0 is behind dead cells."""
    return [
        Segment(text, _style(colors[shade], colors[behind] if behind or opaque else None))
        for text, shade, behind in runs
    ]


def rich_lines(cells: Drawable, console: Console, options: ConsoleOptions) -> list[list[Segment]]:
    scene, columns, lines = cells.scene, options.max_width, options.height or options.max_height
    if options.ascii_only:
        rows = shaded_text_rows(cells, View.around(scene, columns, lines))
        return [rich_segments([GlyphRun(row, 1)]) for row in rows]
    style: GlyphStyle = "half"
    view = View.around(scene, *pixels_for(style, columns, lines))
    if view.zoom:
        view, style = best_glyphs(View.around(scene, *pixels_for("braille", columns, lines)))
    palette = Palette.of(cells.rule, states=cells.state_count)
    colored = console.color_system and not console.no_color
    raster, style = glyph_raster(cells, view, style, palette if colored else None)
    return [
        rich_segments(runs, raster.colors, opaque=palette.own_background)
        for runs in glyph_rows(raster, style)
    ]
