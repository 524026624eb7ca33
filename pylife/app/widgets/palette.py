"""The app's colours, and painted rows as Textual takes them."""

from __future__ import annotations

from functools import cache

from rich.segment import Segment
from rich.style import Style
from textual.strip import Strip
from textual.theme import Theme

from pylife.app import painting
from pylife.drawing.glyphs import GlyphRun

BACKGROUND, ALIVE, AMBER, BLUE, RED = "#0c1016", "#3ddc97", "#ffc857", "#6cb6ff", "#ff6b6b"

THEME = Theme(
    "pylife",
    primary=ALIVE,
    secondary=BLUE,
    accent=AMBER,
    warning=AMBER,
    error=RED,
    success=ALIVE,
    foreground="#d5dde8",
    background=BACKGROUND,
    surface="#171d27",
    panel="#2a3342",
)

_BY_STATE = ALIVE, "#2f9fd0", "#5567c9", "#63479c", "#4a3060"
_BY_AGE = "#fff6c2", "#b8ec6b", ALIVE, "#25a5b8", "#3f6fd1"
_MARKS = {
    0: BACKGROUND,
    painting.GHOST: AMBER,
    painting.SELECTED: BLUE,
    painting.WALL: "#3b475c",
    painting.PAPER: "#364154",
    painting.TINT: "#1d3557",
    painting.CURSOR: AMBER,
    painting.CURSOR_ON_CELL: "#ffffff",
    painting.ERASING: RED,
}


@cache
def _styles(by_age: bool) -> list[list[Style]]:
    """Indexed by shade, then by background."""
    colors = dict(enumerate(_BY_AGE if by_age else _BY_STATE, 1)) | _MARKS
    ordered = [colors[shade] for shade in range(len(colors))]
    return [[Style(color=front, bgcolor=back) for back in ordered] for front in ordered]


def as_strip(runs: list[GlyphRun], columns: int, by_age: bool = False) -> Strip:
    """One line, padded to `columns`."""
    styles = _styles(by_age)
    segments = [Segment(text, styles[shade][back]) for text, shade, back in runs]
    if spare := columns - sum([len(run[0]) for run in runs]):
        segments.append(Segment(" " * spare, styles[0][0]))
    return Strip(segments, columns)
