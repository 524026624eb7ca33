"""Plaintext (`.cells`): a picture in `.` and `O`, under comments that start with `!`."""

from __future__ import annotations

import re
from contextlib import suppress

from pylife.errors import RuleError
from pylife.formats import grids, notes, pastes
from pylife.formats.cells import read_cells, write_cells
from pylife.formats.content import Content
from pylife.formats.header import Header
from pylife.formats.messages import at_line
from pylife.values.pattern import Pattern
from pylife.values.rule import Rule


def looks_like(line: str) -> bool:
    """Whether a line is a row of a picture. With counts, only . and * tell it from RLE."""
    return bool(
        re.fullmatch("[.Oo*X]+", line)
        or (re.fullmatch("[0-9.Oo*X]+", line) and set(line) & {*".*"})
    )


def detect(content: Content) -> bool:
    line = content.first_data_line
    return looks_like(line) or bool(line and content.opens_with("!"))


def read(content: Content) -> Pattern:
    text, header = content.text, Header()
    for offset, line in notes.marked_lines(text, "!"):
        label, value = notes.split_label(line)
        if label == "rule":
            # The line is only a comment, so words that spell no rule stay a comment.
            with suppress(RuleError), at_line(text, offset):
                header.set_rule(value)
                continue
        header.add_comment(line)
    text, start = pastes.picture(text, comment="!")
    tree = read_cells("PLAINTEXT", text, start, header).tree
    return header.pattern(tree, *grids.golly_corner(header.topology))


def write(pattern: Pattern, rule: Rule) -> bytes:
    lines = notes.note_lines(pattern, name="!Name: ", author="!Author: ", comment="!")
    if rule != Rule("B3/S23"):
        lines.append(f"!Rule: {rule}")
    x, y, _, _ = pattern.bbox or (0, 0, 0, 0)
    return write_cells("PLAINTEXT", lines, pattern._tree.moved(-x, -y))
