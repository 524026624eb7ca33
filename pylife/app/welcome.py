"""What an empty board says to a newcomer."""

from __future__ import annotations

from pylife.app.board_text import Row, cropped
from pylife.app.colors import GHOST
from pylife.drawing.glyphs import GlyphRun

WELCOME = (
    "Conway's Game of Life",
    "",
    "click   draw cells    ",
    "i       insert a shape",
    "R       random soup   ",
    "space   start and stop",
    "t       show the rules",
    "?       all the keys  ",
)


def with_welcome(rows: list[Row], columns: int) -> list[Row]:
    """The first steps, written across the middle of an empty board."""
    top, card = (len(rows) - len(WELCOME)) // 2 - 1, ["", *WELCOME, ""]
    width = max(map(len, card)) + 6
    left = (columns - width) // 2
    for y, words in enumerate(card, top):
        if 0 <= y < len(rows) and left >= 0:
            text = GlyphRun(words.center(width), GHOST if y > top + 1 else 1)
            rows[y] = [*cropped(rows[y], 0, left), text, *cropped(rows[y], left + width, columns)]
    return rows
