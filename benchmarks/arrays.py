"""Stacks of grids and NumPy's way in and out, on one thread, beside NumPy alone.

`--stacks 1` or `--stacks 100` only steps the stacks, by so many generations.
"""

from __future__ import annotations

import sys
from collections.abc import Callable

import numpy as np
from harness import best_time, geometric_mean, heading, report, run_process

import pylife
from pylife import Batch, Pattern, Torus, World, evolve

CELLS = 4_000_000
TUNED_SIDES = 8, 13, 32, 50, 100, 256
HELD_OUT_SIDES = 10, 21, 37, 75, 150, 203
STACKS = {1: (15, 5, 2), 100: (2, 25, 10)}  # by generations: repeats; mean and least targets
MEMORY_PROBE = """
import sys, numpy, pylife
grids = numpy.ones((int(sys.argv[1]), 32, 32), "uint8")
result = pylife.evolve(grids, 3)
"""
RANDOM = np.random.default_rng(1)


def noise(*shape: int, density: float = 0.4) -> np.ndarray:
    return (RANDOM.random(shape, np.float32) < density).view(np.uint8)


def numpy_step(grids: np.ndarray, generations: int = 1) -> np.ndarray:
    """The quickest way found: two passes of `roll`, in place, with one comparison."""
    for _ in range(generations):
        rows = np.roll(grids, 1, -2)
        rows += grids
        rows += np.roll(grids, -1, -2)
        counts = np.roll(rows, 1, -1)
        counts += rows
        counts += np.roll(rows, -1, -1)
        counts -= grids
        counts |= grids
        grids = (counts == 3).view(np.uint8)
    return grids


def times_faster(ours: Callable[[], object], theirs: Callable[[], object], repeats: int) -> float:
    """Checks that both give one result, and times each as often as the other."""
    assert np.array_equal(np.asarray(ours()), np.asarray(theirs()))
    return best_time(theirs, repeats) / best_time(ours, repeats)


def stacks(generations: int) -> None:
    ratios, (repeats, mean, least) = {}, STACKS[generations]
    for side in sorted(TUNED_SIDES + HELD_OUT_SIDES):
        grids = noise(CELLS // side**2, side, side)
        ratios[side] = times_faster(
            lambda grids=grids: evolve(grids, generations, threads=1),
            lambda grids=grids: numpy_step(grids, generations),
            repeats,
        )
        what = f"{generations} generations of side {side}" + ", held out" * (side in HELD_OUT_SIDES)
        report(what, ratios[side], "x NumPy", least=least)
    report("Geometric mean", geometric_mean(ratios.values()), "x NumPy", least=mean)


def density_curves() -> None:
    grids = noise(1000, 64, 64)

    def by_numpy() -> np.ndarray:
        counts, now = [grids.sum((1, 2), np.uint16)], grids
        for _ in range(200):
            counts.append((now := numpy_step(now)).sum((1, 2), np.uint16))
        return np.array(counts)

    ratio = times_faster(lambda: Batch(grids, threads=1).populations(200), by_numpy, 3)
    report("populations of 1,000 tori of 64x64, 200 generations", ratio, "x NumPy", least=20)

    counts = [[np.flatnonzero(RANDOM.random(9) < 0.4) for _ in "BS"] for _ in grids]
    rules = [pylife.Rule(birth=birth, survive=survive) for birth, survive in counts]
    mixed = best_time(lambda: evolve(grids, 200, rule=rules, threads=1))
    for rule in ("Life", "B3678/S34678"):
        one = best_time(lambda rule=rule: evolve(grids, 200, rule=rule, threads=1))
        report(f"The same, each with its own rule, beside {rule}", one / mixed, "x rate", least=0.5)
    grids = noise(20000, 64, 64)
    alone, together = (best_time(lambda n=n: evolve(grids, 100, threads=n), 3) for n in (1, 2))
    report("20,000 of them for 100 generations, on two threads", alone / together, "x one")


def edits() -> None:
    grids, glider = noise(4096, 32, 32), pylife.lookup("glider")
    batch, done = Batch(grids, threads=1), noise(4096, density=0.01).view(bool)
    repacking, fresh = best_time(lambda: Batch(batch.to_array(), threads=1), 15), grids[done]
    for what, edit in {
        "A glider pasted in each of 4,096 tori of 32x32": lambda: batch.paste(glider),
        "A reset of one in a hundred of them": lambda: batch.reset(fresh, grids=done),
        "A reset of them all": lambda: batch.reset(grids),
    }.items():
        report(what, best_time(edit, 15) / repacking, "x repacking")


def numpy_bosco(grids: np.ndarray, generations: int) -> np.ndarray:
    """Bosco's Rule, with one sum of rolls along each axis."""
    for _ in range(generations):
        rows = sum(np.roll(grids, by, -2) for by in range(-5, 6))
        counts = sum(np.roll(rows, by, -1) for by in range(-5, 6))
        grids = ((counts >= 34) & (counts <= 45 + 13 * grids)).view(np.uint8)
    return grids


def other_rules() -> None:
    for count, side in (100_000, 8), (1000, 64):
        grids = noise(count, side, side)
        ratio = times_faster(
            lambda grids=grids: evolve(grids, 5, rule="Bosco", threads=1),
            lambda grids=grids: numpy_bosco(grids, 5),
            repeats=3,
        )
        report(f"Bosco's Rule, {count:,} tori of side {side}, 5 generations", ratio, "x NumPy")
    life = best_time(lambda: evolve(grids, 50, threads=1))
    for rule in ("LifeHistory", "WireWorld"):
        seconds = best_time(lambda rule=rule: evolve(grids, 50, rule=rule, threads=1), 3)
        report(f"The same 1,000 for 50 generations under {rule}", life / seconds, "x Life's rate")


def torus_of(grid: np.ndarray) -> World:
    return World(Pattern.from_array(grid), topology=Torus(*grid.shape), threads=1)


def single_grids() -> None:
    grid = noise(256, 256)
    ours = best_time(lambda: torus_of(grid).history(1000), 9)
    filling = best_time(lambda: np.ones((1001, 256, 256), np.uint8), 9)
    report("history of 256x256 for 1,000 generations", ours / filling, "x filling", most=2)

    grid, flips = noise(512, 512), noise(50, 512, 512, density=0.01)

    def by_world() -> World:
        world = torus_of(grid)
        for flip in flips:
            world.paste(flip, mode="xor")
            world.step()
        return world

    def by_numpy() -> np.ndarray:
        now = grid
        for flip in flips:
            now = numpy_step(now ^ flip)
        return now

    report(
        "1% noise, then a step, on 512x512", times_faster(by_world, by_numpy, 9), "x NumPy", least=2
    )

    large = noise(4096, 4096)
    ratio = times_faster(lambda: evolve(large, threads=1), lambda: numpy_step(large), 9)
    report("One generation of 4096x4096", ratio, "x NumPy", least=5)
    packed, fresh, tree = np.packbits(large), Pattern.from_array(large), pylife.soup(4096, 4096)
    packing, unpacking = (
        best_time(lambda: np.packbits(large), 9),
        best_time(lambda: np.unpackbits(packed), 9),
    )
    for what, work in {
        "from_array of it": lambda: Pattern.from_array(large),
        "The same, and its first use as a tree": lambda: Pattern.from_array(large)[0, 0],
    }.items():
        report(what, best_time(work, 9) / packing, "x packbits", most=None if "tree" in what else 2)
    for what, source in {"that Pattern": fresh, "a soup": tree, "a World": torus_of(large)}.items():
        report(
            f"to_array of {what}", best_time(source.to_array, 9) / unpacking, "x unpackbits", most=2
        )


def main() -> None:
    heading("Arrays")
    if sys.argv[1:2] == ["--stacks"]:
        stacks(int(sys.argv[2]))
        return
    for generations in STACKS:
        stacks(generations)
    density_curves()
    edits()
    other_rules()
    single_grids()
    few, many = (
        run_process(sys.executable, "-c", MEMORY_PROBE, count, repeats=1).megabytes
        for count in (1, 1 << 18)
    )
    bits = (many - few) * 2**23 / 2**28 - 16
    report("Memory beyond the input and the result", bits, "bits a cell", most=4)


if __name__ == "__main__":
    main()
