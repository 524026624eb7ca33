"""Standard streams that write everything or say why not, for every command."""

from __future__ import annotations

import errno
import io
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from pylife.cli.exits import say
from pylife.errors import FAILED, INTERRUPTED, FileError


class _Output(io.FileIO):
    """Waits while a non-blocking file is full. The buffer above it goes on after short writes."""

    failure: OSError | None = None
    discarding = False

    def write(self, data: Any) -> int:
        if self.discarding:
            return len(data)
        try:
            while (written := super().write(data)) is None:
                import select

                select.select([], [self], [])
        except OSError as error:
            return self._fail(error, len(data))
        return written

    def _fail(self, error: OSError, length: int) -> int:
        if not isinstance(error, BrokenPipeError):
            reason = "it is closed" if error.errno == errno.EBADF else error.strerror
            error = FileError(error.errno, f"cannot write to standard output: {reason}")
        self.failure = error
        raise error


class _Messages(_Output):
    def _fail(self, error: OSError, length: int) -> int:
        """Work goes on without its messages; the exit status still tells how it ended."""
        return length


def _hold_place(descriptor: int) -> None:
    """Keeps any file that is opened later from being taken for a standard stream that is closed.

    Opened the wrong way round, the stand-in fails as the closed stream would.
    """
    stand_in = os.open(os.devnull, os.O_RDONLY if descriptor else os.O_WRONLY)
    if stand_in != descriptor:
        os.dup2(stand_in, descriptor)
        os.close(stand_in)


def _as_text(raw: _Output, usual: Any, errors: str) -> io.TextIOWrapper:
    by_line = usual is None or usual.line_buffering or usual.write_through
    encoding = usual.encoding if usual else "utf-8"
    return io.TextIOWrapper(io.BufferedWriter(raw), encoding, errors, line_buffering=by_line)


def with_safe_streams(command: Callable[[], int]) -> int:
    """Runs `command` and returns its status, which is never 0 if output was lost unasked."""
    for descriptor, stream in enumerate((sys.stdin, sys.stdout, sys.stderr)):
        if stream is None:
            _hold_place(descriptor)
    sys.stdin = sys.stdin or open(0, closefd=False)  # noqa: SIM115
    output = _Output(1, "w", closefd=False)
    sys.stdout = _as_text(output, sys.stdout, "replace")
    sys.stderr = _as_text(_Messages(2, "w", closefd=False), sys.stderr, "backslashreplace")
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
