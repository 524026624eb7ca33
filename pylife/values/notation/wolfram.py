"""One-dimensional rules such as `W30`. Live cells stay, and each row gives birth to the next."""

from __future__ import annotations

from pylife.errors import RuleError
from pylife.values.notation import tables
from pylife.values.notation.definition import Definition


def parse(text: str) -> Definition:
    """Reads W and the rule's number."""
    number = int(text[1:]) if len(text) < 10 else -1
    if number not in range(0, 256, 2):
        raise RuleError("a one-dimensional rule has an even number from 0 to 254")
    return Definition.from_table(2, _table(number))


def spell(definition: Definition) -> str | None:
    """The rule's number, if it is such a rule."""
    table = definition.table()
    number = sum((table >> _block(case) & 1) << case for case in range(1, 8))
    return f"W{number}" if definition.states == 2 and table == _table(number) else None


def _block(case: int) -> int:
    """Wolfram's cases have the leftmost cell in the highest bit."""
    return tables.block((1 - bit, -1) for bit in range(3) if case >> bit & 1)


def _table(number: int) -> int:
    by_top_row = sum((number >> case & 1) << _block(case) for case in range(8))
    return int.from_bytes(bytes([by_top_row]) * 64, "little") | tables.CENTER_ALIVE
