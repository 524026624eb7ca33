"""Runs the benchmarks.

    python benchmarks/run.py --quick            the README's ratios and the small calls: 3 minutes
    python benchmarks/run.py NAME [ARGUMENTS]   one benchmark, in full
    python benchmarks/run.py --all              every one, which takes over an hour

Peers are named by variables, and a benchmark whose peer is missing says which to set.
"""

from __future__ import annotations

import subprocess
import sys
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from harness import FIGURES, geometric_mean, heading, report

FOLDER = Path(__file__).parent
NAMES = sorted({path.stem for path in FOLDER.glob("*.py")} - {"run", "harness"})


class Headline(NamedTuple):
    """Runs of one benchmark, by their arguments. A run counts by its mean, or its first figure."""

    what: str
    name: str
    runs: list[list[str]]


SOUPS = "life, settled", "highlife", "day & night", "seeds", "pedestrian", "coral"
LARGE = "jagged.mc", "demonoid-c512", "mosquito5"
TABLES = "primes", "Langton's", "Evoloop", "turmite", "HPP"
HEADLINES = (
    Headline("Life on a torus", "dense", [["--quick"]]),
    Headline("Large soups on the plane", "soups", [[name] for name in SOUPS]),
    Headline("Famous large patterns", "plane", [["--repeats", "1", *LARGE]]),
    Headline("A soup census", "census", [["--quick"]]),
    Headline("Stacks of grids, one generation", "arrays", [["--stacks", "1"]]),
    Headline("Stacks of grids, 100 generations", "arrays", [["--stacks", "100"]]),
    Headline("Rule tables", "tables", [list(TABLES)]),
)


def run_here(name: str, arguments: list[str]) -> str | None:
    """Why the benchmark stopped early, if it did."""
    sys.argv[1:] = arguments
    try:
        import_module(name).main()
    except SystemExit as stop:
        return str(stop)
    return None


def quick() -> None:
    """A sample of each benchmark's workloads, so a mean differs a little from that of them all."""
    results = []
    for headline in HEADLINES:
        FIGURES.clear()
        stops = (run_here(headline.name, arguments) for arguments in headline.runs)
        stop = next(filter(None, stops), None)
        means = [each for each in FIGURES if each.what.lower().startswith("geometric mean")]
        means = means or FIGURES[:1]
        results.append((headline.what, stop, means))
    small_stop = run_here("small_calls", [])

    heading("The README's ratios, on a sample of the workloads")
    for what, stop, means in results:
        if stop:
            print(f"  {what}: not measured: {stop}")
        else:
            report(what, geometric_mean(figure.value for figure in means), means[0].unit)
    print(f"  Small calls: {f'cut short: {small_stop}' if small_stop else 'just above'}")


def main() -> None:
    first, *arguments = sys.argv[1:] or [""]
    if first == "--quick":
        quick()
    elif first == "--all" or first in NAMES:
        names = NAMES if first == "--all" else [first]
        commands = {name: [sys.executable, FOLDER / f"{name}.py", *arguments] for name in names}
        if stopped := [name for name in names if subprocess.run(commands[name]).returncode]:
            sys.exit(f"stopped early, for the reasons above: {', '.join(stopped)}")
    else:
        sys.exit(f"{__doc__}\nThe names are {', '.join(NAMES)}.")


if __name__ == "__main__":
    main()
