"""Recorders that develop their film into the run's file, and animated GIF and PNG for them."""

from __future__ import annotations

import struct
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count
from typing import BinaryIO, NamedTuple

from PIL import GifImagePlugin, Image, ImageChops, PngImagePlugin

import pylife
from pylife import pictures

# Animated GIF and PNG, a frame at a time.
#
# Pillow's `save_all` holds every frame in memory, so here it encodes each frame alone, and these
# functions put the pieces in order.


SHORTEST_FRAME = 0.02  # seconds; browsers slow anything shorter down to 0.1
_LARGEST_FIELD = 0xFFFF
_GIF_COLORS = 256
_KEEP_BENEATH = 1  # how a GIF's frame is disposed of
_MOST_CHANGED = 0.7  # for each pixel drawn; with more, transparency makes a frame larger
_SAMPLED_EVERY = 7  # pixels across and down
_PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"


def _ticks(run: pylife.Run, per_second: int) -> int:
    """How long a frame shows."""
    return min(round(max(run.delay, SHORTEST_FRAME) * per_second), _LARGEST_FIELD)


class _Patch(NamedTuple):
    """The least box of an image that holds all that is new in it."""

    image: Image.Image
    corner: tuple[int, int] = (0, 0)
    changes: Image.Image | None = None  # 0 wherever the last image was the same


def _patches(film: pylife.Film) -> Iterator[_Patch]:
    last = None
    for image in film.images():
        if last:
            changes = ImageChops.difference(last, image)
            box = changes.getbbox() or (0, 0, 1, 1)
            yield _Patch(image.crop(box), box[:2], changes.crop(box))
        else:
            yield _Patch(image)
        last = image


def _is_mostly_old(patch: Image.Image, changes: Image.Image) -> bool:
    """Whether few pixels have changed, beside those that are not background."""
    sample = -(-patch.width // _SAMPLED_EVERY), -(-patch.height // _SAMPLED_EVERY)
    drawn, changed = (
        sum(each.resize(sample, Image.Resampling.NEAREST).histogram()[1:])
        for each in (patch, changes)
    )
    return changed < _MOST_CHANGED * drawn


def _only_changes(patch: Image.Image, changes: Image.Image, clear: int) -> Image.Image:
    """With the colour `clear` in place of all that is as it was."""
    mask = Image.frombytes("1", changes.size, changes.tobytes(), "raw", "1;8")
    image = Image.new("P", patch.size, clear)
    image.paste(patch, mask=mask)
    return image


def write_gif(film: pylife.Film, run: pylife.Run, file: BinaryIO) -> None:
    """Where it makes the file smaller, what has not changed is transparent."""
    settings = {"duration": 10 * _ticks(run, 100), "disposal": _KEEP_BENEATH}
    for image, corner, changes in _patches(film):
        transparency = {}
        if changes is None:
            palette, image = image.getpalette() or [], image.copy()
            spare = len(palette) // 3
            image.putpalette([*palette, 0, 0, 0][: 3 * _GIF_COLORS])
            file.writelines(GifImagePlugin.getheader(image, info={"loop": 0})[0])
        elif spare < _GIF_COLORS and _is_mostly_old(image, changes):
            image, transparency = _only_changes(image, changes, spare), {"transparency": spare}
        file.writelines(GifImagePlugin.getdata(image, corner, **settings, **transparency))
    file.write(b";")


def write_png(film: pylife.Film, run: pylife.Run, file: BinaryIO) -> None:
    if len(film) == 1:
        next(film.images()).save(file, "PNG")
        return
    sequence, put = count(), PngImagePlugin.putchunk
    per_second = 1000 if run.delay < 60 else 1
    timing = _ticks(run, per_second), per_second
    file.write(_PNG_SIGNATURE)
    for index, (patch, corner, _) in enumerate(_patches(film)):
        chunks = [chunk[:2] for chunk in PngImagePlugin.getchunks(patch)]
        if index == 0:
            for kind, data in chunks:
                if kind in (b"IHDR", b"PLTE"):
                    put(file, kind, data)
            put(file, b"acTL", struct.pack(">II", len(film), 0))  # 0 plays: for ever
        put(file, b"fcTL", struct.pack(">5I2H2x", next(sequence), *patch.size, *corner, *timing))
        pixels = b"".join(data for kind, data in chunks if kind == b"IDAT")
        if index == 0:
            put(file, b"IDAT", pixels)
        else:
            put(file, b"fdAT", struct.pack(">I", next(sequence)), pixels)
    put(file, b"IEND")


Writer = Callable[[pylife.Film, pylife.Run, BinaryIO], None]


def _save(write: Writer, film: pylife.Film, run: pylife.Run) -> None:
    assert run.output
    with pylife.replacing(run.output) as file:
        write(film, run, file)


class PngRecorder(pictures.Recorder):
    """Most people who ask for a PNG, and for no generations, want a still."""

    @pylife.hookimpl
    def pylife_run_start(self, run: pylife.Run) -> None:
        if run.generations is None and not run.until_settled:
            run.generations = 0
        super().pylife_run_start(run)


class SvgRecorder(PngRecorder):
    """Always a still."""

    options = tuple(each for each in PngRecorder.options if each.name not in ("loop", "still"))


RECORDERS: dict[str, Callable[..., pictures.Recorder]] = {
    "gif": partial(pictures.Recorder, partial(_save, write_gif)),
    "png": partial(PngRecorder, partial(_save, write_png)),
    "svg": partial(SvgRecorder, partial(_save, pictures.write_svg), still=True),
    "html": partial(pictures.Recorder, partial(_save, pictures.write_player)),
}
