"""The census beside bgolly's QuickLife, `info`, and the command's start-up; whole processes."""

from __future__ import annotations

import json
import math
import sys
import tempfile
from pathlib import Path

from harness import PYLIFE, bgolly, heading, report, run_process

import pylife

PEER_SOUPS_A_SIDE, PEER_SPACING, PEER_GENERATIONS = (
    32,
    1100,
    2000,
)  # bgolly is slower on larger files
SOUPS = 100_000
# Percentages in Catagolue's census of B3/S23 (catagolue.hatsya.com).
PUBLISHED_SHARES = {
    "block": 30.89,
    "blinker": 28.69,
    "beehive": 16.37,
    "glider": 8.79,
    "loaf": 4.83,
    "boat": 4.46,
    "ship": 3.08,
    "tub": 0.97,
    "pond": 0.95,
    "long-boat": 0.31,
}
VARIANCE_FACTOR = 2.3  # objects come in families, so counts vary more than a binomial's


def peer_rate(folder: str) -> float:
    """Soups a second that QuickLife merely steps, laid far apart in one file."""
    count, path = PEER_SOUPS_A_SIDE**2, Path(folder, "soups.rle")
    cells = []
    for number in range(count):
        left, top = (PEER_SPACING * place for place in divmod(number, PEER_SOUPS_A_SIDE))
        cells += pylife.soup(16, 16, seed=number).shift(left, top)
    pylife.write(pylife.Pattern(cells), path)
    return (
        count / run_process(bgolly(), "-M", 8000, "-m", PEER_GENERATIONS, "-q", "-q", path).seconds
    )


def main() -> None:
    heading("Census, info and start-up, whole process")
    with tempfile.TemporaryDirectory() as folder:
        peer = peer_rate(folder)
        glider = Path(folder, "glider.rle")
        pylife.write(pylife.lookup("glider"), glider)
        bare = run_process(sys.executable, "-c", "pass", repeats=15).seconds
        start_up = run_process(PYLIFE, "step", glider, repeats=15).seconds
    report("step on a glider file, over python -c pass", 1000 * (start_up - bare), "ms", most=100)
    for flags in ((), ("--json",)):
        seconds = run_process(PYLIFE, "info", "acorn", *flags, repeats=7).seconds
        report(
            " ".join(("info acorn", *flags)) + ", over start-up", seconds - start_up, "s", most=0.3
        )

    command = PYLIFE, "census", "-n", SOUPS, "--seed", 1, "--json", "--threads"
    one, two = (run_process(*command, threads, repeats=1) for threads in (1, 2))
    rate = SOUPS / one.seconds
    report(
        f"Census, one core: {rate:,.0f} soups/s, bgolly {peer:,.0f}",
        rate / peer,
        "x bgolly",
        least=2,
    )
    report("Census, two cores", one.seconds / two.seconds, "x one", least=1.8)

    census = json.loads(two.output)
    counts = {name: census["objects"][code] for code, name in census["names"].items()}
    total = sum(census["objects"].values())
    for name, percent in PUBLISHED_SHARES.items():
        share, expected = counts[name] / total, percent / 100
        # The published figure is rounded to 0.01%.
        variance = VARIANCE_FACTOR * expected * (1 - expected) / total + 0.0001**2 / 12
        what = f"{name}: {share:.2%}, published {percent}%"
        report(what, abs(share - expected) / math.sqrt(variance), "sigma", most=3)


if __name__ == "__main__":
    main()
