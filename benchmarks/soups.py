"""Soups on the plane beside Golly 5's QuickLife, whole process, with default options.

GOLLY5 is the path of its bgolly. Words on the command line choose the workloads whose names hold
them. Each soup runs for long enough to take Golly about a second or more, since on
shorter runs the time is mostly Python starting.
"""

from __future__ import annotations

import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from harness import PYLIFE, geometric_mean, golly5, golly_at_its_best, heading, report, run_process

import pylife


class Workload(NamedTuple):
    name: str
    rule: str
    width: int
    height: int
    generations: int
    density: float = 0.5
    held_out: bool = False  # from tuning


WORKLOADS = (
    Workload("Life, young", "B3/S23", 4096, 4096, 2000),
    Workload("Life, settled", "B3/S23", 2048, 2048, 16_000),
    Workload("HighLife", "B36/S23", 3000, 3000, 4000),
    Workload("Day & Night", "B3678/S34678", 2000, 2000, 3000),
    Workload("2x2", "B36/S125", 3000, 3000, 2000),
    Workload("Morley", "B368/S245", 3000, 3000, 4000),
    Workload("Seeds", "B2/S", 64, 64, 2400),
    Workload("Maze", "B3/S12345", 64, 64, 16_000),
    Workload("Life, old", "B3/S23", 1024, 1024, 160_000),
    Workload("Pseudo Life", "B357/S238", 2500, 2500, 5000),
    Workload("Coagulations", "B378/S235678", 100, 100, 8000),
    Workload("Stains", "B3678/S235678", 4000, 4000, 3000, 0.1),
    Workload("Diamoeba", "B35678/S5678", 4500, 4500, 3000),
    Workload("Life without Death", "B3/S012345678", 128, 128, 30_000, 0.3),
    Workload("Life, thin", "B3/S23", 3000, 2000, 5000, 0.35, held_out=True),
    Workload("Pedestrian Life", "B38/S23", 2500, 2500, 6000, held_out=True),
    Workload("34 Life", "B34/S34", 1024, 1024, 3000, held_out=True),
    Workload("Gnarl", "B1/S1", 16, 16, 2000, held_out=True),
    Workload("Coral", "B3/S45678", 3000, 3000, 3000, 0.25, held_out=True),
    Workload("DotLife", "B3/S023", 1000, 1000, 3000, held_out=True),
    Workload("Amoeba", "B357/S1358", 1500, 1500, 3000, held_out=True),
    Workload("Anneal", "B4678/S35678", 3000, 3000, 4000, held_out=True),
    Workload("Mazectric", "B3/S1234", 256, 256, 7000, held_out=True),
    Workload("Serviettes", "B234/S", 64, 64, 2000, held_out=True),
    Workload("Walled Cities", "B45678/S2345", 1500, 1500, 3000, held_out=True),
    Workload("DryLife", "B37/S23", 1500, 1500, 4000, held_out=True),
    Workload("Flock", "B3/S12", 6500, 6500, 2000, held_out=True),
    Workload("LongLife", "B345/S5", 1500, 1500, 3000, held_out=True),
    Workload("tlife", "B3/S2-i34q", 3600, 3600, 3000, held_out=True),
    Workload("Just Friends", "B2-a/S12", 3000, 3000, 3000, held_out=True),
    Workload("LeapLife", "B2n3/S23-q", 3000, 3000, 4000, held_out=True),
    Workload("Salad", "B2i34c/S2-i3", 4000, 4000, 3000, held_out=True),
    Workload("a busy Hensel rule", "B2ek3-n/S1c23-k4i", 1000, 1000, 3000, held_out=True),
)
REPEATS = 2


def cells_in(path: Path) -> pylife.Pattern:
    """Moved to the origin, since bgolly does not save their place."""
    cells = pylife.read(path)
    return cells.shift(-cells.bbox.x, -cells.bbox.y) if cells.bbox else cells


def check_cells(path: Path, generations: int) -> None:
    theirs, ours = path.with_name("golly.rle"), path.with_name("pylife.rle")
    flags = "-q", "-q", "-m", generations, "-i", generations
    run_process(golly5(), *flags, "-o", theirs, path, repeats=1)
    run_process(PYLIFE, "step", path, "-g", generations, "-o", ours, repeats=1)
    if cells_in(theirs) != cells_in(ours):
        sys.exit(f"Golly's cells differ from ours for {path.name}")


def compare(work: Workload, folder: str) -> tuple[float, float]:
    """How many times as fast one core is as Golly, and two cores as one."""
    path = Path(folder, "soup.rle")
    soup = pylife.soup(work.width, work.height, work.density, seed=1)
    pylife.write(soup.replace(rule=work.rule), path)
    check_cells(path, work.generations)
    command = PYLIFE, "step", path, "-g", work.generations, "--json", "--threads"
    golly = golly_at_its_best(path, "QuickLife", work.generations, REPEATS)
    one, two, tiles = (
        run_process(*command, *options, repeats=REPEATS).seconds
        for options in ([1], [2], [1, "--engine", "tiles"])
    )

    name = f"{work.name}{'*' * work.held_out}, {work.width}x{work.height}"
    report(f"{name}: {one:.2f} s, Golly {golly:.2f} s", golly / one, "x Golly", least=2)
    report("  two cores", one / two, "x one", least=1.7)
    report("  auto, against tiles", (one - 0.02) / tiles, "x as long", most=1.3)
    return golly / one, one / two


def main() -> None:
    words = [word.lower() for word in sys.argv[1:]]
    chosen = [work for work in WORKLOADS if all(word in work.name.lower() for word in words)]
    heading("Soups on the plane, one core each; * was held out of tuning")
    with tempfile.TemporaryDirectory() as folder:
        ratios, gains = zip(*(compare(work, folder) for work in chosen), strict=True)
    report("Geometric mean", geometric_mean(ratios), "x Golly", least=3)
    report("  two cores", geometric_mean(gains), "x one", least=1.7)


if __name__ == "__main__":
    main()
