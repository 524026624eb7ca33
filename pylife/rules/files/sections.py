"""Reading the text of a .rule file."""

import re
from collections.abc import Iterable
from functools import lru_cache

from pylife.errors import RuleError
from pylife.rules.files import Section, transitions, tree
from pylife.rules.files.search import MAX_BYTES
from pylife.rules.kinds import Color, Kind, Legend, Parts
from pylife.rules.kinds.state_table import StateTable
from pylife.text import plain_text

_READERS = {"TABLE": transitions.read, "TREE": tree.read}
_RED, _YELLOW, _DARK_GRAY = (255, 0, 0), (255, 255, 0), (48, 48, 48)
_HEADING = re.compile(r"@RULE[ \t]+(\S+).*")


class Looks:
    """A rule file with no table or tree. It recolours the rule of its name."""

    def __init__(self, name: str, sections: dict[str, Section]) -> None:
        self.name, self.sections = name, sections

    def given_to(self, kind: Kind, legend: Legend) -> Parts:
        """The rule with these colours and states' names, in its file's text too."""
        kept = _lines_of(legend.source or "")
        for title, section in self.sections.items():
            if title == "COLORS":
                legend = legend._replace(colors=_colors(section, kind.states))
            elif title == "NAMES":
                legend = legend._replace(state_names=_names(section, kind.states))
            else:
                continue
            if own := _split(kept).get(title):
                del kept[own.first_line - 2 : own.first_line - 1 + len(own.lines)]
            kept += [f"@{title}", *section.lines]
        return kind, legend._replace(source=legend.source and _text_of(kept))


def read_embedded(name: str, text: str) -> Parts | Looks | None:
    """The rule that follows a pattern, if it has this name."""
    if len(text) > MAX_BYTES:
        raise RuleError(f"an embedded rule has at most {MAX_BYTES >> 20} MiB")
    named = rf"{re.escape(name)}(?!\S)"
    if not (heading := re.search(rf"@RULE[ \t]+{named}", text)):
        return None
    own = re.split(rf"(?m)^@RULE[ \t]+(?!{named})(?=\S)", text[heading.start() :], maxsplit=1)[0]
    try:
        return read(own)
    except RuleError as error:
        raise RuleError(f"in the @RULE after the pattern, {error}") from None


@lru_cache(maxsize=8)
def read(text: str, shared: str = "", first_line: int = 1) -> Parts | Looks:
    """The rule, with the colours and names of `shared` where it has none."""
    lines = _lines_of(text)
    first = next((at for at, line in enumerate(lines) if line.partition("#")[0].strip()), 0)
    if not (heading := _HEADING.fullmatch(lines[first].strip())):
        raise RuleError(f"line {first + 1}: a rule file starts with @RULE and the rule's name")
    sections = _split(lines, first_line)
    body = next((section for section in sections.values() if section.title in _READERS), None)
    if body is None:
        if not sections.keys() & {"COLORS", "NAMES", "ICONS"}:
            raise RuleError("it has no @TABLE or @TREE section")
        return Looks(heading[1], sections)
    try:
        kind = StateTable.of(*_READERS[body.title](body))
    except RuleError as error:
        raise RuleError(f"{body.place}: {error}") from None
    legend = Legend(
        heading[1],
        _colors(sections["COLORS"], kind.states) if "COLORS" in sections else None,
        _names(sections["NAMES"], kind.states) if "NAMES" in sections else (),
        _text_of(lines[first + 1 :]),
    )
    lent = {title: one for title, one in _split(_lines_of(shared)).items() if title not in sections}
    return Looks(heading[1], lent).given_to(kind, legend) if lent else (kind, legend)


def _lines_of(text: str) -> list[str]:
    return [plain_text(line).replace("\xa0", " ").rstrip() for line in re.split(r"\r\n?|\n", text)]


def _text_of(lines: list[str]) -> str:
    return "\n".join(lines).rstrip() + "\n"


def _split(lines: list[str], first_line: int = 1) -> dict[str, Section]:
    """The first section with each title. Golly sees only a heading that is exactly the title, so
    those come before any that is indented or has more on its line."""
    starts = [at for at, line in enumerate(lines) if re.match(r"@|\s+@[A-Z]", line)]
    spans = zip(starts, [*starts[1:], len(lines)], strict=False)
    sections: dict[str, Section] = {}
    for start, end in sorted(spans, key=lambda span: not lines[span[0]][1:].isalpha()):
        title = re.split(r"[\s#]", lines[start].strip()[1:])[0]
        sections.setdefault(title, Section(title, first_line + start + 1, lines[start + 1 : end]))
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
