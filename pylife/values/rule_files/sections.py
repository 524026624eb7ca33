"""Reading the text of a .rule file."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import lru_cache

from pylife.errors import RuleError
from pylife.text import plain_text
from pylife.values.rule_files import table, tree
from pylife.values.rule_files.lines import Section
from pylife.values.rule_files.search import MAX_BYTES
from pylife.values.rule_kinds.base import Parts
from pylife.values.rule_kinds.legend import Color, Legend
from pylife.values.rule_kinds.state_table import StateTable

_READERS = {"TABLE": table.read, "TREE": tree.read}
_RED, _YELLOW, _DARK_GRAY = (255, 0, 0), (255, 255, 0), (48, 48, 48)
_HEADING = re.compile(r"@RULE[ \t]+(\S+).*")


def read_embedded(name: str, text: str) -> Parts | None:
    """The rule that follows a pattern, if it has this name."""
    if len(text) > MAX_BYTES:
        raise RuleError(f"an embedded rule has at most {MAX_BYTES >> 20} MiB")
    if not (heading := re.search(rf"@RULE[ \t]+{re.escape(name)}(?!\S)", text)):
        return None
    try:
        return read(text[heading.start() :])
    except RuleError as error:
        raise RuleError(f"in the @RULE after the pattern, {error}") from None


@lru_cache(maxsize=8)
def read(text: str, shared: str = "") -> Parts:
    """The rule, with the colours and names of `shared` where it has none."""
    lines = _lines_of(text)
    first = next((at for at, line in enumerate(lines) if line.partition("#")[0].strip()), 0)
    if not (heading := _HEADING.fullmatch(lines[first].strip())):
        raise RuleError(f"line {first + 1}: a rule file starts with @RULE and the rule's name")
    sections, lent = _split(lines), _split(_lines_of(shared))
    body = next((section for section in sections.values() if section.title in _READERS), None)
    if body is None:
        raise RuleError("it has no @TABLE or @TREE section")
    with body.placing_errors():
        kind = StateTable.of(*_READERS[body.title](body))
    for title in ("NAMES", "COLORS"):
        if title in lent and title not in sections:
            sections[title] = lent[title]
            lines += [f"@{title}", *lent[title].lines]
    legend = Legend(
        heading[1],
        _colors(sections["COLORS"], kind.states) if "COLORS" in sections else None,
        _names(sections["NAMES"], kind.states) if "NAMES" in sections else (),
        "\n".join(lines[first + 1 :]).rstrip() + "\n",
    )
    return kind, legend


def _lines_of(text: str) -> list[str]:
    return [plain_text(line).replace("\xa0", " ").rstrip() for line in re.split(r"\r\n?|\n", text)]


def _split(lines: list[str]) -> dict[str, Section]:
    """The first section with each title."""
    starts = [at for at, line in enumerate(lines) if re.match(r"\s*@[A-Z]", line)]
    sections: dict[str, Section] = {}
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=False):
        title = re.split(r"[\s#]", lines[start].strip()[1:])[0]
        sections.setdefault(title, Section(title, start + 2, lines[start + 1 : end]))
    return sections


def _names(section: Section, states: int) -> tuple[str, ...]:
    matches = (re.fullmatch(r"\s*([0-9]{1,3})\s+(.+)", line) for line in section.lines)
    given = {int(match[1]): match[2] for match in matches if match}
    return tuple(given.get(state, "") for state in range(states))


def _colors(section: Section, states: int) -> tuple[Color, ...] | None:
    """As in Golly, lines that make no sense are skipped, and other states go from red to yellow."""
    given: dict[int, Color] = {}
    gradient = None
    for line in section:
        if not (match := re.match(r"(?:[0-9]{1,9}\b[ ,]*){4,6}", line)):
            continue
        numbers = list(map(int, re.findall("[0-9]+", match[0])))
        if len(numbers) == 6:
            gradient = _color(numbers[:3]), _color(numbers[3:])
            given = {0: given[0]} if 0 in given else {}
        elif numbers[0] < states:
            given[numbers[0]] = _color(numbers[1:4])
    if not given and not gradient:
        return None
    ends, steps = list(zip(*(gradient or (_RED, _YELLOW)), strict=True)), max(states - 2, 1)
    blends = (_color(a + (b - a) * step // steps for a, b in ends) for step in range(states - 1))
    return tuple(given.get(state, color) for state, color in enumerate([_DARK_GRAY, *blends]))


def _color(numbers: Iterable[int]) -> Color:
    red, green, blue = (min(number, 255) for number in numbers)
    return red, green, blue
