"""The `rich` renderer: colour, cells of a size that suits the pattern, and a status line."""

from __future__ import annotations

from typing import Any

import pylife
from pylife.pictures import COLOR_OPTIONS, SHIPS_OPTION


def _create(**options: Any) -> object:
    from .renderer import RichRenderer

    return RichRenderer(**options)


@pylife.hookimpl
def pylife_renderers() -> list[pylife.Renderer]:
    styles = "auto", "half", "braille", "square"
    options = [
        pylife.Option("cells", "auto", "how cells are drawn", choices=styles),
        *COLOR_OPTIONS,
        pylife.Option("age", False, "colour cells by how long they have lived"),
        SHIPS_OPTION,
    ]
    description = "Colour, with a status line; the default on a terminal."
    return [
        pylife.Renderer("rich", description, _create, options=options, cells_per_character=(1, 2))
    ]
