"""Rule strings. Each family of notation has a module that can `parse` it and `spell` it."""

import re
from functools import lru_cache

from pylife.errors import RuleError
from pylife.rules.notation import birth_survival, larger_than_life, map_string, truth_tables
from pylife.rules.notation.definition import Definition


@lru_cache(maxsize=256)
def parse(text: str) -> Definition | None:
    """What a rule string without spaces means. None if it does not even start like one."""
    if re.match(r"(?i)(g[0-9]+)?r[0-9]|[0-9]+,", text):
        return larger_than_life.parse(text)
    if number := re.fullmatch(r"(?i)(?:w|rule)([0-9]+)", text):
        return _parse_wolfram(number[1])
    if text[:3].upper() == "MAP":
        rule, _ = map_string.parse(text)
    elif re.match(r"(?i)g[0-9]|[bs]{0,2}([0-9/_]|[vh]?$)", text):
        rule = birth_survival.parse(text)
    else:
        return None
    if rule.states > 2 and rule.births_from_nothing:  # here as in Golly
        raise RuleError("a Generations rule cannot have B0")
    return rule


def spell(meaning: Definition) -> str | None:
    """The one spelling of a simplified definition, if any notation has it."""
    if not meaning.has_table or (meaning.states > 2 and meaning.births_from_nothing):
        return larger_than_life.spell(meaning)
    return birth_survival.spell(meaning) or spell_wolfram(meaning) or map_string.spell(meaning)


def _parse_wolfram(text: str) -> Definition:
    """`W30` or `Rule 30`: live cells stay, and each generation draws the row below the last."""
    number = int(text) if len(text) < 10 else -1
    if number not in range(0, 256, 2):
        raise RuleError(
            "a one-dimensional rule has an even number from 0 to 254, as an odd one would fill the "
            "plane; in Python, Rule.elementary takes all 256"
        )
    return Definition.from_table(2, _table(number))


def spell_wolfram(definition: Definition) -> str | None:
    """The rule's number, if it is such a rule."""
    table = definition.table()
    number = sum((table >> _block(case) & 1) << case for case in range(1, 8))
    return f"W{number}" if definition.states == 2 and table == _table(number) else None


def _block(case: int) -> int:
    """Wolfram's cases have the leftmost cell in the highest bit."""
    return truth_tables.block((1 - bit, -1) for bit in range(3) if case >> bit & 1)


def _table(number: int) -> int:
    by_top_row = sum((number >> case & 1) << _block(case) for case in range(8))
    return int.from_bytes(bytes([by_top_row]) * 64, "little") | truth_tables.CENTER_ALIVE
