"""The names above columns of coordinates, and the columns that are neither x, y nor the state."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, NamedTuple

from pylife.errors import FormatError
from pylife.formats.content import Warn
from pylife.formats.messages import quoted
from pylife.formats.typed.lines import SEPARATORS, split_fields
from pylife.formats.typed.marks import EMPTY_FIELD, WORDS, as_number

if TYPE_CHECKING:
    from pylife.formats.typed.rows import Rows

_MEANINGS = {
    **dict.fromkeys(("x", "col", "cols", "column", "c", "j"), "x"),
    **dict.fromkeys(("y", "row", "rows", "r", "i"), "y"),
    **dict.fromkeys(("state", "value", "alive", "live"), "state"),
    **dict.fromkeys(("", "id", "index"), ""),
}
_TIMES = "generation", "gen", "epoch", "t", "time", "step", "frame", "tick"
_MOST_COLUMNS = 20


class Columns(NamedTuple):
    """Each name is "x", "y", "state", "" for one that means nothing, or else as it is written."""

    names: list[str]
    rows_taken: int = 0
    line: str = ""  # that has the names, if any does

    @property
    def others(self) -> list[int]:
        """The places of the columns whose meaning is not known."""
        return [at for at, name in enumerate(self.names) if name not in _MEANINGS]


def names_in(line: str) -> list[str] | None:
    """The names of the columns, as `Columns` has them, if the line names x and y."""
    text = line[:400].lower().lstrip("#!/%").strip(" ()[]:").rstrip("\t,;")
    given = re.split(r" *[\t,;|] *" if set(text) & set(SEPARATORS) else " +", text)
    given = [field.strip("'\"") for field in given]
    if len(given) > _MOST_COLUMNS or {*"abc"} <= {*given}:  # a sheet's own letters
        return None
    names = [_MEANINGS.get(name, name) for name in given]
    return names if names.count("x") == names.count("y") == 1 else None


def find_columns(rows: Rows) -> Columns | None:
    """The columns, if the first row or a line above it names x and y."""
    above = rows.comments[:20] + rows.titles
    places = [(line, 1) for line in rows.lines[:1]] + [(line, 0) for line in above[::-1]]
    for line, taken in places:
        if names := names_in(line):
            columns = Columns(names, taken, line)
            # Above rows that are set apart in another way, it is a sentence about x and y.
            if not columns.others or taken or is_above_its_rows(line, "".join(rows.lines[:1])):
                return columns
    return None


def is_above_its_rows(line: str, below: str) -> bool:
    """Whether a line names x and y, and the one below has numbers and fields enough for both."""
    if not (re.search("[0-9]", below) and (names := names_in(line))):
        return False
    needed = max(names.index("x"), names.index("y"))
    return any(mark in line and below.count(mark) >= needed for mark in SEPARATORS)


def check_others(
    columns: Columns, lines: list[str], separator: str, *, repeats: bool, warn: Warn | None
) -> None:
    """Refuses an unknown column that could choose among the cells, and warns of the rest.

    `repeats` says whether any cell is listed twice.
    """
    for at in columns.others:
        name, from_end = columns.names[at], at - len(columns.names)
        fields = (split_fields(line, separator) for line in lines if line)
        # A longer row starts with its number, and a shorter one ends in empty fields.
        padded = (row + [""] * (len(columns.names) - len(row)) for row in fields if row)
        texts = {row[from_end].strip(" '\"").lower() for row in padded}
        values = {WORDS.get(text, text) for text in texts}
        numbers = set(map(as_number, values))
        has_dead = 0 in numbers or (1 in numbers and EMPTY_FIELD in values)
        if len(values) > 1 and (has_dead or repeats or name in _TIMES):
            raise FormatError(
                f"its column {quoted(name)} could say which cells are alive, or when; "
                "delete it, or name it state"
            )
        if warn and values - {EMPTY_FIELD}:
            warn(f"the column {quoted(name)} was not read")
