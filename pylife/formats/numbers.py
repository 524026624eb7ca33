"""Decimal numbers, also past the 4300 digits at which `int` and `str` stop."""

from __future__ import annotations

from pylife.errors import LimitError

MAX_DIGITS = 20_000
_ALWAYS_ALLOWED = 640  # the least that Python's own limit can be set to


def from_decimal(digits: str) -> int:
    """The number in a string of ASCII digits, perhaps signed."""
    if len(digits) <= _ALWAYS_ALLOWED:
        return int(digits)
    from decimal import Decimal

    _check_length(len(digits))
    return int(Decimal(digits))


def to_decimal(number: int) -> str:
    if number.bit_length() <= 3 * _ALWAYS_ALLOWED:
        return str(number)
    from decimal import Decimal

    _check_length(number.bit_length() // 4)
    digits = str(Decimal(number))
    _check_length(len(digits))
    return digits


def _check_length(length: int) -> None:
    if length > MAX_DIGITS:
        raise LimitError(f"a number in a file may have at most {MAX_DIGITS:,} digits")
