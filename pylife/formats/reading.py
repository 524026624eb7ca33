"""From a file or a paste to a Pattern. The content decides the format, never the name."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from typing import IO

import webencodings

from pylife.errors import ArgumentError, FormatError
from pylife.formats import apgcode, files, life10x, macrocell, mcell, pastes, plaintext, rle
from pylife.formats.places import prefixing_errors, quoted
from pylife.values.pattern import Pattern

Reader = Callable[[str], Pattern]

_SIGNATURES: dict[str, Reader] = {
    "[m2]": macrocell.read,
    "#mcell": mcell.read,
    "#life1.05": life10x.read_blocks,
    "#life1.06": life10x.read_pairs,
}
_ENOUGH_TO_TELL = 1000


def read(source: files.Path | IO[bytes]) -> Pattern:
    """The pattern in a file, given by its path or opened in binary mode."""
    if hasattr(source, "read"):
        name = str(getattr(source, "name", "input"))
        with files.reporting("read", name), prefixing_errors(name):
            return parse(files.read_whole(source))  # type: ignore[arg-type]
    name = files.path_text(source)
    if ("\n" in name or name.endswith("!")) and not os.path.lexists(name):
        raise ArgumentError("read() takes a path; use parse() for the text of a pattern")
    with files.reporting("read", name), open(name, "rb") as file:
        return read(file)


def parse(text: str | bytes) -> Pattern:
    """The pattern in a piece of text, or in the bytes of a file."""
    if isinstance(text, bytes | bytearray | memoryview):
        text, _ = webencodings.decode(files.decompressed(bytes(text)), "utf-8")
    if not isinstance(text, str):
        raise ArgumentError(f"parse() takes text, not {type(text).__name__}; read() takes a path")
    files.check_size(len(text))
    text = pastes.normalized(text)
    for start, block in pastes.code_blocks(text):
        # A block that follows a pattern is a part of its notes.
        if rle.find_header(text[:start]):
            break
        if reader := _recognize(block):
            return reader(block)
    if reader := _recognize(text):
        return reader(text)
    if line := _first_data_line(text):
        raise FormatError(f"this is in no known pattern format; it starts {quoted(line)}")
    raise FormatError("it holds no pattern")


def _recognize(text: str) -> Reader | None:
    first = re.search(r"\S.{0,20}", text)
    opening = "".join(first[0].lower().split()) if first else ""
    signed = next((_SIGNATURES[key] for key in _SIGNATURES if opening.startswith(key)), None)
    # Some programs put an RLE pattern under a "#Life" line.
    if signed and not opening.startswith("#life"):
        return signed
    if rle.find_header(text):
        return rle.read
    if signed:
        return signed
    line = _first_data_line(text)
    if apgcode.looks_like(line):
        return apgcode.read
    marked = rle.has_markers(text)
    if line and opening.startswith("!") and (plaintext.looks_like(line) or not marked):
        return plaintext.read
    if plaintext.looks_like(line) and not marked:
        return life10x.read_blocks if opening.startswith("#") else plaintext.read
    if rle.looks_like(line) and (marked or re.search("[0-9]", line)):
        return rle.read
    return None


def _first_data_line(text: str) -> str:
    line = re.search(rf"(?m)^[ \t]*([^#!\s].{{0,{_ENOUGH_TO_TELL}}})", text)
    return line[1].rstrip() if line else ""
