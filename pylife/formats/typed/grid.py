"""Grids: rows of any two marks or of numbered states, run together or set apart."""

from __future__ import annotations

import re
from itertools import compress, groupby

from pylife._core.tree import Tree
from pylife.errors import FormatError
from pylife.formats.cells import read_cells
from pylife.formats.content import Content
from pylife.formats.header import Header
from pylife.formats.messages import EXAMPLE_GRID, quoted, showing_example
from pylife.formats.typed import heading
from pylife.formats.typed.lines import is_text, split_fields
from pylife.formats.typed.marks import DEAD, EMPTY_FIELD, Marks
from pylife.formats.typed.rows import Rows
from pylife.values.pattern import Pattern

_NO_SPACES = {ord(" "): None}
_MOST_MARKS = 300  # more than there are states


def detect(content: Content) -> bool:
    """Whether it has rows at all, and is not only prose or a number."""
    with showing_example(EXAMPLE_GRID):
        sample = content.rows.sample()
    is_number = len(sample) == 1 and re.fullmatch("[0-9]*[2-9][0-9]*", sample[0][:40])
    is_ellipsis = sample == ["..."] and bool(content.rows.titles)
    return (
        not (is_number or is_ellipsis)
        and 2 * sum(map(is_text, sample)) < len(sample)
        and "\0" not in content.text
    )


def read(content: Content) -> Pattern:
    with showing_example(EXAMPLE_GRID):
        rows = content.rows
        header = heading.read_notes(content, rows)
        errors = {}
        for separator in rows.separators():
            try:
                return header.pattern(_Grid(rows, separator).tree(header))
            except FormatError as error:
                errors[separator] = error
        # Spaces beside one mark are dead cells, so that reading's complaint is the one that helps.
        marks = set("".join(rows.sample())[:9999])
        raise errors["" if len(marks) == 2 and " " in marks else rows.separators()[0]]


class _Grid:
    """One reading of the rows: with this separator, and a character for each cell."""

    def __init__(self, rows: Rows, separator: str) -> None:
        self._rows, self._separator, self._marks = rows, separator, Marks()
        self._first = heading.count_size_lines(rows.lines, separator)
        title = rows.titles[-1] if rows.titles else ""
        taken, self._lines = heading.without_labels(rows.lines[self._first :], separator, title)
        self._first += taken
        self._row_end = next((end for end in ",;" if _is_row_end(end, self._lines)), "")
        self._cells = [self._compact(line) for line in self._lines]
        if not separator and _is_double_width(self._cells):
            self._cells = [row[::2] for row in self._cells]
        # The row in which each mark first occurs.
        self._used: dict[str, int] = {}
        known = ""
        for index, row in enumerate(self._cells):
            if row.strip(known) and len(known) < _MOST_MARKS:
                self._used |= {mark: index for mark in dict.fromkeys(row) if mark not in known}
                known = "".join(self._used)

    def tree(self, header: Header) -> Tree:
        self._check_marks()
        states = self._marks.states(self._used)
        self._check_titles()
        self._check_lengths(multistate=max(states.values(), default=0) > 1)
        self._check_spacing()
        tags = {ord(mark): _rle_tag(state) for mark, state in states.items()}
        text = "$\n".join([row.translate(tags) for row in self._without_line_spacing()])
        highest = max(1, *states.values()) if states else 1
        if header.rule and highest >= header.rule.states:
            raise FormatError(header.explain_state(highest))
        return read_cells("RLE", text, 0, header, range(highest + 1)).tree

    def _compact(self, line: str) -> str:
        separator = self._separator
        if not separator:
            return line.rstrip().removesuffix(self._row_end)
        # Most large grids have one character in every field, and slicing is fast.
        tight = line if separator == " " or " " not in line else line.translate(_NO_SPACES)
        if separator not in (cells := tight[::2]) and not tight[1::2].strip(separator):
            return cells
        return "".join(map(self._marks.__getitem__, split_fields(line, separator)))

    def _fault(self, index: int, message: str) -> FormatError:
        return FormatError(f"{self._rows.place(self._first + index)}: {message}")

    def _check_marks(self) -> None:
        marks, drawn = self._marks, [mark for mark in self._used if mark != EMPTY_FIELD]
        for mark in drawn:
            meaning = marks.meaning(mark)
            if isinstance(meaning, str) and (len(meaning) > 1 or meaning in "\t,;"):
                raise self._fault(self._used[mark], f"{quoted(meaning)} is not the mark of a cell")
        numbers = "".join(
            f"{value:g}" for value in map(marks.meaning, drawn) if isinstance(value, float)
        )
        if numbers and not numbers.strip("01") and max(map(len, self._cells)) == 1:
            raise FormatError("its fields are whole rows")
        if len(drawn) > 2 and not marks.are_states(drawn):
            one, other = map(marks.describe, drawn[:2])
            odd = next(
                drawn[n] for n in range(2, len(drawn)) if not marks.are_states(drawn[: n + 1])
            )
            message = f"{marks.describe(odd)} is a third mark, after {one} and {other}"
            raise self._fault(self._used[odd], message)

    def _check_titles(self) -> None:
        """A first row with a slip in it must not pass for a title."""
        for title in self._rows.titles:
            fields = split_fields(title[:9999], self._separator)
            known = [self._marks[field] in self._used for field in fields if field.strip()]
            if 2 * sum(known) >= len(known) > 1 and len(fields) in map(len, self._cells[:9]):
                raise FormatError(f"{quoted(title)} could be a title or a row of cells")

    def _check_lengths(self, *, multistate: bool) -> None:
        """Short rows end in dead cells, unless they show that this reading is the wrong one."""
        width = max(map(len, self._cells), default=0)
        for index, (line, row) in enumerate(zip(self._lines, self._cells, strict=True)):
            if 0 < len(row) < width:
                is_gapped = self._separator == " " and (line[0] == " " or "  " in line)
                if is_gapped or (multistate and EMPTY_FIELD not in self._used):
                    raise self._fault(index, f"it has {len(row)} cells, but others have {width}")

    def _check_spacing(self) -> None:
        """With one mark, spaces are dead cells; but they might only be setting cells apart."""
        drawn = self._used.keys() - {" "}
        if len(drawn) != 1 or drawn <= set(DEAD) or (drawn == {"1"} and self._separator):
            return
        if self._separator == " ":
            raise FormatError("its spaces are dead cells")
        mark = min(drawn)
        spaced = not self._separator and any(f"{mark} {mark}" in row for row in self._cells)
        if spaced and len(self._cells) > 1 and not any(mark in row[1::2] for row in self._cells):
            raise FormatError(
                "it is ambiguous: every other column is blank, so those could be dead cells or "
                "only spacing; write dead cells as dots"
            )

    def _without_line_spacing(self) -> list[str]:
        """A blank line is an empty row, except where the other rows spell their dead cells."""
        blanks = [index for index, line in enumerate(self._lines) if not line]
        is_full = len({len(row) for row in self._cells if row}) == 1
        spells_dead = any(mark in DEAD for mark in self._used.keys() - {" ", EMPTY_FIELD})
        if not (blanks and is_full and spells_dead):
            return self._cells
        if len(blanks) > 1 and blanks == list(range(1, len(self._lines), 2)):
            return self._cells[::2]
        if not self._separator:
            return self._cells
        heights = [len(list(rows)) for filled, rows in groupby(self._lines, bool) if filled]
        if len(set(heights)) == 1 and heights[0] > 1:
            message = "a blank line parts it into grids of one size; give one, with no blank line"
            raise self._fault(blanks[0], message)
        return list(compress(self._cells, self._lines))


def _is_double_width(rows: list[str]) -> bool:
    """Whether each cell is drawn as two full blocks, which makes it square in a terminal."""
    return (
        all(row[::2] == row[1::2] for row in rows)
        and any("█" in row for row in rows)
        and any(len(list(same)) % 2 for row, same in groupby(rows) if "█" in row)
        and len(set(rows)) > 1
    )


def _is_row_end(mark: str, lines: list[str]) -> bool:
    return bool(lines) and lines[0].endswith(mark) and not any(mark in x[:-1] for x in lines)


def _rle_tag(state: int) -> str:
    prefix, letter = divmod(state - 1, 24)
    return "." if not state else " pqrstuvwxy"[prefix].strip() + chr(ord("A") + letter)
