"""Animated GIF and PNG, a frame at a time.

Pillow's `save_all` holds every frame in memory, so here it encodes each frame alone, and these
functions put the pieces in order.
"""

from __future__ import annotations

import struct
from collections.abc import Iterator
from itertools import count
from typing import BinaryIO

from PIL import GifImagePlugin, Image, ImageChops, PngImagePlugin

import pylife

SHORTEST_FRAME = 0.02  # seconds; browsers slow anything shorter down to 0.1
_LARGEST_FIELD = 0xFFFF
_PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"


def _ticks(run: pylife.Run, per_second: int) -> int:
    """How long a frame shows."""
    return min(round(max(run.delay, SHORTEST_FRAME) * per_second), _LARGEST_FIELD)


def _patches(film: pylife.Film) -> Iterator[tuple[Image.Image, tuple[int, int]]]:
    """The first image, then the part of each that differs from the last, with its corner."""
    last = None
    for image in film.images():
        box = (0, 0, *image.size)
        if last:
            box = ImageChops.difference(last, image).getbbox() or (0, 0, 1, 1)
        yield image.crop(box), (box[0], box[1])
        last = image


def write_gif(film: pylife.Film, run: pylife.Run, file: BinaryIO) -> None:
    for index, (patch, corner) in enumerate(_patches(film)):
        if index == 0:
            file.writelines(GifImagePlugin.getheader(patch, info={"loop": 0})[0])
        keep_beneath = 1
        duration = 10 * _ticks(run, 100)
        file.writelines(
            GifImagePlugin.getdata(patch, corner, duration=duration, disposal=keep_beneath)
        )
    file.write(b";")


def write_png(film: pylife.Film, run: pylife.Run, file: BinaryIO) -> None:
    if len(film) == 1:
        next(film.images()).save(file, "PNG")
        return
    sequence, put = count(), PngImagePlugin.putchunk
    per_second = 1000 if run.delay < 60 else 1
    timing = _ticks(run, per_second), per_second
    file.write(_PNG_SIGNATURE)
    for index, (patch, corner) in enumerate(_patches(film)):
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
