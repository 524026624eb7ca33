"""Golly's rule files, and the lines of their sections."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from pylife.errors import RuleError

# Before there were .rule files, a @TABLE or a @TREE was a file of its own.
SUFFIXES = ".rule", ".table", ".tree"


class Section:
    """Yields its lines without comments or blanks, and remembers where it has got to."""

    def __init__(self, title: str, first_line: int, lines: list[str]) -> None:
        self.title, self.lines, self.first_line = title, lines, first_line
        self._line: int | None = None

    def __iter__(self) -> Iterator[str]:
        for self._line, line in enumerate(self.lines, self.first_line):  # noqa: B020
            if text := line.partition("#")[0].strip():
                yield text
        self._line = None

    @contextmanager
    def placing_errors(self) -> Iterator[None]:
        """Adds the line, or after the last one the section, to any RuleError."""
        try:
            yield
        except RuleError as error:
            place = f"line {self._line}" if self._line else f"@{self.title}"
            raise RuleError(f"{place}: {error}") from None


def number(text: str, what: str, lowest: int, highest: int) -> int:
    """A whole number within limits. Golly ignores what follows one, as in `8]` or `3 states`."""
    match = re.fullmatch(r"([0-9]{1,9})[^\s\d]*(\s.*)?", text)
    if match and lowest <= int(match[1]) <= highest:
        return int(match[1])
    raise RuleError(f"{what} is a number from {lowest} to {highest}, not {text[:30]!r}")
