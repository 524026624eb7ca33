"""Content: the bytes of a file, with what the bundled readers all need to know about them."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING

import webencodings

from pylife.formats import pastes

if TYPE_CHECKING:
    from pylife.formats.typed.rows import Rows

_ENOUGH_TO_TELL = 1000
_PIECE = 1 << 20


class Content(bytes):
    """Bytes that are decoded once, however many formats look at them."""

    path = ""
    warn: Callable[[str], None] | None = None

    @classmethod
    def of(cls, data: bytes | str) -> Content:
        if isinstance(data, Content):
            return data
        if isinstance(data, bytes):
            return cls(data)
        content = cls(data, "utf-8", "replace")
        content.text = pastes.normalized(data)
        return content

    def excerpt(self, text: str) -> Content:
        """A part of the same file."""
        part = Content.of(text)
        part.path, part.warn = self.path, self.warn
        return part

    @cached_property
    def text(self) -> str:
        if len(self) <= 16 * _PIECE:
            return pastes.normalized(webencodings.decode(self, "utf-8")[0])
        text, pieces = "", (self[at : at + _PIECE] for at in range(0, len(self), _PIECE))
        for piece in webencodings.iter_decode(pieces, "utf-8")[0]:
            text += piece  # Ctrl-C can act between pieces
        return pastes.normalized(text)

    def as_ascii(self, text: str) -> bytes | bytearray:
        """`text` with one byte for each character, so that an offset means the same in both."""
        is_whole = text is self.text and len(text) == len(self)
        if is_whole and text.isascii() and ord("\r") not in self:
            return self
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
        line = re.search(rf"(?m)^[ \t]*([^#!\s].{{0,{_ENOUGH_TO_TELL}}})", self.text)
        return line[1].rstrip() if line else ""

    @cached_property
    def rows(self) -> Rows:
        """The text as the rows of a typed grid or list."""
        from pylife.formats.typed.rows import Rows

        return Rows(self.text)

    def opens_with(self, signature: str) -> bool:
        """Whether the text starts with `signature`, whatever its case and spaces."""
        return "".join(self.first_line[:40].lower().split()).startswith(signature)
