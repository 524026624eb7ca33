"""Turning cells into text and colours: helpers for the authors of renderers."""

from typing import TYPE_CHECKING

from pylife.lazy import lazy_exports

if TYPE_CHECKING:
    from pylife.drawing.ages import AGE_COLORS as AGE_COLORS
    from pylife.drawing.ages import Ages as Ages
    from pylife.drawing.ansi import AnsiFormatter as AnsiFormatter
    from pylife.drawing.camera import Camera as Camera
    from pylife.drawing.glyph_choice import best_glyphs as best_glyphs
    from pylife.drawing.glyph_choice import glyph_raster as glyph_raster
    from pylife.drawing.glyphs import DENSITY_SYMBOLS as DENSITY_SYMBOLS
    from pylife.drawing.glyphs import GlyphRun as GlyphRun
    from pylife.drawing.glyphs import GlyphStyle as GlyphStyle
    from pylife.drawing.glyphs import characters_for as characters_for
    from pylife.drawing.glyphs import glyph_rows as glyph_rows
    from pylife.drawing.glyphs import pixels_for as pixels_for
    from pylife.drawing.glyphs import shaded_text_rows as shaded_text_rows
    from pylife.drawing.glyphs import text_rows as text_rows
    from pylife.drawing.palette import SHADE_COLORS as SHADE_COLORS
    from pylife.drawing.palette import Palette as Palette
    from pylife.drawing.palette import hex_color as hex_color
    from pylife.drawing.palette import parse_color as parse_color
    from pylife.drawing.palette import state_shades as state_shades
    from pylife.drawing.rich_output import rich_segments as rich_segments
    from pylife.drawing.screen import Screen as Screen
    from pylife.drawing.screen import status_bar as status_bar
    from pylife.drawing.screen import write as write
    from pylife.drawing.shading import ColorRaster as ColorRaster
    from pylife.drawing.shading import density_levels as density_levels
    from pylife.drawing.shading import shade as shade
    from pylife.drawing.status import Status as Status
    from pylife.drawing.terminal_images import kitty_image as kitty_image
    from pylife.drawing.terminal_images import sixel_image as sixel_image
else:
    __all__, __getattr__ = lazy_exports(
        __name__,
        {
            "ages": ("AGE_COLORS", "Ages"),
            "ansi": ("AnsiFormatter",),
            "camera": ("Camera",),
            "glyphs": (
                "DENSITY_SYMBOLS",
                "GlyphRun",
                "GlyphStyle",
                "characters_for",
                "glyph_rows",
                "pixels_for",
                "shaded_text_rows",
                "text_rows",
            ),
            "glyph_choice": ("best_glyphs", "glyph_raster"),
            "palette": ("SHADE_COLORS", "Palette", "hex_color", "parse_color", "state_shades"),
            "rich_output": ("rich_segments",),
            "screen": ("Screen", "status_bar", "write"),
            "shading": ("ColorRaster", "density_levels", "shade"),
            "status": ("Status",),
            "terminal_images": ("kitty_image", "sixel_image"),
        },
    )
