"""The dense engine through `World.step`, beside yardstick.c and NumPy.

--quick races only the yardstick, and leaves out the largest grid.
"""

from __future__ import annotations

import shutil
import subprocess
import sys
import tempfile
import timeit
from pathlib import Path

import numpy as np
from harness import best_time, geometric_mean, heading, report, run_process

import pylife

SIZES = (
    (512, 512),
    (700, 1900),
    (1000, 777),
    (2048, 2048),
    (3001, 2999),
    (4096, 4096),
    (16384, 16384),
)
RULES = "B36/S23", "B3678/S34678", "B1357/S02468", "B0123478/S01234678", "B2/S34H", "B13/S012V"
CELL_STEPS = 6e9  # for each timing
MEMORY_PROBE = """
import sys, pylife
side = int(sys.argv[1])
world = pylife.World(pylife.soup(side, side, seed=1), topology=pylife.Torus(side, side))
world.step(2100)
"""


def generations_for(width: int, height: int) -> int:
    """Few enough that the soup is still active, and that no cycle can be skipped."""
    return min(max(int(CELL_STEPS / width / height), 64), 2000)


def rate(width: int, height: int, rule: str = "Life", threads: int = 1) -> float:
    """Cell updates a second."""
    soup, generations = pylife.soup(width, height, seed=1), generations_for(width, height)
    times = []
    for _ in range(5):
        world = pylife.World(soup, rule, pylife.Torus(width, height), threads=threads)
        world.step()  # touches the second buffer, as the yardstick does before it starts its clock
        times.append(best_time(lambda world=world: world.step(generations), 1))
    return width * height * generations / min(times)


def yardstick_rate(program: Path, width: int, height: int) -> float:
    """It steps whole words, so its cells are checked on a torus that much wider."""
    generations, wider = generations_for(width, height), -(-width // 64) * 64
    world = pylife.World(pylife.soup(wider, height, seed=1), topology=pylife.Torus(wider, height))
    start = np.packbits(world.to_array(), bitorder="little").tobytes()
    world.step(generations)
    end = np.packbits(world.to_array(), bitorder="little").tobytes()
    command = list(map(str, (program, wider, height, generations)))
    runs = [subprocess.run(command, input=start, capture_output=True, check=True) for _ in range(5)]
    if any(run.stdout != end for run in runs):
        sys.exit(f"the yardstick's cells differ from ours on {wider}x{height}")
    return max(float(run.stderr) for run in runs)


def roll_step(grid: np.ndarray) -> np.ndarray:
    shifts = [(dy, dx) for dy in (-1, 0, 1) for dx in (-1, 0, 1) if dy or dx]
    count = sum(np.roll(grid, shift, axis=(0, 1)) for shift in shifts)
    return ((count == 3) | ((count == 2) & (grid == 1))).astype(np.uint8)


def main() -> None:
    heading("Dense engine")
    quick = "--quick" in sys.argv
    if not shutil.which("cc"):
        sys.exit("this benchmark needs a C compiler, called cc")
    with tempfile.TemporaryDirectory() as folder:
        program, source = Path(folder, "yardstick"), Path(__file__).with_name("yardstick.c")
        subprocess.run(["cc", "-O3", "-march=native", source, "-o", program], check=True)
        rates = {size: rate(*size) for size in (SIZES[:-1] if quick else SIZES)}
        ratios = {size: rates[size] / yardstick_rate(program, *size) for size in rates}
    for (width, height), ratio in ratios.items():
        what = f"Life on {width}x{height}, one thread: {rates[width, height] / 1e9:.1f} G cells/s"
        report(what, ratio, "x yardstick", least=1.5)
    report("Geometric mean", geometric_mean(ratios.values()), "x yardstick", least=2.5)
    if quick:
        return
    for size in (2048, 2048), (4096, 4096), (16384, 16384):
        report(f"Two threads on {size}", rate(*size, threads=2) / rates[size], "x one", least=1.8)
    for rule in RULES:
        report(
            f"{rule} on 2048x2048", rate(2048, 2048, rule) / rates[2048, 2048], "x Life", least=0.4
        )

    world = pylife.World(pylife.soup(50, 50, seed=1), topology=pylife.Torus(50, 50))
    grid = world.to_array()
    assert np.array_equal(roll_step(grid), world.next_generation().to_array())
    ours = min(timeit.repeat(world.step, number=2000, repeat=9)) / 2000
    theirs = min(timeit.repeat(lambda: roll_step(grid), number=200, repeat=9)) / 200
    report(f"One step() on 50x50: {ours * 1e6:.2f} us", theirs / ours, "x NumPy roll", least=15)

    soup = pylife.soup(3240, 3240, seed=1)
    for grid in pylife.Torus(3240, 3240), pylife.Infinite():
        plain, watched = (pylife.World(soup, topology=grid, threads=1) for _ in range(2))
        stepping = best_time(lambda plain=plain: [plain.step() for _ in range(300)], 3)
        reading = best_time(
            lambda watched=watched: [each.population for each in watched.generations(300)], 3
        )
        assert plain.population == watched.population
        report(f"generations() of a 3240x3240 soup, {grid}", reading / stepping, "x step()", most=2)

    small, large = (
        run_process(sys.executable, "-c", MEMORY_PROBE, side, repeats=1).megabytes
        for side in (8, 16384)
    )
    report("Peak memory for 16384x16384", (large - small) * 2**23 / 16384**2, "bits a cell", most=4)


if __name__ == "__main__":
    main()
