"""How long each pixel in view has been lit. It costs what the screen costs, whatever the world."""

from __future__ import annotations

from pylife.drawing.palette import parse_color
from pylife.drawing.shading import LIT_TO_255, ColorRaster
from pylife.values.view import Raster, View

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
