"""Generations kept for pictures that all share one view.

That view is known only at the end, so each generation is shot in a view of its own, and waits
in a temporary file. Every view starts at a multiple of its scale, so a shot can later be
zoomed out by adding up its pixels. Ships that have left a shot's view are kept as cells.
"""

import pickle
import zlib
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import replace
from functools import reduce
from tempfile import SpooledTemporaryFile
from typing import NamedTuple, cast

from PIL import Image

from pylife.drawable import Drawable
from pylife.drawing.ansi import png_bytes
from pylife.drawing.shading import ColorRaster, Densities
from pylife.geometry import Box, Cell, View
from pylife.pattern import Pattern
from pylife.pictures.framing import Framing, snapshot
from pylife.pictures.painter import Painter
from pylife.pictures.style import PictureStyle
from pylife.rules.rule import Rule
from pylife.text import brief_number

MOST_BYTES_IN_MEMORY = 8 << 20
_MOST_BYTES_UNCOMPRESSED = 128 << 20
MARGIN = 2  # pixels of a view, around cells that have no grid to frame them


class _Shot(NamedTuple):
    epoch: int
    caption: str
    scene: Box | None
    view: View
    place: tuple[int, int]  # its start and length in the file


def _aligned_view(box: Box, zoom: int, margin: int = 0) -> View:
    left, top = (box.x >> zoom) - margin, (box.y >> zoom) - margin
    right, bottom = margin - (-box.right >> zoom), margin - (-box.bottom >> zoom)
    return View(left << zoom, top << zoom, right - left, bottom - top, zoom)


class Film:
    """`add` generations, then take their `images`. Close it to free its temporary file."""

    def __init__(self, style: PictureStyle | None = None) -> None:
        self.style = style or PictureStyle()
        self.progress: Callable[[int, int], object] | None = None  # told of each image made
        self._file = SpooledTemporaryFile(MOST_BYTES_IN_MEMORY)  # noqa: SIM115
        self._shots: list[_Shot] = []
        self._framing = Framing(ships=self.style.ships)
        self._rule: Rule | None = None
        self._states, self._margin = 2, 0
        self._period, self._displacement = 1, (0, 0)

    def __len__(self) -> int:
        return len(self._shots)

    def close(self) -> None:
        self._file.close()

    @property
    def captions(self) -> list[str]:
        """The caption that each image was added with, or else its generation."""
        return [shot.caption for shot in self._shots]

    def add(self, cells: Drawable, epoch: int = 0, caption: str = "") -> None:
        """Adds a picture of a Pattern, World or Frame."""
        scene = self._framing.box(cells, epoch)
        if not cells.shows_grid:
            self._margin = MARGIN
        escaped = snapshot(cells) if scene and scene != cells.scene else None
        if escaped and scene:
            scene = escaped.crop(scene).bbox or scene
        view = _aligned_view(scene, self._zoom_for(scene)) if scene else View(0, 0, 1, 1)
        seen = Densities.of(cells, view)
        ships = escaped and (escaped - escaped.crop(view.box)).replace(rule=None, comments=())
        place = self._store(seen, ships, two_states=cells.state_count == 2)
        self._rule, self._states = cells.rule, max(self._states, cells.state_count)
        caption = caption or f"generation {brief_number(epoch)}"
        self._shots.append(_Shot(epoch, caption, scene, view, place))

    def _store(self, seen: Densities, ships: Pattern | None, two_states: bool) -> tuple[int, int]:
        states, start = seen.states, self._file.seek(0, 2)
        if two_states and len(states) > 1:  # eight to a byte
            states = Image.frombytes("1", (len(states), 1), states, "raw", "1;8").tobytes()
        # Compressing takes longer than drawing, so only a long film is worth it. Cells repeat too
        # little to search for more than runs.
        packer = zlib.compressobj(int(start > _MOST_BYTES_UNCOMPRESSED), strategy=zlib.Z_RLE)
        data = pickle.dumps((seen._replace(states=states), ships))
        return start, self._file.write(packer.compress(data) + packer.flush())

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

    def painter(self) -> Painter:
        """What paints the images: it knows their size, colours and tiling."""
        return Painter(
            self.style,
            self._whole_view(),
            self.style.palette(self._rule, self._states),
            hexagonal=bool(self._rule and self._rule.hexagonal),
            captions=self.captions,
        )

    def rasters(self, cell_size: int = 1) -> Iterator[tuple[ColorRaster, Cell, str]]:
        """What a painter takes for each image: its cells, how far it has slid, and its caption."""
        whole, palette = self._whole_view(), self.style.palette(self._rule, self._states)
        if any(self._displacement):  # a spare row and column to slide over
            whole = replace(whole, width=whole.width + 1, height=whole.height + 1)
        for done, shot in enumerate(self._shots):
            if self.progress:
                self.progress(done, len(self))
            (left, slide_x), (top, slide_y) = (
                divmod(distance >> whole.zoom, cell_size)
                for distance in self._travel(shot, cell_size)
            )
            view = replace(whole, x=whole.x + (left << whole.zoom), y=whole.y + (top << whole.zoom))
            yield self._seen(shot, view).colored(palette), (slide_x, slide_y), shot.caption

    def images(self) -> Iterator[Image.Image]:
        """A Pillow image for each generation, made as it is asked for. All have one palette."""
        painter = self.painter()
        return (painter.paint(*each) for each in self.rasters(painter.tiling.cell_size))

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

    def _seen(self, shot: _Shot, view: View) -> Densities:
        self._file.seek(shot.place[0])
        stored = zlib.decompress(self._file.read(shot.place[1]))
        own, ships = cast("tuple[Densities, Pattern | None]", pickle.loads(stored))
        if len(own.states) < (count := own.view.width * own.view.height):
            states = Image.frombytes("P", (count, 1), own.states, "raw", "P;1").tobytes()
            own = own._replace(states=states)
        if own.view == view:
            return own
        if view.zoom:
            return Densities.gathered([own, Densities.of(ships, view)] if ships else [own], view)
        size = view.width, view.height  # at zoom 0 there is nothing to add up
        sheet = (
            Image.frombytes("L", size, ships.raster(view).pixels) if ships else Image.new("L", size)
        )
        if shot.scene:
            cells = Image.frombytes("L", (own.view.width, own.view.height), own.states)
            sheet.paste(cells, (own.view.x - view.x, own.view.y - view.y))
        return Densities(view, sheet.tobytes())


def still_png(cells: Drawable) -> bytes:
    """A picture of one generation, in the usual style."""
    with closing(Film()) as film:
        film.add(cells)
        return png_bytes(next(film.images()))
