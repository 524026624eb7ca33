"""Reading single keys from the terminal, and what they do to a run."""

from __future__ import annotations

import os
import re
import select
import signal
import sys
import termios
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pylife.plugin_api.loop import Run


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


SHORTEST_DELAY = 1 / 60  # faster than this, generations are skipped
LONGEST_DELAY = 5
LONG_STEP_SECONDS = 0.05
_SAME_KEYS = str.maketrans("=_NPQ", "+-npq")


class StepInterrupted(Exception):
    """Ends a long step early, because a key is waiting."""


class KeyControls:
    """Waits between frames, and obeys the keys that come meanwhile."""

    def __init__(self, run: Run, read_keys: Callable[[float | None], str], meant: str) -> None:
        """`meant` holds the keys that have a meaning."""
        self._run, self._read_keys, self._meant = run, read_keys, meant + REDRAW
        self._waiting: deque[str] = deque()
        self._slower: list[tuple[float, int]] = []
        self._faster: list[tuple[float, int]] = []
        self._due = self._step_began = time.monotonic()

    def next_step(self) -> int:
        """Returns when it is time to step, with the generations to take; 0 ends the run."""
        generations = self._wait()
        self._step_began = time.monotonic()
        return generations

    def _wait(self) -> int:
        run, shown = self._run, time.monotonic()
        self._due = max(self._due + run.delay, shown)
        while True:
            if not self._waiting:
                self._listen(None if run.paused else max(self._due - time.monotonic(), 0))
            if not self._waiting:
                if not run.paused and time.monotonic() >= self._due:
                    return run.every
                continue
            key = self._waiting.popleft()
            if key in "pq":
                run.ended_by = key
                return 0
            if key == "n":
                run.paused = True
                return 1
            if key == " ":
                run.paused = not run.paused
            elif key != REDRAW:
                self._change_speed(faster=key == "+")
                self._due = shown + run.delay
            run._redraw()

    def during_step(self, done: int, total: int) -> None:
        """Lets a key cut a long step short. The world is then whole, at an earlier generation."""
        if done < total and time.monotonic() > self._step_began + LONG_STEP_SECONDS:
            self._listen(0)
            if "q" in self._waiting or (done and set(self._waiting) - {REDRAW}):
                raise StepInterrupted

    def _listen(self, seconds: float | None) -> None:
        typed = self._read_keys(seconds).translate(_SAME_KEYS)
        self._waiting += (key for key in typed if key in self._meant)

    def _change_speed(self, *, faster: bool) -> None:
        """Doubles or halves it. Each key undoes the other exactly."""
        run = self._run
        ahead, behind = (self._faster, self._slower) if faster else (self._slower, self._faster)
        delay, every = run.delay, run.every
        if ahead:
            delay, every = ahead.pop()
        elif faster:
            delay, every = (delay / 2, every) if delay > SHORTEST_DELAY else (delay, 2 * every)
        elif delay < LONGEST_DELAY:
            delay = max(2 * delay, SHORTEST_DELAY)
        else:
            return
        behind.append((run.delay, run.every))
        run.delay, run.every = delay, every
