"""Single lines of typed text: their fields, and whether they are words, sizes or maybe cells."""

from __future__ import annotations

import re

from pylife.errors import FormatError
from pylife.formats.messages import quoted
from pylife.formats.typed.marks import DEAD, NUMBER, USUALLY_ALIVE, WORDS

SEPARATORS = "\t;|,"
PUNCTUATION = SEPARATORS + " $'\""
SAMPLED_ROWS = 40
_SAMPLED_LENGTH = 400
_SPREADSHEET_ERROR = r"#(?:N/A|[A-Z/0]{3,6}[!?])(?:[\t,;]|$)"


def split_fields(line: str, separator: str) -> list[str]:
    """The fields of a row, less the empty ones at its end."""
    if separator in " ":
        return line.split() if separator else list(line)
    line = line.rstrip(separator + " ")
    if '"' not in line:
        return line.split(separator) if line else []
    import csv

    try:
        return next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    except csv.Error:
        raise FormatError(f"the quotes in {quoted(line)} are malformed") from None


def is_sizes(line: str) -> bool:
    """Whether a line is one, two or three whole numbers."""
    return bool(re.fullmatch(r"\s*[1-9][0-9]{0,8}(?:[\s,;xX\xd7]+[0-9]{1,9}){0,2}[\s,;]*", line))


def is_text(line: str, *, marked: bool = False) -> bool:
    """Whether a line is words, and so cannot be cells. A `marked` one starts as comments do."""
    if marked and re.match(_SPREADSHEET_ERROR, line):
        return False
    start = line[:_SAMPLED_LENGTH]
    if len(line) > _SAMPLED_LENGTH:
        start = re.sub("[\t;|, ][^\t;|, ]{0,40}$", "", start)
    words = [word for word in re.findall(r"[^\W\d_]+", start) if word.lower() not in WORDS]
    # A real word settles it. Two letters could be marks, and e could be an exponent.
    if any(len(set(word)) > 2 and set(word) - set("oOxX") for word in words):
        return True
    fields = re.split("[\t;|, '\"]+", start)
    if all(re.fullmatch(NUMBER, field) or field.lower() in WORDS for field in fields):
        return False
    drawn = [mark for mark in start if mark not in PUNCTUATION]
    kinds = set(drawn)
    if len(kinds) < 2 or (len(kinds) == 2 and _could_be_two_marks(drawn)) or kinds <= set("TFtf"):
        return False
    if not any(set(word) - set("oOxX") for word in words):
        return marked and bool(kinds - set(DEAD + USUALLY_ALIVE + "!")) and len(kinds) > 2
    # A line that is mostly marks is a row with a slip in it.
    return marked or sum(mark in DEAD + USUALLY_ALIVE for mark in drawn) < 0.6 * len(drawn)


def is_wordless_comment(line: str, marks: set[str], among_comments: bool) -> bool:
    """Whether a line such as "#", "####" or "# ---" cannot be a row, given the others' marks."""
    start, rest = line.lstrip()[0], line.lstrip()[1:].rstrip()
    if len(marks) < 2:
        return False
    if not rest.strip(start):
        return start not in marks and (among_comments or not rest)
    is_one_thing = is_sizes(rest) or re.fullmatch(r" +[^\s,;|]{3,}", rest)
    return rest[0] == " " and bool(is_one_thing) and not set(rest) & (marks | {start})


def _could_be_two_marks(drawn: list[str]) -> bool:
    """A name such as B3 or p22 has only two characters too."""
    return any(mark in DEAD for mark in drawn) or (
        len(drawn) > 2 and not any(mark in "23456789" for mark in drawn)
    )


def is_heading(lines: list[str], index: int) -> bool:
    """Whether the line at `index` is blank, a title, or the line under a title."""
    line = lines[index].strip()
    if len(line) > 2 and line[0] in "-=~" and not line.strip(line[0]):
        # It underlines a title, unless the rows are drawn with the same mark.
        below = lines[index + 1 : index + SAMPLED_ROWS]
        titled = any(map(is_text, lines[max(index - 1, 0) : index + 2]))
        return titled and not any(line[0] in row and row.strip() != line for row in below)
    if index == 0 and line and not line.strip("\t,;"):
        # A spreadsheet's empty first row is a row of cells, unless a title follows.
        return is_text(next((row for row in lines[:SAMPLED_ROWS] if row.strip("\t,; ")), ""))
    return not line.strip("\t,;") or is_text(line)
