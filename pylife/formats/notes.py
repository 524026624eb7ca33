"""Names, authors and comments: the lines of a file that are for people."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice

from pylife.errors import LimitError
from pylife.formats.pastes import lines_opening_with
from pylife.text import plain_text
from pylife.values.pattern import Pattern

MAX_LINES = 100_000
# Golly reads 20,000 bytes of a line and takes the rest for cells.
_LONGEST_LINE = 4000
_LABEL = r"(?i)(name|author|rule)[ \t]*:[ \t]*(.*)"


def marked_lines(
    text: str, marker: str, *, unless: str = "", end: int | None = None
) -> Iterator[tuple[int, str]]:
    """The offset of each line that starts with `marker` but not `unless`, and the rest of it."""
    # The search leaves out the bulk of the data.
    last = text.rfind(marker, 0, end)
    if last < 0:
        return
    opening = marker + (f"(?!{unless[1:]})" if unless else "")
    lines = lines_opening_with(opening, text, 0, text.find("\n", last) + 1 or len(text))
    for offset, line in islice(lines, MAX_LINES):
        yield offset, line[0][1:].rstrip()
    if next(lines, None):
        check_count(MAX_LINES + 1)


def check_count(lines: int) -> None:
    """Refuses more lines of notes than the limit."""
    if lines > MAX_LINES:
        raise LimitError(f"a file may have at most {MAX_LINES:,} lines of comments")


def split_label(comment: str) -> tuple[str, str]:
    """("name", "Glider") for "Name: Glider", as formats that have only comments write it."""
    match = re.fullmatch(_LABEL, comment)
    return (match[1].lower(), match[2]) if match else ("", comment)


def note_lines(pattern: Pattern, *, name: str, author: str, comment: str) -> list[str]:
    """The lines for a pattern's notes, given what starts each kind of line."""
    lines = []
    for start, text in ((name, pattern.name), (author, pattern.author)):
        if text:
            first, *rest = _pieces(text)
            lines += [start + first, *(comment + piece for piece in rest)]
    has_labels = name.startswith(comment)
    for text in pattern.comments:
        for piece in (piece for line in text.splitlines() or [""] for piece in _pieces(line)):
            # An indent keeps a comment from being read back as a label.
            lines.append(comment + " " * bool(has_labels and split_label(piece)[0]) + piece)
    return [line.rstrip() for line in lines]


def _pieces(text: str) -> list[str]:
    line = plain_text(text).rstrip()
    return [line[at : at + _LONGEST_LINE] for at in range(0, len(line) or 1, _LONGEST_LINE)]
