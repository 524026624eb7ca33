"""The `gif`, `png`, `svg` and `html` renderers."""

from __future__ import annotations

from functools import partial
from typing import Any

import pylife


def _create(kind: str, **options: Any) -> object:
    from .recorders import RECORDERS

    return RECORDERS[kind](**options)


@pylife.hookimpl
def pylife_renderers() -> list[pylife.Renderer]:
    length = "Without -g: until settled, or 300 frames."
    return [
        pylife.Renderer(kind, text, partial(_create, kind), suffixes=suffixes)
        for kind, text, suffixes in (
            ("gif", f"An animated GIF. {length}", [".gif"]),
            ("png", "An animated PNG. Without -g: a still.", [".png", ".apng"]),
            ("svg", "A still of the last generation, as vectors.", [".svg"]),
            ("html", f"An offline page with a player. {length}", [".html", ".htm"]),
        )
    ]
