"""Which characters suit a scale."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pylife.drawing.glyphs import GlyphStyle, stippled
from pylife.drawing.palette import Palette
from pylife.drawing.shading import ColorRaster, density_levels, shade
from pylife.values.view import View

if TYPE_CHECKING:
    from pylife.values.drawable import Drawable

_LAST_BRAILLE_ZOOM = 1  # beyond it most dots would be lit, and colour says more than they do
_ONE_COLOR = Palette.of(states=2)


def best_glyphs(view: View) -> tuple[View, GlyphStyle]:
    """For a view that braille would show: the view and style that show those cells best."""
    if view.zoom <= _LAST_BRAILLE_ZOOM:
        return view, "braille"
    return View(view.x, view.y, -(-view.width >> 1), -(-view.height >> 1), view.zoom + 1), "half"


def glyph_raster(
    cells: Drawable, view: View, style: GlyphStyle, palette: Palette | None
) -> tuple[ColorRaster, GlyphStyle]:
    """The pixels to show, and in what style. With no palette, dots stand in for shading."""
    if palette:
        return shade(cells, view, palette, style), style
    if style == "braille":
        view, style = best_glyphs(view)
    if style == "half" and view.zoom:
        raster, style = stippled(density_levels(cells, view)), "braille"
    else:
        raster = cells.raster(view)
    table = _ONE_COLOR.exact
    return ColorRaster(raster.view, raster.pixels.translate(table.by_state), table.colors), style
