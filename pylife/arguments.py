"""Checking what callers pass."""

import operator
from typing import Any

from pylife.errors import ArgumentError


def whole_number(value: Any, what: str, *, least: int | None = None) -> int:
    """`value` as an int, or an error that calls it `what`."""
    try:
        number = operator.index(value)
    except TypeError:
        raise ArgumentError(f"{what} must be a whole number, not {value!r}") from None
    if least is not None and number < least:
        raise ArgumentError(f"{what} must be at least {least}, not {number}")
    return number
