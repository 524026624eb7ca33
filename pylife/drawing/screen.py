"""Borrowing the terminal's alternate screen, and the line on it that tells how a run stands."""

from __future__ import annotations

import sys
import time
from collections import deque
from contextlib import ExitStack
from typing import TYPE_CHECKING

from pylife import system
from pylife.text import brief_number, plain_text

if TYPE_CHECKING:
    from pylife.plugin_api.loop import Frame


_ENTER = "\x1b[?1049h\x1b[H\x1b[?25l"
_HOLD, _RELEASE = "\x1b[?2026h", "\x1b[?2026l"  # so that a terminal shows only whole frames
_CANCEL = f"\x18\x1b\\{_RELEASE}"  # ends an escape code or an image that was cut short
_LEAVE = "\x1b[0m\x1b[?25h\x1b[?1049l"


def write(text: str) -> None:
    """Sends all of the text to standard output at once, however slow the terminal is."""
    # Python's own stream fails on a terminal that was left non-blocking.
    is_pythons_own = sys.stdout is sys.__stdout__
    if is_pythons_own and sys.stdout.isatty():
        system.allow_escape_codes()
        sys.stdout.flush()
        system.write_all(sys.stdout.fileno(), text.encode(sys.stdout.encoding, "replace"))
    else:
        sys.stdout.write(text)
        sys.stdout.flush()


def status_bar(status: Status, columns: int, *, keys: bool = True) -> tuple[str, list[str]]:
    """A status line in reverse video, and the facts that it has no room for."""
    line, rest = status.line(max(columns - 2, 0), keys=keys)
    return f"\x1b[7m{f' {line} '[:columns]}\x1b[0m", rest


class Screen:
    """The whole terminal, with the cursor hidden, from `enter` to `leave`."""

    def __init__(self) -> None:
        self._entered = self._mid_frame = False
        self._suspending = ExitStack()

    def enter(self) -> None:
        if sys.stdout.isatty() and not self._entered:
            self._suspending = system.on_suspend(
                lambda: _write_unbuffered(_CANCEL * self._mid_frame + _LEAVE),
                lambda: _write_unbuffered(_ENTER),
            )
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
        self._suspending.close()
        if self._entered:
            self._entered = False
            write(_CANCEL * self._mid_frame + _LEAVE)


def _write_unbuffered(codes: str) -> None:
    """Ctrl-Z may come in the middle of a write, when the file's buffer cannot be used."""
    system.write_all(sys.stdout.fileno(), codes.encode())


_SPEED_WINDOW = 30  # frames
_LEAST_FOR_FACTS = 22  # columns, before the keys lose their meanings


class Status:
    """Tell it of each frame with `update`, then ask for a `line` of any width."""

    def __init__(self, separator: str = " · ") -> None:
        self._separator = separator
        self._ticks: deque[tuple[float, int]] = deque(maxlen=_SPEED_WINDOW)
        self._pace: object = None
        self._keys: tuple[tuple[str, str], ...] = ()
        self.facts: list[str] = []  # the most important first

    def update(self, frame: Frame, zoom: int = 0, *, brief: bool = False) -> None:
        """If `brief`, the cycle, rule and speed are left out."""
        run, self._keys = frame.run, frame.run.keys
        facts = [
            f"generation {brief_number(frame.epoch)}",
            "paused" if run.paused else "",
            f"population {brief_number(frame.population)}",
            f"scale 1:{brief_number(1 << zoom)}" if zoom else "",
        ]
        if not brief:
            facts += str(frame.cycle or ""), plain_text(frame.rule), self._speed(frame)
        self.facts = [fact for fact in facts if fact]

    def _speed(self, frame: Frame) -> str:
        now, pace = time.perf_counter(), (frame.run.paused, frame.run.delay, frame.run.every)
        if pace != self._pace:  # so that a key's effect shows at once
            self._pace = pace
            self._ticks.clear()
        if not self._ticks or self._ticks[-1][1] != frame.epoch:
            self._ticks.append((now, frame.epoch))
        (then, epoch), (paused, delay, every) = self._ticks[0], pace
        steps, seconds = frame.epoch - epoch, self._ticks[-1][0] - then
        if paused or not steps:  # nothing to measure, so tell what was asked for
            steps, seconds = every * bool(delay and self._keys), delay
        tenths = (2 * steps * 10**7 // max(round(seconds * 1e6), 1) + 1) // 2
        speed = brief_number((tenths + 5) // 10) if tenths >= 95 else f"{tenths / 10:g}"
        return f"{speed} gen/s" if tenths else ""

    def line(self, columns: int, *, keys: bool = True) -> tuple[str, list[str]]:
        """A line of that width with the keys and the facts that fit, and the facts that do not."""
        hint = "  ".join(map(" ".join, self._keys)) or "Ctrl-C quits"
        if self._keys and len(hint) + _LEAST_FOR_FACTS > columns:
            hint = " ".join(key for key, _ in self._keys)
        hint = hint if keys and len(hint) < columns else ""
        room, (text, *others), rest = columns - len(hint) - 2 * bool(hint), self.facts, []
        for fact in others:
            forms = (self._separator + form for form in (fact, fact.replace("population", "pop")))
            if fitting := next((form for form in forms if len(text + form) <= room), None):
                text += fitting
            else:
                rest.append(fact)
        line = text[: max(room, 0)].ljust(columns - len(hint)) + hint
        return line, rest
