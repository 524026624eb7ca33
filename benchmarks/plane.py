"""The infinite plane beside bgolly, whole process, with default options.

`python plane.py chaotic` or `regular` runs one kind. `--search` also tries bgolly's other algorithm
and step sizes, to check the setting that each workload names; that takes about ten minutes.
"""

from __future__ import annotations

import json
import math
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from harness import (
    GOLLY_PATTERNS,
    PYLIFE,
    Process,
    bgolly,
    geometric_mean,
    heading,
    report,
    run_process,
)

import pylife

PEER_MEGABYTES = 12_000  # as much as we allow ourselves
Soup = tuple[int, int, float, str]  # width, height, density and rule


class Workload(NamedTuple):
    source: str | Soup  # a file of Golly's, or a soup
    generations: int
    algorithm: str
    steps: int = 0  # how many bgolly takes; 0 lets it choose
    held_out: bool = False  # from tuning


CHAOTIC = (
    Workload((4096, 4096, 0.5, "B3/S23"), 3000, "QuickLife"),
    Workload((2048, 2048, 0.5, "B3/S23"), 16_000, "QuickLife"),
    Workload((1024, 1024, 0.5, "B3/S23"), 160_000, "QuickLife"),
    Workload((3000, 2000, 0.35, "B3/S23"), 5000, "QuickLife", held_out=True),
    Workload((3500, 3500, 0.5, "B36/S23"), 8000, "QuickLife", held_out=True),
    Workload((1024, 1024, 0.5, "B34/S34"), 3000, "QuickLife", held_out=True),
)
REGULAR = (
    Workload("HashLife/metacatacryst.mc", 2**32, "HashLife", 8),
    Workload("HashLife/unlimited-novelty.mc", 2**18, "HashLife", 256),
    Workload("HashLife/metapixel-parity64.mc.gz", 2**22, "HashLife", 256),
    Workload("Life/Miscellaneous/twinprimes.rle", 2**20, "HashLife"),
    Workload("Life/Breeders/pi-blink-breeder1.rle", 2**400, "HashLife"),
    Workload("HashLife/gotts-dots.mc", 2**60, "HashLife"),
    Workload("HashLife/logarithmic-width.mc", 2**26, "HashLife", 8),
    Workload("HashLife/metapixel-p216-gun.mc.gz", 2**24, "HashLife", 4096, held_out=True),
    Workload("HashLife/mosquito5.mc", 2**40, "HashLife", 8, held_out=True),
    Workload("HashLife/jagged.mc", 2**22, "HashLife", 8, held_out=True),
    Workload("HashLife/ruler.mc", 2**52, "HashLife", held_out=True),
    Workload("HashLife/nick-gotts-1.mc", 2**21, "HashLife", held_out=True),
    Workload("HashLife/linear-propagator-p237228340.mc.gz", 2**23, "HashLife", held_out=True),
    Workload("HashLife/demonoid-c512-hashlife-friendly.mc.gz", 2**19, "HashLife", held_out=True),
)


def input_file(work: Workload, folder: str) -> Path:
    if isinstance(work.source, str):
        return GOLLY_PATTERNS / work.source
    width, height, density, rule = work.source
    path = Path(folder, f"{width}x{height}-{rule.replace('/', '')}.rle")
    pylife.write(pylife.soup(width, height, density, seed=1).replace(rule=rule), path)
    return path


def peer_run(path: Path, work: Workload, *flags: str, **options: float) -> Process:
    step = ("-i", work.generations // work.steps) if work.steps else ()
    settings = "-a", work.algorithm, "-M", PEER_MEGABYTES, "-m", work.generations, *step
    return run_process(bgolly(), *settings, *flags, path, **options)


def search_settings(path: Path, work: Workload, seconds: float) -> None:
    algorithms = ["HashLife"] + ["QuickLife"] * (path.suffix == ".rle" and work.generations < 2**24)
    for algorithm in algorithms:
        for parts in (1, 8, 200, 256, 4096):
            if work.generations % parts == 0:
                other = work._replace(algorithm=algorithm, steps=parts)
                taken = peer_run(path, other, "-q", "-q", repeats=1, timeout=1.1 * seconds).seconds
                report(f"  bgolly, {algorithm} in {parts} steps", taken, "s")


def compare(work: Workload, folder: str, least: float) -> float:
    path = input_file(work, folder)
    command = PYLIFE, "step", path, "-g", work.generations, "--json"
    peer, ours = peer_run(path, work, "-q", "-q", repeats=2), run_process(*command)
    name = f"{path.name.split('.')[0]}{'*' * work.held_out}"
    ratio = peer.seconds / ours.seconds
    report(
        f"{name}: {ours.seconds:.2f} s, bgolly {peer.seconds:.2f} s", ratio, "x bgolly", least=least
    )
    if work.algorithm == "HashLife":
        what = f"  memory: {ours.megabytes:.0f} MB, bgolly {peer.megabytes:.0f} MB"
        report(what, ours.megabytes / peer.megabytes, "x bgolly", most=1)
    best = math.inf
    for engine in ("tiles", "hash") if isinstance(work.source, tuple) else ("hash",):
        forced = run_process(*command, "--engine", engine, timeout=2 * ours.seconds)
        best = min(best, forced.seconds)
        if forced.output:
            assert json.loads(forced.output)["population"] == json.loads(ours.output)["population"]
    report("  auto, against our best engine", ours.seconds / best, "x as long", most=1.3)
    if "--search" in sys.argv:
        search_settings(path, work, peer.seconds)
    return ratio


def main() -> None:
    kinds = {"chaotic": (CHAOTIC, 2, 3), "regular": (REGULAR, 1, 2)}
    for kind in [word for word in sys.argv if word in kinds] or kinds:
        workloads, least_each, least_mean = kinds[kind]
        heading(f"The plane, {kind} patterns; * was held out of tuning")
        with tempfile.TemporaryDirectory() as folder:
            ratios = [compare(work, folder, least_each) for work in workloads]
        report("Geometric mean", geometric_mean(ratios), "x bgolly", least=least_mean)


if __name__ == "__main__":
    main()
