"""Coordinates: a pair of numbers for each live cell, perhaps under the names of the columns."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import islice

from pylife._core.tree import Tree
from pylife.errors import FormatError
from pylife.formats.cells import read_cells
from pylife.formats.content import Content
from pylife.formats.header import Header
from pylife.formats.messages import EXAMPLE_GRID, quoted, showing_example
from pylife.formats.typed import heading
from pylife.formats.typed.columns import Columns, check_others, find_columns
from pylife.formats.typed.lines import is_sizes, split_fields
from pylife.formats.typed.marks import WORDS, as_number
from pylife.formats.typed.rows import Rows
from pylife.values.arrays import MAX_STATE
from pylife.values.geometry import Cell
from pylife.values.pattern import Pattern

EXAMPLE = "x,y\n1,0\n2,1"
_SQUARE_IN_ORDER = [(0, 0), (1, 0), (0, 1), (1, 1)], [(0, 0), (0, 1), (1, 0), (1, 1)]
_LARGEST_EXACT_FLOAT = 2**53
_ROWS_COMPARED = 1000
_FIELDS_REMEMBERED = 1 << 16
_AROUND_FIELDS = " '\""


def detect(content: Content) -> bool:
    with showing_example(EXAMPLE_GRID):
        rows = content.rows
    if find_columns(rows):
        return True
    separator = rows.separators()[0]
    sample = [fields for line in rows.sample() if (fields := _fields(line[:999], separator))]
    if separator and sample and len(sample[-1]) == 3:
        _check_not_triples(rows, separator)
    pairs = [row for row in sample if len(row) == 2 and None not in map(as_number, row)]
    if not separator or 2 * len(pairs) <= len(sample) - 2 * (len(sample) > 2) or not pairs:
        return False
    # Under a line with its size, two columns of 0 and 1 are a grid if a row occurs twice.
    sizes = heading.count_size_lines(rows.lines, separator)
    lines = [line for line in rows.lines[sizes:] if line]
    if not all(_is_bits(line, separator) for line in lines):
        _check_first_is_no_size(rows, separator)
        return len(pairs) > len(sample) / 2 or all(len(row) <= 2 for row in sample)
    is_distinct = len(set(lines)) == len(lines)
    if any(len(_fields(line, separator)) != 2 for line in lines) or (sizes and not is_distinct):
        return False
    if rows.are_tuples and is_distinct:
        return True
    raise FormatError(
        "it is ambiguous: two columns of 0 and 1 could be coordinates or a grid. For a grid, add a "
        f"column of zeros. For coordinates, name the columns:\n{EXAMPLE}"
    )


def read(content: Content) -> Pattern:
    with showing_example(EXAMPLE):
        rows = content.rows
        separator = rows.separators()[0] or ","
        has_states = all(len(_fields(line, separator)) == 3 for line in rows.sample()[-3:])
        columns = find_columns(rows) or Columns(["x", "y", "state"][: 2 + has_states])
        header = heading.read_notes(content, rows, but=columns.line)
        _check_titles(rows.titles, columns.line, separator)
        first = columns.rows_taken
        # Under names, "1," is a pair that lacks its second number.
        if not (columns.line and separator in "".join(rows.lines[first : first + 1])):
            first += _count_size_lines(rows.lines[first:], separator)
        lines = rows.lines[first:]
        if tree := _read_plain_pairs(lines, columns.names, separator, header):
            return header.pattern(tree)
        cells = _read_cells(rows, first, columns, separator)
        repeats = len(cells) < sum(bool(line.strip(separator)) for line in lines)
        check_others(columns, lines, separator, repeats=repeats, warn=content.warn)
        return header.pattern(Pattern(cells)._tree)


def _check_first_is_no_size(rows: Rows, separator: str) -> None:
    """A first pair that lies beyond all the others, on both axes, could be the grid's size."""
    if rows.is_list or len(rows.lines) < 3 or not is_sizes(rows.lines[0]):
        return
    size, *_ = _numbers(rows.lines[:1], separator)
    if len(size) == 2 and all(
        len(pair) == 2 and all(0 <= at < side for at, side in zip(pair, size, strict=True))
        for pair in _numbers(rows.lines[1:], separator)
    ):
        raise FormatError(
            f"it is ambiguous: {rows.place(0)} could be a cell or the size of the grid. If it "
            f"is the size, delete it. If it is a cell, name the columns:\n{EXAMPLE}"
        )


def _check_not_triples(rows: Rows, separator: str) -> None:
    """Three columns could be a narrow grid of states, or else x, y and state."""
    lines = rows.lines[_count_size_lines(rows.lines, separator) :][-_ROWS_COMPARED:]
    triples = list(_numbers(lines, separator))
    if len(triples) > 1 and len(triples[0]) == 2:
        del triples[0]  # a size
    if not triples or any(len(triple) != 3 for triple in triples):
        return
    xs, ys, states = map(set, zip(*triples, strict=True))
    # Two marks, such as 0 and 255 or -1 and 1, are a grid, unless they count through a square.
    has_two_marks = xs | ys <= {0, 1} or len({abs(value) for value in xs | ys | states} - {0}) < 2
    if has_two_marks and [(x, y) for x, y, _ in triples] not in _SQUARE_IN_ORDER:
        return
    is_distinct = len({(x, y) for x, y, _ in triples}) == len(triples)
    # A list of cells has only the live ones, or else every one of a rectangle.
    is_list = is_distinct and (0 not in states or len(xs) * len(ys) == len(triples))
    if (is_list and len(triples) > 2) or not xs | ys <= set(range(10)):
        raise FormatError(
            "it is ambiguous: three columns of numbers could be coordinates with states, or a "
            "grid. For a grid, add a column of zeros. For coordinates, name the columns:\n"
            "x,y,state\n1,0,1\n2,1,1"
        )


def _numbers(lines: list[str], separator: str) -> Iterator[list[int]]:
    """The numbers of each line that is not blank; none for a line that has anything else."""
    for line in filter(None, lines):
        numbers = [_whole(field) for field in _fields(line[:999], separator)]
        yield [] if None in numbers else [number or 0 for number in numbers]


def _fields(line: str, separator: str) -> list[str]:
    return [field.strip(_AROUND_FIELDS) for field in split_fields(line, separator)]


def _is_bits(line: str, separator: str) -> bool:
    return all(as_number(field) in (0, 1) for field in _fields(line, separator))


def _check_titles(titles: list[str], names: str, separator: str) -> None:
    """A first pair with a slip in it must not pass for a title."""
    for title in titles:
        fields = _fields(title[:999], separator)
        has_number = any(as_number(field) is not None for field in fields)
        is_labelled = separator == " " and re.match(r"(?i)(?!inf|nan|none)[a-z]{3,}:? ", title)
        is_pair = len(fields) == 2 and has_number and not is_labelled
        if is_pair or names in titles[: titles.index(title)]:
            raise FormatError(f"expected two whole numbers, not {quoted(title)}")


def _count_size_lines(lines: list[str], separator: str) -> int:
    """A lone number at the top is a size or a count. Any pair above it is a size too."""
    top = [len(_fields(line, separator)) for line in lines[:2] if is_sizes(line)]
    if len(top) == 2 and top[1] == 1:
        lone = int(re.findall("[0-9]+", lines[1])[0])
        return 2 if top[0] == 1 or lone == sum(map(bool, lines[2:])) else 0
    return int(top[:1] == [1] and is_sizes(lines[0]))


def _read_plain_pairs(
    lines: list[str], names: list[str], separator: str, header: Header
) -> Tree | None:
    """The cells, if the lines are whole numbers that the core's Life 1.06 reader takes."""
    if len(names) != 2:
        return None
    remaining, pieces = iter(lines), []
    while batch := list(islice(remaining, 100_000)):
        pieces.append("\n".join(batch).replace(separator, " "))
    with suppress(FormatError):
        if not any("#" in piece for piece in pieces):
            tree = read_cells("LIFE_106", "\n".join(pieces), 0, header).tree
            if names[0] == "x" or not tree.bounds:
                return tree
            x, y, _, _ = tree.bounds
            return tree.oriented(transpose=True, mirror_x=False, mirror_y=False).moved(y - x, x - y)
    return None


def _read_cells(rows: Rows, first: int, columns: Columns, separator: str) -> dict[Cell, int]:
    cells, names, is_named = {}, columns.names, bool(columns.line)
    x_at, y_at = names.index("x"), names.index("y")
    state_at = names.index("state") if "state" in names else None
    whole = lru_cache(_FIELDS_REMEMBERED)(lambda field: _whole(field.strip(_AROUND_FIELDS)))
    for index, line in enumerate(rows.lines[first:]):
        if not (fields := split_fields(line, separator)):
            continue
        # R and pandas give no name to their column of row numbers.
        if is_named and len(fields) == len(names) + 1 and whole(fields[0]) in (index, index + 1):
            del fields[0]
        fields += [""] * (len(names) - len(fields))
        if len(fields) == len(names):
            x, y = whole(fields[x_at]), whole(fields[y_at])
            state = 1 if state_at is None else whole(fields[state_at])
            if x is not None and y is not None and state is not None and 0 <= state <= MAX_STATE:
                cells[x, y] = state
                continue
        wanted = "two whole numbers" + " and a state" * ("state" in names)
        raise FormatError(f"{rows.place(first + index)}: expected {wanted}, not {quoted(line)}")
    return cells


def _whole(field: str) -> int | None:
    if re.fullmatch("[-+]?[0-9]{1,18}", field):
        return int(field)
    # 1,000 is a thousand to some and one to others.
    if re.fullmatch("[-+]?[0-9]{1,3},[0-9]{3}", field):
        return None
    number = as_number(WORDS.get(field.lower(), field))
    is_whole = number is not None and abs(number) < _LARGEST_EXACT_FLOAT and number.is_integer()
    return int(number or 0) if is_whole else None
