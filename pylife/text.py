"""Numbers and users' text, made fit to show."""

import re
from collections.abc import Iterable

MOST_TABLE_ROWS = 12  # of objects
_CONTROLS = "[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"


def plain_text(text: object) -> str:
    """One line with no escape codes: each control character becomes a space."""
    line = str(text)
    return line if line.isprintable() else re.sub(_CONTROLS, " ", line)


def html_table(rows: Iterable[tuple[object, object]]) -> str:
    """Labels and their values, for a notebook. A value of None is left out."""
    from html import escape

    row = '<tr><th>{}</th><td style="text-align: left">{}</td></tr>'
    texts = ([escape(plain_text(part)) for part in each] for each in rows if each[1] is not None)
    return f"<table>{''.join(row.format(*each) for each in texts)}</table>"


def brief_number(number: int) -> str:
    """With thousands commas, or like 1.667e+99 once it is too long to read."""
    if abs(number) < 10**15:
        return f"{number:,}"
    from decimal import Decimal

    return f"{Decimal(number):.3e}"
