"""Marks: what stands for a cell, and which of them are alive."""

from __future__ import annotations

import re
from collections.abc import Collection

from pylife.errors import FormatError
from pylife.formats.messages import quoted

EMPTY_FIELD = "\0"
DIGITS = "0123456789"
# Of two that look dead, the earlier one is.
DEAD = f".{EMPTY_FIELD} ·∙⋅・_-–—□⬜◻◽▫▢☐░○⚪◦0"
USUALLY_ALIVE = "Oo*Xx#@+1■⬛◼◾▪█▓●⚫•"
WORDS = {
    **dict.fromkeys(("false", "dead", "no", "off", "falsch", "faux", "falso", "onwaar"), "0"),
    **dict.fromkeys(("true", "alive", "live", "yes", "on", "wahr", "vrai", "vero", "waar"), "1"),
    **dict.fromkeys(("verdadero", "verdadeiro"), "1"),
    **dict.fromkeys(("", "none", "null"), EMPTY_FIELD),
}
NUMBER = r"[-+]?(?:[0-9]+[.,]?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
_LONGEST_NUMBER = 100
_MOST_SPELLINGS = 2000
_FIRST_STAND_IN = 0xF0000  # private use


def as_number(field: str) -> float | None:
    """The value of a field such as 1, 1.0, 1,0 or 1e+00."""
    is_number = len(field) < _LONGEST_NUMBER and re.fullmatch(NUMBER, field)
    return float(field.replace(",", ".")) if is_number else None


class Marks(dict[str, str]):
    """One character for each field. Long fields that mean the same get the same stand-in."""

    def __init__(self) -> None:
        self._stand_ins: dict[float | str, str] = {}

    def __missing__(self, field: str) -> str:
        if len(self) > _MOST_SPELLINGS:
            raise FormatError("it has too many different values to be a grid of cells")
        text = field.strip().strip("'\"").strip()
        # A field such as 010 is a whole row, with a separator after it.
        number = None if re.fullmatch("0[01]+", text) else as_number(text)
        if text.lower() in WORDS:
            mark = WORDS[text.lower()]
        elif number is not None and number in range(10):
            mark = str(int(number))
        elif len(text) == 1:
            mark = text
        else:
            fresh = chr(_FIRST_STAND_IN + len(self._stand_ins))
            mark = self._stand_ins.setdefault(text if number is None else number, fresh)
        self[field] = mark
        return mark

    def meaning(self, mark: str) -> float | str:
        """The number or the text that a mark stands for."""
        for meaning, stand_in in self._stand_ins.items():
            if stand_in == mark:
                return meaning
        return int(mark) if mark in DIGITS else mark

    def describe(self, mark: str) -> str:
        meaning = self.meaning(mark)
        if mark == EMPTY_FIELD:
            return "an empty field"
        return quoted(meaning if isinstance(meaning, str) else f"{meaning:g}")

    def are_states(self, used: Collection[str]) -> bool:
        """Whether the marks are all numbers of states, but for one that stands for 0."""
        values = [self.meaning(mark) for mark in used if mark not in (".", EMPTY_FIELD)]
        # A mask of 0 and 255 is two marks like any others.
        is_mask = len(used) == 2 and any(value not in range(10) for value in values)
        return not is_mask and all(value in range(256) for value in values)

    def states(self, used: Collection[str]) -> dict[str, int]:
        """The state of each mark in use. There are two of them at most, or they are states."""
        drawn = set(used) - {EMPTY_FIELD}
        dead = next((mark for mark in DEAD if mark in (drawn if len(drawn) > 1 else used)), None)
        if (dead in (" ", EMPTY_FIELD) and drawn == {"0"}) or set(used) == {" ", "."}:
            dead = None
        elif set(used) != {".", "0"} and self.are_states(used):
            return {mark: 0 if mark in DEAD else int(self.meaning(mark)) for mark in used}
        elif {mark.upper() for mark in drawn} == {"T", "F"}:
            dead = min(drawn, key=str.upper)
        elif len(used) == 1 and dead is None:
            if not drawn <= set(USUALLY_ALIVE):
                raise FormatError(f"its only mark is {self.describe(min(used))}, alive or dead")
            return dict.fromkeys(used, 1)
        if dead is None:
            one, other = map(self.describe, sorted(drawn if len(drawn) > 1 else used))
            raise FormatError(f"it is ambiguous: either {one} or {other} could be the live mark")
        return {mark: int(mark not in (dead, EMPTY_FIELD)) for mark in used}
