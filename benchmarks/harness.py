"""What the benchmarks share: timing, whole processes, and the report."""

from __future__ import annotations

import math
import os
import platform
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

PYLIFE = str(Path(sys.executable).with_name("pylife"))
GOLLY_PATTERNS = Path(os.environ.get("GOLLY_PATTERNS", "/usr/share/golly/Patterns"))
PATTERN_SUFFIXES = ".rle", ".mc", ".gz", ".lif", ".mcl"
# Users' Pythons keep bytecode, so a start-up time without it would mean nothing.
ENVIRONMENT = {key: value for key, value in os.environ.items() if key != "PYTHONDONTWRITEBYTECODE"}
ROOT = Path(__file__).resolve().parent.parent
LAST_RELEASE = "2756273"  # 0.2.0


class Figure(NamedTuple):
    what: str
    value: float
    unit: str


FIGURES: list[Figure] = []  # all that have been reported


class Process(NamedTuple):
    """One finished command."""

    seconds: float
    megabytes: float
    output: str


def bgolly() -> str:
    """The peer's path."""
    return shutil.which("bgolly") or sys.exit("this benchmark needs bgolly: apt install golly")


def golly5() -> str:
    """The path of Golly 5's bgolly."""
    return os.environ.get("GOLLY5") or sys.exit("set GOLLY5 to the path of Golly 5's bgolly")


def last_release() -> str:
    """A Python that has our last release: RELEASE_PYTHON, or one built from git on first use."""
    folder = ROOT / "build" / f"release-{LAST_RELEASE}"
    python = os.environ.get("RELEASE_PYTHON") or str(folder / "bin" / "python")
    if not Path(python).with_name("pylife").exists():
        advice = "set RELEASE_PYTHON to a Python that has pylife 0.2.0 and NumPy"
        if "RELEASE_PYTHON" in os.environ:
            sys.exit(advice)
        print(f"  Building the last release in {folder}", flush=True)
        install = python, "-m", "pip", "install", "-q", "numpy"
        for command in (
            (sys.executable, "-m", "venv", folder),
            (*install, f"git+{ROOT.as_uri()}@{LAST_RELEASE}"),
        ):
            if subprocess.run(command).returncode:
                sys.exit(f"the last release could not be built from git: {advice}")
    return python


def best_time(work: Callable[[], object], repeats: int = 5) -> float:
    """The least of several timings, which is the one least disturbed."""
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return min(times)


def run_process(*command: object, repeats: int = 3, timeout: float = 600) -> Process:
    """The fastest of several runs, with its peak memory. One that runs out of time takes `inf`."""
    if not shutil.which("time") or not shutil.which("timeout"):
        sys.exit("this benchmark needs GNU time and timeout: apt install time coreutils")
    runs = []
    for _ in range(repeats):
        words = ["timeout", str(timeout), "time", "-f", "\n%M", *map(str, command)]
        started = time.perf_counter()
        done = subprocess.run(words, capture_output=True, text=True, env=ENVIRONMENT, input="")
        seconds = time.perf_counter() - started
        if done.returncode == 124:
            return Process(math.inf, math.nan, "")
        if done.returncode:
            sys.exit(f"{' '.join(words)} failed: {done.stdout[-300:]}{done.stderr[-300:]}")
        runs.append(Process(seconds, int(done.stderr.split()[-1]) / 1024, done.stdout))
    return min(runs)


def golly_at_its_best(path: Path, algorithm: str, generations: int, repeats: int) -> float:
    """Tries a few step sizes on the run's start, then times the fastest as pylife is timed."""

    def seconds(end: int, step: int, repeats: int) -> float:
        flags = "-a", algorithm, "-M", 12_000, "-q", "-q", "-m", end, "-i", min(step, end)
        return run_process(golly5(), *flags, path, repeats=repeats).seconds

    steps = [step for step in (generations, 100, 1) if generations % step == 0]
    best = min(steps, key=lambda step: seconds(max(generations // 10, 1), step, 1))
    return seconds(generations, best, repeats)


def geometric_mean(ratios: Iterable[float]) -> float:
    logs = [math.log(ratio) for ratio in ratios]
    return math.exp(sum(logs) / len(logs))


def heading(title: str) -> None:
    """Starts a report, with what it ran on."""
    from pylife._core.stepper import kernel_in_use
    from pylife.system import usable_cores

    machine = f"{platform.machine()}, {usable_cores()} cores, kernel {kernel_in_use()}"
    print(f"\n{title} ({machine}, Python {platform.python_version()})")


def report(
    what: str, value: float, unit: str, *, least: float | None = None, most: float | None = None
) -> None:
    """One figure, beside its target if it has one."""
    FIGURES.append(Figure(what, value, unit))
    verdict = ""
    if least is not None:
        verdict = f"target at least {least:g}: {'met' if value >= least else 'MISSED'}"
    if most is not None:
        verdict = f"target at most {most:g}: {'met' if value <= most else 'MISSED'}"
    print(f"  {what:<62}{value:>10.4g} {unit:<14}{verdict}".rstrip(), flush=True)
