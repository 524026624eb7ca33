"""What an empty board says to a newcomer."""

from __future__ import annotations

from pylife.app.painting import GHOST
from pylife.drawing.glyphs import GlyphRun

WELCOME = (
    "Conway's Game of Life",
    "",
    "click   draw cells    ",
    "i       insert a shape",
    "R       random soup   ",
    "space   start and stop",
    "?       all the keys  ",
)


def with_welcome(rows: list[list[GlyphRun]]) -> list[list[GlyphRun]]:
    """The first steps, written across the middle of an empty board."""
    top, card = (len(rows) - len(WELCOME)) // 2 - 1, ["", *WELCOME, ""]
    width = max(map(len, card)) + 6
    for y, words in enumerate(card, top):
        if 0 <= y < len(rows):
            cells = [GlyphRun(glyph, *run[1:]) for run in rows[y] for glyph in run.text]
            if (left := (len(cells) - width) // 2) >= 0:
                cells[left : left + width] = [
                    GlyphRun(words.center(width), GHOST if y > top + 1 else 1)
                ]
                rows[y] = cells
    return rows
