"""Reading single keys from the terminal, and always giving it back as it was."""

from __future__ import annotations

import os
import re
import select
import signal
import sys
import termios
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

REDRAW = "\f"  # Ctrl-L; a resize and `fg` type it too
# Arrows, function keys and the terminal's own replies, whose letters are not keys.
_ESCAPE_SEQUENCE = re.compile(
    r"\x1b(?:\[[0-?]*[ -/]*[@-~]|O.|[P_\]].*?(?:\x1b\\|\a)|.)?", re.DOTALL
)


def keyboard_available() -> bool:
    """Whether input and output are a terminal that this thread of this job may read."""
    try:
        return (
            threading.current_thread() is threading.main_thread()
            and sys.stdout.isatty()
            and os.tcgetpgrp(sys.stdin.fileno()) == os.getpgrp()
        )
    except (OSError, ValueError, AttributeError):
        return False


@contextmanager
def reading_keys() -> Iterator[Callable[[float | None], str]]:
    """Gives a function that waits up to some seconds, or for ever, and returns the keys typed.

    Keys come at once and are not echoed; Ctrl-C and Ctrl-Z keep their meaning.
    """
    terminal = sys.stdin.fileno()
    usual, unbuffered = termios.tcgetattr(terminal), termios.tcgetattr(terminal)
    unbuffered[3] &= ~(termios.ICANON | termios.ECHO)
    unbuffered[6][termios.VMIN], unbuffered[6][termios.VTIME] = 1, 0

    def set_mode(mode: list[Any]) -> None:
        with suppress(termios.error):  # the terminal may have hung up
            termios.tcsetattr(terminal, termios.TCSANOW, mode)

    def on_continue(*_: object) -> None:
        set_mode(unbuffered)

    def on_suspend(number: int, frame: Any) -> None:
        set_mode(usual)
        signal.signal(number, earlier_suspend)
        if callable(earlier_suspend):  # a renderer's, which gives the screen back first
            earlier_suspend(number, frame)
        else:
            signal.raise_signal(number)
        signal.signal(number, on_suspend)
        on_continue()

    handlers: dict[int, Callable[[int, Any], None]] = {
        signal.SIGWINCH: lambda *_: None,
        signal.SIGCONT: on_continue,
        signal.SIGTSTP: on_suspend,
    }

    def read(seconds: float | None) -> str:
        typed, ready = b"", select.select([terminal, signal_reader], [], [], seconds)[0]
        if terminal in ready:
            with suppress(BlockingIOError):
                typed = os.read(terminal, 4096) or b"q"  # with no terminal left, no key can come
        if signal_reader in ready and handlers.keys() & os.read(signal_reader, 4096):
            typed += REDRAW.encode()
        return _ESCAPE_SEQUENCE.sub("", typed.decode("ascii", "ignore"))

    with ExitStack() as cleanup:
        signal_reader, signal_writer = os.pipe()
        cleanup.callback(os.close, signal_reader)
        cleanup.callback(os.close, signal_writer)
        os.set_blocking(signal_writer, False)
        # A handler alone would miss a signal that comes just before the wait, or to another thread.
        cleanup.callback(signal.set_wakeup_fd, signal.set_wakeup_fd(signal_writer))
        cleanup.callback(set_mode, usual)
        earlier_suspend = signal.getsignal(signal.SIGTSTP)
        for number, handler in handlers.items():
            cleanup.callback(signal.signal, number, signal.getsignal(number) or signal.SIG_DFL)
            signal.signal(number, handler)
        set_mode(unbuffered)
        yield read
