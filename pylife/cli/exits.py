"""Messages and exit statuses."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from pylife.errors import LifeError
from pylife.text import plain_text


class FailedMidRun(Exception):
    """Its cause is an error that came after the work had begun."""


def say(message: object, *example: str) -> None:
    """One plain line on standard error, and the lines of any example."""
    print(f"pylife: {plain_text(message)}", *map(plain_text, example), sep="\n", file=sys.stderr)


@contextmanager
def mid_run() -> Iterator[None]:
    """Marks the errors raised inside as failures, not refusals."""
    try:
        yield
    except LifeError as error:
        raise FailedMidRun from error
