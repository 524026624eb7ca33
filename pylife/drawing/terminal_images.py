"""Images as the escape codes of the two protocols by which terminals show real pixels."""

from __future__ import annotations

from base64 import b64encode
from io import BytesIO
from typing import TYPE_CHECKING

from pylife._core.raster import sixel_bands

if TYPE_CHECKING:
    from PIL.Image import Image

_KITTY_CHUNK = 4096  # the most that the protocol allows


def kitty_image(image: Image, number: int | None = None) -> str:
    """Shows an image at the cursor. One with a `number` replaces the last with that number."""
    file = BytesIO()
    image.save(file, "PNG", compress_level=1)
    data = b64encode(file.getvalue()).decode()
    keys = "a=T,f=100,q=2," + (f"i={number},p=1,C=1," if number else "")
    return "".join(
        f"\x1b_G{'' if at else keys}m={int(at + _KITTY_CHUNK < len(data))};"
        f"{data[at : at + _KITTY_CHUNK]}\x1b\\"
        for at in range(0, len(data), _KITTY_CHUNK)
    )


def sixel_image(image: Image) -> str:
    """Shows an image with a palette at the cursor."""
    percents = [round(part / 2.55) for part in image.getpalette() or ()]
    colors = "".join(
        "#{};2;{};{};{}".format(at // 3, *percents[at : at + 3])
        for at in range(0, len(percents), 3)
    )
    bands = sixel_bands(image.tobytes(), image.width)
    return f'\x1bP0;1q"1;1;{image.width};{image.height}{colors}{bands}\x1b\\'
