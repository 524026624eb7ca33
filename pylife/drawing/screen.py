"""Borrowing the terminal's alternate screen, and always giving it back."""

from __future__ import annotations

import os
import signal
import sys
import threading
from contextlib import suppress

from pylife.drawing.status import Status

_ENTER = "\x1b[?1049h\x1b[H\x1b[?25l"
_HOLD, _RELEASE = "\x1b[?2026h", "\x1b[?2026l"  # so that a terminal shows only whole frames
_CANCEL = f"\x18\x1b\\{_RELEASE}"  # ends an escape code or an image that was cut short
_LEAVE = "\x1b[0m\x1b[?25h\x1b[?1049l"


def write(text: str) -> None:
    """Sends all of the text to standard output at once, however slow the terminal is."""
    if not sys.stdout.isatty() or os.get_blocking(descriptor := sys.stdout.fileno()):
        sys.stdout.write(text)
        sys.stdout.flush()
        return
    sys.stdout.flush()
    _write_directly(descriptor, text.encode(sys.stdout.encoding, "replace"))


def _write_directly(descriptor: int, data: bytes) -> None:
    import select

    left = memoryview(data)
    while left:
        select.select([], [descriptor], [])
        with suppress(BlockingIOError):
            left = left[os.write(descriptor, left) :]


def status_bar(status: Status, columns: int, *, keys: bool = True) -> tuple[str, list[str]]:
    """A status line in reverse video, and the facts that it has no room for."""
    line, rest = status.line(max(columns - 2, 0), keys=keys)
    return f"\x1b[7m{f' {line} '[:columns]}\x1b[0m", rest


class Screen:
    """The whole terminal, with the cursor hidden, from `enter` to `leave`."""

    def __init__(self) -> None:
        self._entered = self._handles_suspend = self._mid_frame = False

    def enter(self) -> None:
        self._handles_suspend = (
            hasattr(signal, "SIGTSTP")
            and threading.current_thread() is threading.main_thread()
            and signal.getsignal(signal.SIGTSTP) == signal.SIG_DFL
            and sys.stdout.isatty()
        )
        if self._handles_suspend:
            signal.signal(signal.SIGTSTP, self._suspend)
        self._entered = True
        write(_ENTER)

    def show(self, lines: list[str], first: int = 0) -> None:
        """Overwrites the screen from that line down, in one write, so that nothing flickers."""
        # Placing each line, rather than ending it, keeps a resize mid-frame from scrolling.
        placed = [f"\x1b[{y};1H{line}" for y, line in enumerate(lines, first + 1)]
        self._mid_frame = True
        write("".join([_HOLD, *placed, _RELEASE]))
        self._mid_frame = False

    def leave(self) -> None:
        """Safe to call at any time."""
        if self._handles_suspend:
            signal.signal(signal.SIGTSTP, signal.SIG_DFL)
        if self._entered:
            self._entered = self._handles_suspend = False
            write(_CANCEL * self._mid_frame + _LEAVE)

    def _suspend(self, number: int, frame: object) -> None:
        """Ctrl-Z. It may come in the middle of a write, so it cannot use the file's buffer."""
        _write_directly(sys.stdout.fileno(), (_CANCEL * self._mid_frame + _LEAVE).encode())
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)  # returns after `fg`
        signal.signal(number, self._suspend)
        _write_directly(sys.stdout.fileno(), _ENTER.encode())
