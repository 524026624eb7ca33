"""The line that tells how a run stands, and which keys steer it."""

from __future__ import annotations

import time
from collections import deque
from typing import TYPE_CHECKING

from pylife.text import brief_number, plain_text

if TYPE_CHECKING:
    from pylife.plugin_api.frame import Frame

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
