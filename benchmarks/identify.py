"""`analyze`, `find` and `substitute`, on one core.

BASELINE_PYTHON names the Python of an earlier pylife to compare with, and FAMOUS a folder that has
10hd-demonoid.mc.gz. Golly's patterns are found as harness.py says.

If COLLECTIONS names folders, separated as in PATH, it only times `pylife info` on each pattern in
them. The times are the processor's, with the command's start-up measured once and added.
"""

from __future__ import annotations

import io
import json
import os
import random
import sys
import time
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path

import click
from harness import (
    GOLLY_PATTERNS,
    PATTERN_SUFFIXES,
    PYLIFE,
    best_time,
    heading,
    report,
    run_process,
)

import pylife

DEMONOID_PERIOD = 1_651_000
IDENTIFIED = {
    "Life/Breeders/breeder.lif": "grows",
    "Life/Breeders/LWSS-breeder.rle": "grows",
    "Life/Breeders/slide-breeder.rle": "grows",
    "Life/Breeders/spacefiller.rle": "grows",
    "Life/Breeders/switch-engine-breeder.rle": "grows",
    "Life-Like/replicator.rle": "replicator",
    "Life/Guns/2c5-spaceship-gun-p416.rle": "grows",
    "Life/Guns/7-in-a-row-Cordership-V-gun.rle": "methuselah",
    "Life/Guns/Cordership-gun-p784.rle": "grows",
    "Life/Guns/golly-ticker.rle": "methuselah",
    "Life/Rakes/c2-Cordership-rake.rle": "grows",
    "Life/Rakes/c4-sideways-rake.rle": "grows",
    "Life/Spaceships/corderships.rle": "settles",
    "Life/Oscillators/DRH-oscillators.rle": "settles",
    "Life/Oscillators/honey-farm-hasslers.rle": "oscillator",
    "Life/Oscillators/oscillator-stamp-collection-31January2023.rle": "oscillator",
    "Life/Oscillators/low-period.rle": "oscillator",
    "Life/Oscillators/traffic-light-hasslers.rle": "oscillator",
    "Life/Oscillators/unique-high-period.rle": "oscillator",
}


def small_patterns() -> dict[str, list[pylife.Pattern]]:
    glider, place = pylife.lookup("glider"), random.Random(1).randint
    return {
        "a block": [pylife.lookup("block")] * 200,
        "a gun": [pylife.lookup("gosper-glider-gun")] * 5,
        "a glider": [glider] * 200,
        "a pulsar": [pylife.lookup("pulsar")] * 200,
        "the r-pentomino": [pylife.lookup("r-pentomino")] * 10,
        "4x4 soups": [pylife.soup(4, 4, seed=seed) for seed in range(100)],
        "16x16 soups": [pylife.soup(16, 16, seed=seed) for seed in range(40)],
        "three-glider collisions": [
            glider
            | glider.rotate(90).shift(place(8, 14), place(-3, 3))
            | glider.rotate(180).shift(place(8, 14), place(8, 14))
            for _ in range(100)
        ],
    }


def analyses_a_second() -> dict[str, float]:
    return {
        name: len(patterns) / best_time(partial(analyze_all, patterns), 3)
        for name, patterns in small_patterns().items()
    }


def analyze_all(patterns: list[pylife.Pattern]) -> list[str]:
    return [pylife.analyze(pattern).kind for pattern in patterns]


def analyze_small() -> None:
    rates, baseline = analyses_a_second(), os.environ.get("BASELINE_PYTHON")
    before = (
        json.loads(run_process(baseline, __file__, "--rates", repeats=1).output) if baseline else {}
    )
    for name, rate in rates.items():
        report(f"analyze {name}", rate, "a second")
        if before:
            report(f"  baseline {before[name]:,.0f} a second", rate / before[name], "x", least=10)


def identify(path: Path, kind: str, period: int | None = None, most: float | None = None) -> None:
    world, kinds = pylife.World(pylife.read(path), threads=1), []
    seconds = best_time(lambda: kinds.append(pylife.analyze(world, period=period).kind), 1)
    if kinds != [kind]:
        sys.exit(f"{path.name} is {kinds[0]}, not {kind}")
    report(f"analyze {path.name}: {kind}", seconds, "s", most=most)


def find_gliders() -> None:
    glider, block, tub = map(pylife.lookup, ("glider", "block", "tub"))
    ash = pylife.evolve(pylife.soup(4096, 4096, seed=1), 20_000)
    vast = pylife.evolve(pylife.lookup("acorn"), 10**9)
    for name, cells in ("the ash of a 4096x4096 soup", ash), ("acorn at 10^9", vast):
        search = partial(pylife.find, cells, glider, orientations=True, phases=True)
        report(f"find {len(search()):,} gliders in {name}", best_time(search, 3), "s", most=1)
    search = partial(pylife.find, ash, block)
    report(f"find {len(search()):,} blocks in that ash", best_time(search, 3), "s")
    report(
        "substitute tubs for them", best_time(partial(pylife.substitute, ash, block, tub), 3), "s"
    )


def info_seconds(path: Path) -> float | None:
    """None if the command refuses the file."""
    from pylife.cli.info import info

    started = time.process_time()
    try:
        with redirect_stdout(io.StringIO()):
            info.main([str(path), "--threads", "1"], standalone_mode=False)
    except (pylife.LifeError, click.ClickException):
        return None
    return time.process_time() - started


def info_on(folder: Path) -> None:
    heading(f"pylife info on {folder}")
    paths = [path for path in sorted(folder.rglob("*")) if path.suffix in PATTERN_SUFFIXES]
    before = os.times()
    run_process(PYLIFE, "info", "block", repeats=10)
    start_up = (sum(os.times()[2:4]) - sum(before[2:4])) / 10  # the children's
    times = sorted((start_up + taken, path.name) for path in paths if (taken := info_seconds(path)))
    if not times:
        sys.exit(f"COLLECTIONS names {folder}, which has no pattern that can be read")
    quick = 100 * sum(seconds < 0.5 for seconds, _ in times) / len(times)
    what = f"Under 0.5 s, of {len(times):,} files; {len(paths) - len(times):,} more were refused"
    report(what, quick, "in 100", least=95)
    report("Over 3 s", sum(seconds > 3 for seconds, _ in times), "files", most=0)
    for seconds, name in times[:-11:-1]:
        report(f"  {name}", seconds, "s")


def main() -> None:
    if folders := os.environ.get("COLLECTIONS"):
        for folder in folders.split(os.pathsep):
            info_on(Path(folder))
        return
    heading("Identifying and finding")
    analyze_small()
    for name, kind in IDENTIFIED.items():
        if (GOLLY_PATTERNS / name).exists():
            identify(GOLLY_PATTERNS / name, kind, most=1)
    find_gliders()
    if famous := os.environ.get("FAMOUS"):
        identify(Path(famous, "10hd-demonoid.mc.gz"), "spaceship", DEMONOID_PERIOD)


if __name__ == "__main__":
    print(json.dumps(analyses_a_second())) if "--rates" in sys.argv else main()
