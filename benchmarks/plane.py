"""Large patterns on the plane beside Golly 5 and gol_engines, whole process, one core each.

    python plane.py [--repeats N] [NAME ...]

GOLLY5 is Golly 5's bgolly, beside its Patterns; GOL_ENGINES is that program; FAMOUS is a folder
of the large patterns named below. pylife has its default options. Golly has the best of several
step sizes, and gol_engines is charged only the stepping time that it prints. Every population is
compared. All of it takes about twenty minutes.
"""

from __future__ import annotations

import argparse
import json
import math
import os
import re
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from harness import PYLIFE, Process, geometric_mean, golly5, heading, report, run_process

import pylife

ONE_CORE = "taskset", "-c", min(os.sched_getaffinity(0))
GOL_ENGINES = os.environ.get("GOL_ENGINES")
UNIT = "x the better" if GOL_ENGINES else "x Golly alone"
PEER_MEGABYTES = 12_000  # as much as we allow ourselves
GOLLY_STEPS = 1, 8, 256  # how many steps it may take the generations in


class Workload(NamedTuple):
    name: str  # the start of a file's name
    log_generations: int
    held_out: bool = False  # from tuning


LARGE = (
    Workload("gemini", 16),
    Workload("caterpillar", 7),
    Workload("c256-demonoid", 19),
    Workload("clock", 17),
    Workload("pi.mc", 28),
    Workload("tetris-otca", 19),
    Workload("metacatacryst", 32),
    Workload("metapixel-parity64", 22),
    Workload("logarithmic-width", 26),
    Workload("gotts-dots", 50),
    Workload("jagged.mc", 22),
    Workload("demonoid-c512", 19),
    Workload("metapixel-p216-gun", 23, held_out=True),
    Workload("unlimited-novelty", 17, held_out=True),
    Workload("mosquito5", 40, held_out=True),
    Workload("ruler", 52),
    Workload("nick-gotts-1", 21),
)
STREAMS = (Workload("10hd-demonoid", 21), Workload("linear-propagator", 25))


def find_file(work: Workload) -> Path:
    folders = [Path(golly5()).with_name("Patterns") / "HashLife"]
    folders = [Path(famous), *folders] if (famous := os.environ.get("FAMOUS")) else folders
    paths = (path for folder in folders for path in sorted(folder.rglob(f"{work.name}*")))
    return next(paths, None) or sys.exit(
        f"{work.name} is not in Patterns beside GOLLY5: set FAMOUS to a folder that has it"
    )


def run_golly(path: Path, generations: int, repeats: int) -> tuple[Process, int]:
    """Its best run, and the population that it ends on."""

    def command(steps: int) -> tuple[object, ...]:
        options = "-a", "HashLife", "-M", PEER_MEGABYTES, "-m", generations
        return *ONE_CORE, golly5(), *options, "-i", generations // steps

    best, limit = 1, 600.0
    for steps in [steps for steps in GOLLY_STEPS if steps <= generations]:
        trial = run_process(*command(steps), "-q", "-q", path, repeats=1, timeout=limit)
        if trial.seconds < limit:
            best, limit = steps, trial.seconds
    last_line = run_process(*command(best), path, repeats=1).output.strip().splitlines()[-1]
    population = int(last_line.split(":")[1].replace(",", ""))
    return run_process(*command(best), "-q", "-q", path, repeats=repeats), population


def run_gol_engines(path: Path, work: Workload, engine: str, repeats: int) -> tuple[float, int]:
    """Its least stepping time, and the population that it ends on."""
    with tempfile.TemporaryDirectory() as folder:
        if ".mc" not in path.suffixes:
            pattern, path = pylife.read(path), Path(folder, "start.mc")
            pylife.write(pattern, path)
        options = "-o", Path(folder, "end.mc"), "-m", 3, "-g", work.log_generations, "-e", engine
        command = *ONE_CORE, GOL_ENGINES, "update", path, *options, "-p"
        outputs = "".join(run_process(*command, repeats=1).output for _ in range(repeats))
    seconds = min(map(float, re.findall(r"generations in ([\d.]+) secs", outputs)))
    return seconds, int(re.sub(r"\D", "", re.findall(r"Population: (.+)", outputs)[-1]))


def run_pylife(path: Path, work: Workload, repeats: int) -> tuple[Process, int]:
    """Its best run on one core, and the population. Also reports on `auto` and on two cores."""
    command = PYLIFE, "step", path, "-g", 2**work.log_generations, "--json"
    ours = run_process(*ONE_CORE, *command, repeats=repeats)
    population = json.loads(ours.output)["population"]
    others = [
        run_process(
            *ONE_CORE, *command, "--engine", name, repeats=repeats, timeout=ours.seconds + 1
        )
        for name in ("hash", "streams", "tiles")
        if name != "tiles" or work.log_generations < 16
    ]
    two = run_process(*command, "--threads", 2, repeats=repeats)
    for other in (*others, two):
        assert not other.output or json.loads(other.output)["population"] == population
    best = min(others)
    print(f"  {path.name.split('.')[0]}{'*' * work.held_out}, 2^{work.log_generations} generations")
    if best.seconds < math.inf:
        longer = (ours.seconds - 0.02) / best.seconds
        report("  auto, less 20 ms, against our best engine", longer, "x as long", most=1.3)
        report("  and its memory", ours.megabytes / best.megabytes, "x as much", most=1.5)
    report("  two cores", ours.seconds / two.seconds, "x one", least=1.7)
    return ours, population


def compare_large(work: Workload, repeats: int) -> float:
    path = find_file(work)
    ours, population = run_pylife(path, work, repeats)
    golly, golly_population = run_golly(path, 2**work.log_generations, repeats)
    seconds, engines_population = math.inf, population
    if GOL_ENGINES:
        seconds, engines_population = run_gol_engines(path, work, "hashlife-st", repeats)
    assert population == golly_population == engines_population
    ratio = min(golly.seconds, seconds) / ours.seconds
    what = f"  {ours.seconds:.2f} s; Golly {golly.seconds:.2f} s"
    report(what + f", gol_engines {seconds:.1f} s" * bool(GOL_ENGINES), ratio, UNIT, least=1.5)
    what = f"  {ours.megabytes:.0f} MB; Golly {golly.megabytes:.0f} MB"
    report(what, ours.megabytes / golly.megabytes, "x Golly", most=1)
    return ratio


def compare_streams(work: Workload, repeats: int) -> None:
    path = find_file(work)
    ours, population = run_pylife(path, work, repeats)
    seconds, peer_population = run_gol_engines(path, work, "streamlife-st", repeats)
    assert population == peer_population
    what = f"  {ours.seconds:.2f} s; StreamLife {seconds:.1f} s"
    report(what, seconds / ours.seconds, "x StreamLife", least=2)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=[""])
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    names = tuple(options.names)
    if not GOL_ENGINES:
        print("\ngol_engines is missing, so only Golly is raced: set GOL_ENGINES to its path.")
    if large := [work for work in LARGE if work.name.startswith(names)]:
        heading("Large patterns; * was held out of tuning")
        ratios = [compare_large(work, options.repeats) for work in large]
        report("Geometric mean", geometric_mean(ratios), UNIT, least=2.5)
    if GOL_ENGINES and (streams := [work for work in STREAMS if work.name.startswith(names)]):
        heading("Opposed streams of gliders")
        for work in streams:
            compare_streams(work, options.repeats)


if __name__ == "__main__":
    main()
