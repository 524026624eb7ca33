"""The census and `fates` beside apgluxe, core for core, on soups whose counts are compared.

Set APGLUXE to the path of a program that writes a haul for `census ROOT N`. With --long, it only
compares the memory that a million soups take, and ten million, which needs a quarter of an hour.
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

from harness import PYLIFE, best_time, heading, report, run_process

import pylife

ROOT, SOUPS, REPEATS = "benchseed", 50_000, 2
SOUPS_FOR_SCALING = 200_000  # enough to dwarf the start-up, which takes one core
OTHER_RULES = {"HighLife": ("B36/S23", 3000), "tlife": ("B3/S2-i34q", 2650)}  # and soups a second
COLLISIONS = 20_000


def run_apgluxe() -> tuple[float, Counter[str]]:
    """Its soups a second, and its counts."""
    program = os.environ.get("APGLUXE") or sys.exit("set APGLUXE to the path of apgluxe")
    home = os.getcwd()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)  # where it leaves its haul
        seconds = run_process(program, "census", ROOT, SOUPS, repeats=REPEATS).seconds
        haul = next(Path().iterdir()).read_text()
        os.chdir(home)
    table = haul.partition("@CENSUS TABLE")[2].partition("@")[0].split()
    return SOUPS / seconds, Counter(dict(zip(table[::2], map(int, table[1::2]), strict=True)))


def run_census(soups: int, threads: int, *options: str, repeats: int = REPEATS):
    words = "census", "-n", soups, "--root", ROOT, "--json", "--threads", threads, *options
    return run_process(PYLIFE, *words, repeats=repeats, timeout=3600)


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
    peer, peer_counts = run_apgluxe()
    one = run_census(SOUPS, 1)
    counts = Counter(json.loads(one.output)["objects"])
    rate = SOUPS / one.seconds
    report(f"Life, one core: {rate:,.0f} soups/s, apgluxe {peer:,.0f}", rate / peer, "x", least=2)
    differing = ((counts - peer_counts) + (peer_counts - counts)).total()
    # apgluxe gets a soup wrong now and then, and its port to Arm takes some boats for gliders.
    report(f"Counts that differ, of {counts.total():,} objects", differing, "", most=SOUPS / 100)
    one, two = (run_census(SOUPS_FOR_SCALING, threads, repeats=1) for threads in (1, 2))
    assert one.output == two.output
    report("Life, two cores", one.seconds / two.seconds, "x one", least=1.9)
    for name, (rule, target) in OTHER_RULES.items():
        rate = SOUPS / run_census(SOUPS, 1, "--rule", rule).seconds
        report(f"{name}, one core", rate, "soups/s", least=target)

    for name, patterns in ("all 4x4 patterns", four_by_fours), ("glider collisions", collisions):
        rate, longest = fates_rate(patterns)
        assert patterns is not four_by_fours or longest == 4616
        report(f"fates of {name}: {rate:,.0f} a second", rate / peer, "x apgluxe", least=2)


def compare_memory() -> None:
    heading("Census, memory")
    short, long = (run_census(soups, 2, repeats=1).megabytes for soups in (10**6, 10**7))
    report(f"10^7 soups: {long:.0f} MB; 10^6: {short:.0f} MB", long / short, "x", most=1.25)


if __name__ == "__main__":
    compare_memory() if "--long" in sys.argv else main()
