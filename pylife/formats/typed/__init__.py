"""Files that people type, or export from a spreadsheet or a program: grids and coordinates.

One rule decides what such a file means. Every reading is tried: each separator, each count of
size lines, as a grid and as coordinates. If those that account for every line agree, the file
is read. If they differ, it is refused with their names.
"""

import re
from collections.abc import Callable, Sequence
from itertools import product

from pylife._core.tree import Tree
from pylife.errors import FormatError
from pylife.formats.content import EXAMPLE_GRID, Content, showing_example
from pylife.formats.header import Header
from pylife.formats.typed import coordinates, grid
from pylife.formats.typed.sheet import MisfitError, Reading, Sheet, is_words
from pylife.pattern import Pattern, from_tree

_Reader = Callable[[Sheet, str, int, bool], Reading]
_EXAMPLE_PAIRS = "x,y\n1,0\n2,1"


def detect(content: Content) -> bool:
    """Whether it has rows at all, and is not only prose or a number."""
    if "\0" in content.text:
        return False
    with showing_example(EXAMPLE_GRID):
        sheet = content.sheet
    last = sheet.lines[-40:]
    is_number = len(last) == 1 and re.fullmatch("[0-9]*[2-9][0-9]*", last[0][:40])
    is_ellipsis = last == ["..."] and sheet.titles
    is_prose = 2 * sum(map(is_words, last)) >= len(last)
    return bool(sheet.names) or not (is_number or is_ellipsis or is_prose)


def read(content: Content) -> Pattern:
    if content.sheet.names:
        return read_coordinates(content)
    return _read(content, EXAMPLE_GRID, coordinates.read, grid.read)


def read_grid(content: Content) -> Pattern:
    return _read(content, EXAMPLE_GRID, grid.read)


def read_coordinates(content: Content) -> Pattern:
    return _read(content, _EXAMPLE_PAIRS, coordinates.read)


def _read(content: Content, example: str, *readers: _Reader) -> Pattern:
    with showing_example(example):
        sheet, header = content.sheet, Header(content)
        tree, warnings = _only_reading(sheet, readers)
        for line in sheet.titles + sheet.comments:
            if line != sheet.names_line:
                header.add_remark(line.strip().rstrip("\t,;"))
        if header.rule and tree.highest_state >= header.states:
            raise FormatError(header.explain_state(tree.highest_state))
    for warning in warnings:
        content.warn(warning)
    return header.pattern(tree)


def _only_reading(sheet: Sheet, readers: Sequence[_Reader]) -> tuple[Tree, Sequence[str]]:
    """The one reading that fits. With none, the complaint is that of the one that got furthest."""
    if not sheet.lines and not (sheet.names and coordinates.read in readers):
        raise FormatError("it holds no pattern")
    readings: list[Reading] = []
    misfits = []
    for read, separator, sizes in product(readers, sheet.separators, range(len(sheet.sizes) + 1)):
        try:
            reading = read(sheet, separator, sizes, len(readers) == 1)
        except MisfitError as misfit:
            misfits.append((misfit.index - sizes, str(misfit)))
            continue
        if not any(_are_alike(reading, other) for other in readings):
            readings.append(reading)
    if not readings:
        raise FormatError(max(misfits, key=lambda misfit: misfit[0])[1])
    if len(readings) == 1 and readings[0].tree is not None:
        return readings[0].tree, readings[0].warnings
    names = [reading.name for reading in readings] + ["a grid"] * (len(readings) < 2)
    message = f"it is ambiguous: it could be {', or '.join(names)}. Delete any size, and"
    if not names[0].startswith("coordinates"):
        raise FormatError(f"{message} write each dead cell as a dot")
    raise FormatError(
        f"{message} give a grid another column of zeros, or name the columns of coordinates "
        f"x, y and perhaps state:\n{_EXAMPLE_PAIRS}"
    )


def _are_alike(one: Reading, other: Reading) -> bool:
    """Whether they are the same cells. A grid's margin does not count."""
    if one.tree is None or other.tree is None:
        return False
    (x, y, _, _), (left, top, _, _) = (tree.bounds or (0,) * 4 for tree in (one.tree, other.tree))
    moved = other.tree.moved(x - left, y - top) if "grid" in other.name else other.tree
    return from_tree(one.tree) == from_tree(moved)
