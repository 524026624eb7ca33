"""The census and `fates` beside a peer, core for core, on soups whose counts are compared.

On x86-64, set APGLUXE to the path of apgluxe, built for b3s23 and C1. It runs in its test mode,
which sends nothing to Catagolue. Without it, the peer is our last release: see harness.py.

--quick runs only that race. --long only compares the memory that a million soups take, and ten
million, which needs a quarter of an hour.
"""

from __future__ import annotations

import json
import os
import random
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import product
from pathlib import Path

from harness import PYLIFE, Process, best_time, heading, last_release, report, run_process

import pylife

ROOT, SOUPS, REPEATS = "benchseed", 50_000, 2
SOUPS_FOR_SCALING = 200_000  # enough to dwarf the start-up, which takes one core
OTHER_RULES = {"HighLife": ("B36/S23", 3000), "tlife": ("B3/S2-i34q", 2650)}  # and soups a second
COLLISIONS = 20_000


def run_apgluxe(program: str) -> tuple[float, Counter[str]]:
    """Its seconds, and its counts."""
    offline = "-t", 1, "-v", 0, "-L", 1  # test mode, no checks of others' hauls, and a local haul
    words = Path(program).resolve(), "-n", SOUPS, "-s", ROOT, *offline
    with tempfile.TemporaryDirectory() as folder:
        seconds = run_process("env", "-C", folder, *words, repeats=REPEATS).seconds
        haul = next(Path(folder).glob("log.*")).read_text()
    table = haul.partition("@CENSUS TABLE")[2].partition("@")[0].split()
    return seconds, Counter(dict(zip(table[::2], map(int, table[1::2]), strict=True)))


def run_census(
    soups: int, threads: int, *options: str, repeats: int = REPEATS, program: object = PYLIFE
) -> Process:
    words = "census", "-n", soups, "--root", ROOT, "--json", "--threads", threads, *options
    return run_process(program, *words, repeats=repeats, timeout=3600)


def timed_counts(program: object) -> tuple[float, Counter[str]]:
    run = run_census(SOUPS, 1, program=program)
    return run.seconds, Counter(json.loads(run.output)["objects"])


def race() -> None:
    if apgluxe := os.environ.get("APGLUXE"):
        name, (peer, peer_counts) = "apgluxe", run_apgluxe(apgluxe)
    else:
        print("  apgluxe is missing: on x86-64, set APGLUXE to its path. The peer is pylife 0.2.0.")
        name, (peer, peer_counts) = "0.2.0", timed_counts(Path(last_release()).with_name("pylife"))
    ours, counts = timed_counts(PYLIFE)
    what = f"Life census, one core: {SOUPS / ours:,.0f} soups/s, {name} {SOUPS / peer:,.0f}"
    report(what, peer / ours, f"x {name}", least=2 if apgluxe else None)
    differing = ((counts - peer_counts) + (peer_counts - counts)).total()
    most = SOUPS / 100 if apgluxe else 0  # apgluxe gets a soup wrong now and then
    report(f"Counts that differ, of {counts.total():,} objects", differing, "", most=most)


def four_by_fours() -> Iterator[pylife.Pattern]:
    cells = list(product(range(4), repeat=2))
    for bits in range(1, 1 << 16):
        yield pylife.Pattern([cell for at, cell in enumerate(cells) if bits >> at & 1])


def collisions() -> Iterator[pylife.Pattern]:
    """Three gliders, in any phases, that fly at about one place from different sides."""
    chance, glider = random.Random(1), pylife.lookup("glider")
    phases = [pylife.evolve(glider, phase) for phase in range(4)]
    sides = [
        [phase.rotate(90 * turn).shift(*corner) for phase in phases]
        for turn, corner in enumerate([(-12, -12), (12, -12), (12, 12), (-12, 12)])
    ]
    for _ in range(COLLISIONS):
        first, second, third = (
            chance.choice(side).shift(chance.randint(-3, 3), chance.randint(-3, 3))
            for side in chance.sample(sides, 3)
        )
        yield first | second | third


def fates_rate(patterns: Callable[[], Iterator[pylife.Pattern]]) -> tuple[float, int]:
    """Patterns a second on one core, with their building; and the longest lifespan."""
    lifespans: list[int] = []

    def search() -> None:
        lifespans[:] = (fate.lifespan or 0 for fate in pylife.fates(patterns(), threads=1))

    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})  # or the building would have a core of its own
    seconds = best_time(search, REPEATS)
    os.sched_setaffinity(0, cores)
    return len(lifespans) / seconds, max(lifespans)


def main() -> None:
    heading("Census, whole process, and fates")
    race()
    if "--quick" in sys.argv:
        return
    one, two = (run_census(SOUPS_FOR_SCALING, threads, repeats=1) for threads in (1, 2))
    assert one.output == two.output
    report("Life, two cores", one.seconds / two.seconds, "x one", least=1.9)
    for name, (rule, target) in OTHER_RULES.items():
        rate = SOUPS / run_census(SOUPS, 1, "--rule", rule).seconds
        report(f"{name}, one core", rate, "soups/s", least=target)

    for name, patterns in ("all 4x4 patterns", four_by_fours), ("glider collisions", collisions):
        rate, longest = fates_rate(patterns)
        assert patterns is not four_by_fours or longest == 4616
        report(f"fates of {name}", rate, "a second")


def compare_memory() -> None:
    heading("Census, memory")
    short, long = (run_census(soups, 2, repeats=1).megabytes for soups in (10**6, 10**7))
    report(f"10^7 soups: {long:.0f} MB; 10^6: {short:.0f} MB", long / short, "x", most=1.25)


if __name__ == "__main__":
    compare_memory() if "--long" in sys.argv else main()
