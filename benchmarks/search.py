"""`search` against lifesrc, and `parent` against Logic Life Search with Kissat.

    python benchmarks/search.py [--quick] [objects] [cores] [parents] [hard]

LIFESRC is the path of `lifesrcdumb`, and LLS that of `lls`, with `kissat` in its solvers. GARDENS
is a glob for files of Gardens of Eden. Times are CPU seconds without start-up, but for `cores`. A
peer that runs out of time counts as having finished then, so such a ratio is too low. With --quick
it takes about four minutes.
"""

from __future__ import annotations

import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from glob import glob
from pathlib import Path

from harness import best_time, geometric_mean, heading, report
from PIL import Image, ImageDraw, ImageFont

import pylife

QUICK = "--quick" in sys.argv
PEER_SECONDS = 6 if QUICK else 60
HIGHLIFE, DAY_AND_NIGHT = "B36/S23", "B3678/S34678"
# Rule, size, period, displacement, and whether to list all. The last five were not tuned on.
OBJECTS = [
    ("B3/S23", (8, 9), 3, (1, 0), True),
    ("B3/S23", (14, 5), 3, (0, 1), True),
    ("B3/S23", (7, 6), 3, (0, 0), True),
    ("B3/S23", (16, 5), 3, (0, 1), False),
    (DAY_AND_NIGHT, (7, 7), 3, (0, 0), False),
    (HIGHLIFE, (9, 6), 4, (1, 0), True),
    (HIGHLIFE, (6, 5), 5, (0, 0), True),
    (DAY_AND_NIGHT, (10, 7), 3, (1, 0), True),
    ("B3/S23", (10, 7), 5, (2, 0), True),
    ("B3/S23", (9, 9), 3, (0, 0), False),
]


def cpu_time(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started


def peer_time(*command: object, folder: Path | None = None) -> float:
    def spent() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    def limit() -> None:
        resource.setrlimit(resource.RLIMIT_CPU, (PEER_SECONDS, PEER_SECONDS))

    before, words = spent(), list(map(str, command))
    subprocess.run(words, cwd=folder, input=b"", capture_output=True, preexec_fn=limit)
    return spent() - before


def peer(name: str) -> Path:
    return Path(os.environ.get(name) or sys.exit(f"set {name}: see this file's first lines"))


def compare(title: str, times: list[tuple[str, float, float]], target: float) -> None:
    for name, ours, theirs in times:
        report(f"{name}: {ours:.3f} s against {theirs:.3f}", theirs / ours, "x", least=1)
    ratios = [theirs / ours for _, ours, theirs in times]
    report(f"{title}, geometric mean", geometric_mean(ratios), "x", least=target)


def objects() -> None:
    """lifesrc's box need not hold the last generation, so ours is larger by the displacement."""
    next(pylife.search((3, 3)))
    start_up, times = peer_time(peer("LIFESRC"), "-r1", "-c1", "-g2", "-b"), []
    for rule, (width, height), period, (dx, dy), every in OBJECTS:

        def ours(task=((width + dx, height + dy), period, (dx, dy)), rule=rule, every=every):
            finds = pylife.search(*task, rule=rule, threads=1)
            assert not list(finds) if every else next(finds)  # so lifesrc also goes to the end

        flags = f"-r{height} -c{width} -g{period} -tc{dx} -tr{dy} -R{rule} -b -v1000".split()
        theirs = peer_time(peer("LIFESRC"), *flags, "-o", os.devnull) - start_up
        name = f"{'all' if every else 'first'} {rule} {width}x{height} p{period} {dx},{dy}"
        times.append((name, cpu_time(ours), theirs))
    compare("Against lifesrc", times, 2)


def cores() -> None:
    for task in ((11, 8), 3, (0, 1)), ((7, 6), 5), ((8, 8), 5, (1, 0)):
        one, two = (
            best_time(lambda task=task, n=threads: list(pylife.search(*task, threads=n)), 2)
            for threads in (1, 2)
        )
        report(f"Two cores on {task}, {one:.2f} s alone", one / two, "x", least=1.8)


def pictures(side: int = 25) -> dict[str, pylife.Pattern]:
    def drawn(*strokes: tuple) -> pylife.Pattern:
        image = Image.new("L", (side, side))
        for shape, place, *more in strokes:
            getattr(ImageDraw.Draw(image), shape)([at * side // 25 for at in place], *more)
        return pylife.Pattern(
            (at % side, at // side) for at, ink in enumerate(image.tobytes()) if ink > 127
        )

    eyes = ("ellipse", (6, 7, 9, 10), 255), ("ellipse", (15, 7, 18, 10), 255)
    walls = ("rectangle", (3, 11, 21, 24), None, 255), ("rectangle", (10, 17, 14, 24), None, 255)
    star = 12, 0, 19, 24, 0, 9, 24, 9, 5, 24
    lines = "\n".join(
        "CONWAYSGAMEOFLIFE"[row % 3 * 3 :][: (side + 3) // 7] for row in range((side + 5) // 10)
    )
    return {
        "words": pylife.lookup("text", text=lines),
        "face": drawn(
            ("ellipse", (0, 0, 24, 24), None, 255), *eyes, ("arc", (5, 6, 19, 19), 20, 160, 255)
        ),
        "house": drawn(*walls, ("line", (0, 11, 12, 0, 24, 11), 255)),
        "letter": drawn(("text", (2, -7), "R", 255, ImageFont.load_default(side * 4 // 3))),
        "star": drawn(("polygon", star, None, 255)),
        "ash": pylife.evolve(pylife.soup(side, side, 0.4, 2), 8).crop((0, 0, side, side)),
    }


def lls_time(goal: pylife.Pattern, generations: int, margin: int, exact: bool) -> float:
    x, y, width, height = goal.bbox

    def cell(u: int, v: int, age: int) -> str:
        away = max(x - u, u - x - width + 1, y - v, v - y - height + 1)
        if age < generations:
            return "*" if away <= margin else "0"
        return str(goal[u, v]) if exact or away <= 0 else "*'"

    across, down = (
        range(at - margin - 1, at + n + margin + 1) for at, n in ((x, width), (y, height))
    )
    grids = (
        "\n".join(",".join(cell(u, v, age) for u in across) for v in down)
        for age in range(generations + 1)
    )
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "task.csv")
        path.write_text("\n\n".join(grids))
        return peer_time(sys.executable, peer("LLS"), path, "-v", 0, folder=peer("LLS").parent)


def parents() -> None:
    pylife.parent(pylife.lookup("glider"))
    start_up = peer_time(sys.executable, peer("LLS"), "--version", folder=peer("LLS").parent)
    gardens = {Path(path).stem: pylife.read(path) for path in sorted(glob(str(peer("GARDENS"))))}
    for title, goals, generations, margin, exact in (
        ("One generation", pictures(), 1, 3, True),
        ("Two generations", pictures(), 2, 5, True),
        ("Gardens of Eden", gardens, 1, 1, False),
    ):
        times = []
        for name, goal in goals.items():
            started = time.process_time()
            assert (pylife.parent(goal, generations, margin=margin, exact=exact) is None) != exact
            ours = time.process_time() - started
            times.append((name, ours, lls_time(goal, generations, margin, exact) - start_up))
        compare(title, times, 4)


def hard() -> None:
    for name, goal in pictures(100).items():
        seconds = cpu_time(lambda goal=goal: pylife.parent(goal))
        report(f"One generation of {name}, 100x100", seconds, "s", most=10)
    solved = 0
    for name, goal in pictures().items():
        with suppress(pylife.LimitError):
            seconds = cpu_time(lambda goal=goal: pylife.parent(goal, 3, seconds=30))
            report(f"Three generations of {name}", seconds, "s")
            solved += 1
    report("Three generations within 30 s", solved, "pictures of 6", least=3)


if __name__ == "__main__":
    heading("Searching")
    for part in objects, cores, parents, hard:
        if part.__name__ in sys.argv or not set(sys.argv[1:]) - {"--quick"}:
            part()
