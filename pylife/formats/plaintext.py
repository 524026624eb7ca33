"""Plaintext (`.cells`): a picture in `.` and `O`, under comments that start with `!`."""

import re

from pylife.formats import grids
from pylife.formats.cells import read_cells, write_cells
from pylife.formats.content import Content, at_line, picture, pieces
from pylife.formats.header import Header, marked_lines, note_lines
from pylife.geometry import Cell
from pylife.pattern import Pattern, moved_to, tree_of
from pylife.rules.rule import Rule

# dblife places a picture with its keys for moving the cursor: 19k47h is 19 up and 47 left.
_POSITION = r"(?m)^(?:[0-9]{0,18}[hjkl]){0,9}@![ \t]*$"
_COMMENT = r"(?m)^[ \t]*[#!].*"
_NO_MARKS = dict.fromkeys(map(ord, ".Oo*X0123456789 \t\n"))


def looks_like(line: str) -> bool:
    """Whether a line is a row of a picture. With counts, only . and * tell it from RLE."""
    return bool(
        re.fullmatch("[.Oo*X]+", line)
        or (re.fullmatch("[0-9.Oo*X]+", line) and set(line) & {*".*"})
    )


def detect(content: Content) -> bool:
    """Whether every line is a comment or a row. Other marks are left to the grid reader."""
    line = content.first_data_line
    if not (looks_like(line) or content.opens_with("!") or re.match(_POSITION, line)):
        return False
    marks: set[str] = set()
    is_indented = False
    for piece in pieces(_split_position(content.text)[0]):
        if "#" in piece or "!" in piece:
            if re.search(r"(?m)^[ \t]*#[#.Oo*X]*[ \t]*$", piece) and not _has_words(content):
                return False
            piece = re.sub(_COMMENT, "", piece)
        if piece.translate(_NO_MARKS) or not _is_run_together(piece):
            return False
        is_indented |= " " in piece and bool(re.search(r"(?m)^ +\S", piece))
        marks.update(mark for mark in ".Oo*X" if mark in piece)
    if marks == {"."} and not is_indented:
        # With no live mark in the rows, digits or what look like comments may be the cells.
        return not re.search(r"(?m)^[.#!0-9]*[#!0-9][.#!0-9]*[ \t]*$", content.text)
    # Beside dots, O and X are both alive; by themselves they could be dead and alive.
    return "." in marks if len(marks) > 1 else bool(marks) and not is_indented


def read(content: Content) -> Pattern:
    (text, corner), header = _split_position(content.text), Header(content)
    remarks = [(at, sign + line) for sign in "!#" for at, line in marked_lines(text, sign)]
    for offset, line in sorted(remarks):
        with at_line(text, offset):
            header.add_remark(line)
    text, start = picture(text, comment="!#")
    tree = read_cells("PLAINTEXT", text, start, header).tree
    return header.pattern(tree, *(corner or grids.golly_corner(header.topology)))


def write(pattern: Pattern, rule: Rule) -> bytes:
    lines = note_lines(pattern, name="!Name: ", author="!Author: ", comment="!")
    if rule != Rule("B3/S23"):
        lines.append(f"!Rule: {rule}")
    return write_cells("PLAINTEXT", lines, tree_of(moved_to(pattern)))


def _has_words(content: Content) -> bool:
    """Whether a # line has words, so that bare ones are comments too."""
    return bool(re.search(r"(?m)^[ \t]*#.*[A-NP-WYZa-np-z]", content.text[:100_000]))


def _is_run_together(rows: str) -> bool:
    """Whether no marks are set apart, and every number is a count."""
    if (" " in rows or "\t" in rows) and re.search(r"\S[ \t]+\S", rows):
        return False
    has_digits = any(digit in rows for digit in "0123456789")
    return not (has_digits and re.search(r"(?<![0-9])0|[0-9](?![0-9.Oo*X])", rows))


def _split_position(text: str) -> tuple[str, Cell | None]:
    """The text without the line that places its picture, and that place."""
    line = re.search(_POSITION, text) if "@" in text and "@!" in text else None
    if not line:
        return text, None
    moves = dict.fromkeys("hjkl", 0)
    for count, key in re.findall("([0-9]*)([hjkl])", line[0]):
        moves[key] += int(count or 1)
    corner = moves["l"] - moves["h"], moves["j"] - moves["k"]
    return text[: line.start()] + text[line.end() :], corner
