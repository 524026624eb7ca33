"""Small calls, and three loops made of them, beside what a user would write in plain Python.

The calls that have no such peer race our last release: see harness.py.
"""

from __future__ import annotations

import json
import sys
from collections import Counter
from collections.abc import Callable
from itertools import product

import numpy as np
from harness import best_time, heading, last_release, report, run_process

import pylife

Cells = set[tuple[int, int]]

AROUND = [(dx, dy) for dx, dy in product((-1, 0, 1), repeat=2) if dx or dy]
GLIDER, SHIP, BLOCK, HERSCHEL = map(pylife.lookup, ("glider", "lwss", "block", "herschel"))
PLACES = list(product(range(-8, 9), repeat=2))


def step_set(cells: Cells, generations: int = 1) -> Cells:
    for _ in range(generations):
        counts = Counter((x + dx, y + dy) for x, y in cells for dx, dy in AROUND)
        cells = {cell for cell, n in counts.items() if n == 3 or (n == 2 and cell in cells)}
    return cells


def step_array(grid: np.ndarray) -> np.ndarray:
    rows = grid + np.roll(grid, 1, 0) + np.roll(grid, -1, 0)
    total = rows + np.roll(rows, 1, 1) + np.roll(rows, -1, 1)
    return ((total == 3) | ((total == 4) & (grid == 1))).view("uint8")


def moved(cells: Cells, dx: int, dy: int) -> Cells:
    return {(x + dx, y + dy) for x, y in cells}


def noisy(step: Callable[[np.ndarray], np.ndarray]) -> list[int]:
    flips = np.random.default_rng(1).random((200, 32, 32)) < 0.01
    grid = np.zeros((32, 32), "uint8")
    for flip in flips.view("uint8"):
        grid = step(grid ^ flip)
    return grid.tolist()


def seconds(call: Callable[[], object], times: int = 1) -> float:
    return best_time(lambda: [call() for _ in range(times)]) / times


def race(what: str, ours: Callable, plain: Callable, times: int = 1, least: int | None = None):
    result = ours()
    if not np.array_equal(set(result) if isinstance(result, pylife.Pattern) else result, plain()):
        sys.exit(f"{what}: the results differ")
    mine = seconds(ours, times)
    report(f"{what}: {mine * 1e6:,.1f} us", seconds(plain, times) / mine, "x plain", least=least)


def set_operations() -> dict[str, float]:
    both = GLIDER | SHIP.shift(9, 9)
    return {
        "a | b.shift(x, y)": seconds(lambda: GLIDER | SHIP.shift(9, 9), 2000),
        "a <= b": seconds(lambda: both >= GLIDER, 2000),
        "canonical": seconds(SHIP.canonical, 2000),
    }


def main() -> None:
    heading("Small calls")
    ship, glider, block, herschel = map(set, (SHIP, GLIDER, BLOCK, HERSCHEL))
    grid = np.random.default_rng(1).integers(0, 2, (32, 32), dtype="uint8")
    race("evolve a ship", lambda: pylife.evolve(SHIP), lambda: step_set(ship), 2000, least=3)
    race("evolve a 32x32 array", lambda: pylife.evolve(grid), lambda: step_array(grid), 500, 3)
    race(
        "289 collisions, for 40 generations",
        lambda: [pylife.evolve(GLIDER | SHIP.shift(*at), 40).population for at in PLACES],
        lambda: [len(step_set(glider | moved(ship, *at), 40)) for at in PLACES],
    )
    race(
        "289 catalysts, for 8 generations",
        lambda: [(b := BLOCK.shift(*at)) <= pylife.evolve(HERSCHEL | b, 8) for at in PLACES],
        lambda: [(b := moved(block, *at)) <= step_set(herschel | b, 8) for at in PLACES],
    )
    race("200 noisy steps of an array", lambda: noisy(pylife.evolve), lambda: noisy(step_array))

    before = json.loads(run_process(last_release(), __file__, "--json").output)
    for name, taken in set_operations().items():
        report(f"{name}: {taken * 1e6:,.1f} us", before[name] / taken, "x 0.2.0", least=5)

    sides = ["".join(str(n) for n in range(8) if bits >> n & 1) for bits in range(256)]
    rules = [f"B{birth}/S{survive}" for birth, survive in product(sides, repeat=2)]
    grids = np.zeros((len(rules), 16, 16), "uint8")
    making = seconds(lambda: pylife.Batch(grids, rules, threads=1))
    batch = pylife.Batch(grids, rules, threads=1)
    stepping = seconds(lambda: batch.step(200))
    report("A Batch of 65,536 rules, against 200 steps", making / stepping, "x as long", most=1)


if __name__ == "__main__":
    print(json.dumps(set_operations())) if "--json" in sys.argv else main()
