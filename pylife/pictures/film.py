"""Generations kept for pictures that all share one view.

That view is known only at the end, so each generation is shot in a view of its own, and waits,
compressed, in a temporary file. Every view starts at a multiple of its scale, so a shot can later
be zoomed out exactly, by halving it.
"""

from __future__ import annotations

import zlib
from collections.abc import Callable, Iterator
from functools import reduce
from tempfile import SpooledTemporaryFile
from typing import TYPE_CHECKING, NamedTuple, cast

from PIL import Image

from pylife.pictures.painter import Painter
from pylife.pictures.style import PictureStyle
from pylife.values.geometry import Box, Cell
from pylife.values.view import View

if TYPE_CHECKING:
    from pylife.values.drawable import Drawable

MARGIN = 2  # pixels of a view, around cells that have no grid to frame them
MOST_BYTES_IN_MEMORY = 8 << 20
_ANY_TO_FULL = [0] + [255] * 255
_ANY_TO_ONE = [0] + [1] * 255


class _Shot(NamedTuple):
    epoch: int
    caption: str
    scene: Box | None
    view: View
    mode: str  # Pillow's: a bit or a byte for each pixel
    length: int  # in the file


def _aligned_view(box: Box, zoom: int, margin: int = 0) -> View:
    left, top = (box.x >> zoom) - margin, (box.y >> zoom) - margin
    right, bottom = margin - (-box.right >> zoom), margin - (-box.bottom >> zoom)
    return View(left << zoom, top << zoom, right - left, bottom - top, zoom)


def _zoomed_out(image: Image.Image, view: View, zoom: int) -> Image.Image:
    """`image` of `view`, as `_aligned_view(view.box, zoom)` would have seen it."""
    for level in range(view.zoom, zoom):
        odd_x, odd_y = view.x >> level & 1, view.y >> level & 1
        # Four pixels average to 0 only if all were 0, as long as the others are bright.
        image = image.crop((-odd_x, -odd_y, image.width, image.height))
        image = image.point(_ANY_TO_FULL).reduce(2)
    return image.point(_ANY_TO_ONE)


class Film:
    """`add` generations, then take their `images`. Close it to free its temporary file."""

    def __init__(self, style: PictureStyle | None = None) -> None:
        self.style = style or PictureStyle()
        self.progress: Callable[[int, int], object] | None = None  # told of each image made
        self._file = SpooledTemporaryFile(MOST_BYTES_IN_MEMORY)  # noqa: SIM115
        self._shots: list[_Shot] = []
        self._states, self._highest_state, self._margin = 2, 1, 0
        self._period, self._displacement = 1, (0, 0)

    def __len__(self) -> int:
        return len(self._shots)

    def close(self) -> None:
        self._file.close()

    @property
    def captions(self) -> list[str]:
        """What was said of each image."""
        return [shot.caption for shot in self._shots]

    def add(self, cells: Drawable, epoch: int = 0, caption: str = "") -> None:
        """Shoots a Pattern, World or Frame."""
        scene = cells.scene
        if not cells.shows_grid:
            self._margin = MARGIN
        view = _aligned_view(scene, self._zoom_for(scene)) if scene else View(0, 0, 1, 1)
        size, pixels = (view.width, view.height), bytes(cells.raster(view).pixels)
        image = Image.frombytes("L", size, pixels)
        highest_state = cast(int, image.getextrema()[1])
        if highest_state <= 1:
            image = Image.frombytes("1", size, pixels, "raw", "1;8")
        self._highest_state = max(self._highest_state, highest_state)
        self._states = cells.rule.states if cells.rule else 2
        self._file.seek(0, 2)
        length = self._file.write(zlib.compress(image.tobytes(), 1))
        self._shots.append(_Shot(epoch, caption, scene, view, image.mode, length))

    def loop(self, period: int, displacement: Cell = (0, 0)) -> None:
        """Given a cycle that holds throughout, makes the last image lead into the first.

        Only whole periods are kept, and the view travels with the cells.
        """
        self._period, self._displacement = period, displacement
        epochs = [shot.epoch for shot in self._shots]
        stride = epochs[1] - epochs[0] if len(epochs) > 1 else 1
        for count in range(len(epochs), 0, -1):
            even = epochs[count - 1] == epochs[0] + (count - 1) * stride
            if even and count * stride % period == 0:
                del self._shots[count:]
                return

    def images(self) -> Iterator[Image.Image]:
        """A Pillow image for each generation, made as it is asked for. All have one palette."""
        whole = self._whole_view()
        painter = Painter(
            self.style,
            (whole.width, whole.height),
            states=self._states,
            highest_state=1 if whole.zoom else self._highest_state,
            zoomed_out=bool(whole.zoom),
        )
        start = 0
        for done, shot in enumerate(self._shots):
            if self.progress:
                self.progress(done, len(self))
            (left, slide_x), (top, slide_y) = (
                divmod(distance >> whole.zoom, painter.cell_size)
                for distance in self._travel(shot, painter.cell_size)
            )
            left += whole.x >> whole.zoom
            top += whole.y >> whole.zoom
            sheet = painter.blank()
            if shot.scene:
                corner = (shot.view.x >> whole.zoom) - left, (shot.view.y >> whole.zoom) - top
                sheet.paste(self._states_of(shot, start, whole.zoom), corner)
            start += shot.length
            yield painter.paint(sheet, slide_x, slide_y)

    def _zoom_for(self, box: Box) -> int:
        room = self.style.most_cells - 2 * self._margin
        zoom = View.fitting(box, room, room).zoom
        view = _aligned_view(box, zoom)
        return zoom + (max(view.width, view.height) > room)  # aligning can add a pixel

    def _travel(self, shot: _Shot, parts_of_cell: int = 1) -> Cell:
        """How far the view has moved by then."""
        time, (dx, dy) = (shot.epoch - self._shots[0].epoch) * parts_of_cell, self._displacement
        return dx * time // self._period, dy * time // self._period

    def _whole_view(self) -> View:
        boxes = []
        for shot in self._shots:
            if scene := shot.scene:
                dx, dy = self._travel(shot)
                boxes.append(scene._replace(x=scene.x - dx, y=scene.y - dy))
        box = reduce(Box.union, boxes or [Box(0, 0, 1, 1)])
        zoom = max([self._zoom_for(box), *(shot.view.zoom for shot in self._shots)])
        return _aligned_view(box, zoom, self._margin)

    def _states_of(self, shot: _Shot, start: int, zoom: int) -> Image.Image:
        self._file.seek(start)
        data = zlib.decompress(self._file.read(shot.length))
        image = Image.frombytes(shot.mode, (shot.view.width, shot.view.height), data).convert("L")
        return _zoomed_out(image, shot.view, zoom) if zoom or shot.mode == "1" else image
