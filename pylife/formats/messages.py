"""Saying where in a text something is wrong, and reading numbers of any length."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager

from pylife.errors import ArgumentError, FormatError, LifeError, LimitError

EXAMPLE_GRID = ".O.\n..O\nOOO"
_LONGEST_QUOTED = 40


def quoted(text: str) -> str:
    """The start of `text` in quotes, with any control characters spelled out."""
    return repr(text[:_LONGEST_QUOTED] + "..." * (len(text) > _LONGEST_QUOTED))


def line_number(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1


@contextmanager
def prefixing_errors(place: str | Callable[[], str]) -> Iterator[None]:
    """Puts `place` before the message of any error about the content that the block raises."""
    try:
        yield
    except LifeError as error:
        if isinstance(error, ArgumentError | OSError):
            raise
        place = place if isinstance(place, str) else place()
        raise type(error)(f"{place if place.isprintable() else repr(place)}: {error}") from None


def at_line(text: str, offset: int) -> AbstractContextManager[None]:
    """As `prefixing_errors`, with the line that holds `offset`."""
    return prefixing_errors(lambda: f"line {line_number(text, offset)}")


@contextmanager
def showing_example(example: str = EXAMPLE_GRID) -> Iterator[None]:
    """Ends any refusal that the block raises with the lines of a file that would be read."""
    try:
        yield
    except FormatError as error:
        if "\n" in str(error):
            raise
        raise FormatError(f"{error}. This would work:\n{example}") from None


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
