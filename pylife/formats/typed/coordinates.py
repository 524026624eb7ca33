"""The reading as coordinates: a pair of numbers for each live cell, perhaps under names."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

from pylife._core.tree import Tree
from pylife.conversions import MAX_STATE
from pylife.errors import FormatError
from pylife.formats.cells import read_cells
from pylife.formats.content import Content, quoted
from pylife.formats.header import Header
from pylife.formats.typed.sheet import COLUMNS, EMPTY, WORDS, Reading, Sheet, as_number, fields_of
from pylife.geometry import Cell
from pylife.pattern import Pattern

_SQUARE_IN_ORDER = [(0, 0), (1, 0), (0, 1), (1, 1)], [(0, 0), (0, 1), (1, 0), (1, 1)]
_TIMES = "generation", "gen", "epoch", "t", "time", "step", "frame", "tick"
_LINES_AT_ONCE = 100_000


def read(sheet: Sheet, separator: str, sizes: int, is_named: bool) -> Reading:
    """The cells with that separator, under so many lines of sizes."""
    if not separator:
        raise sheet.misfit(-1, "coordinates need a separator")
    lines = sheet.lines[sizes:]
    last = fields_of("".join(lines[-1:])[:999], separator)
    # Only ones and zeros could be a drawing, so they must be a list beyond doubt.
    below = "".join(sheet.lines[len(lines) > 1 : 999])[:99_999]
    is_doubtful = not (is_named or re.search("[2-9]", below))
    indent = 0 if is_doubtful or sheet.names else next((n for n, x in enumerate(last) if x), 0)
    names = sheet.names or [""] * indent + ["x", "y", "state"][: 2 + (len(last) == indent + 3)]
    size = _size_above(sheet, separator, sizes, is_named=is_named)
    if "state" in names and not is_named:
        _check_could_be_triples(sheet, sizes, names, separator)
        return Reading("coordinates with states", None)
    next(_cells(sheet, sizes, names, separator), None)  # most grids fail here, at no cost
    tree = _plain_pairs(lines, names, separator)
    if tree is None:
        tree = Pattern(dict(_cells(sheet, sizes, names, separator)))._tree
    if is_doubtful and (
        (sizes and not size and not sheet.lines[0].strip("01\t,;"))
        or tree.population < sum(bool(line.strip(separator)) for line in lines)
        or any(re.search(r"(?<![0-9.e+-])0[01]", line) for line in lines)
    ):
        raise sheet.misfit(-1, "it is no list of cells")
    x, y, width, height = tree.bounds or (0, 0, 0, 0)
    if size and (min(x, y) < 0 or x + width > size[0] or y + height > size[1]):
        raise sheet.misfit(-1, "its first line is not its size")
    _check_titles(sheet, separator)
    name = f"coordinates under their size on line {sheet.numbers[0]}" if sizes else "coordinates"
    return Reading(name, tree, list(_unread_columns(sheet, lines, separator)))


def _size_above(sheet: Sheet, separator: str, count: int, *, is_named: bool) -> list[int] | None:
    """Checks the lines of sizes. If the last could be a cell, all others must lie within it."""
    if not count:
        return None
    *above, last = sheet.sizes[:count]
    line, cells = sheet.lines[count - 1], len(sheet.lines) - count
    if len(last) == 2 and not (above or is_named or sheet.is_list) and cells > 1:
        return last
    # Under names, "1," is a pair that lacks its second number. Under a pair, a number is a count.
    is_lone = len(last) == 1 and not (sheet.names and separator in line)
    is_count = last == [cells] or all(len(size) == 1 for size in above)
    if (is_lone and is_count) or re.fullmatch("[0-9]+ ?[xX\xd7] ?[0-9]+", line):
        return None
    raise sheet.misfit(-1, "its first lines are not its size")


def _check_could_be_triples(sheet: Sheet, first: int, names: list[str], separator: str) -> None:
    """A list has each cell once: only the live ones, or else every one of a rectangle."""
    cells: dict[Cell, int] = {}
    with suppress(FormatError):
        cells = dict(_cells(sheet, first, names, separator))
    xs, ys, states = {x for x, _ in cells}, {y for _, y in cells}, set(cells.values())
    is_list = 0 not in states or len(xs) * len(ys) == len(cells)
    # Two marks, such as 0 and 255, are a grid, unless they count through a square.
    has_two_marks = xs | ys <= {0, 1} or len(set(map(abs, xs | ys | states)) - {0}) < 2
    if (has_two_marks and list(cells) not in _SQUARE_IN_ORDER) or (
        xs | ys <= set(range(10)) and not (is_list and 2 < len(cells) == len(sheet.lines) - first)
    ):
        raise sheet.misfit(-1, "it is no list of cells with states")


def _plain_pairs(lines: list[str], names: list[str], separator: str) -> Tree | None:
    """The cells, if the lines are whole numbers that the core's Life 1.06 reader takes."""
    starts = range(0, len(lines), _LINES_AT_ONCE)
    pieces = ["\n".join(lines[at : at + _LINES_AT_ONCE]) for at in starts if len(names) == 2]
    # An empty field would pass for a space.
    odd = ["#"] if separator == " " else ["#", separator * 2, "\n" + separator]
    if not pieces or any(sign in piece for piece in pieces for sign in odd):
        return None
    text = "\n".join([piece.replace(separator, " ") for piece in pieces])
    try:
        tree = read_cells("LIFE_106", text, 0, Header(Content(""))).tree
    except FormatError:
        return None
    if names[0] == "x" or not tree.bounds:
        return tree
    x, y, _, _ = tree.bounds
    return tree.oriented(transpose=True, mirror_x=False, mirror_y=False).moved(y - x, x - y)


def _cells(
    sheet: Sheet, first: int, names: list[str], separator: str
) -> Iterator[tuple[Cell, int]]:
    x_at, y_at = names.index("x"), names.index("y")
    state_at = names.index("state") if "state" in names else None
    indent, whole = 0 if sheet.names else x_at, lru_cache(1 << 16)(_whole)
    for index, line in enumerate(sheet.lines[first:]):
        if not (fields := fields_of(line, separator)):
            continue
        # R and pandas give no name to their column of row numbers.
        if sheet.names and len(fields) == len(names) + 1 and whole(fields[0]) in (index, index + 1):
            del fields[0]
        fields += [""] * (len(names) - len(fields))
        if len(fields) == len(names) and not any(fields[:indent]):
            word = "1" if state_at is None else fields[state_at].strip(" '\"").lower()
            x, y, state = map(whole, (fields[x_at], fields[y_at], WORDS.get(word, word)))
            if x is not None and y is not None and state is not None and 0 <= state <= MAX_STATE:
                yield (x, y), state
                continue
        wanted = "two whole numbers" + " and a state" * ("state" in names)
        has_number = any(as_number(field.strip()) is not None for field in fields)
        is_begun = index or sheet.names or (len(fields) == 2 and has_number and fields[1])
        message = f"expected {wanted}, not {quoted(line)}"
        raise sheet.misfit(first + index if is_begun else -1, message)


def _whole(field: str) -> int | None:
    field = field.strip(" '\"")
    if re.fullmatch("[-+]?[0-9]{1,18}", field):
        return int(field)
    # 1,000 is a thousand to some and one to others.
    number = None if re.fullmatch("[-+]?[0-9]{1,3},[0-9]{3}", field) else as_number(field)
    return int(number) if number is not None and abs(number) < 2**53 and number % 1 == 0 else None


def _check_titles(sheet: Sheet, separator: str) -> None:
    """A first pair with a slip in it must not pass for a title."""
    for at, title in enumerate(sheet.titles):
        fields = [field.strip(" '\"") for field in fields_of(title[:999], separator)]
        has_number = any(as_number(field) is not None for field in fields)
        is_labelled = separator == " " and re.match(r"(?i)(?!inf|nan|none)[a-z]{3,}:? ", title)
        is_pair = len(fields) == 2 and has_number and not is_labelled
        if is_pair or sheet.names_line in sheet.titles[:at]:
            message = f"expected two whole numbers, not {quoted(title)}"
            raise sheet.misfit(len(sheet.lines), message)


def _unread_columns(sheet: Sheet, lines: list[str], separator: str) -> Iterator[str]:
    """A warning for each unknown column. One that could choose among the cells is refused."""
    names = sheet.names
    if not (unknown := [at for at, name in enumerate(names) if name not in COLUMNS]):
        return
    # A longer row starts with its number, and a shorter one ends in empty fields.
    split = filter(None, (fields_of(line, separator) for line in lines))
    rows = [(row + [""] * (len(names) - len(row)))[-len(names) :] for row in split]
    x_at, y_at = names.index("x"), names.index("y")
    repeats = len({(_whole(row[x_at]), _whole(row[y_at])) for row in rows}) < len(rows)
    for at in unknown:
        values = {WORDS.get(text, text) for text in {row[at].strip(" '\"").lower() for row in rows}}
        numbers = set(map(as_number, values))
        has_dead = 0 in numbers or (1 in numbers and EMPTY in values)
        if len(values) > 1 and (has_dead or repeats or names[at] in _TIMES):
            raise sheet.misfit(
                len(sheet.lines),
                f"its column {quoted(names[at])} could say which cells are alive, or when; "
                "delete it, or name it state",
            )
        if values - {EMPTY}:
            yield f"the column {quoted(names[at])} was not read"
