"""Images of two colours, a pixel to a cell."""

from __future__ import annotations

import io
import math
import re
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import reduce
from typing import TYPE_CHECKING, Any

from pylife._core.bitmap import LazyTree
from pylife.errors import ArgumentError, FormatError, LifeError, LimitError
from pylife.formats.content import Content
from pylife.pattern import Pattern, from_tree
from pylife.text import plain_text

if TYPE_CHECKING:
    from PIL.Image import Image

MAX_PIXELS = 8192 * 8192
_PIXELS_AT_ONCE = 1 << 21
_KINDS = ("PNG", "GIF", "BMP", "PPM", "TIFF", "WEBP", "JPEG")
_SIGNATURE = (
    rb"(?s)\x89PNG|GIF8[79]a|BM....\0\0\0\0|II\*\0|MM\0\*|RIFF....WEBP|\xff\xd8\xff"
    rb"|P[1-6]\s+(?:#[^\n]*\n\s*)*[0-9]+\s+[0-9]+\s"
)
Color = tuple[int, ...]
_BLACK: Color = 0, 0, 0, 255
_WHITE: Color = 255, 255, 255, 255
_CLEAR: Color = 0, 0, 0, 0


def detect(content: Content) -> bool:
    return bool(re.match(_SIGNATURE, content.data[:4096]))


def read(content: Content) -> Pattern:
    from PIL import Image, ImageOps, UnidentifiedImageError

    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            with Image.open(io.BytesIO(content.data), formats=_KINDS) as image:
                if image.width * image.height > MAX_PIXELS:
                    raise Image.DecompressionBombError
                if getattr(image, "is_animated", False):
                    content.warn("only the first frame of the image was read")
                ImageOps.exif_transpose(image, in_place=True)
                is_pbm = content.data.startswith((b"P1", b"P4"))
                return _read_pixels(image, content.alive, is_pbm=is_pbm)
    except Image.DecompressionBombError:
        raise LimitError(f"an image may have at most {MAX_PIXELS:,} pixels") from None
    except (LifeError, MemoryError):
        raise
    except Exception as error:  # Pillow's decoders raise many kinds
        cause = "" if isinstance(error, UnidentifiedImageError) else f": {error}"
        raise FormatError(f"the image is damaged or truncated{cause}") from None


def _read_pixels(image: Image, alive: str | None, *, is_pbm: bool) -> Pattern:
    counts = _count_colors(image)
    if alive is not None:
        live = _color_named(alive, counts)
    else:
        live = _BLACK if is_pbm else _live_color(counts)
    if live is None or live not in counts:
        return Pattern()
    states = b"".join([_where(strip, live, counts) for strip in _strips(image)])
    return from_tree(LazyTree.from_states(states, *image.size))


def _where(strip: Image, live: Color, colors: Iterable[Color]) -> bytes:
    """A byte for each pixel: 1 if it has the live colour. Only bands that tell are compared."""
    from PIL.ImageChops import darker

    others = [color for color in colors if color != live] or [_CLEAR]
    bands = {next(band for band in range(4) if live[band] != other[band]) for other in others}
    masks = [
        strip.getchannel(band).point([int(value == live[band]) for value in range(256)])
        for band in bands
    ]
    return reduce(darker, masks).tobytes()


def _live_color(counts: Counter[Color]) -> Color | None:
    """Transparent pixels are dead. Of two colours, so is one that covers over three quarters."""
    colors = [color for color, _ in counts.most_common() if color != _CLEAR]
    if len(colors) < 2:
        return colors[0] if colors and _CLEAR in counts else None
    dead, live = colors
    if counts[dead] <= 3 * counts[live]:
        one, other = map(_name_of, sorted(colors))
        raise FormatError(
            f"it is ambiguous: neither {one} nor {other} covers over three quarters of the image, "
            f"so either could be alive; say which, as with --option alive={other} in the command "
            f"or alive={other!r} in Python"
        )
    return live


def _color_named(name: str, counts: Counter[Color]) -> Color | None:
    """The image's colour that is nearest to a name. Of two, it must be plainly the nearer."""
    from PIL.ImageColor import getrgb

    try:
        wanted = getrgb(name)[:3]
    except (ValueError, AttributeError, TypeError):
        raise ArgumentError(f"alive is a colour, such as white or #ff0000, not {name!r}") from None
    distances = {color: math.dist(color[:3], wanted) for color in counts if color != _CLEAR}
    nearest = min(distances, key=distances.__getitem__, default=_BLACK)
    other = max(distances.values()) if len(distances) > 1 else math.dist(_BLACK[:3], _WHITE[:3])
    if 2 * distances.get(nearest, 0) < other:
        return nearest
    if len(counts) == 1:
        return None
    colors = " and ".join(map(_name_of, sorted(distances)))
    raise FormatError(f"the image has no {plain_text(name)}, only {colors}")


def _name_of(color: Color) -> str:
    return {_BLACK: "black", _WHITE: "white"}.get(color) or "#" + bytes(color[:3]).hex()


def _count_colors(image: Image) -> Counter[Any]:
    counts: Counter[Any] = Counter()
    for strip in _strips(image):
        colors = strip.getcolors(3)
        counts.update({color: count for count, color in colors or ()})
        if not colors or len(counts.keys() - {_CLEAR}) > 2:
            raise FormatError(
                "the image has more than two colours; save it as a PNG of two, a pixel to a cell"
            )
    return counts


def _strips(image: Image) -> Iterator[Image]:
    """The image in RGBA, a little at a time. Transparent pixels hide their colour."""
    if image.mode.startswith(("I", "F")):
        # Converting these would clip their values, so stretch them over 0 to 255 first.
        image = image.convert("F")
        extremes: Any = image.getextrema()
        low, high = extremes
        image = image.point(lambda value: (value - low) * (255 / (high - low or 1)))
    rows = max(_PIXELS_AT_ONCE // image.width, 1)
    for top in range(0, image.height, rows):
        strip = image.crop((0, top, image.width, min(top + rows, image.height))).convert("RGBA")
        if image.has_transparency_data:
            strip.paste(_CLEAR, mask=strip.getchannel("A").point([255] + [0] * 255))
        yield strip
