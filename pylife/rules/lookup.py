"""From text to a rule: a rule string, a name, or the name of a rule file."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING

from pylife.errors import ArgumentError, PluginError, RuleError
from pylife.rules import notation
from pylife.rules.kinds import Legend, Parts
from pylife.rules.kinds.life_like import LifeLike

if TYPE_CHECKING:
    from pathlib import Path

    from pylife.rules.files.sections import Looks
    from pylife.rules.names import NamedRule

_LONGEST_QUOTED = 100
_LONGEST_NAME = 250
_MOST_NAMES_IN_A_ROW = 8


def look_up(text: str, folder: Path | None = None, embedded: str | None = None) -> Parts:
    """What the text stands for. A pattern's file may bring a `folder` and an `embedded` rule."""
    try:
        return _look_up(text.strip(), folder, embedded, _MOST_NAMES_IN_A_ROW)
    except RuleError as error:
        quoted = text if len(text) <= _LONGEST_QUOTED else text[:_LONGEST_QUOTED] + "..."
        raise RuleError(f"rule {quoted!r}: {error}") from None


def from_file(path: str | os.PathLike[str]) -> Parts:
    """The rule in a file or, if that has only colours, the rule that it names."""
    from pathlib import Path

    from pylife.rules.files import search

    if not isinstance(path, str | os.PathLike):
        raise ArgumentError(f"a rule file is given by its path, not {path!r}")
    found = search.read(Path(path))
    if isinstance(found, tuple):
        return found
    try:
        return found.given_to(*look_up(found.name, Path(path).parent))
    except RuleError as error:
        raise RuleError(f"{path} has no @TABLE or @TREE section, so it needs the {error}") from None


def _look_up(text: str, folder: Path | None, embedded: str | None, names_left: int) -> Parts:
    if not text:
        raise RuleError("it is empty; Life is B3/S23")
    if ":" in text:
        raise RuleError(
            "a Rule never holds a grid; leave out the suffix and give a topology, "
            "such as topology=Torus(30, 20) or --size 30x20"
        )
    return _first_rule(_search(text, folder, embedded, names_left))


def _first_rule(findings: Iterator[Parts | Looks]) -> Parts:
    """It takes the looks of any file before it that has nothing else."""
    found = next(findings)
    return found if isinstance(found, tuple) else found.given_to(*_first_rule(findings))


def _search(
    text: str, folder: Path | None, embedded: str | None, names_left: int
) -> Iterator[Parts | Looks]:
    """All that goes by this text, in order. When there is no more, it raises."""
    if embedded:
        from pylife.rules.files import sections

        if found := sections.read_embedded(text, embedded):
            yield found
    malformed = None
    try:
        if parts := _from_notation("".join(text.split()), names_left):
            yield parts
    except RuleError as error:
        malformed = error  # unless it is a name, such as 2x2 or Maple

    from pylife.rules import names as rule_names
    from pylife.rules.files import search

    if len(text) > _LONGEST_NAME:
        raise malformed or RuleError("it is no rule string, and too long for a name")
    yield from search.find(text, beside := [folder] if folder else [])
    if record := rule_names.built_in(text):
        yield _from_record(record, names_left)
    yield from search.find(text, own := search.own_folders())
    if record := rule_names.offered(text):
        yield _from_record(record, names_left)
    yield from search.find(text, golly := search.golly_folders())
    if text.lower() in ("history", "super"):  # as LifeViewer shortens them
        yield look_up(f"Life{text}")
    raise malformed or RuleError(_explain_unknown(text, beside + own + golly))


def _from_notation(text: str, names_left: int) -> Parts | None:
    marks = re.fullmatch(r"(?i)(.+)(history|super)", text)
    if marks and names_left:
        from pylife.rules.kinds.marked import Marked

        try:
            base, _ = _look_up(marks[1], None, None, names_left - 1)
        except RuleError:
            if text[:3].upper() != "MAP":  # whose own digits may end like that
                raise
        else:
            return Marked.of(marks[2].title(), base, marks[1]), Legend()
    if text.lower().endswith("investigator"):
        raise RuleError("Investigator rules are not supported")
    definition = notation.parse(text)
    return (LifeLike(definition), Legend()) if definition else None


@lru_cache(maxsize=64)
def _from_record(record: NamedRule, names_left: int) -> Parts:
    from pylife.rules.rule import Rule

    given = record.rule() if callable(record.rule) else record.rule
    if isinstance(given, Rule):
        kind, legend = given.kind, given.legend
    elif not isinstance(given, str):
        raise PluginError(f"the rule {record.name!r} is a string or a Rule, not {given!r}")
    elif names_left:
        kind, legend = _look_up(given, None, None, names_left - 1)
    else:
        raise PluginError(f"the rule {record.name!r} is defined only by other names")
    return kind, legend._replace(name=record.name, by_name=True)


def _explain_unknown(name: str, folders: list[Path]) -> str:
    from pylife.rules import names as rule_names
    from pylife.rules.files import search

    if meanings := rule_names.AMBIGUOUS.get(rule_names.key(name)):
        return f"the name is ambiguous: {meanings}"
    if not search.is_file_name(name):
        return "unknown name; `pylife rules` lists the names"
    places = ", ".join(map(str, folders))
    missing = f"there is no {name}.rule in {places}; set PYLIFE_RULES to the folder that has it"
    if any((folder / f"{name}.rule").is_file() for folder in folders):
        return f"{name}.rule has only colours or names, and no table or tree was found for them"
    if re.fullmatch("(?i)jvn.*|nobili.*|hutton.*", name):
        return f"von Neumann's automata (JvN) are built into Golly, but not into pylife: {missing}"
    near = " or ".join(rule_names.similar(name))
    hint = f"did you mean {near}?" if near else "`pylife rules` lists the names."
    return f"unknown name; {hint} If it is a rule table: {missing}"
