"""Borrowing the terminal's alternate screen, and always giving it back."""

from __future__ import annotations

import os
import signal
import threading
from typing import IO

from rich.control import Control

_ENTER = f"{Control.alt_screen(True)}{Control.show_cursor(False)}"
_LEAVE = f"\x1b[0m{Control.show_cursor(True)}{Control.alt_screen(False)}"


class AlternateScreen:
    """Writes past rich's Console, whose buffer a Ctrl-C can leave half open."""

    def __init__(self, terminal: IO[str]) -> None:
        self._terminal = terminal
        self._handles_suspend = False

    def enter(self) -> None:
        self._handles_suspend = (
            hasattr(signal, "SIGTSTP")
            and threading.current_thread() is threading.main_thread()
            and signal.getsignal(signal.SIGTSTP) == signal.SIG_DFL
            and self._terminal.isatty()
        )
        if self._handles_suspend:
            signal.signal(signal.SIGTSTP, self._suspend)
        print(_ENTER, end="", file=self._terminal, flush=True)

    def leave(self) -> None:
        if self._handles_suspend:
            signal.signal(signal.SIGTSTP, signal.SIG_DFL)
        print(_LEAVE, end="", file=self._terminal, flush=True)

    def _suspend(self, number: int, frame: object) -> None:
        """Ctrl-Z. It may come in the middle of a write, so it cannot use the file's buffer."""
        os.write(self._terminal.fileno(), _LEAVE.encode())
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)  # returns after `fg`
        signal.signal(number, self._suspend)
        os.write(self._terminal.fileno(), _ENTER.encode())
