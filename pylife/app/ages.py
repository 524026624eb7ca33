"""How long each pixel in view has been lit. It costs what the screen costs, whatever the world."""

from __future__ import annotations

from pylife.app.painting import flagged, in_pixels, table
from pylife.values.view import Raster, View

OLDEST = 15  # frames
_FIRST_AGE_OF_SHADE = 1, 2, 3, 6, OLDEST

_OLDER = table(lambda age: age and min(age + 1, OLDEST))
_IF_LIT = table(lambda pair: max(pair & 15, 1) if pair >> 4 else 0)
_SHADES = table(lambda age: sum(age >= first for first in _FIRST_AGE_OF_SHADE))


class Ages:
    """Ages count the frames shown. Whatever comes into view already lit counts as old."""

    def __init__(self) -> None:
        self._ages = Raster(View(0, 0, 0, 0), bytearray())
        self._epoch = -1

    def shades(self, raster: Raster, epoch: int) -> bytes:
        """Takes in a frame, and gives each of its pixels a shade from newborn (1) to old (5)."""
        ages = self._ages.pixels if raster.view == self._ages.view else self._seen_from(raster.view)
        if epoch != self._epoch:
            ages = ages.translate(_OLDER)
        lit = flagged(ages, raster.pixels).translate(_IF_LIT)
        self._ages, self._epoch = Raster(raster.view, bytearray(lit)), epoch
        return lit.translate(_SHADES)

    def _seen_from(self, view: View) -> bytearray:
        ages, old = bytearray([OLDEST]) * (view.width * view.height), self._ages.view
        if old.zoom == view.zoom and (shared := old.box.intersection(view.box)):
            source, target = in_pixels(shared, old), in_pixels(shared, view)
            for y, row in enumerate(self._ages.rows()[source.y : source.bottom], target.y):
                start = y * view.width + target.x
                ages[start : start + target.width] = row[source.x : source.right]
        return ages
