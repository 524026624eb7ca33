"""Content: the bytes of a file, with what the bundled readers all need to know about them."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING

import webencodings

from pylife.formats import pastes

if TYPE_CHECKING:
    from pylife.formats.typed.sheet import Sheet
    from pylife.values.rule import Rule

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
        rule: Rule | None = None,
        alive: str | None = None,
    ) -> None:
        self._source, self.path, self.rule, self.alive = source, path, rule, alive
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
        decoded = self._source if isinstance(self._source, str) else _decoded(self._source)
        text = pastes.normalized(decoded)
        self._is_plain_ascii = text is decoded and text.isascii() and len(text) == len(self._source)
        return text

    def as_ascii(self, text: str) -> bytes | bytearray:
        """`text` with one byte for each character, so that an offset means the same in both."""
        if text is self.text and self._is_plain_ascii:
            return self.data
        data = bytearray()
        for piece in pastes.pieces(text):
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
        _, start = pastes.first_row(self.text, "#!")
        return self.text[start : start + _ENOUGH_TO_TELL + 1].partition("\n")[0].rstrip()

    @cached_property
    def sheet(self) -> Sheet:
        """The text as the lines of a typed grid or list."""
        from pylife.formats.typed.sheet import Sheet

        return Sheet(self.text)

    def opens_with(self, signature: str) -> bool:
        """Whether the text starts with `signature`, whatever its case and spaces."""
        return "".join(self.first_line[:40].lower().split()).startswith(signature)


def _decoded(data: bytes) -> str:
    if len(data) <= 16 * _PIECE:
        return str(webencodings.decode(data, "utf-8")[0])
    text, pieces = "", (data[at : at + _PIECE] for at in range(0, len(data), _PIECE))
    for piece in webencodings.iter_decode(pieces, "utf-8")[0]:
        text += piece  # Ctrl-C can act between pieces
    return text
