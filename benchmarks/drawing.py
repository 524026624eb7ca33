"""Drawing, as whole processes: an animated GIF, and frames in a pseudo-terminal."""

from __future__ import annotations

import fcntl
import os
import pty
import re
import struct
import subprocess
import tempfile
import termios
import time
from pathlib import Path

from harness import ENVIRONMENT, PYLIFE, heading, report, run_process
from PIL import Image

COLUMNS, LINES = 200, 50
WATCH_SECONDS = 2
SOUP = "run", "soup", "--seed", "1", "--size"


def picture(name: str, frames: int, *, most: float | None = None) -> None:
    """Reports the time and memory for an animation of a 512x512 soup."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, name)
        done = run_process(PYLIFE, *SOUP, "512x512", "-g", frames - 1, "-o", path)
        if path.suffix != ".html":
            with Image.open(path) as image:
                assert (image.size, getattr(image, "n_frames", 1)) == ((512, 512), frames)
    report(f"{name}, {frames} frames of 512x512", done.seconds, "s", most=most)
    report("  its peak memory", done.megabytes, "MB")


def frame_rate(size: str, *options: str) -> float:
    """Distinct generations a second that reach the terminal, from the first one on."""
    reader, terminal = pty.openpty()
    fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("4H", LINES, COLUMNS, 0, 0))
    environment = {"PATH": ENVIRONMENT["PATH"], "TERM": "xterm-256color", "LANG": "C.UTF-8"}
    command = PYLIFE, *SOUP, size, "--delay", "0", *options
    with subprocess.Popen(command, stdin=terminal, stdout=terminal, env=environment) as process:
        os.close(terminal)
        output = bytearray()
        while b"generation" not in output:
            output += os.read(reader, 1 << 16)
        started = time.perf_counter()
        while (seconds := time.perf_counter() - started) < WATCH_SECONDS:
            output += os.read(reader, 1 << 16)
        process.kill()
    os.close(reader)
    return (len(set(re.findall(rb"generation ([0-9,]+),? [p\xc2]", output))) - 1) / seconds


def main() -> None:
    heading("Drawing")
    picture("out.gif", 300, most=3)
    picture("out.png", 300)
    picture("out.html", 300)
    picture("out.gif", 1200)
    for size, options, least in (
        ("400x200", (), 200),
        ("4096x4096", (), 30),
        ("400x200", ("--rule", "345/2/4"), None),
        ("400x200", ("--renderer", "ascii"), None),
    ):
        rate = max(frame_rate(size, *options) for _ in range(3))
        what = " ".join((f"{size} in a {COLUMNS}x{LINES} terminal", *options))
        report(what, rate, "frames/s", least=least)


if __name__ == "__main__":
    main()
