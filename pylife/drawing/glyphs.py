"""Rasters as rows of characters, for every renderer and the app."""

from typing import Literal, NamedTuple

from pylife._core.raster import Glyphs
from pylife.drawable import Drawable
from pylife.drawing.palette import LEVELS, Palette
from pylife.drawing.shading import ColorRaster, density_levels, shade
from pylife.geometry import Raster, View
from pylife.old_pickles import public

GlyphStyle = Literal["square", "half", "braille"]

DENSITY_SYMBOLS = "oO%#@"  # from ash to a fresh soup; anything sparser is a live cell's symbol
_IS_SET = bytes([0] + [1] * 255)


@public
class GlyphRun(NamedTuple):
    """Characters of one shade. `background` is the shade behind them, or 0."""

    text: str
    shade: int
    background: int = 0


def pixels_for(style: GlyphStyle, columns: int, lines: int) -> tuple[int, int]:
    """The width and height in pixels that so many characters show."""
    sizes = {"square": (columns // 2, lines), "half": (columns, 2 * lines)}
    return sizes.get(style, (2 * columns, 4 * lines))


def characters_for(style: GlyphStyle, width: int, height: int) -> tuple[int, int]:
    """The columns and lines that show so many pixels."""
    sizes = {"square": (2 * width, height), "half": (width, (height + 1) // 2)}
    return sizes.get(style, ((width + 1) // 2, (height + 3) // 4))


def glyphs_of(pixels: bytes | bytearray, view: View, style: GlyphStyle) -> Glyphs:
    return Glyphs(pixels, view.width, style, *characters_for(style, view.width, view.height))


def glyph_rows(
    raster: Raster, style: GlyphStyle = "half", shades: bytes | None = None
) -> list[list[GlyphRun]]:
    """Each line of characters as a few long runs.

    `shades` is a `translate` table from pixels to shades. Without it, the shades of a `ColorRaster`
    are its pixels, and in any other all cells look alive. A braille character takes the lowest
    shade among its dots.
    """
    if not raster.pixels:
        return []
    pixels, view = raster.pixels, raster.view
    if shades or not isinstance(raster, ColorRaster):
        pixels = pixels.translate(shades or _IS_SET)
    glyphs = glyphs_of(pixels, view, style)
    columns, lines = characters_for(style, view.width, view.height)
    text, runs, start = glyphs.text(), glyphs.runs(), 0
    rows: list[list[GlyphRun]] = [[] for _ in range(lines)]
    make = tuple.__new__  # twice as fast as the class's own constructor
    for end, colors in zip(runs[0::2], runs[1::2], strict=True):
        rows[start // columns].append(
            make(GlyphRun, (text[start:end], colors & 255 or 1, colors >> 8))
        )
        start = end
    return rows


def _spelled(raster: Raster, symbols: list[str]) -> list[str]:
    table = symbols + symbols[-1:] * (256 - len(symbols))
    return [row.decode("latin-1").translate(table) for row in raster.rows()]


def text_rows(raster: Raster, alive: str = "*", dead: str = ".", decaying: str = "+") -> list[str]:
    """Each row of pixels as plain text."""
    return _spelled(raster, [dead, alive, decaying])


def shaded_text_rows(
    cells: Drawable,
    view: View,
    alive: str = "*",
    dead: str = ".",
    decaying: str = "+",
    crowded: str | list[str] = DENSITY_SYMBOLS,
) -> list[str]:
    """As `text_rows`, but zoomed out the `crowded` symbols show ever more cells in a pixel."""
    if not view.zoom:
        return text_rows(cells.raster(view), alive, dead, decaying)
    steps = len(DENSITY_SYMBOLS)
    denser = [crowded[step * len(crowded) // steps] for step in range(steps)]
    return _spelled(density_levels(cells, view), [dead, *[alive] * (LEVELS - steps), *denser])


def stippled(levels: Raster) -> Raster:
    """Shading without colour: each pixel becomes 2x2 braille dots, with more lit if denser."""
    view, dots = levels.view, bytearray()
    lit_from = [bytes(level >= least for level in range(256)) for least in (1, 8, 6, 4)]
    for row in levels.rows():
        for left, right in lit_from[:2], lit_from[2:]:
            line = bytearray(2 * view.width)
            line[0::2], line[1::2] = row.translate(left), row.translate(right)
            dots += line
    return Raster(View(view.x, view.y, 2 * view.width, 2 * view.height, view.zoom - 1), dots)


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
