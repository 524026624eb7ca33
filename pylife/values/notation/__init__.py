"""Rule strings. Each family of notation has a module that can `parse` it and `spell` it."""

from __future__ import annotations

import re
from functools import lru_cache

from pylife.values.notation import birth_survival, larger_than_life, map_string, wolfram
from pylife.values.notation.definition import Definition


@lru_cache(maxsize=256)
def parse(text: str) -> Definition | None:
    """What a rule string without spaces means. None if it does not even start like one."""
    if text[:3].upper() == "MAP":
        return map_string.parse(text)
    if re.match(r"(?i)(g[0-9]+)?r[0-9]|[0-9]+,", text):
        return larger_than_life.parse(text)
    if re.match(r"(?i)g[0-9]|[bs]{0,2}([0-9/_]|[vh]?$)", text):
        return birth_survival.parse(text)
    if re.fullmatch(r"[Ww][0-9]+", text):
        return wolfram.parse(text)
    return None


def spell(meaning: Definition) -> str | None:
    """The one spelling of a simplified definition, if any notation has it."""
    if not meaning.has_table or (meaning.states > 2 and meaning.births_from_nothing):
        return larger_than_life.spell(meaning)
    return birth_survival.spell(meaning) or wolfram.spell(meaning) or map_string.spell(meaning)
