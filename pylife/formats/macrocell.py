"""Macrocell (`.mc`): Golly's quadtree format, for patterns too large to spell out."""

from pylife._core.tree import level_for
from pylife.errors import FormatError
from pylife.formats import grids
from pylife.formats.cells import read_cells, write_cells
from pylife.formats.content import Content, at_line
from pylife.formats.header import Header, marked_lines, note_lines, to_decimal
from pylife.geometry import Cell
from pylife.pattern import Pattern, tree_of
from pylife.rules.rule import Rule


def detect(content: Content) -> bool:
    return content.opens_with("[m2]")


def read(content: Content) -> Pattern:
    text, header = content.text, Header(content)
    for offset, line in marked_lines(text, "#"):
        with at_line(text, offset):
            if line.startswith("R"):
                header.set_rule(line[1:].strip())
            elif line.startswith("G") and not line[1:2].isalpha():
                header.set_epoch(line[1:].strip())
            elif line.startswith("FRAME"):
                raise FormatError("this is one of Golly's timelines; save a single frame of it")
            else:
                header.add_tagged(line)
    start = text.find("\n", text.find("[") + 1) + 1 or len(text)
    cells = read_cells("MACROCELL", text, start, header)
    return header.pattern(cells.tree, *_root_corner(cells.root_level))


def write(pattern: Pattern, rule: Rule) -> bytes:
    lines = ["[M2] (pylife)", f"#R {grids.join_rule(rule, pattern.topology)}"]
    if pattern.epoch:
        lines.append(f"#G {to_decimal(pattern.epoch)}")
    lines += note_lines(pattern, name="#N ", author="#O ", comment="#C ")
    tree = tree_of(pattern).moved(*grids.golly_corner(pattern.topology))
    x, y, width, height = tree.bounds or (0, 0, 0, 0)
    level = level_for(2 * max(-x, x + width, 1 - y, y + height - 1))
    root = tree.window(*_root_corner(level), level)
    return write_cells("MACROCELL", lines, root, multistate=rule.states > 2)


def _root_corner(level: int) -> Cell:
    """The root is centred on the origin, but for one row: Golly's y grows upward inside."""
    half = 1 << level >> 1
    return -half, 1 - half
