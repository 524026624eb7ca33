"""Pixels in a palette's colours: by state, by density when zoomed out, or by age."""

from __future__ import annotations

from bisect import bisect
from collections.abc import Iterable, Iterator
from dataclasses import astuple, dataclass
from functools import lru_cache
from typing import NamedTuple

from pylife._core.raster import (
    add_finer,
    color_numbers,
    new_raster,
    scale_shares,
    states_and_densities,
)
from pylife.drawable import Drawable
from pylife.drawing.palette import LEVELS, Color, Palette, parse_color
from pylife.geometry import CountingView, Raster, View

# Where each level after the first begins. Ash is 3% alive, and Life at its busiest 10% to 20%.
_LEAST_SHARES = 0, 0.003, 0.012, 0.05, 0.09, 0.18, 0.36
# Close up, a glider's five cells are a large share of a pixel, so a level needs some cells too.
_LEAST_CELLS = 5.5, 5.5, 5.5, 8, 11, 15, 20
_MOST_CELLS = 1 << 32  # a density cannot tell less than one in so many
_WIDEST_CUT_PIXEL = 1 << 48  # cells; a share is a float, which cannot hold much less
LIT_TO_255 = bytes([0] + [255] * 255)  # a `translate` table


@dataclass(frozen=True)
class ColorRaster(Raster):
    """Each pixel is an index into `colors`, and is 0 only where all its cells are dead."""

    colors: tuple[Color, ...]


class Densities(NamedTuple):
    """For each pixel of a view, its commonest state, and the density that `raster.h` defines."""

    view: View
    states: bytes | bytearray
    densities: bytes | bytearray = b""  # left out at zoom 0, where a lit pixel is full
    cells_each: int = 1  # that a density was measured over

    @classmethod
    def of(cls, cells: Drawable, view: View, style: str = "half") -> Densities:
        """A braille character has one colour, so in that `style` its dots count together."""
        if not view.zoom:
            return cls(view, cells.raster(view).pixels)
        counting = CountingView(view.x, view.y, view.width, view.height, view.zoom)
        memory = cells.raster(counting).pixels
        if grid := cells.topology:
            for x, factor in _cut_pixels(view.x, view.width, view.zoom, grid.width):
                scale_shares(memory, counting, (x, 0, 1, view.height), factor)
            for y, factor in _cut_pixels(view.y, view.height, view.zoom, grid.height):
                scale_shares(memory, counting, (0, y, view.width, 1), factor)
        group = (2, 4) if style == "braille" else (1, 1)
        counted = states_and_densities(memory, counting, group)
        return cls(view, *counted, group[0] * group[1] << 2 * view.zoom)

    @classmethod
    def gathered(cls, parts: Iterable[Densities], view: View) -> Densities:
        """Parts as one picture. None may be further out than `view`, or off its lattice."""
        counting = CountingView(*astuple(view))
        memory, _ = new_raster(counting)
        for part in parts:
            add_finer(memory, counting, part.view, part.states, part._each_density())
        return cls(view, *states_and_densities(memory, counting), 1 << 2 * view.zoom)

    def _each_density(self) -> bytes:
        return bytes(self.densities) or bytes(self.states).translate(LIT_TO_255)

    def colored(self, palette: Palette) -> ColorRaster:
        if self.view.zoom:
            table = palette.shaded
            by_density = _level_table(self.cells_each).translate(table.by_level)
            pixels = color_numbers(self.states, self.densities, table.by_state, by_density)
        else:
            table = palette.exact
            pixels = bytearray(bytes(self.states).translate(table.by_state))
        return ColorRaster(self.view, pixels, table.colors)


def _cut_pixels(start: int, count: int, zoom: int, side: int | None) -> Iterator[tuple[int, float]]:
    """Along one axis, the pixels that a grid's edge cuts, and their size over their part on it.

    Only that part counts, or the edges of an even soup would look sparser than the rest.
    """
    for pixel in {-start >> zoom, side - 1 - start >> zoom} if side else ():
        first = start + (pixel << zoom)
        on_grid = min(first + (1 << zoom), side or 0) - max(first, 0)
        if 0 <= pixel < count and on_grid < 1 << zoom <= _WIDEST_CUT_PIXEL:
            yield pixel, (1 << zoom) / on_grid


@lru_cache
def _level_table(cells: int) -> bytes:
    """A `translate` table from densities to levels, for pixels that hold so many cells."""
    cells = min(cells, _MOST_CELLS)
    fewer = min(cells**0.5 / 8, 1)  # below 8x8 cells, a pixel holds only part of a glider
    starts = [
        max(share, least * fewer / cells)
        for share, least in zip(_LEAST_SHARES, _LEAST_CELLS, strict=True)
    ]
    starts[0] = min(starts[:2])
    shares = ((8 + step) / 8 * 2.0 ** (octave - 32) for octave in range(33) for step in range(8))
    levels = [min(1 + bisect(starts, share), LEVELS) for share in shares]
    return bytes([0, *levels[2:257]])


def density_levels(cells: Drawable, view: View) -> Raster:
    """A raster that is 0 where no cell is, and otherwise from 1 (sparse) to 8 (crowded)."""
    seen = Densities.of(cells, view)
    return Raster(view, bytearray(seen._each_density().translate(_level_table(seen.cells_each))))


def shade(
    cells: Drawable, view: View, palette: Palette | None = None, style: str = "half"
) -> ColorRaster:
    """A Pattern, World or Frame in colour, for glyphs of a `style`. Zoomed out, it is shaded."""
    palette = palette or Palette.of(cells.rule, states=cells.state_count)
    return Densities.of(cells, view, style).colored(palette)


# From newborn to old. All read on dark and light backgrounds.
AGE_COLORS = "#e89c14", "#8fb82f", "#2fbf71", "#22a0b0", "#5a78c8"
_COLORS = tuple(map(parse_color, AGE_COLORS))
OLDEST = 15  # frames
_FIRST_AGE_OF_SHADE = 1, 2, 3, 6, OLDEST

_OLDER = bytes(min(age + 1, OLDEST) for age in range(256))
_AT_LEAST_BORN = bytes(max(age, 1) for age in range(256))
_SHADES = bytes(sum(age >= first for first in _FIRST_AGE_OF_SHADE) for age in range(256))


class Ages:
    """Ages count the frames shown. Whatever comes into view already lit counts as old."""

    def __init__(self) -> None:
        self._ages = Raster(View(0, 0, 0, 0), bytearray())
        self._epoch = -1

    def colored(self, raster: ColorRaster, epoch: int) -> ColorRaster:
        """Takes in a frame, and gives each lit pixel a colour from newborn (1) to old (5)."""
        ages = self._ages.pixels if raster.view == self._ages.view else self._seen_from(raster.view)
        ages = ages.translate(_AT_LEAST_BORN if epoch == self._epoch else _OLDER)
        mask = int.from_bytes(raster.pixels.translate(LIT_TO_255), "little")
        lit = (int.from_bytes(ages, "little") & mask).to_bytes(len(ages), "little")
        self._ages, self._epoch = Raster(raster.view, bytearray(lit)), epoch
        colors = raster.colors[0], *_COLORS
        return ColorRaster(raster.view, self._ages.pixels.translate(_SHADES), colors)

    def _seen_from(self, view: View) -> bytearray:
        """The ages of another view's pixels, as far as it overlaps the last."""
        ages, old = bytearray([OLDEST]) * (view.width * view.height), self._ages.view
        if old.zoom == view.zoom and (shared := old.box.intersection(view.box)):
            source, target = old.pixels_of(shared), view.pixels_of(shared)
            width, height = min(source.width, target.width), min(source.height, target.height)
            for y, row in enumerate(self._ages.rows()[source.y : source.y + height], target.y):
                start = y * view.width + target.x
                ages[start : start + width] = row[source.x : source.x + width]
        return ages
