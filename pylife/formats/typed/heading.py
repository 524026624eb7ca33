"""What stands above typed cells: titles, comments, sizes, and a spreadsheet's row numbers."""

from __future__ import annotations

import re

from pylife.formats import notes
from pylife.formats.content import Content
from pylife.formats.header import Header
from pylife.formats.typed.lines import SAMPLED_ROWS, is_sizes, split_fields
from pylife.formats.typed.rows import Rows


def read_notes(content: Content, rows: Rows, *, but: str = "") -> Header:
    """The name, rule and comments that the lines around the rows give."""
    header = Header(content)
    notes.check_count(len(rows.comments))
    for line in rows.titles + rows.comments:
        if line != but:
            header.add_remark(line.strip().rstrip("\t,;"))
    return header


def count_size_lines(lines: list[str], separator: str) -> int:
    """How many lines at the top give the size of the grid below them, with any blank ones."""
    for count in (2, 1):
        top = lines[:count]
        if len(lines) <= count or not all(map(is_sizes, top)):
            continue
        if count == 2 and not any(line.strip("\t ,;").isdecimal() for line in top):
            continue
        start = count + (not lines[count])
        sample = lines[start : start + SAMPLED_ROWS]
        rows = [split_fields(line.rstrip("\t ,;"), separator) for line in sample]
        width = max(map(len, rows), default=0)
        sizes = [int(size) for size in re.findall("[0-9]+", " ".join(top))]
        fits = {len(lines) - start, width} <= set(sizes) or sizes == [len(lines) - start]
        marks = "".join(line[:400] for line in sample)
        if (
            width
            and 0 not in sizes[:2]
            and all(_is_no_row(line, separator, width, marks, fits=fits) for line in top)
        ):
            return start
    return 0


def _is_no_row(line: str, separator: str, width: int, marks: str, *, fits: bool) -> bool:
    """Whether a line of numbers cannot be a row like those of that width and with those marks."""
    fields = split_fields(line.rstrip("\t ,;"), separator)
    if not line.strip("1 "):
        return fits and line.strip() != "1"
    if not all(field.strip().isdecimal() for field in fields if field):
        return fits or " " not in marks or not re.search("[0-9]", marks)
    above_one = any(int(field) > 1 for field in fields if field)
    if not re.search("[1-9]", marks) and re.search(r"[^\s,;0.]", marks):
        return fits or above_one
    if len(fields) == width:
        return fits and width == 2 and above_one
    return fits or (above_one and not re.search("[2-9]", marks))


def without_labels(lines: list[str], separator: str, title: str) -> tuple[int, list[str]]:
    """A grid less the numbers of its columns and rows, as pandas writes them by default.

    The first result is how many lines were taken off the top. `title` is the line above.
    """
    if not separator or len(lines) < 3:
        return 0, lines
    top = [field.strip(' "') for field in split_fields(lines[0], separator)]
    below = split_fields(lines[1], separator)
    has_corner = bool(top) and (top[0] == "" or lines[0].startswith(" "))
    columns = top[1:] if top[:1] == [""] else top
    numbered = len(columns) > 2 - has_corner and _counts_up(columns)
    rows = lines[1:] if numbered else lines
    if not below or not (numbered or re.match('[\t,;]|""', title)):
        return 0, lines
    parts = [row.lstrip(" ").partition(separator) for row in rows]
    if (has_corner or not numbered) and _counts_up([part[0].strip(' "') for part in parts]):
        return int(numbered), [part[2].strip(" ") for part in parts]
    if numbered and not has_corner and not any(re.search("[2-9]", row) for row in rows):
        return 1, rows
    return 0, lines


def _counts_up(fields: list[str]) -> bool:
    return any(fields == [str(n + first) for n in range(len(fields))] for first in (0, 1))
