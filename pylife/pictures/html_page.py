"""The player: one offline page, for files and for notebooks."""

import json
import os
from base64 import b64encode
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from html import escape
from io import BytesIO
from itertools import pairwise
from pathlib import Path
from string import Template
from typing import Any, BinaryIO

from pylife.drawable import Drawable
from pylife.drawing.ansi import png_bytes
from pylife.errors import ArgumentError, LimitError
from pylife.old_pickles import public
from pylife.pattern import Pattern
from pylife.pictures.film import Film
from pylife.pictures.framing import snapshot
from pylife.pictures.recorder import MOST_FRAMES, Recorder
from pylife.plugin_api.loop import Run
from pylife.plugin_api.registry import Registry, installed
from pylife.rules.rule import Rule
from pylife.text import plain_text
from pylife.topology import Bounded
from pylife.world import Generation, World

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


def _film(
    frames: Sequence[Pattern], world_options: dict[str, Any], plugin: object, **settings: Any
) -> None:
    """A world's run from a lone frame, or else the user's own frames. `settings` are a Run's."""
    worlds = (World(cells, **world_options) for cells in frames)
    with Run(next(worlds), [plugin], registry=Registry(installed=False), **settings) as run:
        if len(frames) == 1:
            run.play(paced=False)
            return
        run.emit()
        for run.world in worlds:
            run.emit()


@public
@dataclass(frozen=True)
class Animation:
    """A player that a notebook displays. `html` is the whole page."""

    html: str = field(repr=False)
    frames: int
    height: int
    # Plain data, for pickles. Those from 0.2.0 have neither.
    _still: bytes = field(default=b"", repr=False, compare=False)
    _script: tuple[Any, ...] = field(default=(), repr=False, compare=False)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes it in the format of the file's suffix, such as .gif, .png or .html."""
        if not self._script:
            raise ArgumentError("this animation holds only its page: write its `html` to a file")
        frames, world_options, options, settings = self._script
        plugin, _ = installed().renderer_for(None, Path(path)).plugin_and_unused(options)
        _film(frames, world_options, plugin, output=path, **settings)

    def _repr_png_(self) -> bytes | None:
        return self._still or None

    def _repr_html_(self) -> str:
        # A frame of its own keeps each player apart from the others, and from the notebook.
        # It covers the still, which is what a notebook that is not trusted leaves.
        height = min(self.height, TALLEST_IN_NOTEBOOK) + HEIGHT_AROUND_PICTURE
        return (
            f'<div style="position: relative; height: {height}px; overflow: hidden">'
            f'<img alt="Life" src="data:image/png;base64,{b64encode(self._still).decode()}">'
            f'<iframe title="Life animation" sandbox="allow-scripts" width="100%" height="100%" '
            f'style="border: 0; position: absolute; inset: 0" srcdoc="{escape(self.html)}">'
            "</iframe></div>"
        )


def _own_frames(frames: Iterable[Any]) -> list[Pattern]:
    """An array is shown whole. Unless their generations rise, frames are numbered from 0."""
    if isinstance(frames, str | bytes) or not isinstance(frames, Iterable):
        kind = type(frames).__name__
        raise ArgumentError(f"animate takes a Pattern, a World or some frames, not {kind}")
    found: list[Pattern] = []
    for frame in frames:
        if len(found) > MOST_FRAMES:
            raise LimitError(f"an animation takes up to {MOST_FRAMES:,} frames")
        if isinstance(frame, Drawable | Generation):
            found.append(snapshot(frame))
        else:
            cells = Pattern.from_array(frame)
            found.append(cells.replace(topology=Bounded(len(frame[0]), len(frame))))
    if not found:
        raise ArgumentError("there are no frames to animate")
    states = max(cells.state_count for cells in found)
    decaying = Rule(f"B/S/C{states}") if states > 2 else None  # only to give each state a colour
    rise = all(one.epoch < other.epoch for one, other in pairwise(found))
    return [
        cells.replace(rule=cells.rule or decaying, epoch=cells.epoch if rise else at)
        for at, cells in enumerate(found)
    ]


def animate(
    cells: Pattern | World | Iterable[Any],
    generations: int | None = None,
    *,
    every: int = 1,
    delay: float = 0.1,
    view: tuple[int, int, int, int] | None = None,
    **options: Any,
) -> Animation:
    """A player of the present generation and `generations` more, for a notebook.

    Without `generations` it runs until settled, or for 300 frames more. A world is copied, and not
    advanced. An array [t, y, x], or any iterable of arrays or Patterns, is played as it is.
    `view` fixes the box of cells shown, and other keywords are those of `Recorder`.
    """
    if isinstance(cells, Pattern | World):
        frames = [snapshot(cells)]
    elif generations is not None or every != 1:
        raise ArgumentError("frames are played as they are: slice them to show fewer")
    else:
        frames = _own_frames(cells)
        generations = len(frames) - 1
    world_options = cells._options if isinstance(cells, World) else {}
    settings = {"generations": generations, "every": every, "delay": delay, "view": view}
    settings["until_settled"] = generations is None  # or a PNG would be a still
    script, made = (frames, world_options, options, settings), []

    def develop(film: Film, run: Run) -> None:
        page, first = BytesIO(), next(film.images())
        write_player(film, run, page)
        html = page.getvalue().decode()
        made.append(Animation(html, len(film), first.height, png_bytes(first), script))

    _film(frames, world_options, Recorder(develop, **options), **settings)
    return made[0]
