"""Golly's rule files, and the lines of their sections."""

import re
from collections.abc import Iterator

from pylife.errors import RuleError

# Before there were .rule files, a @TABLE or a @TREE was a file of its own.
SUFFIXES = ".rule", ".table", ".tree"


class Section:
    """Yields its lines without comments or blanks, and remembers where it has got to."""

    def __init__(self, title: str, first_line: int, lines: list[str]) -> None:
        self.title, self.lines, self.first_line = title, lines, first_line
        self.place = f"@{title}"  # for errors: the line being read, or else the section

    def __iter__(self) -> Iterator[str]:
        for at, line in enumerate(self.lines, self.first_line):
            if text := line.partition("#")[0].strip():
                self.place = f"line {at}"
                yield text
        self.place = f"@{self.title}"


def number(text: str, what: str, lowest: int, highest: int) -> int:
    """A whole number within limits. Golly ignores what follows one, as in `8]` or `3 states`."""
    match = re.fullmatch(r"([0-9]{1,9})[^\s\d]*(\s.*)?", text)
    if match and lowest <= int(match[1]) <= highest:
        return int(match[1])
    raise RuleError(f"{what} is a number from {lowest} to {highest}, not {text[:30]!r}")
