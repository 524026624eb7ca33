"""From typed text to its rows of cells, apart from the titles and comments around them."""

from __future__ import annotations

import re
from collections.abc import Sequence

from pylife.formats import pastes
from pylife.formats.typed import brackets
from pylife.formats.typed.columns import is_above_its_rows, names_in
from pylife.formats.typed.lines import (
    PUNCTUATION,
    SAMPLED_ROWS,
    SEPARATORS,
    is_heading,
    is_sizes,
    is_text,
    is_wordless_comment,
)

_COMMENT_STARTS = ("#", "!", "//", "%")
_MOST_TITLES = 20
# Each is replaced only if the text holds its sign, since the expressions are slow.
_DECORATIONS = (
    ("\ufe0f", "\ufe0f", ""),  # asks for the emoji form of a square
    ("\ufe0e", "\ufe0e", ""),
    ("│", "│", "|"),
    ("\N{MINUS SIGN}", "\N{MINUS SIGN}", "-"),
    *((quote * 3, rf"(?m)^(?:[\w ]*= *r?)?{quote * 3}\\?|{quote * 3}$", "") for quote in "\"'"),
    ('"', r'(?m)^[ \t]*"([^"\n]+)"[ ,+;]{0,2}$', r"\1"),
    ("'", r"(?m)^[ \t]*'([^'\n]+)'[ ,+;]{0,2}$", r"\1"),
)
_PAIR = r"-?[0-9]+[\t,;]-?[0-9]+[\t,;]*"
_BORDER = r"[ \t]*(?:[+┌├└][-=+─┬┼┴]+[+┐┤┘]|\|(?: ?:?-{3,}:? ?\|)+)"


class Rows:
    """The `lines` that hold cells, the `titles` above them, and `comments` from anywhere."""

    def __init__(self, text: str) -> None:
        listed = brackets.read_list(text)
        self.are_tuples = bool(listed and listed.are_tuples)
        self._unit = "row" if listed else "line"
        self.comments: list[str] = []
        if listed and not all(is_text(line) or is_sizes(line) for line in _filled(listed.heading)):
            listed, self._unit = None, "line"
        self.is_list = bool(listed)
        self.lines = listed.rows if listed else _split_lines(text)
        self._numbers: Sequence[int] = range(1, len(self.lines) + 1)
        if listed:
            self.comments = _filled(listed.heading)
        self._set_text_aside(text)
        self._strip_margins(text)

    def place(self, index: int) -> str:
        return f"{self._unit} {self._numbers[index]}"

    def sample(self) -> list[str]:
        """The last few rows, which are past any sizes and column names."""
        return _filled(self.lines[-SAMPLED_ROWS:])

    def separators(self) -> list[str]:
        """What may be between the fields, likeliest first. "" is for nothing."""
        sample = self.sample()[-max(len(self.sample()) - 2, 1) :]
        found = [mark for mark in SEPARATORS if 2 * sum(mark in x for x in sample) >= len(sample)]
        spaced = sum(" " in line.strip() for line in sample)
        return found[:1] + ([" ", ""] if 2 * spaced >= len(sample) else ["", " "][: 1 + spaced])

    def _keep(self, indices: Sequence[int]) -> None:
        self.lines = [self.lines[index] for index in indices]
        self._numbers = [self._numbers[index] for index in indices]

    def _set_text_aside(self, text: str) -> None:
        boxed = "|" in text or "│" in text
        if boxed or any(start[0] in text for start in _COMMENT_STARTS):
            self._set_comments_aside(boxed=boxed)
        lines, start, end = self.lines, 0, len(self.lines)
        titles = 0
        while start < end and titles < _MOST_TITLES and is_heading(lines, start):
            titles += bool(lines[start])
            start += 1
            if start < end and is_above_its_rows(lines[start - 1], lines[start]):
                break  # which may have words in other columns
        # Text below the cells must be set off by a blank line.
        tail = end
        while tail > max(start, end - SAMPLED_ROWS) and is_heading(lines, tail - 1):
            tail -= 1
            end = end if lines[tail].strip(PUNCTUATION) else tail
        self.titles = [line for line in lines[:start] if line.strip(PUNCTUATION)]
        self.comments += _filled(lines[end:])
        self.lines, self._numbers = lines[start:end], self._numbers[start:end]

    def _set_comments_aside(self, *, boxed: bool) -> None:
        marked = [i for i, x in enumerate(self.lines) if x.lstrip().startswith(_COMMENT_STARTS)]
        comments = {index for index in marked if is_text(self.lines[index], marked=True)}
        if doubtful := set(marked) - comments:
            aside = comments | doubtful
            rest = set("".join(x for i, x in enumerate(self.lines) if i not in aside)[:100_000])
            marks, commented = rest - set(PUNCTUATION), bool(comments)
            comments |= {
                i for i in doubtful if is_wordless_comment(self.lines[i], marks, commented)
            }
        self.comments += [self.lines[index].strip() for index in sorted(comments)]
        if boxed:
            comments |= {i for i, line in enumerate(self.lines) if re.fullmatch(_BORDER, line)}
        if comments:
            self._keep([index for index in range(len(self.lines)) if index not in comments])

    def _strip_margins(self, text: str) -> None:
        """Takes off what all rows start or end with: an indent, the sides of a box, or a $."""
        filled = _filled(self.lines)
        if not filled:
            return
        # Tabs are an indent only before rows that are not single fields.
        blanks = " \t" if all("\t" not in x.strip() and x.strip()[1:] for x in filled[-3:]) else " "
        if all(line[0] in blanks for line in filled):
            indent = min(len(line) - len(line.lstrip(blanks)) for line in filled)
            self.lines, filled = [x[indent:] for x in self.lines], [x[indent:] for x in filled]
        if all(line[0] == line[-1] == "|" for line in filled):
            self.lines = [line[1:-1].rstrip() for line in self.lines]
        elif _are_indented_pairs(filled) and not any(map(names_in, self.titles)):
            self.lines = [line.lstrip("\t,;") for line in self.lines]
        elif "$" in text and not any("$" in line[:-1] for line in filled):
            ended = sum(line[-1] == "$" for line in filled)
            if 2 * ended > len(filled):
                self.lines = [line.removesuffix("$").rstrip() for line in self.lines]


def _filled(lines: list[str]) -> list[str]:
    return [line for line in lines if line and not line.isspace()]


def _are_indented_pairs(lines: list[str]) -> bool:
    """Whether they are two columns of a spreadsheet, after empty ones, and not only 0 and 1."""
    if lines[0][0] not in "\t,;":
        return False
    rows = [line for line in lines if line.strip("\t,;")]
    indent = re.split("[^\t,;]", rows[0], maxsplit=1)[0] if rows else ""
    is_pair = re.compile(indent[:99] + _PAIR).fullmatch
    return all(map(is_pair, rows)) and any(re.search("[2-9]|1[0-9]", row) for row in rows)


def _split_lines(text: str) -> list[str]:
    lines: list[str] = []
    for piece in pastes.pieces(text):
        for sign, decoration, kept in _DECORATIONS:
            if sign[0] in piece and sign in piece:
                piece = re.sub(decoration, kept, piece)
        # A row of empty fields between tabs is not a blank line.
        lines += [line.rstrip(" ") for line in piece.removesuffix("\n").split("\n")]
    # Rows on one line, as in "1,0 2,1" or "0 1 0; 0 0 1".
    if len(filled := _filled(lines[:3])) == 1 and len(lines) < 3:
        if re.match(r"\s*[^\s,;]+[ ,][^;]*[^\s,;] ?;", filled[0]):
            return [row.strip() for row in filled[0].split(";")]
        if re.match(r"\s*-?[0-9]+,-?[0-9]+ +-?[0-9]+,", filled[0]):
            return filled[0].split()
    return lines
