"""Rule strings. Each family of notation has a module that can `parse` it and `spell` it."""

from __future__ import annotations

import re
from functools import lru_cache

from pylife.errors import RuleError
from pylife.values.notation import birth_survival, larger_than_life, map_string, names
from pylife.values.notation.definition import Definition

_LONGEST_QUOTED = 100


@lru_cache(maxsize=256)
def parse(text: str) -> Definition:
    """What a rule string or a rule's name means."""
    try:
        return _parse("".join(text.split()))
    except RuleError as error:
        quoted = text if len(text) <= _LONGEST_QUOTED else text[:_LONGEST_QUOTED] + "..."
        raise RuleError(f"rule {quoted!r}: {error}") from None


def spell(definition: Definition) -> str | None:
    """The one spelling shared by every rule with this meaning, if any notation has it."""
    meaning = definition.simplified()
    if meaning.neighborhood.range > 1 or (meaning.states > 2 and meaning.births_from_nothing):
        return larger_than_life.spell(meaning)
    return birth_survival.spell(meaning) or map_string.spell(meaning)


def _parse(text: str) -> Definition:
    if not text:
        raise RuleError("it is empty; Life is B3/S23")
    if ":" in text:
        raise RuleError(
            "a Rule never holds a grid; leave out the suffix and give a topology, "
            "such as topology=Torus(30, 20) or --size 30x20"
        )
    text = names.spelling_of(text) or text
    if text[:3].upper() == "MAP":
        return map_string.parse(text)
    if re.match(r"[Rr][0-9]|[0-9]+,", text):
        return larger_than_life.parse(text)
    if re.match(r"(?i)g[0-9]|[bs]{0,2}([0-9/_]|[vh]?$)", text):
        return birth_survival.parse(text)
    raise RuleError(names.explain_unknown(text))
