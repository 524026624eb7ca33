"""What the public classes and functions share: checks of arguments, and their names."""

import operator
from typing import Any, TypeVar

from pylife.errors import ArgumentError

Class = TypeVar("Class", bound=type)


def whole_number(value: Any, what: str, *, least: int | None = None) -> int:
    """`value` as an int, or an error that calls it `what`."""
    try:
        number = operator.index(value)
    except TypeError:
        raise ArgumentError(f"{what} must be a whole number, not {value!r}") from None
    if least is not None and number < least:
        raise ArgumentError(f"{what} must be at least {least}, not {number}")
    return number


def public(kind: Class) -> Class:
    """Has pickles name a class as `pylife.Name`, so that they outlast any move of its file."""
    kind.__module__ = "pylife"
    return kind
