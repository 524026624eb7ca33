"""The `pixels` renderer: real pixels, on terminals that take kitty or sixel images."""

from __future__ import annotations

from typing import Any

import pylife
from pylife.pictures import COLOR_OPTIONS, SHIPS_OPTION


def _create(**options: Any) -> object:
    from .renderer import PixelRenderer

    return PixelRenderer(**options)


@pylife.hookimpl
def pylife_renderers() -> list[pylife.Renderer]:
    protocols = "auto", "kitty", "sixel"
    options = [
        pylife.Option("protocol", "auto", "how images reach the terminal", choices=protocols),
        pylife.Option("cell_size", None, "pixels a side for each cell", parse=int),
        *COLOR_OPTIONS,
        pylife.Option("grid", True, "lines between large cells"),
        SHIPS_OPTION,
    ]
    description = "Real pixels, on a terminal with kitty or sixel graphics."
    return [
        pylife.Renderer("pixels", description, _create, options=options, cells_per_character=(2, 4))
    ]
