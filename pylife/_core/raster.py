"""The pixels that C draws cells into."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from pylife._core.status import ffi

if TYPE_CHECKING:
    from pylife.values.view import View


def new_raster(view: View) -> tuple[bytearray, tuple[Any, ...]]:
    """Zeroed pixels, and the fields of a `Raster` over them."""
    pixels = bytearray(view.width * view.height)
    return pixels, (ffi.from_buffer("uint8_t[]", pixels), view.width, view.height, view.zoom)
