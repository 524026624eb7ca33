"""The board's colours. A pixel is a shade: one of the rule's colours, or above those, a mark's."""

from __future__ import annotations

from functools import lru_cache

from pylife.drawing.palette import Color, Palette, mix, parse_color
from pylife.values.rule import Rule

BACKGROUND, GREEN, AMBER, BLUE, RED = "#0c1016", "#3ddc97", "#ffc857", "#6cb6ff", "#ff6b6b"
TEXT = "#d5dde8"

CELL_COLORS = 240
(
    GHOST,
    SELECTED,
    EDGE,
    DOT,
    TINT,
    CURSOR,
    CURSOR_ON_CELL,
    ERASING,
    EMPTY_CELL,
    BEING_BORN,
    DYING,
    DARK_TEXT,
    FAINT_TEXT,
    LIGHT_TEXT,
) = range(CELL_COLORS, CELL_COLORS + 14)

# Each mark's colour, and how much of it is mixed into the board's background.
_MARKS = {
    GHOST: (AMBER, 1),
    SELECTED: (BLUE, 1),
    EDGE: ("#7f93b5", 0.42),
    DOT: ("#7f93b5", 0.37),
    TINT: ("#3f7fe0", 0.33),
    CURSOR: (AMBER, 1),
    CURSOR_ON_CELL: ("#ffffff", 1),
    ERASING: (RED, 1),
    EMPTY_CELL: ("#a0a0a0", 0.13),  # any bluer, and a terminal of 256 colours shows it as black
    BEING_BORN: (GREEN, 0.33),
    DYING: (RED, 0.9),
    DARK_TEXT: (BACKGROUND, 1),
    FAINT_TEXT: ("#7f93b5", 0.9),
    LIGHT_TEXT: ("#ffffff", 1),
}


def palette_of(rule: Rule | None, states: int = 2) -> Palette:
    dead = None if rule and rule.colors else BACKGROUND
    return Palette.of(rule, dead=dead, states=states, most=CELL_COLORS)


@lru_cache(maxsize=8)
def with_marks(cells: tuple[Color, ...]) -> tuple[Color, ...]:
    """The colour of every shade, given those of the cells."""
    unused = cells[:1] * (CELL_COLORS - len(cells))
    marks = (mix(cells[0], parse_color(color), share) for color, share in _MARKS.values())
    return *cells, *unused, *marks
