"""Numbers and users' text, made fit to show."""

import re

_CONTROLS = "[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"


def plain_text(text: object) -> str:
    """One line with no escape codes: each control character becomes a space."""
    line = str(text)
    return line if line.isprintable() else re.sub(_CONTROLS, " ", line)


def brief_number(number: int) -> str:
    """With thousands commas, or like 1.667e+99 once it is too long to read."""
    if abs(number) < 10**15:
        return f"{number:,}"
    from decimal import Decimal

    return f"{Decimal(number):.3e}"
