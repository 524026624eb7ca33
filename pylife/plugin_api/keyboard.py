"""What the keys do to a run on a terminal."""

from __future__ import annotations

import re
import time
from collections import deque
from typing import TYPE_CHECKING

from pylife.system import REDRAW, ReadKeys

if TYPE_CHECKING:
    from pylife.plugin_api.loop import Run


# Arrows, function keys and the terminal's own replies, whose letters are not keys.
_ESCAPE_SEQUENCE = re.compile(
    r"\x1b(?:\[[0-?]*[ -/]*[@-~]|O.|[P_\]].*?(?:\x1b\\|\a)|.)?", re.DOTALL
)
SHORTEST_DELAY = 1 / 60  # faster than this, generations are skipped
LONGEST_DELAY = 5
LONG_STEP_SECONDS = 0.05
_SAME_KEYS = str.maketrans("=_NPQ", "+-npq")


class StepInterrupted(Exception):
    """Ends a long step early, because a key is waiting."""


class KeyControls:
    """Waits between frames, and obeys the keys that come meanwhile."""

    def __init__(self, run: Run, read_keys: ReadKeys, meant: str) -> None:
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
        typed = _ESCAPE_SEQUENCE.sub("", self._read_keys(seconds).decode("ascii", "ignore"))
        self._waiting += (key for key in typed.translate(_SAME_KEYS) if key in self._meant)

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
