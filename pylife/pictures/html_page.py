"""The player: one offline page, for files and for notebooks."""

from __future__ import annotations

import json
from base64 import b64encode
from dataclasses import dataclass, field
from html import escape
from io import BytesIO
from pathlib import Path
from string import Template
from typing import Any, BinaryIO

from pylife.arguments import public
from pylife.errors import ArgumentError
from pylife.pattern import Pattern
from pylife.pictures.film import Film
from pylife.pictures.painter import png_bytes
from pylife.pictures.recorder import Recorder
from pylife.plugin_api.loop import Run
from pylife.plugin_api.registry import Registry
from pylife.text import plain_text
from pylife.world import World

HEIGHT_AROUND_PICTURE = 145  # pixels of the page: its heading, controls and first comments
TALLEST_IN_NOTEBOOK = 640


def _text(text: object) -> str:
    return escape(plain_text(text))


def write_player(film: Film, run: Run, file: BinaryIO) -> None:
    """Writes the page that plays a run's film, a frame at a time."""
    about, first = run.world.cells, next(film.images())
    facts = about.author, about.rule, about.topology
    page = Path(__file__).with_name("html_page.html").read_text("utf-8")
    values = {
        "name": _text(about.name or "Life"),
        "facts": " · ".join(_text(fact) for fact in facts if fact),
        "comments": "\n".join(map(_text, about.comments)),
        "width": first.width,
        "height": first.height,
        "around": HEIGHT_AROUND_PICTURE,
        "milliseconds": round(run.delay * 1000),
    }
    # Split before substituting, so that no user's text can pass for the marker.
    before, after = (Template(part).substitute(values) for part in page.split("$frames"))
    file.write(before.encode())
    for caption, image in zip(film.captions, film.images(), strict=True):
        frame = json.dumps([caption, b64encode(png_bytes(image)).decode()])
        file.write(frame.replace("<", "\\u003c").encode() + b",\n")
    file.write(after.encode())


@public
@dataclass(frozen=True)
class Animation:
    """A player that a notebook displays. `html` is the whole page."""

    html: str = field(repr=False)
    frames: int
    height: int

    def _repr_html_(self) -> str:
        # A frame of its own keeps each player apart from the others, and from the notebook.
        height = min(self.height, TALLEST_IN_NOTEBOOK) + HEIGHT_AROUND_PICTURE
        return (
            f'<iframe title="Life animation" sandbox="allow-scripts" width="100%" '
            f'height="{height}" style="border: 0" srcdoc="{escape(self.html)}"></iframe>'
        )


def animate(
    cells: Pattern | World,
    generations: int | None = None,
    *,
    every: int = 1,
    delay: float = 0.1,
    view: tuple[int, int, int, int] | None = None,
    **options: Any,
) -> Animation:
    """A player of the present generation and `generations` more, for a notebook.

    Without `generations` it runs until settled, or for 300 frames more. A world is copied, and not
    advanced. `view` fixes the box of cells shown, and other keywords are those of `Recorder`.
    """
    if not isinstance(cells, Pattern | World):
        raise ArgumentError(f"animate takes a Pattern or a World, not {type(cells).__name__}")
    made = []

    def develop(film: Film, run: Run) -> None:
        page = BytesIO()
        write_player(film, run, page)
        made.append(Animation(page.getvalue().decode(), len(film), next(film.images()).height))

    with Run(
        cells.replace() if isinstance(cells, World) else World(cells),
        [Recorder(develop, **options)],
        generations=generations,
        delay=delay,
        every=every,
        view=view,
        registry=Registry(installed=False),
    ) as run:
        run.play(paced=False)
    return made[0]
