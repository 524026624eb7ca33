"""From text to a rule: a rule string, a name, or the name of a rule file."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import TYPE_CHECKING

from pylife.errors import PluginError, RuleError
from pylife.values import notation
from pylife.values.rule_kinds.base import Parts
from pylife.values.rule_kinds.legend import Legend
from pylife.values.rule_kinds.life_like import LifeLike

if TYPE_CHECKING:
    from pathlib import Path

    from pylife.values.rule_names import NamedRule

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


def _look_up(text: str, folder: Path | None, embedded: str | None, names_left: int) -> Parts:
    if not text:
        raise RuleError("it is empty; Life is B3/S23")
    if ":" in text:
        raise RuleError(
            "a Rule never holds a grid; leave out the suffix and give a topology, "
            "such as topology=Torus(30, 20) or --size 30x20"
        )
    if embedded:
        from pylife.values.rule_files import sections

        if parts := sections.read_embedded(text, embedded):
            return parts
    malformed = None
    try:
        if parts := _from_notation("".join(text.split()), names_left):
            return parts
    except RuleError as error:
        malformed = error  # unless it is a name, such as 2x2 or Maple

    from pylife.values import rule_names
    from pylife.values.rule_files import search

    if len(text) > _LONGEST_NAME:
        raise malformed or RuleError("it is no rule string, and too long for a name")
    beside = [folder] if folder else []
    if parts := search.find(text, beside):
        return parts
    if record := rule_names.built_in(text):
        return _from_record(record, names_left)
    if parts := search.find(text, own := search.own_folders()):
        return parts
    if record := rule_names.offered(text):
        return _from_record(record, names_left)
    if parts := search.find(text, golly := search.golly_folders()):
        return parts
    raise malformed or RuleError(_explain_unknown(text, beside + own + golly))


def _from_notation(text: str, names_left: int) -> Parts | None:
    marks = re.fullmatch(r"(?i)(.+)(history|super)", text)
    if marks and names_left:
        from pylife.values.rule_kinds.marked import Marked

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
    return (LifeLike.of(definition), Legend()) if definition else None


@lru_cache(maxsize=64)
def _from_record(record: NamedRule, names_left: int) -> Parts:
    from pylife.values.rule import Rule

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
    from pylife.values import rule_names
    from pylife.values.rule_files import search

    if meanings := rule_names.AMBIGUOUS.get(rule_names.key(name)):
        return f"the name is ambiguous: {meanings}"
    if not search.is_file_name(name):
        return "unknown name; `pylife rules` lists the names"
    places = ", ".join(map(str, folders))
    missing = f"there is no {name}.rule in {places}; set PYLIFE_RULES to the folder that has it"
    if re.fullmatch("(?i)jvn.*|nobili.*|hutton.*", name):
        return f"von Neumann's automata (JvN) are built into Golly, but not into pylife: {missing}"
    near = " or ".join(rule_names.similar(name))
    hint = f"did you mean {near}?" if near else "`pylife rules` lists the names."
    return f"unknown name; {hint} If it is a rule table: {missing}"
