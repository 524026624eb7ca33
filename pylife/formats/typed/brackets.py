"""Lists in brackets, as Python, NumPy, JSON, C and MATLAB write them, turned into rows."""

from __future__ import annotations

import re
from typing import NamedTuple

from pylife.errors import FormatError
from pylife.formats.typed import json_objects

_FURTHEST_START = 20_000
# Such as `glider = np.array(` or `int[][] grid = new int[][] `.
_START = (
    r"(?m)^[ \t]*(?:[A-Za-z_][^=:\n]{0,80}[=:][ \t]*)?(?:new \w+(?:\[\])*[ \t]*)?"
    r"(?:[A-Za-z_][\w.]{0,40}(?=\())?(?=[\[({])"
)
_INNERMOST = r"[\[({]([^\[\](){}]*)[\])}]"
_QUOTED = r""""[^"\n]*"|'[^'\n]*'"""
# Each is taken out or replaced only if the text holds its sign, since the expressions are slow.
_NOISE = (
    ("np.", r"np\.\w+\(([^()\[\]]*)\)|np\.(True|False)_", r"\1\2"),
    ("=", r",\s*(?:dtype|shape|device)\s*=\s*(?:\([^()]*\)|[^,()]*)", ""),
    ("//", rf"({_QUOTED})|//.*", r"\1"),
    ("# ", rf"({_QUOTED})|#(?= .{{0,80}}?[A-Za-z]{{2}}).*", r"\1"),
)


class Listed(NamedTuple):
    """The rows of a list, and the lines above it."""

    heading: list[str]
    rows: list[str]
    are_tuples: bool = False


def read_list(text: str) -> Listed | None:
    """The rows of the list that the text is, or None if it is not one."""
    start = re.compile(_START).search(text, 0, _FURTHEST_START)
    if not start:
        return None
    heading, data = text[: start.start()].split("\n")[:-1], text[start.end() :]
    if re.match(r"""[\[\s]*\{\s*(?:["'][^\n"']*["']|[A-Za-z_]\w*)\s*:""", data):
        labels, data = json_objects.unwrap(data)
        heading += labels
    elif re.match(r"\[.\] ?\[.\]", data):
        return Listed(heading, re.sub(r"\[(.)\] ?", r"\1", data).split("\n"))
    for sign, noise, kept in _NOISE:
        if sign[0] in data and sign in data:
            data = re.sub(noise, kept, data)
    parts = re.split(_INNERMOST, data)
    if len(parts) == 1 or re.search(r"[^\s\[\](){},;]", _without_calls(parts[0] + parts[-1])):
        return None
    between = _without_calls("".join(parts[2:-1:2]))
    if "." in data and re.search(r"[\s,]\.\.\.[\s,]", data) and re.search("[0-9e]", data):
        raise FormatError("NumPy left cells out where it printed '...'; save with numpy.savetxt")
    if between.strip(" \t\n,;"):
        if re.fullmatch(r"[\s\[\](){},;]*", between):
            raise FormatError("it holds several grids, or lists within its rows; give one grid")
        return None
    if len(parts) == 3:
        rows = _rows_of_one_list(parts[1])
    else:
        rows = [row.replace("\n", " ").strip() for row in parts[1::2]]
    are_tuples = data.startswith("(", len(parts[0])) and not parts[0].rstrip().endswith("(")
    return Listed(heading, rows, are_tuples)


def _without_calls(text: str) -> str:
    return text.replace("array(", "").replace(")", "") if "array(" in text else text


def _rows_of_one_list(inside: str) -> list[str]:
    """Rows may be strings, or end in semicolons or line breaks."""
    strings = [string[1:-1] for string in re.findall(_QUOTED, inside)]
    if any(len(string) > 1 for string in strings):
        if re.sub(_QUOTED, "", inside).strip(" \t\n,"):
            raise FormatError("its list mixes strings with other things")
        return strings
    return [row.strip() for row in re.split("[;\n]", inside) if row.strip()]
