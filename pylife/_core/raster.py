"""The pixels that C draws cells into, and what it makes of them for a terminal."""

from __future__ import annotations

from array import array
from collections.abc import Sequence
from typing import Any

from pylife._core.status import check, ffi, lib
from pylife.geometry import View

Bytes = bytes | bytearray

_SHARES_BYTES = 8  # two floats
_MOST_SHIFT = 20  # no picture has 2^20 pixels a side
_STYLES = {"square": lib.GLYPHS_SQUARE, "half": lib.GLYPHS_HALF, "braille": lib.GLYPHS_BRAILLE}
_uncleared = ffi.new_allocator(should_clear_after_alloc=False)


def _pointer(pixels: Bytes) -> Any:
    return ffi.from_buffer("uint8_t[]", pixels)


def _fields(memory: bytearray, view: View) -> tuple[Any, ...]:
    """A `Raster` over the memory. Its shares, if it has any, come before its pixels."""
    size = view.width, view.height, view.zoom
    if not view.counts_cells:
        return _pointer(memory), *size, ffi.NULL
    shares = ffi.from_buffer("float[]", memory)
    return _pointer(memory) + _SHARES_BYTES * view.width * view.height, *size, shares


def new_raster(view: View) -> tuple[bytearray, tuple[Any, ...]]:
    """Zeroed pixels, and the fields of a `Raster` over them."""
    memory = bytearray(view.width * view.height * (1 + _SHARES_BYTES * view.counts_cells))
    return memory, _fields(memory, view)


def scale_shares(
    memory: bytearray, view: View, pixels: tuple[int, int, int, int], factor: float
) -> None:
    """Multiplies the shares of live cells in a box of pixels, which is inside the view."""
    lib.raster_scale_shares(_fields(memory, view), pixels, factor)


def states_and_densities(
    memory: bytearray, view: View, group: tuple[int, int] = (1, 1)
) -> tuple[bytearray, bytearray]:
    """What was drawn for a view that counts cells, as two bytes for each pixel."""
    densities = bytearray(view.width * view.height)
    lib.raster_densities(_fields(memory, view), *group, _pointer(densities))
    return memory[_SHARES_BYTES * len(densities) :], densities


def add_finer(memory: bytearray, view: View, part: View, states: Bytes, densities: Bytes) -> None:
    """Draws the pixels of `part`, which is no further out than `view`, and on the same lattice."""
    levels = view.zoom - part.zoom
    shift, corner = min(levels, _MOST_SHIFT), []
    for distance, side in (part.x - view.x, view.width), (part.y - view.y, view.height):
        pixel, within = divmod(distance >> part.zoom, 1 << levels)
        if not -(1 << _MOST_SHIFT) < pixel < side:
            return
        # Only the distance to the next pixel's edge matters, and only if it is short.
        corner.append((pixel + 1 << shift) - min((1 << levels) - within, 1 << shift))
    pixels, place = map(_pointer, (states, densities)), (*corner, part.width, part.height)
    lib.raster_add_finer(_fields(memory, view), *pixels, place, shift, 0.25**levels)


def color_numbers(states: Bytes, densities: Bytes, by_state: bytes, by_density: bytes) -> bytearray:
    """For each pixel, the sum of what two tables of 256 bytes give for its state and density."""
    colors = bytearray(len(states))
    pixels, tables = map(_pointer, (states, densities)), map(_pointer, (by_state, by_density))
    lib.raster_colors(*pixels, len(colors), *tables, _pointer(colors))
    return colors


def escape_table(fronts: Sequence[str], backs: Sequence[str]) -> bytes:
    """The escape codes that select each colour, and each as a background, as C takes them."""
    codes = (code for half in (fronts, backs) for code in [*half, *[""] * (256 - len(half))])
    return b"".join(
        code.encode().ljust(lib.ESCAPE_BYTES - 1) + bytes([len(code)]) for code in codes
    )


class Glyphs:
    """The `columns` x `lines` characters that show some pixels."""

    def __init__(self, pixels: Bytes, width: int, style: str, columns: int, lines: int) -> None:
        self._count = count = columns * lines
        self._codes, self._colors = _uncleared("uint32_t[]", count), _uncleared("uint16_t[]", count)
        self._glyphs = self._codes, self._colors, columns, lines
        picture = _pointer(pixels), width, len(pixels) // width
        lib.glyphs_from_picture(picture, _STYLES[style], self._glyphs)

    def text(self) -> str:
        """All the characters, with nothing between lines."""
        return str(ffi.buffer(self._codes), "utf-32-le")

    def runs(self) -> array[int]:
        """For each run of like characters: its end, then its colour plus 256 times that behind."""
        runs = array("I", bytes(8 * self._count))
        return runs[: 2 * lib.glyphs_runs(self._glyphs, ffi.from_buffer("uint32_t[]", runs))]

    def ansi(self, escapes: bytes, solid: bool) -> str:
        """Lines coloured by an `escape_table`."""
        text = _uncleared("char[]", 3 * lib.ESCAPE_BYTES * (self._count + 1))
        return str(
            ffi.buffer(text, lib.glyphs_to_ansi(self._glyphs, solid, escapes, text)), "utf-8"
        )


def sixel_bands(pixels: Bytes, width: int) -> str:
    """The body of a sixel image."""
    with ffi.gc(ffi.new("Text *", {"limit": 1 << 40}), lib.text_free) as text:
        check(lib.picture_to_sixels((_pointer(pixels), width, len(pixels) // width), text))
        return str(ffi.buffer(text.bytes, text.size), "ascii")
