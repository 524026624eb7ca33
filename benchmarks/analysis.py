"""`info`, and the command's start-up; whole processes."""

from __future__ import annotations

import sys
import tempfile
from pathlib import Path

from harness import PYLIFE, heading, report, run_process

import pylife


def main() -> None:
    heading("Info and start-up, whole process")
    with tempfile.TemporaryDirectory() as folder:
        glider = Path(folder, "glider.rle")
        pylife.write(pylife.lookup("glider"), glider)
        bare = run_process(sys.executable, "-c", "pass", repeats=15).seconds
        start_up = run_process(PYLIFE, "step", glider, repeats=15).seconds
    report("step on a glider file, over python -c pass", 1000 * (start_up - bare), "ms", most=50)
    for flags in ((), ("--json",)):
        seconds = run_process(PYLIFE, "info", "acorn", *flags, repeats=7).seconds
        what = " ".join(("info acorn", *flags)) + ", over start-up"
        report(what, seconds - start_up, "s", most=0.3)


if __name__ == "__main__":
    main()
