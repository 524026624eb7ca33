"""The reading as a grid: rows of any two marks or of numbered states."""

import math
import re
from collections.abc import Sequence
from itertools import groupby, pairwise

from pylife._core.tree import Tree
from pylife.formats.cells import read_cells
from pylife.formats.content import Content, quoted
from pylife.formats.header import Header
from pylife.formats.typed.sheet import (
    ALIVE,
    DEAD,
    EMPTY,
    WORDS,
    MisfitError,
    Reading,
    Sheet,
    as_number,
    fields_of,
)

_SPACING = {"": "run together", " ": "set apart by spaces", "\t": "set apart by tabs"}
_FIRST_STAND_IN = 0xF0000  # private use
_MOST_SPELLINGS = 2000


def read(sheet: Sheet, separator: str, sizes: int, is_named: bool) -> Reading:
    """The grid with that separator, under so many lines of sizes."""
    grid = _Grid(sheet, separator, sizes)
    if separator and not is_named:
        grid.check_not_pairs()
    states = grid.states()
    grid.check_lengths(multistate=max(states.values(), default=0) > 1)
    grid.check_sizes()
    grid.check_titles()
    name = f"a grid with its cells {_SPACING.get(separator, f'set apart by {separator!r}')}"
    if " " in states and not separator:
        name = "a grid whose spaces are dead cells"
    if sizes:
        name += f" under its size on line {sheet.numbers[0]}"
    return Reading(name, grid.tree(states))


class _Marks(dict[str, str]):
    """One character for each field, and the number or text that each stand-in means."""

    def __init__(self) -> None:
        self.meanings: dict[str, float | str] = {digit: int(digit) for digit in "0123456789"}

    def __missing__(self, field: str) -> str:
        if len(self) > _MOST_SPELLINGS:
            raise MisfitError("it has too many different values to be a grid of cells")
        text = field.strip().strip("'\"").strip()
        # A field such as 010 is a whole row.
        number = None if re.match("0[0-9]", text) else as_number(text)
        if text.lower() in WORDS or (len(text) == 1 and number is None):
            mark = WORDS.get(text.lower(), text)
        else:
            value = text if number is None else number
            fresh = chr(_FIRST_STAND_IN + len(self.meanings))
            mark = next((mark for mark, known in self.meanings.items() if known == value), fresh)
            self.meanings[mark] = value
        self[field] = mark
        return mark

    def value(self, mark: str) -> float | str:
        return self.meanings.get(mark, mark)

    def describe(self, mark: str) -> str:
        value = self.value(mark)
        text = value if isinstance(value, str) else f"{value:g}"
        return "an empty field" if mark == EMPTY else quoted(text)

    def are_states(self, marks: Sequence[str]) -> bool:
        """Whether they are all numbers of states, but for a dot that stands for 0."""
        zero = "0" if "0" in marks else "."
        return all(self.value(mark) in range(256) or mark in (zero, EMPTY) for mark in marks)


class _Grid:
    """The `rows`, with a character for each cell, and the marks `used` in order of appearance."""

    def __init__(self, sheet: Sheet, separator: str, sizes: int) -> None:
        self.sheet, self.separator, self.sizes, self.marks = sheet, separator, sizes, _Marks()
        self.first, self.lines = _without_labels(sheet, separator, sizes)
        if not separator:
            self.lines = _without_edges(self.lines)
        self.rows: list[str] = []
        self.used = ""
        for index, line in enumerate(self.lines, self.first):
            self.rows.append(row := self._compact(line))
            if row.strip(self.used):
                for mark in dict.fromkeys(row):
                    self._add_mark(mark, index)
        self.width = max(map(len, self.rows))
        self.drawn = self.used.replace(EMPTY, "")
        self.end = len(sheet.lines)

    def _compact(self, line: str) -> str:
        if not (separator := self.separator):
            return line
        # Most large grids have one character in every field, and slicing is fast.
        if separator == " ":
            cells = line[::2]
            if not line[1::2].strip(" ") and (" " not in cells or self._has_one_mark(line)):
                return cells.replace(" ", EMPTY)
        else:
            tight = line.replace(" ", "")
            if separator not in (cells := tight[::2]) and not tight[1::2].strip(separator):
                return cells
        return "".join(map(self.marks.__getitem__, fields_of(line, separator)))

    def _has_one_mark(self, line: str) -> bool:
        return len({*line, *self.used} - {" ", EMPTY}) < 2

    def _add_mark(self, mark: str, index: int) -> None:
        if mark in self.used:
            return
        marks, drawn = self.marks, self.used.replace(EMPTY, "")
        if isinstance(value := marks.value(mark), str) and (len(value) > 1 or value in "\t,;"):
            raise self.sheet.misfit(index, f"{quoted(value)} is not the mark of a cell")
        if len(drawn) > 1 and not marks.are_states([*drawn, mark]) and mark != EMPTY:
            one, other, third = map(marks.describe, drawn[:2] + mark)
            raise self.sheet.misfit(index, f"{third} is a third mark, after {one} and {other}")
        self.used += mark

    def check_not_pairs(self) -> None:
        """Numbers in one or two columns are no states, and nor are such as 11 and 101 alone."""
        values = [value for value in map(self.marks.value, self.drawn) if value not in (0, 1, 255)]
        numbers = "".join(f"{value:g}" for value in values if not isinstance(value, str))
        indent = min((len(row) - len(row.lstrip(EMPTY)) for row in self.rows if row), default=0)
        is_narrow = self.width - indent < 3
        are_cells = self.sheet.are_tuples and len(set(self.rows)) == len(self.rows)
        if (is_narrow and (numbers or are_cells)) or (numbers and not numbers.strip("01")):
            raise self.sheet.misfit(-1, "its numbers are not a grid of states")

    def states(self) -> dict[str, int]:
        """The state of each mark. Of two, the one that is plainly dead is dead."""
        marks, used = self.marks, self.used
        pair = self.drawn if len(self.drawn) > 1 else used
        values = [marks.value(mark) for mark in used if mark not in DEAD]
        # A mask of 0 and 255 is two marks like any others.
        is_mask = len(used) < 3 and any(value not in range(10) for value in values)
        if values and marks.are_states(used) and not is_mask:
            return {mark: 0 if mark in DEAD else int(marks.value(mark)) for mark in used}
        if {*self.drawn.upper()} <= {"T", "F"}:
            return {mark: int(mark in "Tt") for mark in used}
        dead = next((mark for mark in DEAD if mark in pair), None)
        if (dead in (" ", EMPTY) and re.search("[02-9]", pair)) or {*pair} == {" ", "."}:
            dead = None
        if dead is None and len(pair) > 1:
            one, other = map(marks.describe, sorted(pair))
            message = f"it is ambiguous: either {one} or {other} could be the live mark"
            raise self.sheet.misfit(self.end, message)
        if dead is None and pair not in ALIVE and values != [255]:
            message = f"its only mark is {marks.describe(pair)}, alive or dead"
            raise self.sheet.misfit(self.end, message)
        return {mark: int(mark not in (dead, EMPTY)) for mark in used}

    def check_lengths(self, *, multistate: bool) -> None:
        """Short rows end in dead cells, unless they show that this reading is the wrong one."""
        is_spaced, is_trimmed = self.separator == " ", EMPTY in self.used and "0" not in self.used
        # With one mark, any space that does not part two cells is a dead cell.
        if is_spaced and len(self.drawn) == 1 and self.drawn in self.lines[0] + self.lines[-1]:
            is_regular = not any(line[1::2].strip(" ") for line in self.lines)
            if not is_regular and len(set(self.lines)) > 1:
                raise self.sheet.misfit(-1, "its spaces are dead cells")
        for index, (line, row) in enumerate(zip(self.lines, self.rows, strict=True), self.first):
            if 0 < len(row) < self.width:
                is_gapped = is_spaced and len(self.drawn) > 1 and (line[0] == " " or "  " in line)
                if is_gapped or (multistate and not is_trimmed) or self._is_size(index):
                    message = f"it has {len(row)} cells, but others have {self.width}"
                    raise self.sheet.misfit(index, message)

    def _is_size(self, index: int) -> bool:
        """Whether a short row such as 10, which was not trimmed, is the size of the full rows."""
        sizes = self.sheet.sizes
        return index < len(sizes) and sizes[index][-1] % 10 == 0 and self.width in sizes[index]

    def check_sizes(self) -> None:
        """A line that could be a row is a size only if it is the right one."""
        if not self.sizes:
            return
        sizes, heights = self.sheet.sizes[: self.sizes], self.sheet.heights
        sides = {self.width, len(self.rows), heights[-1] - heights[self.first] + 1}
        given = {number for size in sizes for number in size}
        has_both = self.width in given and len(sides & given) >= min(len(sides), 2)
        is_right = has_both or (len(sizes) == len(sizes[0]) == 1)
        for line, size in zip(self.sheet.lines, sizes, strict=False):
            row = self._compact(line.rstrip("\t,;"))
            is_as_wide = len(row) == self.width and self.marks.are_states(row + self.drawn)
            could_be_row = is_as_wide or not row.strip(self.used + " " * (self.used == "1"))
            could_be_row |= max(given) < self.width and "1" in self.used
            is_right_size = is_right and not sides.isdisjoint(size[:2])
            is_one = max(size) < 2 and (could_be_row or "1" in self.used or not is_right_size)
            if is_one or 0 in size[:2] or (could_be_row and not is_right_size):
                raise self.sheet.misfit(-1, f"{quoted(line)} is not its size")

    def check_titles(self) -> None:
        """A title must be neither a first row with a slip in it, nor the head of another table."""
        for title in self.sheet.titles:
            fields = [x.strip(' "') for x in fields_of(title[:99_999], self.separator)]
            known = [self.marks[field] in self.used for field in fields[:40] if field]
            if 2 * sum(known) >= len(known) > 1 and len(fields) in map(len, self.rows[:9]):
                message = f"{quoted(title)} could be a title or a row of cells"
                raise self.sheet.misfit(self.end, message)
            is_sentence = self.separator in " " or " " in "".join(fields)
            if is_sentence or not 2 < sum(map(bool, fields)) == self.width:
                continue
            stems = {re.sub("^[A-Z]{1,3}$|[0-9_.]", "", field) for field in fields} - {""}
            is_square = math.isqrt(self.width) ** 2 == self.width != len(self.rows)
            if len(stems) > 1 or (is_square and not re.fullmatch("(?i)col.*|.?", "".join(stems))):
                raise self.sheet.misfit(
                    self.end,
                    f"its columns are named {quoted(title)}, as in a table with a board on each "
                    "row; give one board, with a line for each of its rows",
                )

    def tree(self, states: dict[str, int]) -> Tree:
        rows, gaps = self.rows, self._gaps()
        if not self.separator and "█" in self.used and _is_double_width(rows):
            rows = [row[::2] for row in rows]
        tags = {ord(mark): _rle_tag(state) for mark, state in states.items()}
        pairs = zip(rows, [*gaps, 1], strict=True)
        text = "".join([f"{row.translate(tags)}{gap}$\n" for row, gap in pairs])
        known = range(max([1, *states.values()]) + 1)
        return read_cells("RLE", text, 0, Header(Content("")), known).tree

    def _gaps(self) -> list[int]:
        """A blank line is an empty row, except where the other rows spell their dead cells."""
        gaps = [below - above for above, below in pairwise(self.sheet.heights[self.first :])]
        # Empty fields at the ends of rows show that an empty row would have been written out.
        if self.separator.strip() and any(line.endswith(self.separator) for line in self.lines):
            is_blank_dead = {*self.drawn}.isdisjoint(DEAD)
            if is_blank_dead and (at := next((at for at, gap in enumerate(gaps, 1) if gap > 1), 0)):
                message = "it is ambiguous: the blank line above could be an empty row, or nothing"
                raise self.sheet.misfit(self.first + at, message)
        is_full = len({len(row) for row in self.rows if row}) == 1
        if not is_full or {*self.drawn}.isdisjoint(DEAD.replace(" ", "")) or {*gaps} <= {1}:
            return gaps
        if not self.separator and (len(gaps) < 2 or {*gaps} != {2}):
            return gaps
        ends = [at for at, gap in enumerate(gaps, 1) if gap > 1]
        if ends[0] > 1 and len({b - a for a, b in pairwise([0, *ends, len(self.rows)])}) == 1:
            message = "a blank line above parts it into grids of one size; give one grid"
            raise self.sheet.misfit(self.first + ends[0], message)
        return [1] * len(gaps)


def _without_edges(lines: list[str]) -> list[str]:
    """Rows that are run together, less an indent of tabs and a separator at their ends."""
    if lines[0][0] == "\t":
        indent = min(len(line) - len(line.lstrip("\t")) for line in lines)
        lines = [line[indent:] for line in lines]
    return [line.rstrip("\t,; ") for line in lines]


def _without_labels(sheet: Sheet, separator: str, first: int) -> tuple[int, list[str]]:
    """The index of the first row, and the rows less the numbers that pandas and R give them."""
    lines = sheet.lines[first:]
    if not separator:
        return first, lines
    top = [field.strip(' "') for field in fields_of(lines[0], separator)]
    has_corner = top[:1] == [""] or lines[0][0] == " "
    columns = top[1:] if top[:1] == [""] else top
    is_long = len(columns) > 2 - has_corner or (has_corner and columns == ["0"])
    is_numbered = is_long and len(lines) > 1 and _counts_up(columns)
    rows = lines[is_numbered:]
    if has_corner if is_numbered else sheet.titles and re.match('[\t,;]|""', sheet.titles[-1]):
        parts = [row.lstrip(" ").partition(separator) for row in rows]
        if _counts_up([part[0].strip(' "') for part in parts]):
            return first + is_numbered, [part[2].strip(" ") or " " for part in parts]
    elif is_numbered and not any(re.search("[2-9]", row) for row in rows):
        return first + 1, rows
    return first, lines


def _counts_up(fields: list[str]) -> bool:
    return any(fields == [str(n + first) for n in range(len(fields))] for first in (0, 1))


def _is_double_width(rows: list[str]) -> bool:
    """Whether each cell is drawn as two full blocks, which makes it square in a terminal."""
    return (
        all(row[::2] == row[1::2] for row in rows)
        and any(len(list(same)) % 2 for row, same in groupby(rows) if "█" in row)
        and len(set(rows)) > 1
    )


def _rle_tag(state: int) -> str:
    prefix, letter = divmod(state - 1, 24)
    return "." if not state else " pqrstuvwxy"[prefix].strip() + chr(ord("A") + letter)
