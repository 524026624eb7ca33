"""`auto` beside the best engine, on workloads drawn at random from folders of patterns.

    python auto.py [--seed N] [--count N] [FOLDER ...]

Each folder is equally likely, and then each of its files. The number of generations is drawn so
that the best engine takes from about 20 ms to half a second, on one thread, loading included.
"""

from __future__ import annotations

import argparse
import math
import random
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from harness import GOLLY_PATTERNS, PATTERN_SUFFIXES, heading, report

import pylife

MOST_GENERATIONS = 10**12


def seconds_on(cells: pylife.Pattern, engine: str, generations: int, limit: float) -> float:
    """Processor time; infinite if it passes the limit, or the engine refuses."""
    started = time.process_time()

    def give_up(*_: int) -> None:
        if time.process_time() - started > limit:
            raise TimeoutError

    with suppress(TimeoutError, pylife.LifeError):
        world = pylife.World(cells, engine=engine, threads=1, max_memory=2 << 30)
        world.step(generations, give_up)
        return time.process_time() - started
    return math.inf


def best_of(cells: pylife.Pattern, generations: int, limit: float) -> tuple[float, str]:
    best = math.inf, ""
    for engine in "hash", "tiles", "dense", "streams":
        best = min(best, (seconds_on(cells, engine, generations, min(limit, best[0])), engine))
    return best


def workloads(folders: list[Path], seed: int) -> Iterator[tuple[Path, int, float, str]]:
    """A file, its generations, and the seconds that the best engine takes, with its name."""
    rng = random.Random(seed)
    files = [
        [p for p in sorted(folder.rglob("*")) if p.suffix in PATTERN_SUFFIXES] for folder in folders
    ]
    while True:
        path, aim = rng.choice(rng.choice(files)), 0.02 * 10 ** rng.random()
        generations = rng.randrange(100, 400)
        with suppress(pylife.LifeError):
            cells = pylife.read(path)
            while (best := best_of(cells, generations, 1))[0] < aim:
                if generations > MOST_GENERATIONS:
                    break
                generations *= 3 if best[0] > aim / 30 else 30
            if best[1]:
                yield path, generations, *best


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path, default=[GOLLY_PATTERNS])
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=100)
    options = parser.parse_args()
    heading("auto, less 20 ms, against the best engine")
    ratios, drawn = [], workloads(options.folders, options.seed)
    while len(ratios) < options.count:
        path, generations, best, engine = next(drawn)
        ratios.append((seconds_on(pylife.read(path), "auto", generations, 20) - 0.02) / best)
        if ratios[-1] > 1.25:
            report(f"{path.name[:30]}, {generations:,}; {engine} {best:.2f} s", ratios[-1], "x")
    within = sum(ratio <= 1.25 for ratio in ratios) / len(ratios)
    report("Share of the workloads within 1.25x", within, "", least=0.95)
    report("The worst", max(ratios), "x as long", most=2)


if __name__ == "__main__":
    main()
