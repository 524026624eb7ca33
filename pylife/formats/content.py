"""A file's bytes or a paste's text: cleaning it of forum tags, fences and indents for the readers,
and saying where in it something is wrong."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING

import webencodings

from pylife.errors import ArgumentError, FormatError, LifeError
from pylife.rules.rule import Rule

if TYPE_CHECKING:
    from pylife.formats.typed.sheet import Sheet


Warn = Callable[[str], None]

_ENOUGH_TO_TELL = 1000
_PIECE = 1 << 20


class Content:
    """A file's bytes or a paste's text, decoded once however many formats look at it.

    `warn`, `rule` and `alive` are as `read` was given them.
    """

    def __init__(
        self,
        source: bytes | str,
        path: str = "",
        warn: Warn | None = None,
        rule: Rule | str | None = None,
        alive: str | None = None,
    ) -> None:
        self._source, self.path, self.alive = source, path, alive
        self.rule = None if rule is None else Rule(rule)
        self.warn: Warn = warn or (lambda message: None)

    def excerpt(self, text: str) -> Content:
        """A part of the same file."""
        return Content(text, self.path, self.warn, self.rule, self.alive)

    @cached_property
    def data(self) -> bytes:
        source = self._source
        return source.encode("utf-8", "replace") if isinstance(source, str) else source

    @cached_property
    def text(self) -> str:
        source = self._source
        decoded = source if isinstance(source, str) else webencodings.decode(source, "utf-8")[0]
        text = normalized(decoded)
        self._is_plain_ascii = text is decoded and text.isascii() and len(text) == len(source)
        return text

    def as_ascii(self, text: str) -> bytes | bytearray:
        """`text` with one byte for each character, so that an offset means the same in both."""
        if text is self.text and self._is_plain_ascii:
            return self.data
        data = bytearray()
        for piece in pieces(text):
            data += piece.encode("ascii", "replace")
        return data

    @cached_property
    def first_line(self) -> str:
        """The start of the first line that is not blank."""
        line = re.search(rf"\S.{{0,{_ENOUGH_TO_TELL}}}", self.text)
        return line[0].rstrip() if line else ""

    @cached_property
    def first_data_line(self) -> str:
        """As `first_line`, passing over those that start with # or !."""
        _, start = first_row(self.text, "#!")
        return self.text[start : start + _ENOUGH_TO_TELL + 1].partition("\n")[0].rstrip()

    @cached_property
    def sheet(self) -> Sheet:
        """The text as the lines of a typed grid or list."""
        from pylife.formats.typed.sheet import Sheet

        return Sheet(self.text)

    def opens_with(self, signature: str) -> bool:
        """Whether the text starts with `signature`, whatever its case and spaces."""
        return "".join(self.first_line[:40].lower().split()).startswith(signature)


_MOST_BLOCKS_TRIED = 20
_REPLACEMENTS = {
    "\r\r\n": "\n",  # from Python's csv module on Windows
    "\r\n": "\n",
    "\r": "\n",
    **dict.fromkeys("\xa0\u2002\u2003\u2007\u2009\u202f\u3000", " "),
    # Byte-order marks left by joining files, break hints from web pages, and DOS's end of file.
    **dict.fromkeys("\ufeff\u200b\x1a", ""),
}
# A comment line matches as a whole, so that the tags it may mention are passed over, and so do
# blank lines.
_MARKER = (
    r"(?im)^[ \t]*[#!].*|\n\s*(?=\n)"
    r"|(?P<open>\[code(?:=[^\]\n]{0,40})?\])|(?P<close>\[/code\])"
    r"|(?P<fence>^[ \t]*(?:```+|~~~+)(?: ?[\w+-]*[ \t]*$)?|```+)"
)


def normalized(text: str) -> str:
    """`text` with one kind of line end and one kind of space."""
    # Looking for one character is several times faster than replacing nothing.
    present = {sign for sign in {odd[0] for odd in _REPLACEMENTS} if sign in text}
    if not present:
        return text
    result = ""
    for piece in pieces(text):
        for odd, usual in _REPLACEMENTS.items():
            if odd[0] in present and odd[0] in piece:
                piece = piece.replace(odd, usual)
        result += piece  # grows in place, where one long join would hold up Ctrl-C
    return result


def pieces(text: str) -> Iterator[str]:
    """`text` in runs of whole lines, short enough for Ctrl-C to act between them."""
    start = 0
    while start < len(text):
        end = text.find("\n", start + _PIECE) + 1 or len(text)
        yield text[start:end]
        start = end


def lines_opening_with(
    opening: str, text: str, start: int = 0, end: int | None = None
) -> Iterator[tuple[int, re.Match[str]]]:
    """The offset of each line that opens with an expression, after any indent, and the rest of it.

    This passes over blank lines and data far faster than an expression that starts with ^.
    """
    for found in re.compile(opening + ".*").finditer(
        text, start, len(text) if end is None else end
    ):
        line = text.rfind("\n", 0, found.start()) + 1
        if line >= start and not text[line : found.start()].strip(" \t"):
            yield line, found


def first_row(text: str, comment: str) -> tuple[int, int]:
    """The start of the first line that is neither blank nor a comment, and of its text."""
    for line, found in lines_opening_with(rf"[^{comment}\s]", text):
        return line, found.start()
    return len(text), len(text)


def code_blocks(text: str) -> Iterator[tuple[int, str]]:
    """Where each fenced or tagged block starts, and its text, with its line numbers kept."""
    for start, end in islice(_block_extents(text), _MOST_BLOCKS_TRIED):
        yield start, "\n" * text.count("\n", 0, start) + text[start:end]


def without_tags(text: str) -> str:
    """`text` with its lines in place, less any forum tags."""
    return re.sub(r"(?i)\[/?code[^\]\n]{0,41}\]", "", text) if "[" in text else text


def picture(text: str, *, comment: str) -> tuple[str, int]:
    """`text` without the indent that the rows of its picture share, and where they start."""
    rows = re.compile(rf"(?m)^([ \t]*)[^{comment}\s]")
    start, _ = first_row(text, comment)
    if not text.startswith((" ", "\t"), start):
        return text, start
    indent = min(rows.findall(text, start), key=len)
    return text[:start] + re.sub(f"(?m)^{indent}", "", text[start:]), start


def _block_extents(text: str) -> Iterator[tuple[int, int]]:
    # The expression is slow, so keep it off the bulk of a large file.
    reach = text.rfind("[") + 2
    last = max(*map(text.rfind, "`~"), *(text.rfind(tag, 0, reach) for tag in ("[c", "[C", "[/")))
    if last < 0:
        return
    start, end = None, text.find("\n", last) + 1 or len(text)
    for marker in re.compile(_MARKER).finditer(text, 0, end):
        if marker["open"] or (marker["fence"] and start is None):
            start = marker.end()
        elif marker["close"] or marker["fence"]:
            yield start or 0, marker.start()
            start = None
    if start is not None:
        yield start, len(text)


EXAMPLE_GRID = ".O.\n..O\nOOO"
_LONGEST_QUOTED = 40


def quoted(text: str) -> str:
    """The start of `text` in quotes, with any control characters spelled out."""
    return repr(text[:_LONGEST_QUOTED] + "..." * (len(text) > _LONGEST_QUOTED))


def line_number(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1


@contextmanager
def prefixing_errors(place: str | Callable[[], str]) -> Iterator[None]:
    """Puts `place` before the message of any error about the content that the block raises."""
    try:
        yield
    except LifeError as error:
        if isinstance(error, ArgumentError | OSError):
            raise
        place = place if isinstance(place, str) else place()
        raise type(error)(f"{place if place.isprintable() else repr(place)}: {error}") from None


def at_line(text: str, offset: int) -> AbstractContextManager[None]:
    """As `prefixing_errors`, with the line that holds `offset`."""
    return prefixing_errors(lambda: f"line {line_number(text, offset)}")


@contextmanager
def showing_example(example: str = EXAMPLE_GRID) -> Iterator[None]:
    """Ends any refusal that the block raises with the lines of a file that would be read."""
    try:
        yield
    except FormatError as error:
        if "\n" in str(error):
            raise
        raise FormatError(f"{error}. This would work:\n{example}") from None
