"""Drawing: animations, frames in a pseudo-terminal, and what shading costs."""

from __future__ import annotations

import fcntl
import os
import pty
import re
import struct
import subprocess
import sys
import tempfile
import termios
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import product
from pathlib import Path

from harness import ENVIRONMENT, GOLLY_PATTERNS, PYLIFE, best_time, heading, report, run_process
from PIL import Image

import pylife
from pylife import drawing

COLUMNS, LINES = 200, 50
WATCH_SECONDS, REPEATS = 1, 2
SOUP = "run", "soup", "--seed", "1", "--size"


def picture(
    name: str, frames: int, side: int = 512, rule: str = "Life", *, most: float | None = None
) -> None:
    """Reports the time, memory and size of a soup's animation. Past 1024, it is shaded."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, name)
        done = run_process(PYLIFE, *SOUP, side, "--rule", rule, "-g", frames - 1, "-o", path)
        megabytes, pixels = path.stat().st_size / 2**20, min(side, 1024)
        if path.suffix != ".html":
            with Image.open(path) as image:
                assert (image.size, getattr(image, "n_frames", 1)) == ((pixels, pixels), frames)
    report(f"{name}, {frames} frames of {side}x{side} under {rule}", done.seconds, "s", most=most)
    report("  its peak memory", done.megabytes, "MB")
    report("  its file", megabytes, "MB")


@contextmanager
def on_terminal(*words: str, size: tuple[int, int] = (COLUMNS, LINES)) -> Iterator[tuple[int, int]]:
    """Runs pylife in a pseudo-terminal until it draws. Gives that, and the process's number."""
    reader, terminal = pty.openpty()
    columns, lines = size
    sizes = struct.pack("4H", lines, columns, 8 * columns, 16 * lines)
    fcntl.ioctl(terminal, termios.TIOCSWINSZ, sizes)
    environment = {"PATH": ENVIRONMENT["PATH"], "TERM": "xterm-256color", "LANG": "C.UTF-8"}
    with subprocess.Popen(
        [PYLIFE, *words],
        stdin=terminal,
        stdout=terminal,
        env=environment,
        start_new_session=True,
        preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY),  # so that it reads keys
    ) as process:
        os.close(terminal)
        try:
            while b"generation" not in (output := os.read(reader, 1 << 16)):
                if output.endswith(b"\x1b[c"):
                    os.write(reader, b"\x1b[?62;4c")  # as a terminal with sixels would
            yield reader, process.pid
        finally:
            process.kill()
            os.close(reader)


def frame_rate(*words: str, size: tuple[int, int] = (COLUMNS, LINES)) -> float:
    """Distinct generations a second that reach the terminal."""
    with on_terminal(*words, "--delay", "0", size=size) as (reader, _):
        output, started = bytearray(), time.perf_counter()
        while (seconds := time.perf_counter() - started) < WATCH_SECONDS:
            output += os.read(reader, 1 << 16)
    status = rb"(?:\[7m |\n)generation ([0-9,]+)"
    return (len(set(re.findall(status, output))) - 1) / seconds


def paused_load() -> float:
    """The percentage of a core that a paused run takes."""

    def used() -> float:
        ticks = Path(f"/proc/{number}/stat").read_text().split()[13:15]
        return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")

    with on_terminal(*SOUP, "400x200") as (reader, number):
        os.write(reader, b" ")
        while b"paused" not in os.read(reader, 1 << 16):
            pass
        before = used()
        time.sleep(2)
        return 100 * (used() - before) / 2


def shading_cost(name: str, world: pylife.World) -> None:
    """Compares frames, shaded and not: the lines that `rich` would show, and the population."""
    room = drawing.pixels_for("braille", COLUMNS, LINES - 1)
    view, style = drawing.best_glyphs(pylife.View.around(world.scene, *room))
    palette, formatter = drawing.Palette.of(world.rule), drawing.AnsiFormatter("256")
    rasters = (
        lambda: drawing.ColorRaster(view, world.raster(view).pixels, palette.exact.colors),
        lambda: drawing.shade(world, view, palette, style),
    )
    plain, shaded = (best_time(lambda of=each: formatter.lines(of(), style), 9) for each in rasters)
    counting = best_time(lambda: world.population, 9)
    report(f"a shaded frame of {name}", 1000 * (shaded + counting), "ms")
    report("  over an unshaded one", (shaded + counting) / (plain + counting), "times", most=2)
    report("  the same without the population", shaded / plain, "times")


def pictures() -> None:
    picture("out.gif", 300, most=3)
    picture("out.png", 300)
    picture("out.html", 300)
    picture("out.gif", 1200)
    picture("out.gif", 30, 4096)
    picture("out.gif", 30, 2048, "345/2/4")


def terminal() -> None:
    for size, options, least in (
        ("400x200", (), 1000),
        ("4096x4096", (), 200),
        ("200x98", (), None),
        ("400x200", ("--rule", "345/2/4"), None),
        ("400x200", ("--renderer", "ascii"), None),
    ):
        rate = max(frame_rate(*SOUP, size, *options) for _ in range(REPEATS))
        what = " ".join((f"{size} in a {COLUMNS}x{LINES} terminal", *options))
        report(what, rate, "frames/s", least=least)
    report("paused", paused_load(), "% of a core", most=1)


def pixels() -> None:
    for protocol, size in product(("kitty", "sixel"), ("320x180", "1280x720", "5120x2880")):
        words = *SOUP, size, "--renderer", "pixels", "--option", f"protocol={protocol}"
        rate = max(frame_rate(*words, size=(160, 46)) for _ in range(REPEATS))
        report(f"{size} in 1280x720 pixels, by {protocol}", rate, "frames/s", least=30)


def shading() -> None:
    soup = pylife.World(pylife.soup(16384, 16384, seed=1), topology=pylife.Torus(16384, 16384))
    soup.step(100)
    shading_cost("a 16384x16384 grid", soup)
    for path in sorted(GOLLY_PATTERNS.rglob("metapixel*.mc*")):
        shading_cost(path.name, pylife.World(pylife.read(path), engine="hash"))


def main() -> None:
    """Runs the parts that are named as arguments, or else all."""
    heading("Drawing")
    for part in pictures, terminal, pixels, shading:
        if part.__name__ in (sys.argv[1:] or [part.__name__]):
            part()


if __name__ == "__main__":
    main()
