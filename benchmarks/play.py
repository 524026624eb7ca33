"""`pylife play` in a 200x50 pseudo-terminal, timed by what it writes there. Needs Linux.

`python benchmarks/play.py SECONDS` runs only the memory soak, for that long.
"""

from __future__ import annotations

import os
import pty
import re
import select
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from harness import ENVIRONMENT, PYLIFE, heading, report

from pylife.drawing.palette import parse_color
from pylife.drawing.shading import AGE_COLORS
from pylife.lab.runner import RATES

COLUMNS, LINES = 200, 50
GENERATION = re.compile(rb"Generation (?:\x1b\[[0-9;]*m)+([0-9,.e+]+)")
# The colours of the newborn and the old, which no dense soup has unless it is coloured by age.
BY_AGE = b"|".join(b"38;2;%d;%d;%d" % parse_color(AGE_COLORS[at]) for at in (0, -1))
SOUP = "soup", "--seed", "1"
# Life's soups thin out within seconds; this rule's stay as costly to draw as they began.
BOILING = "--rule", "B34/S34"
LARGE = *SOUP, "--size", "4096x4096"
FULL_RATE, FLAT_OUT = "]]", "]" * len(RATES)
SOAK_SECONDS = 60
DIALOGS = {
    "keys": ("?", b"Next generation"),
    "a jump": ("g", b"Such as"),
    "the grid": ("w", b"Klein"),
    "shapes": ("i", b"still life"),
    "saving": ("S", b"Formats"),
}


class App:
    """The running command."""

    def __init__(self, process: subprocess.Popen[bytes], terminal: int) -> None:
        self._process, self._terminal = process, terminal

    def press(self, keys: str) -> None:
        os.write(self._terminal, keys.encode())

    def output(self, seconds: float, until: bytes | None = None) -> bytes:
        chunks, deadline = [b""], time.perf_counter() + seconds
        while (left := deadline - time.perf_counter()) > 0:
            if select.select([self._terminal], [], [], left)[0]:
                chunks.append(os.read(self._terminal, 1 << 16))
                if until and re.search(until, b"".join(chunks[-2:])):
                    return b"".join(chunks)
        return sys.exit(f"never saw {until!r}") if until else b"".join(chunks)

    def answer_time(self, key: str, answer: bytes) -> float:
        started = time.perf_counter()
        self.press(key)
        self.output(10, until=answer)
        return time.perf_counter() - started

    def statistic(self, field: int) -> int:
        """A field of /proc/PID/stat, numbered as in proc(5)."""
        text = Path(f"/proc/{self._process.pid}/stat").read_text()
        return int(text.rpartition(")")[2].split()[field - 3])

    @property
    def cpu_seconds(self) -> float:
        return (self.statistic(14) + self.statistic(15)) / os.sysconf("SC_CLK_TCK")

    @property
    def megabytes(self) -> float:
        return self.statistic(24) * os.sysconf("SC_PAGE_SIZE") / 2**20


@contextmanager
def playing(*arguments: str) -> Iterator[App]:
    """The app, from its first frame."""
    ours, theirs = pty.openpty()
    with tempfile.TemporaryDirectory() as state:
        settings = {"TERM": "xterm-256color", "COLORTERM": "truecolor", "XDG_STATE_HOME": state}
        settings |= {"COLUMNS": str(COLUMNS), "LINES": str(LINES), "NO_COLOR": ""}
        environment = {key: value for key, value in (ENVIRONMENT | settings).items() if value}
        process = subprocess.Popen(
            [PYLIFE, "play", *arguments], stdin=theirs, stdout=theirs, env=environment
        )
        try:
            app = App(process, ours)
            app.output(30, until=b"Generation")
            yield app
        finally:
            process.kill()
            process.wait()
            os.close(ours)
            os.close(theirs)


def first_frame() -> float:
    started = time.perf_counter()
    with playing(*SOUP):
        return time.perf_counter() - started


def frame_rate(arguments: tuple[str, ...], keys: str, seconds: float = 3) -> float:
    with playing(*arguments) as app:
        app.press(keys + " ")
        app.output(1)
        return len(set(GENERATION.findall(app.output(seconds)))) / seconds


def report_keys(what: str, arguments: tuple[str, ...], keys: str = FLAT_OUT + " ") -> None:
    with playing(*arguments) as app:
        app.press(keys)
        app.output(1.5)
        controls, pictures = [], []
        for turn in range(20):
            controls.append(app.answer_time("s", b"Drag a box"))
            app.press("d")
            app.output(0.05 + turn / 500)  # so as not to keep in step with the frames
            pictures.append(app.answer_time("a", BY_AGE))
            app.press("a")
            app.output(0.1 + turn / 500)
    for kind, times in ("a control", controls), ("a new picture", pictures):
        report(f"Key to {kind}, {what}: median", median(times) * 1000, "ms", most=50)
        report(f"Key to {kind}, {what}: worst of 20", max(times) * 1000, "ms", most=50)


def report_dialogs() -> None:
    """From the key to the dialog's text, over a screen full of cells."""
    with playing(*SOUP) as app:
        for name, (key, text) in DIALOGS.items():
            times = []
            for _ in range(5):
                app.output(0.3)
                times.append(app.answer_time(key, text))
                app.output(0.1)
                app.press("\x1b")
            report(f"Opening the dialog for {name}: median", median(times) * 1000, "ms", most=50)


def paused_load(seconds: float = 5) -> float:
    with playing(*SOUP) as app:
        app.output(1)
        before = app.cpu_seconds
        app.output(seconds)
        return (app.cpu_seconds - before) / seconds


def soak(seconds: float) -> None:
    with playing(*SOUP, *BOILING, "--size", "1024x1024") as app:
        app.press("]]]]a ")
        sizes = []
        for _ in range(10):
            for _ in range(round(seconds)):
                app.output(0.1)
            sizes.append(app.megabytes)
    print(f"  MB at each tenth of {seconds:g} s:", *(f"{size:.0f}" for size in sizes))
    report("Growth over the second half", max(sizes[5:]) - sizes[4], "MB")


def main() -> None:
    heading(f"pylife play at {COLUMNS}x{LINES}")
    if sys.argv[1:]:
        soak(float(sys.argv[1]))
        return
    report("First frame", min(first_frame() for _ in range(5)), "s", most=0.6)
    report("Paused", 100 * paused_load(), "% of a core", most=2)
    for what, arguments, keys, least in (
        ("Screen-filling soup", SOUP, FULL_RATE, 60),
        ("The same under B34/S34, by age", (*SOUP, *BOILING), FULL_RATE + "a", 60),
        ("320x184 soup, a braille dot a cell", (*SOUP, "--size", "320x184"), FULL_RATE, 60),
        ("4096x4096 torus, shaded", LARGE, FULL_RATE, 60),
        ("4096x4096 torus, at the highest fixed rate", LARGE, FLAT_OUT + "[", 60),
        ("The same soup at 2:1, with each cell explained", SOUP, FULL_RATE + "t", 30),
    ):
        report(what, frame_rate(arguments, keys), "frames/s", least=least)
    report_keys("flat out on the soup", (*SOUP, *BOILING))
    report_keys("flat out on 4096x4096", (*LARGE, *BOILING))
    report_keys("while identifying", (*SOUP, *BOILING, "--size", "1024x1024"), FULL_RATE + " I")
    report_dialogs()
    soak(SOAK_SECONDS)


if __name__ == "__main__":
    main()
