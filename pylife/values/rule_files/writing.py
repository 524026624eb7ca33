"""A state table's name in files, and the text of a .rule file for it."""

from __future__ import annotations

import re
from zlib import crc32

from pylife.values.geometry import Cell
from pylife.values.rule_files import SUFFIXES, tree
from pylife.values.rule_kinds.diagram import Compiled, Diagram
from pylife.values.rule_kinds.legend import Legend


def file_name(table: Compiled, legend: Legend) -> str:
    """The rule's name in the characters that Golly allows, or else one made from its contents."""
    name = re.sub(r"[^\w+.-]+", "-", re.sub("['\u2019]", "", legend.name or "")).lstrip(".-")
    if name.lower().endswith(SUFFIXES):  # which would be taken for a path
        name = name.rpartition(".")[0]
    digest = crc32(table.entries, crc32(repr(table.places).encode()))
    return name or f"Table-{digest:08x}"


def file_text(table: Compiled, offsets: tuple[Cell, ...], legend: Legend) -> str:
    """The file that the rule came from, or else a tree."""
    heading = f"@RULE {file_name(table, legend)}"
    if legend.source:
        return f"{heading}\n{legend.source}"
    assert isinstance(table, Diagram)  # only a file gives a list
    lines = [heading, "@TREE", *tree.write(table, offsets)]
    if legend.state_names:
        lines += ["@NAMES", *(f"{state} {name}" for state, name in enumerate(legend.state_names))]
    if legend.colors:
        lines += ["@COLORS", *(f"{at} {r} {g} {b}" for at, (r, g, b) in enumerate(legend.colors))]
    return "\n".join(lines) + "\n"
