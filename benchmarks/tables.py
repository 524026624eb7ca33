"""Rule tables, marks, B0 and HROT's neighbourhoods beside Golly 5: whole process, one core each.

GOLLY5 is the path of its `bgolly`, with Patterns and Rules beside it. Golly is tried at several
step sizes and keeps its best. Arguments choose the workloads whose names contain them.

If TABLE_PATTERNS names a folder, its patterns are raced instead: for each rule whose file lies
beside them, the largest, for long enough to take Golly a second.
"""

from __future__ import annotations

import json
import os
import random
import re
import sys
import tempfile
import time
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from harness import (
    ENVIRONMENT,
    PYLIFE,
    Process,
    geometric_mean,
    golly5,
    heading,
    report,
    run_process,
)

import pylife
from pylife import Pattern, Rule

GOLLY = Path(golly5())
PATTERNS = GOLLY.with_name("Patterns")
RULES = GOLLY.with_name("Rules")
RULE_SUFFIXES = ".rule", ".table", ".tree"
LONGEST_RUN = 2**40  # generations; what Golly takes this far within a second is not raced


class Work(NamedTuple):
    """`source` names one of Golly's files, is a file beside its rule's, or makes a pattern."""

    name: str
    source: str | Path | Callable[[], Pattern]
    generations: int
    steps: tuple[int, ...] = (1,)


def soup(rule: str, side: int) -> Callable[[], Pattern]:
    return lambda: pylife.soup(side, side, seed=1).replace(rule=rule)


def under(rule: str, name: str) -> Callable[[], Pattern]:
    return lambda: pylife.read(PATTERNS / name).replace(rule=rule)


def random_table(states: int, neighborhood: str) -> Pattern:
    rng = random.Random(1)
    rule = Rule.from_function(
        cache(lambda state, seen: rng.randrange(states) if state or any(seen) else 0),
        states,
        neighborhood,
        name="Random",
    )
    return Pattern({divmod(at, 200): rng.randrange(states) for at in range(200**2)}, rule=rule)


def hrot(name: str, reach: int, letters: str, generations: int) -> Work:
    """A rule that keeps a soup busy: its counts lie about half of the largest."""
    empty = Rule(f"R{reach},C2,S,B,N{letters}")
    most = sum(empty.weights or [1] * len(empty.neighborhood))
    counts = f"S{round(most * 0.28)}-{round(most * 0.5)},B{round(most * 0.3)}-{round(most * 0.42)}"
    return Work(
        f"N{letters[0]}, {name}", soup(f"R{reach},C2,{counts},N{letters}", 700), generations
    )


TABLES = (
    Work("WireWorld's primes", "WireWorld/primes.mc", 2**21, (2**10, 2**14, 2**18)),
    Work("Langton's loops", "Loops/Langtons-Loops.rle", 2**22, (2**10, 2**14, 2**18)),
    Work("Evoloop", "Loops/Evoloop.rle", 3 * 2**12, (2**4, 2**7, 2**10)),
    Work("Devore's replicator", "Self-Rep/Devore/Devore-rep.rle", 2**24, (2**10, 2**14, 2**18)),
    Work("a turmite", "Turmites/LangtonsAnt_LLRR.rle", 2**19, (2**6, 2**9, 2**14)),
    Work("a worm", "Turmites/WormTrails.rle", 2**20, (2**6, 2**9, 2**14)),
    Work("the HPP gas", "Other-Rules/HPP-demo.rle", 2**8, (1, 2**2, 2**5)),
    Work("a Margolus gas", "Margolus/TMGas_largeWithHole.rle", 2**9, (1, 2**2, 2**5)),
    Work("a random table", partial(random_table, 5, "vonneumann"), 2**8, (1, 2**2, 2**5)),
)
OTHERS = (
    Work("History, a soup", soup("LifeHistory", 400), 2**10, (2**2, 2**5, 2**8)),
    Work("Super, a soup", soup("LifeSuper", 400), 2**10, (2**2, 2**5, 2**8)),
    Work(
        "History, a machine",
        under("LifeHistory", "Life/Signal-Circuitry/Turing-Machine-3-state.rle"),
        2**14,
        (2**6, 2**10, 2**14),
    ),
    Work("B0, flashing", soup("B03/S23", 1000), 2**12, (1, 2**10)),
    Work("B0, steady", soup("B0123478/S01234678", 2500), 2**12, (1, 2**10)),
    hrot("Euclidean", 5, "2", 150),
    hrot("cross", 5, "+", 150),
    hrot("saltire", 5, "X", 150),
    hrot("star", 5, "*", 150),
    hrot("hash", 5, "#", 150),
    hrot("checkerboard", 5, "B", 150),
    hrot("aligned checkerboard", 5, "D", 150),
    hrot("hexagonal", 5, "H", 150),
    hrot("asterisk", 5, "A", 150),
    hrot("tripod", 5, "3", 150),
    hrot("Gaussian", 3, "G", 100),
    hrot("custom", 3, "@5ad3b6e79c4b", 150),
    hrot("weighted", 2, "W1232124542350532454212321", 150),
)


def prepare(work: Work, folder: Path) -> tuple[Path, Rule, Path]:
    """The pattern's file, its rule, and the folder in which Golly finds that."""
    if isinstance(work.source, Path):
        return work.source, pylife.read(work.source).rule, work.source.parent
    if isinstance(work.source, str):
        path = PATTERNS / work.source
        return path, pylife.read(path).rule, RULES
    pylife.write(pattern := work.source(), path := folder / "pattern.rle")
    (folder / "Random.rule").write_text(pattern.rule.rule_file or "")
    return path, pattern.rule, folder


@cache
def run_golly(work: Work, path: Path, rule: Rule, rules: Path) -> Process:
    algorithm = "Larger than Life" if rule.range > 1 else "QuickLife"
    from_file = rule.rule_file or isinstance(work.source, Path)
    algorithm = "RuleLoader" if from_file else "Super" if rule.base != rule else algorithm
    command = GOLLY, "-a", algorithm, "-s", f"{rules}/", "-M", 8000, "-m", work.generations
    best, best_step = Process(60, 0, ""), 1
    for step in work.steps:
        run = run_process(*command, "-q", "-q", "-i", step, path, repeats=1, timeout=best.seconds)
        best, best_step = min((best, best_step), (run, step))
    # Counting takes Golly time at every step, so the population comes from a run of its own.
    counted = run_process(*command, "-i", best_step, path, repeats=1)
    return best._replace(output=counted.output.split()[-1].replace(",", ""))


def largest_for_each_rule(folder: Path) -> list[Path]:
    paths, largest = sorted([*folder.rglob("*.rle"), *folder.rglob("*.mc")]), {}
    for path in sorted(paths, key=os.path.getsize):
        named = re.search(r"(?:rule *= *|#R )([^\s:/]+)", path.read_text(errors="replace"))
        if named and any(path.with_name(named[1] + suffix).exists() for suffix in RULE_SUFFIXES):
            largest[named[1]] = path
    return sorted(largest.values())


def lasting_a_second(path: Path) -> Work | None:
    """Doubles the run until it takes Golly a second at its best, if it ever does."""
    command = GOLLY, "-a", "RuleLoader", "-s", f"{path.parent}/", "-M", 8000, "-q"
    reached = run_process(*command, "-2", "-T", 1, "-m", LONGEST_RUN, path, repeats=1).output
    generations = 2 ** int(reached.split()[-1].replace(",", "")).bit_length()
    while generations <= LONGEST_RUN:
        steps = tuple(dict.fromkeys(max(generations >> shift, 1) for shift in (6, 2, 10)))
        work = Work(path.stem, path, generations, steps)
        if run_golly(work, *prepare(work, path.parent)).seconds >= 1:
            return work
        generations *= 2
    return None


def compare_folder(folder: Path, words: list[str]) -> None:
    heading(f"Rule tables in {folder}")
    paths = [path for path in largest_for_each_rule(folder) if any(w in path.stem for w in words)]
    if ratios := [compare(work, 2) for work in filter(None, map(lasting_a_second, paths))]:
        report(f"geometric mean of {len(ratios)}", geometric_mean(ratios), "x Golly", least=3)


def compare(work: Work, least: float) -> float:
    with tempfile.TemporaryDirectory() as folder:
        path, rule, rules = prepare(work, Path(folder))
        peer = run_golly(work, path, rule, rules)
        command = PYLIFE, "step", path, "-g", work.generations, "--threads", 1, "--json"
        ours = run_process(*command, repeats=1)
    if json.loads(ours.output)["population"] != int(peer.output):
        sys.exit(f"{work.name}: Golly has {peer.output} cells, and we have {ours.output}")
    what = f"{work.name}: {ours.seconds:.2f} s, Golly {peer.seconds:.2f} s"
    report(what, peer.seconds / ours.seconds, "x Golly", least=least)
    if work in TABLES:
        what = f"  {ours.megabytes:.0f} MB, Golly {peer.megabytes:.0f} MB"
        report(what, ours.megabytes / peer.megabytes, "x its memory", most=1)
    return peer.seconds / ours.seconds


def time_loading(path: Path) -> tuple[float, str]:
    started = time.perf_counter()
    pylife.World(Pattern([(0, 0)]), Rule.from_file(path), pylife.Torus(8, 8)).step()
    return time.perf_counter() - started, path.name[:30]


def main() -> None:
    words = sys.argv[1:] or [""]
    if folder := os.environ.get("TABLE_PATTERNS"):
        compare_folder(Path(folder), words)
        return

    def chosen(works: tuple[Work, ...]) -> list[Work]:
        return [work for work in works if any(word in work.name for word in words)]

    if not (RULES.is_dir() and PATTERNS.is_dir()):
        sys.exit(f"put Golly's Patterns and Rules folders beside {GOLLY}")
    heading("Rule tables, marks, B0 and neighbourhoods")
    seconds, name = max(map(time_loading, RULES.glob("*.rule")))
    report(f"the slowest of Golly's rule files to load: {name}", seconds, "s", most=0.3)
    os.environ["PYLIFE_RULES"] = ENVIRONMENT["PYLIFE_RULES"] = str(RULES)
    if ratios := [compare(work, 1.5) for work in chosen(TABLES)]:
        report("geometric mean of the tables", geometric_mean(ratios), "x Golly", least=3)
    for work in chosen(OTHERS):
        compare(work, 2)


if __name__ == "__main__":
    main()
