"""The `gif`, `png` and `html` renderers."""

from __future__ import annotations

from functools import partial
from typing import Any

import pylife


def _create(kind: str, **options: Any) -> object:
    from .recorders import RECORDERS

    return RECORDERS[kind](**options)


@pylife.hookimpl
def pylife_renderers() -> list[pylife.Renderer]:
    usual = pylife.PictureStyle
    options = [
        pylife.Option("cell_size", usual.cell_size, "pixels a side for each cell", parse=int),
        pylife.Option("image_size", usual.image_size, "pixels a side at most", parse=int),
        pylife.Option("alive", usual.alive, "the colour of a live cell"),
        pylife.Option("dead", usual.dead, "the colour of a dead cell"),
        pylife.Option("decaying", usual.decaying, "one colour for other states to fade from"),
        pylife.Option("grid", usual.grid, "lines between large cells"),
        pylife.Option("loop", True, "cut an oscillator or spaceship to loop seamlessly"),
    ]
    still = pylife.Option("still", False, "show only the last generation")
    length = "Without -g: until settled, or 300 frames."
    return [
        pylife.Renderer(kind, text, partial(_create, kind), options=own, suffixes=suffixes)
        for kind, text, own, suffixes in (
            ("gif", f"An animated GIF. {length}", options, [".gif"]),
            ("png", "An animated PNG. Without -g: a still.", [*options, still], [".png", ".apng"]),
            ("html", f"An offline page with a player. {length}", options, [".html", ".htm"]),
        )
    ]
