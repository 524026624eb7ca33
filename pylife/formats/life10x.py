"""Life 1.05, which places pictures with `#P x y`, and Life 1.06, which lists each cell."""

import re

from pylife.errors import FormatError
from pylife.formats import grids, plaintext
from pylife.formats.cells import read_cells, write_cells
from pylife.formats.content import Content, at_line, picture
from pylife.formats.header import Header, marked_lines, note_lines
from pylife.pattern import Pattern, tree_of
from pylife.rules.rule import Rule

_BLOCK = r"(?m)^[ \t]*#P(?:[ \t]+[-+]?[0-9]|[ \t]*$)"
_XLIFE = r"^[ \t]*#(?:(B)[ \t]+\S+[ \t]*$|I[ \t]+\S+[ \t0-9-]*$)"
_PAIR = r"[-+]?[0-9]+[ \t]+[-+]?[0-9]+"
_FURTHEST_BLOCK = 1_000_000


def detect_blocks(content: Content) -> bool:
    if content.opens_with("#life1.05"):
        return True
    line = content.first_data_line
    return (
        content.opens_with("#")
        and (not line or plaintext.looks_like(line))
        and bool(re.search(f"{_BLOCK}|{_XLIFE}", content.text[:_FURTHEST_BLOCK]))
    )


def detect_pairs(content: Content) -> bool:
    return content.opens_with("#life1.06")


def read_blocks(content: Content) -> Pattern:
    # Some of MCell's files have the pairs of Life 1.06 under this header.
    if re.fullmatch(_PAIR, content.first_data_line) and not re.search(_BLOCK, content.text):
        return read_pairs(content)
    header = _read_header(content)
    text, start = picture(content.text, comment="#")
    _refuse_hidden_cells(content.text, start)
    return header.pattern(read_cells("LIFE_105", text, 0, header).tree)


def read_pairs(content: Content) -> Pattern:
    header = _read_header(content)
    return header.pattern(read_cells("LIFE_106", content.text, 0, header).tree)


def write_pairs(pattern: Pattern, rule: Rule) -> bytes:
    lines = ["#Life 1.06"]
    lines += note_lines(pattern, name="#D Name: ", author="#D Author: ", comment="#D ")
    # Many readers of this format know no line but the first.
    if (spelling := grids.join_rule(rule, pattern.topology)) != "B3/S23":
        lines.append(f"#R {spelling}")
    tree = tree_of(pattern).moved(*grids.golly_corner(pattern.topology))
    return write_cells("LIFE_106", lines, tree)


def _refuse_hidden_cells(text: str, start: int) -> None:
    """Refuses the # lines that would change the pattern, were they not taken for comments."""
    block = re.compile(_BLOCK).search(text, 0, start)
    for offset, line in marked_lines(text, "#", unless="#P"):
        with at_line(text, offset):
            if xlife := re.match(_XLIFE, "#" + line):
                feature = "#B blocks are" if xlife[1] else "#I, which includes another file, is"
                raise FormatError(f"XLife's {feature} not supported")
            if offset > (block.start() if block else start) and re.fullmatch("[#.*]+", line):
                raise FormatError("this could be a comment or a row; Life 1.05's live mark is *")


def _read_header(content: Content) -> Header:
    text, header = content.text, Header(content)
    says_normal_rules = False
    for offset, line in marked_lines(text, "#", unless="#P"):
        if line == "N":
            says_normal_rules = True
        elif line.startswith(("R", "r")) and not line[1:3].isalpha():
            with at_line(text, offset):
                header.set_rule(line[1:].strip())
        elif line.startswith("D"):
            header.add_comment(line[1:].removeprefix(" "))
        else:
            header.add_tagged(line)
    if says_normal_rules and not header.rule:
        header.set_rule("B3/S23")
    return header
