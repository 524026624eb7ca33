"""Asking the terminal what images it takes, and how large they may be."""

from __future__ import annotations

import os
import re
from typing import NamedTuple

from pylife import drawing

PATIENCE_SECONDS = 2  # for a terminal at the far end of a slow line
_USUAL_CHARACTER = 8, 16
_KITTY_QUESTION = "\x1b_Gi=31,s=1,v=1,a=q,t=d,f=24;AAAA\x1b\\"  # would it take this image?
_QUESTIONS = (
    "\x1b[16t"  # a character's size
    "\x1b[?1;1;0S\x1b[?2;1;0S"  # how many colours, and how many pixels, a sixel image may have
    "\x1b[c"  # the features. Every terminal answers this one, so it marks the end
)
_FEATURES = re.compile(r"\x1b\[\?([\d;]*)c")


class Abilities(NamedTuple):
    protocols: tuple[str, ...] = ()  # the best first
    character: tuple[int, ...] = _USUAL_CHARACTER  # its width and height in pixels
    sixel_colors: int = 256
    largest_sixel: tuple[int, ...] = ()


def in_multiplexer() -> bool:
    """tmux and screen take any message of kitty's protocol for the pane's new title."""
    return bool(os.getenv("TMUX")) or os.getenv("TERM", "").startswith(("tmux", "screen"))


def ask() -> Abilities:
    """What the terminal on standard output says of itself."""
    questions = _QUESTIONS if in_multiplexer() else _KITTY_QUESTION + _QUESTIONS
    text = drawing.ask_terminal(questions, _FEATURES.pattern, PATIENCE_SECONDS)
    drawing.write("\r\x1b[K")  # some terminals print a question that they do not know

    def numbers(pattern: str) -> tuple[int, ...]:
        found = re.search(pattern.replace("N", r"([1-9]\d{0,4})"), text)
        return tuple(map(int, found.groups())) if found else ()

    features = _FEATURES.search(text)
    has = {
        "kitty": "\x1b_Gi=31;OK" in text,
        "sixel": features and "4" in features[1].split(";")[1:],
    }
    return Abilities(
        tuple(name for name, found in has.items() if found),
        numbers(r"\x1b\[6;N;Nt")[::-1] or _USUAL_CHARACTER,
        min((*numbers(r"\x1b\[\?1;0;NS"), 256)),
        numbers(r"\x1b\[\?2;0;N;NS"),
    )


def measure(abilities: Abilities) -> tuple[int, int, int, int]:
    """The columns and lines that the terminal has now, and a character's width and height."""
    (columns, lines), (width, height) = os.get_terminal_size(), drawing.window_pixels()
    columns, lines = columns or 80, lines or 24
    across, down = abilities.character
    return columns, lines, width // columns or across, height // lines or down
