"""Run-length encoding, the usual format: `x = 3, y = 3, rule = B3/S23` and `bo$2bo$3o!`."""

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice

from pylife._core.codecs import REFUSED
from pylife.errors import FormatError, LifeError
from pylife.formats import grids, plaintext
from pylife.formats.cells import read_cells, write_cells
from pylife.formats.content import Content, at_line, first_row, lines_opening_with, quoted
from pylife.formats.header import (
    MAX_LINES,
    Header,
    check_count,
    from_decimal,
    marked_lines,
    note_lines,
    to_decimal,
)
from pylife.geometry import Cell
from pylife.pattern import Pattern, tree_of
from pylife.rules.rule import Rule
from pylife.topology import Topology

_KEY = r"[ \t,]*([A-Za-z]+)[ \t]*=(?!=)[ \t]*"
_DATA = r"(?:[0-9bo$.A-Xxy\s]|[p-w][A-X])+"
_COUNTED = r"[1-9][ \t]*[boA-Xp-y$]"
_LONGEST_HEADER = 5000
_SAMPLED = 20_000
_MOST_KEYS = 20
_MOST_WORDS_IN_RULE = 12
# With B as state 2 and O as state 15, this reads them as b and o.
_UPPER_CASE_STATES = [{0: 0, 2: 0, 15: 1}.get(state, REFUSED) for state in range(16)]


def find_header(text: str, start: int = 0) -> re.Match[str] | None:
    """The start of the line that gives the size."""
    # The expression is slow, so keep it off the bulk of a large file.
    opening = r"[xX][ \t]*=[ \t]*[-0-9]"
    for end in (start + _SAMPLED, text.rfind("=", start) + _LONGEST_HEADER):
        for line, _ in lines_opening_with(opening, text, start, end):
            return re.compile(r"[ \t]*").match(text, line)
    return None


def detect(content: Content) -> bool:
    if content.opens_with("[m2]") or content.opens_with("#mcell"):
        return False
    # Some programs put an RLE pattern under a "#Life" line.
    if find_header(content.text):
        return True
    return not content.opens_with("#life1.0") and _is_headerless(content)


def later_pattern(text: str) -> int | None:
    """Where a second pattern starts, if one follows the first."""
    first = find_header(text)
    end = _end_of_data(text, first.start() if first else 0)
    if embedded := _embedded_rule(text, end):
        text = text[: embedded.end()]
    if another := find_header(text, end):
        return another.start()
    bare = re.compile(r"\n[ \t]*(?=[0-9b$]*o[0-9bo$\n]*!)").search(text, end, end + 10_000)
    return bare.end() if bare and re.search("[0-9$]", text[bare.end() : bare.end() + 80]) else None


def read(content: Content) -> Pattern:
    text, header = content.text, Header(content)
    found = find_header(text)
    start = found.start() if found else 0
    end = _end_of_data(text, start)
    first, last = 0, len(text)  # of the comments
    if embedded := _embedded_rule(text, end):
        header.embedded_rule, last = text[embedded.end() :], embedded.end()
    elif (embedded := _embedded_rule(text[:start], 0)) and found:
        # In forum posts the rule comes first. The pattern's own comments lie just above it.
        first = len(text[:start].rstrip())
        while text.startswith(("#C", "#N", "#O"), line := text.rfind("\n", 0, first) + 1):
            first = line - 1
        header.embedded_rule = text[embedded.end() : first] + "\n"
    corner = _read_comments(text, first, end, header)
    _read_notes_below(text, end, min(last, later_pattern(text) or last), header)
    size = 0, 0
    if found:
        with at_line(text, start):
            size, start = _read_header(text, start, header)
    cells = read_cells("RLE", text, start, header, _state_map(text, start, end, header))
    if not cells.finished and cells.rows < size[1]:
        with at_line(text, len(text.rstrip())):
            raise FormatError(
                f"the file is truncated: it ends without '!' after {cells.rows} of {size[1]} rows"
            )
    return header.pattern(cells.tree, *(corner or _default_corner(size, header.topology)))


def write(pattern: Pattern, rule: Rule) -> bytes:
    x, y, width, height = pattern.bbox or (0, 0, 0, 0)
    left, top = grids.golly_corner(pattern.topology)
    corner = x + left, y + top
    extras = []
    if pattern and corner != _default_corner((width, height), pattern.topology):
        extras.append(f"Pos={to_decimal(corner[0])},{to_decimal(corner[1])}")
    if pattern.epoch:
        extras.append(f"Gen={to_decimal(pattern.epoch)}")
    # Golly heeds #CXRLE only on the first line.
    lines = [" ".join(["#CXRLE", *extras])] if extras else []
    lines += note_lines(pattern, name="#N ", author="#O ", comment="#C ")
    size = f"x = {to_decimal(width)}, y = {to_decimal(height)}"
    lines.append(f"{size}, rule = {grids.join_rule(rule, pattern.topology)}")
    data = write_cells("RLE", lines, tree_of(pattern).moved(-x, -y), multistate=rule.states > 2)
    return data + table.encode() if (table := rule.rule_file) else data


def _is_headerless(content: Content) -> bool:
    """Whether the first line starts some data, and is not a title or a row of a typed grid."""
    line = content.first_data_line
    first = line.partition("!")[0]
    if not re.fullmatch(_DATA, first) or re.search("(?<![0-9])0", first):
        return False
    if re.fullmatch("[A-Z ]{3,}", first):  # a title, unless the rule has states for its letters
        return "!" in line and Header(content).states > 2 and content.text.strip() == line
    start, _ = first_row(content.text, "#!")
    sample = content.text[start : start + _SAMPLED]
    data, end, _ = re.sub(r"(?m)^[ \t]*(#.*|!.*\S.*)", "", sample).partition("!")
    if not re.search("[boA-Xxy]", data):
        return False
    if not (end or "$" in data):
        is_counted = re.search(_COUNTED, first) and not plaintext.looks_like(line)
        return bool(is_counted and (data.strip() == first or re.fullmatch(r"[0-9bo\s]+", data)))
    if "$" in first[:-1] or re.search(_COUNTED, first):
        return True
    return bool(re.fullmatch(_DATA, data) and (end or re.search(f"b|{_COUNTED}", data)))


def _default_corner(size: tuple[int, int], topology: Topology | None) -> Cell:
    """Where Golly puts data of a declared size: centred on a grid, or else in its corner."""
    if not topology or not (topology.width or topology.height):
        return 0, 0
    width, height = size
    if width > 0 and height > 0 and topology.contains(width - 1, height - 1):
        return -(width // 2), -(height // 2)
    return grids.golly_corner(topology)


def _end_of_data(text: str, start: int) -> int:
    """The offset of the first ! that is not in a comment."""
    while (end := text.find("!", start)) >= 0:
        if not text[text.rfind("\n", 0, end) + 1 : end].lstrip().startswith("#"):
            return end
        start = text.find("\n", end) + 1 or len(text)
    return len(text)


def _embedded_rule(text: str, end: int) -> re.Match[str] | None:
    """Ends where a rule file starts that follows the data, as Golly 5 allows."""
    if (first := text.find("@RULE", end)) < 0:
        return None
    line = max(end, text.rfind("\n", 0, first))
    return re.compile(r"(?m)(?:^|!)[ \t]*(?=@RULE\b)").search(text, line)


def _read_notes_below(text: str, end: int, last: int, header: Header) -> None:
    """Whatever follows the ! is a comment, up to a rule file or another pattern."""
    found = re.compile(r"\S.*").finditer(text, end + 1, last)
    lines = [line[0] for line in islice(found, MAX_LINES + 1)]
    check_count(len(lines))
    if last < len(text) and not text.startswith("@", last):
        while lines and lines[-1].startswith("#"):
            lines.pop()  # it is about the next pattern
    for line in lines:
        header.add_note("", re.sub("^#(?:[CcD](?: |$)| )?", "", line))


def _read_comments(text: str, start: int, end: int, header: Header) -> Cell | None:
    """Takes in the # lines, and returns the position of the data if they give one."""
    corner = None
    for offset, line in marked_lines(text, "#", end=end):
        if offset < start:
            continue
        with at_line(text, offset):
            if line.startswith("CXRLE"):
                corner = _read_extension(line, header) or corner
            elif re.match(r"r[ \t]+\S|[rR][ \t]*[BbSs]?[0-9]*/", line):
                header.set_rule(line[1:].strip())
            else:
                header.add_tagged(line)
    return corner


def _read_extension(line: str, header: Header) -> Cell | None:
    if generation := re.search(r"(?i)\bgen *= *(\S*)", line):
        header.set_epoch(generation[1])
    position = re.search(r"(?i)\bpos *=(?: *([-+]?[0-9]+) *, *([-+]?[0-9]+)(?![^\s,]))?", line)
    if position and not position[1]:
        raise FormatError("Pos must be two integers, as in Pos=-9,2")
    return (from_decimal(position[1]), from_decimal(position[2])) if position else None


def _read_header(text: str, start: int, header: Header) -> tuple[tuple[int, int], int]:
    """Takes in the rule. Returns the declared size and the offset of the data."""
    line_end = text.find("\n", start)
    rest = text[start:line_end] if line_end >= 0 else text[start:]
    end = start + len(rest)
    has_data = "!" in rest or "$" in rest
    values = {}
    for _ in range(_MOST_KEYS):
        if not (key := re.match(_KEY, rest)):
            break
        rest = rest[key.end() :]
        if key[1].lower() == "rule":
            value = _leading_rule(rest[:_LONGEST_HEADER], header, has_data=has_data)
            if rule := value.rstrip(", \t"):
                header.set_rule(rule)
        else:
            value = values[key[1].lower()] = re.split(r"[\s,]", rest[:100], maxsplit=1)[0]
        rest = rest[len(value) :]
    for axis in "xy":
        if not re.fullmatch("[0-9]+", values.get(axis, "")):
            found = quoted(values[axis]) if axis in values else "nothing"
            raise FormatError(f"the header needs a size of 0 or more for {axis}, but gives {found}")
    return (int(values["x"]), int(values["y"])), end - len(rest.lstrip(", \t"))


def _leading_rule(text: str, header: Header, *, has_data: bool) -> str:
    """The rule that `text` starts with. It may hold spaces, and data may follow it."""
    text = re.split(r"[ \t,][A-Za-z]+[ \t]*=(?!=)|[ \t]#", text, maxsplit=1)[0]
    if not has_data:
        return text
    words = re.finditer(r"\S+(?=\s)", re.split("[!$]", text + " ", maxsplit=1)[0])
    candidates: list[str] = [text[: word.end()] for word in islice(words, _MOST_WORDS_IN_RULE)]
    for candidate in reversed(candidates):
        with suppress(LifeError):
            grids.split_rule(candidate.rstrip(","), header.find_rule)
            return candidate
    return candidates[0] if candidates else text


def _state_map(text: str, start: int, end: int, header: Header) -> Sequence[int]:
    states = range(header.states)
    other_letter = re.compile(r"(?m)^[ \t]*#.*|([AC-NP-Za-z])")
    # Under a rule that was only given for the file, O is a state if the rule has one so high.
    has_states = len(states) > (2 if header.rule or text.find("O", start, end) < 0 else 15)
    if has_states or any(found[1] for found in other_letter.finditer(text, start, end)):
        return states
    return _UPPER_CASE_STATES
