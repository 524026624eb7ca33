"""The `rich` renderer: colour, fine cells and a status line."""

from __future__ import annotations

from typing import Any

import pylife


def _create(**options: Any) -> object:
    from .screen import Screen

    return Screen(**options)


@pylife.hookimpl
def pylife_renderers() -> list[pylife.Renderer]:
    styles = "auto", "half", "braille", "square"
    return [
        pylife.Renderer(
            "rich",
            "Colour, with a status line; the default on a terminal.",
            _create,
            options=[pylife.Option("cells", "auto", "how cells are drawn", choices=styles)],
            cells_per_character=(1, 2),
        )
    ]
