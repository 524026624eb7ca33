"""Tables for the listing commands."""

from __future__ import annotations

import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING

from pylife.text import plain_text

if TYPE_CHECKING:
    from rich.console import Console


def new_console() -> Console:
    """A console that prints text as it is. On a pipe, lines are not wrapped to a width."""
    from rich.console import Console

    width = None if sys.stdout.isatty() else 400
    return Console(markup=False, emoji=False, highlight=False, width=width)


def print_table(headings: Iterable[str], rows: Iterable[Iterable[object]]) -> None:
    """Prints rows of plain text. A heading that starts with > aligns its column to the right."""
    from rich.table import Table

    headings = list(headings)
    table = Table(box=None, pad_edge=False, show_header=any(headings))
    for at, heading in enumerate(headings):
        table.add_column(
            heading.lstrip(">"),
            justify="right" if heading.startswith(">") else "left",
            style="cyan" if at == 0 else None,
            overflow="fold",
            no_wrap=at == 0,
        )
    for row in rows:
        table.add_row(*("" if value is None else plain_text(value) for value in row))
    console = new_console()
    with console.capture() as captured:
        console.print(table)
    print("\n".join(line.rstrip() for line in captured.get().splitlines()))
