"""Every error that a user can cause is a `LifeError`. The commonest checks are here too."""

import operator
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

FAILED, REFUSED, INTERRUPTED = 1, 2, 130  # exit statuses


class LifeError(Exception):
    """Something that pylife was asked to do cannot be done; the message says why."""


class RuleError(LifeError, ValueError):
    """A rule is malformed, or of a family that pylife lacks."""


class GridError(LifeError, ValueError):
    """A grid is malformed, or cannot hold the cells or the rule given to it."""


class FormatError(LifeError, ValueError):
    """Text or a file cannot be read, or a pattern cannot be written in a format."""


class ArgumentError(LifeError, ValueError, TypeError):
    """An argument has the wrong type or value."""


class LimitError(LifeError):
    """A job is past a stated limit."""


class OutOfMemoryError(LimitError, MemoryError):
    """A job needs more memory than it may have. Worlds stay valid."""


class PluginError(LifeError):
    """A plugin failed, or what one provides is unknown, claimed twice, or given a bad option."""


class FileError(LifeError, OSError):
    """A file cannot be read or written."""

    def __str__(self) -> str:
        return str(self.strerror)


class MissingFileError(FileError, FileNotFoundError):
    """A file, or the folder for one, does not exist."""


def whole_number(value: Any, what: str, *, least: int | None = None) -> int:
    """`value` as an int, or an error that calls it `what`."""
    try:
        number = operator.index(value)
    except TypeError:
        raise ArgumentError(f"{what} must be a whole number, not {value!r}") from None
    if least is not None and number < least:
        raise ArgumentError(f"{what} must be at least {least}, not {number}")
    return number


@contextmanager
def reporting(action: str, name: str) -> Iterator[None]:
    """Turns the system's errors into ours. A closed pipe is left for the command to end on."""
    try:
        yield
    except (BrokenPipeError, FileError):
        raise
    except OSError as error:
        kind = MissingFileError if isinstance(error, FileNotFoundError) else FileError
        raise kind(error.errno, f"cannot {action} {name!r}: {error.strerror or error}") from error
