"""What commands print with: messages, tables, progress, and output that is never cut in silence."""

from __future__ import annotations

import errno
import io
import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from typing import TYPE_CHECKING, Any

from pylife import system
from pylife.errors import FAILED, INTERRUPTED, FileError, LifeError
from pylife.text import brief_number, plain_text

if TYPE_CHECKING:
    from rich.console import Console
    from rich.progress import Progress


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


class _Output(system.Output):
    """Remembers a failure. The buffer above it goes on after short writes."""

    failure: OSError | None = None
    discarding = False

    def write(self, data: Any) -> int:
        if self.discarding:
            return len(data)
        try:
            return super().write(data)
        except BrokenPipeError as error:
            self.failure = error
        except OSError as error:
            reason = "it is closed" if error.errno == errno.EBADF else error.strerror
            self.failure = FileError(error.errno, f"cannot write to standard output: {reason}")
        raise self.failure


def _hold_place(descriptor: int) -> None:
    """Keeps any file that is opened later from being taken for a standard stream that is closed.

    Opened the wrong way round, the stand-in fails as the closed stream would.
    """
    stand_in = os.open(os.devnull, os.O_RDONLY if descriptor else os.O_WRONLY)
    if stand_in != descriptor:
        os.dup2(stand_in, descriptor)
        os.close(stand_in)


def _as_text(raw: system.Output, usual: Any, errors: str) -> io.TextIOWrapper:
    by_line = usual is None or usual.line_buffering or usual.write_through
    encoding = usual.encoding if usual else "utf-8"
    return io.TextIOWrapper(io.BufferedWriter(raw), encoding, errors, "\n", line_buffering=by_line)


def with_safe_streams(command: Callable[[], int]) -> int:
    """Runs `command` and returns its status, which is never 0 if output was lost unasked."""
    for descriptor, stream in enumerate((sys.stdin, sys.stdout, sys.stderr)):
        if stream is None:
            _hold_place(descriptor)
    sys.stdin = sys.stdin or open(0, closefd=False)  # noqa: SIM115
    system.allow_escape_codes()
    output = _Output(1)
    sys.stdout = _as_text(output, sys.stdout, "replace")
    # Work goes on without its messages; the exit status still tells how it ended.
    sys.stderr = _as_text(system.LossyOutput(2), sys.stderr, "backslashreplace")
    try:
        status = command()
        with suppress(OSError):
            sys.stdout.flush()
    except KeyboardInterrupt:
        status = INTERRUPTED
    # Otherwise the interpreter would fail, or wait, again as it flushes on its way out.
    output.discarding = output.failure is not None or status == INTERRUPTED
    if isinstance(output.failure, BrokenPipeError):
        return 0 if status == FAILED else status  # click and rich call that a failure
    if output.failure and not status:
        say(output.failure)
    return FAILED if output.failure and status < 128 else status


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
    for heading in headings:
        justify: Any = "right" if heading.startswith(">") else "left"
        table.add_column(heading.lstrip(">"), justify=justify, overflow="fold")
    table.columns[0].style, table.columns[0].no_wrap = "cyan", True
    for row in rows:
        table.add_row(*("" if value is None else plain_text(value) for value in row))
    console = new_console()
    with console.capture() as captured:
        console.print(table)
    print("\n".join(line.rstrip() for line in captured.get().splitlines()))


PATIENCE_SECONDS = 0.5
REDRAW_SECONDS = 0.1


class ProgressBar(AbstractContextManager["ProgressBar"]):
    """Call it with (done, total). It shows only on a terminal, and leaves no trace."""

    def __init__(self, unit: str) -> None:
        self._unit = unit
        self._due = time.monotonic() + PATIENCE_SECONDS if sys.stderr.isatty() else float("inf")
        self._bar: Progress | None = None

    def __exit__(self, *_: object) -> None:
        self.hide()

    def hide(self) -> None:
        """Makes way for other output, until it is next due."""
        if self._bar:
            self._bar.stop()
            self._bar = None

    def __call__(self, done: int, total: int) -> None:
        if time.monotonic() < self._due:
            return
        self._due = time.monotonic() + REDRAW_SECONDS
        if not self._bar:
            from rich.console import Console
            from rich.progress import Progress

            console = Console(stderr=True)
            self._bar = Progress(
                console=console, transient=True, auto_refresh=False, redirect_stdout=False
            )
            self._task = self._bar.add_task("", total=1)
            self._bar.start()
        text = f"{brief_number(done)} of {brief_number(total)} {self._unit}"
        self._bar.update(self._task, completed=done / max(total, 1), description=text, refresh=True)
