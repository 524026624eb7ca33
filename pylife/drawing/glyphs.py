"""Rasters as rows of characters, for every renderer and the app.

Whole rasters are handled as bytes and big integers, so no Python code runs for each pixel.
"""

from __future__ import annotations

import re
from codecs import charmap_decode
from collections.abc import Iterable
from functools import cache
from typing import Literal, NamedTuple

from pylife.values.view import Raster

GlyphStyle = Literal["square", "half", "braille"]

# Shade 1 is a live cell; the rest follow a cell's decay. All read on dark and light backgrounds.
SHADE_COLORS = (
    *("default", "#2fbf71", "#e0b030", "#e8863a", "#dd5555"),
    *("#bb4f8f", "#8d55b8", "#6260b8", "#4c6290"),
)
SHADES = len(SHADE_COLORS) - 1


class GlyphRun(NamedTuple):
    """Characters of one shade. `background` is the shade behind them, or 0."""

    text: str
    shade: int
    background: int = 0


_BRAILLE = " " + "".join(map(chr, range(0x2801, 0x2900)))
_BRAILLE_DOTS = {
    (0, 0): 0,
    (0, 1): 1,
    (0, 2): 2,
    (1, 0): 3,
    (1, 1): 4,
    (1, 2): 5,
    (0, 3): 6,
    (1, 3): 7,
}
_IS_SET = bytes([0] + [1] * 255)
_SHADE_TO_BIT = bytes([0] + [1 << min(shade, SHADES) - 1 for shade in range(1, 256)])
_LOWEST_BIT_TO_SHADE = bytes((bits & -bits).bit_length() for bits in range(256))
# Blanks join any run that has no background.
_RUNS = re.compile(rb"\0*([\x01-\x0f])(?:\1|\0)*|(.)\2*", re.DOTALL)


def pixels_for(style: GlyphStyle, columns: int, lines: int) -> tuple[int, int]:
    """The width and height in pixels that so many characters show."""
    sizes = {"square": (columns // 2, lines), "half": (columns, 2 * lines)}
    return sizes.get(style, (2 * columns, 4 * lines))


@cache
def state_shades(states: int) -> bytes:
    """A `translate` table that spreads a rule's decaying states over the shades."""
    decaying = max(states - 2, 1)
    return bytes([0, 1, *(min(2 + at * (SHADES - 1) // decaying, SHADES) for at in range(254))])


def _overlay(layers: Iterable[tuple[bytes, int]], size: int) -> bytes:
    """ORs equally long byte strings together, each moved up by some bits."""
    total = 0
    for layer, shift in layers:
        total |= int.from_bytes(layer, "little") << shift
    return total.to_bytes(size, "little")


def _every(rows: list[bytes], first: int, step: int, width: int) -> bytes:
    return b"".join([row.ljust(width, b"\0") for row in rows[first::step]])


@cache
def _half_tables() -> tuple[str, bytes]:
    """The glyph and the colours for each byte that holds an upper and a lower shade."""
    glyphs, colors = [], []
    for pair in range(256):
        upper, lower = divmod(pair, 16)
        glyphs.append((" " if not upper else "█") if upper == lower else "▀" if upper else "▄")
        colors.append(upper | lower << 4 if upper and upper != lower else lower)
    return "".join(glyphs), bytes(colors)


def _glyphs(rows: list[bytes], width: int, style: GlyphStyle) -> tuple[str, bytes, int]:
    """All the characters, the colours of each (shade and background << 4), and a line's length."""
    if style == "square":
        colors = bytearray(2 * width * len(rows))
        colors[0::2] = colors[1::2] = b"".join(rows)
        return charmap_decode(colors, "strict", " " + "█" * 255)[0], bytes(colors), 2 * width
    if style == "half":
        upper, lower = _every(rows, 0, 2, width), _every(rows, 1, 2, width)
        pairs = _overlay([(upper, 4), (lower, 0)], len(upper))
        glyphs, pair_colors = _half_tables()
        return charmap_decode(pairs, "strict", glyphs)[0], pairs.translate(pair_colors), width
    columns = (width + 1) // 2
    lines = [_every(rows, y, 4, 2 * columns) for y in range(4)]
    dots = [(lines[y][x::2], bit) for (x, y), bit in _BRAILLE_DOTS.items()]
    size = len(dots[0][0])
    codes = _overlay(((dot.translate(_IS_SET), bit) for dot, bit in dots), size)
    present = _overlay(((dot.translate(_SHADE_TO_BIT), 0) for dot, _ in dots), size)
    text = charmap_decode(codes, "strict", _BRAILLE)[0]
    return text, present.translate(_LOWEST_BIT_TO_SHADE), columns


def glyph_rows(
    raster: Raster, style: GlyphStyle = "half", shades: bytes | None = None
) -> list[list[GlyphRun]]:
    """Each line of characters as a few long runs.

    `shades` is a `translate` table from pixels to shades, 0 to 8; without it, all cells look alive.
    A braille character takes the lowest shade among its dots.
    """
    width, shaded = raster.view.width, bytes(raster.pixels).translate(shades or _IS_SET)
    if not shaded:
        return []
    rows = [shaded[start : start + width] for start in range(0, len(shaded), width)]
    text, colors, columns = _glyphs(rows, width, style)
    starts = range(0, len(text), columns)
    if not colors.translate(None, b"\0\1"):
        return [[GlyphRun(text[start : start + columns], 1)] for start in starts]
    return [
        [
            GlyphRun(text[run.start() : run.end()], (key := (run[1] or run[2])[0]) & 15, key >> 4)
            for run in _RUNS.finditer(colors, start, start + columns)
        ]
        for start in starts
    ]


def text_rows(raster: Raster, alive: str = "*", dead: str = ".", decaying: str = "+") -> list[str]:
    """Each row of pixels as plain text."""
    symbols = dict(enumerate([dead, alive, *[decaying] * 254]))
    return [row.decode("latin-1").translate(symbols) for row in raster.rows()]
