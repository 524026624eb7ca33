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
from pylife.formats.typed.lines import is_sizes, split_fields
from pylife.formats.typed.marks import WORDS, as_number
from pylife.formats.typed.rows import Rows
from pylife.values.arrays import MAX_STATE
from pylife.values.geometry import Cell
from pylife.values.pattern import Pattern

EXAMPLE = "x,y\n1,0\n2,1"
_COLUMNS = {
    **dict.fromkeys(("x", "col", "cols", "column", "c", "j"), "x"),
    **dict.fromkeys(("y", "row", "rows", "r", "i"), "y"),
    **dict.fromkeys(("state", "value", "alive", "live"), "state"),
    **dict.fromkeys(("", "id", "index"), ""),
}
_LARGEST_EXACT_FLOAT = 2**53
_ROWS_COMPARED = 1000
_FIELDS_REMEMBERED = 1 << 16
_AROUND_FIELDS = " '\""


def detect(content: Content) -> bool:
    with showing_example(EXAMPLE_GRID):
        rows = content.rows
    with showing_example(EXAMPLE):
        if _column_names(rows):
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
        names, first, title = _column_names(rows) or (["x", "y", "state"][: 2 + has_states], 0, "")
        header = heading.read_notes(content, rows, but=title)
        _check_titles(rows.titles, title, separator)
        first += _count_size_lines(rows.lines[first:], separator)
        tree = _read_plain_pairs(rows.lines[first:], names, separator, header)
        tree = tree or Pattern(_read_cells(rows, first, names, separator))._tree
        return header.pattern(tree)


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
    # Two marks, such as 0 and 255 or -1 and 1, are a grid.
    if xs | ys <= {0, 1} or len({abs(value) for value in xs | ys | states} - {0}) < 2:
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


def _column_names(rows: Rows) -> tuple[list[str], int, str] | None:
    """What each column holds, how many rows the names took, and the line that has them."""
    above = rows.comments[:20] + rows.titles
    places = [(line, 1) for line in rows.lines[:1]] + [(line, 0) for line in above[::-1]]
    for line, taken in places:
        text = line[:200].lower().lstrip("#!/%").strip(" ()[]:")
        given = re.split(r" *[\t,;|] *| +", text.rstrip("\t,;"))
        names = [_COLUMNS.get(name.strip("'\""), name) for name in given]
        if names.count("x") == names.count("y") == 1 and len(names) < 6:
            if unknown := set(names) - set(_COLUMNS.values()):
                if taken or re.fullmatch(r"[^ ]+(?:[,;\t] ?[^ ]+)+", text):
                    raise FormatError(f"it has a column {quoted(min(unknown))} beside x and y")
                continue
            return names, taken, line
    return None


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


def _read_cells(rows: Rows, first: int, names: list[str], separator: str) -> dict[Cell, int]:
    cells, is_named = {}, bool(_column_names(rows))
    x_at, y_at = names.index("x"), names.index("y")
    state_at = names.index("state") if "state" in names else None
    whole = lru_cache(_FIELDS_REMEMBERED)(lambda field: _whole(field.strip(_AROUND_FIELDS)))
    for index, line in enumerate(rows.lines[first:]):
        if not (fields := split_fields(line, separator)):
            continue
        # R and pandas give no name to their column of row numbers.
        if is_named and len(fields) == len(names) + 1 and whole(fields[0]) in (index, index + 1):
            del fields[0]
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
