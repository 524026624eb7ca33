"""Images of two colours, a pixel to a cell."""

from __future__ import annotations

import io
import re
import warnings
from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from pylife._core.bitmap import LazyTree
from pylife.errors import FormatError, LifeError, LimitError
from pylife.formats.content import Content
from pylife.values.pattern import Pattern

if TYPE_CHECKING:
    from PIL.Image import Image

MAX_PIXELS = 8192 * 8192
_PIXELS_AT_ONCE = 1 << 21
_KINDS = ("PNG", "GIF", "BMP", "PPM", "TIFF", "WEBP", "JPEG")
_SIGNATURE = (
    rb"(?s)\x89PNG|GIF8[79]a|BM....\0\0\0\0|II\*\0|MM\0\*|RIFF....WEBP|\xff\xd8\xff"
    rb"|P[1-6]\s+(?:#[^\n]*\n\s*)*[0-9]+\s+[0-9]+\s"
)
_BLACK = (0, 0, 0, 255)


def detect(content: Content) -> bool:
    return bool(re.match(_SIGNATURE, content.data[:4096]))


def read(content: Content) -> Pattern:
    from PIL import Image, UnidentifiedImageError

    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            with Image.open(io.BytesIO(content.data), formats=_KINDS) as image:
                if image.width * image.height > MAX_PIXELS:
                    raise Image.DecompressionBombError
                if content.warn and getattr(image, "is_animated", False):
                    content.warn("only the first frame of the image was read")
                return _read_pixels(image, is_pbm=content.data.startswith((b"P1", b"P4")))
    except Image.DecompressionBombError:
        raise LimitError(f"an image may have at most {MAX_PIXELS:,} pixels") from None
    except (LifeError, MemoryError):
        raise
    except Exception as error:  # Pillow's decoders raise many kinds
        cause = "" if isinstance(error, UnidentifiedImageError) else f": {error}"
        raise FormatError(f"the image is damaged or truncated{cause}") from None


def _read_pixels(image: Image, *, is_pbm: bool) -> Pattern:
    counts = _count_colors(image)
    if is_pbm:
        live, dead = _BLACK, (255, 255, 255, 255)
    elif len(counts) == 1:
        return Pattern()
    else:
        (dead, most), (live, fewest) = counts.most_common()
        if most == fewest:
            raise FormatError(
                "it is ambiguous: the image has as many pixels of one colour as of the other, so "
                "either could be alive; add a border of the dead colour"
            )
    band = next(band for band in range(4) if live[band] != dead[band])
    table = [int(value == live[band]) for value in range(256)]
    states = b"".join([strip.getchannel(band).point(table).tobytes() for strip in _strips(image)])
    return Pattern._of(LazyTree.from_states(states, *image.size))


def _count_colors(image: Image) -> Counter[Any]:
    counts: Counter[Any] = Counter()
    for strip in _strips(image):
        colors = strip.getcolors(2)
        counts.update({color: count for count, color in colors or ()})
        if not colors or len(counts) > 2:
            raise FormatError(
                "the image has more than two colours; save it as a PNG of two, a pixel to a cell"
            )
    return counts


def _strips(image: Image) -> Iterator[Image]:
    """The image in RGBA, a little at a time."""
    if image.mode.startswith(("I", "F")):
        # Converting these would clip their values, so stretch them over 0 to 255 first.
        image = image.convert("F")
        extremes: Any = image.getextrema()
        low, high = extremes
        image = image.point(lambda value: (value - low) * (255 / (high - low or 1)))
    rows = max(_PIXELS_AT_ONCE // image.width, 1)
    for top in range(0, image.height, rows):
        yield image.crop((0, top, image.width, min(top + rows, image.height))).convert("RGBA")
