"""Every bulk operation of the API at three sizes, beside NumPy doing the same to an array."""

from __future__ import annotations

import pickle
import timeit
from collections.abc import Callable

import numpy as np
from harness import heading

import pylife
from pylife import Pattern, Torus, View, World
from pylife._core.tree import Tree

Work = Callable[[], object]


def seconds(work: Work) -> float:
    once = timeit.timeit(work, number=1)
    number = max(min(int(0.02 / once), 2000), 1)
    return min(timeit.repeat(work, number=number, repeat=3)) / number


def box_of(array: np.ndarray) -> object:
    xs, ys = np.flatnonzero(array.any(0)), np.flatnonzero(array.any(1))
    return xs[0], ys[0], xs[-1] - xs[0] + 1, ys[-1] - ys[0] + 1


def cells_of(array: np.ndarray) -> list[tuple[int, int]]:
    ys, xs = np.nonzero(array)
    return list(zip(xs.tolist(), ys.tolist(), strict=True))


def array_of(cells: list[tuple[int, int]], shape: tuple[int, ...]) -> np.ndarray:
    array, places = np.zeros(shape, np.uint8), np.array(cells)
    array[places[:, 1], places[:, 0]] = 1
    return array


def bare(pattern: Pattern) -> Pattern:
    return Pattern._of(Tree(pattern._tree.pointer))


def of_any_size(pattern: Pattern) -> dict[str, Work]:
    """Measures are taken of a bare copy, so that nothing is answered from a cache."""
    other, world = pattern.flip().shift(3, 5), World(pattern)
    view, packed = View.fitting(pattern.bbox, 400, 200), pickle.dumps(pattern)
    twin = pickle.loads(packed)
    return {
        "population": lambda: bare(pattern).population,
        "bbox": lambda: bare(pattern).bbox,
        "hash": lambda: hash(bare(pattern)),
        "==": lambda: pattern == twin,
        "| of unaligned patterns": lambda: pattern | other,
        "rotate": lambda: pattern.rotate(90),
        "flip": lambda: pattern.flip(),
        "crop": lambda: pattern.crop((1, 1, 700, 700)),
        "pickle": lambda: pickle.loads(pickle.dumps(pattern)),
        "write macrocell": lambda: pylife.to_text(pattern, "macrocell"),
        "one cell": lambda: pattern[1, 2],
        "World()": lambda: World(pattern),
        "world.cells": lambda: world.cells,
        "world[x, y]": lambda: world[1, 2],
        "world.raster": lambda: world.raster(view),
    }


def of_flat_size(pattern: Pattern, side: int) -> dict[str, Work]:
    array, cells = pattern.to_array(), list(pattern)
    torus = World(pattern, topology=Torus(side, side))
    texts = {
        name: pylife.to_text(pattern, name) for name in ("rle", "plaintext", "life106", "macrocell")
    }
    return {
        "soup": lambda: pylife.soup(side, side),
        "from_array": lambda: Pattern.from_array(array),
        "to_array": lambda: pattern.to_array(),
        "Pattern(cells)": lambda: Pattern(cells),
        "list(pattern)": lambda: list(pattern),
        "World(torus)": lambda: World(pattern, topology=Torus(side, side)),
        "torus.to_array": torus.to_array,
        "torus.population": lambda: torus.population,
        "torus.bbox": lambda: torus.bbox,
        "torus.generations(1)": lambda: list(torus.generations(1)),
        **{f"write {name}": lambda name=name: pylife.to_text(pattern, name) for name in texts},
        **{f"read {name}": lambda text=text: pylife.parse(text) for name, text in texts.items()},
    }


def numpy_peers(pattern: Pattern) -> dict[str, Work]:
    array, cells, rng = pattern.to_array(), list(pattern), np.random.default_rng()
    other, flipped = array.copy(), np.fliplr(array).copy()
    return {
        "population": lambda: np.count_nonzero(array),
        "bbox": lambda: box_of(array),
        "hash": lambda: hash(array.tobytes()),
        "==": lambda: np.array_equal(array, other),
        "| of unaligned patterns": lambda: (
            np.pad(array, ((0, 5), (0, 3))) | np.pad(flipped, ((5, 0), (3, 0)))
        ),
        "rotate": lambda: np.rot90(array, -1).copy(),
        "flip": lambda: np.fliplr(array).copy(),
        "crop": lambda: array[1:701, 1:701].copy(),
        "pickle": lambda: pickle.loads(pickle.dumps(array)),
        "soup": lambda: rng.random(array.shape) < 0.5,
        "from_array": lambda: np.packbits(array),
        "to_array": lambda packed=np.packbits(array): np.unpackbits(packed),  # noqa: B008
        "Pattern(cells)": lambda: array_of(cells, array.shape),
        "list(pattern)": lambda: cells_of(array),
        "torus.population": lambda: np.count_nonzero(array),
        "torus.bbox": lambda: box_of(array),
    }


def check_results(ours: dict[str, Work], peers: dict[str, Work]) -> None:
    """Hashes, random cells and packed bits have nothing to be compared with."""
    for name in peers.keys() - {"hash", "soup", "from_array"}:
        assert np.array_equal(np.ravel(ours[name]()), np.ravel(peers[name]())), name


def main() -> None:
    heading("Operations, in ms")
    gun = World(pylife.lookup("gosper-glider-gun"))
    gun.step(10**30)
    small, large = pylife.soup(1024, 1024, seed=1), pylife.soup(3240, 3240, seed=1)
    columns = {
        "glider": of_any_size(glider := pylife.lookup("glider")) | of_flat_size(glider, 8),
        "1024²": of_any_size(small) | of_flat_size(small, 1024),
        "NumPy": numpy_peers(small),
        "3240²": of_any_size(large) | of_flat_size(large, 3240),
        "NumPy ": numpy_peers(large),
        "gun at 1e30": of_any_size(gun.cells),
    }
    check_results(columns["1024²"], columns["NumPy"])
    check_results(columns["3240²"], columns["NumPy "])
    print(" " * 26 + "".join(f"{name:>12}" for name in columns))
    for name in columns["glider"]:
        times = (
            f"{1000 * seconds(works[name]):.3g}" if name in works else ""
            for works in columns.values()
        )
        print(f"  {name:<24}" + "".join(f"{time:>12}" for time in times).rstrip())


if __name__ == "__main__":
    main()
