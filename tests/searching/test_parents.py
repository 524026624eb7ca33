"""`parent` against brute force, and `rewind`."""

import random
import sys
from itertools import product

import numpy as np
import pytest
import reference
from block_rules import random_block_rule
from systems import needs_solver

import pylife
from pylife import Pattern, Torus

GRIDS = [
    Torus(4, 3),
    Torus(3, 3, shift_x=1),
    Torus(1, 2),
    pylife.Bounded(3, 4),
    pylife.Klein(4, 3, twist="x", shift=True),
    pylife.CrossSurface(3, 4),
    pylife.Sphere(3),
]


def all_arrays(width, height):
    codes = np.arange(1 << width * height)[:, None]
    return (codes >> np.arange(width * height) & 1).reshape(-1, height, width).astype(np.uint8)


def stepped(found, generations):
    grid, states = found.topology, dict(found.items())
    return Pattern(reference.step(states, found.rule, grid, generations, found.epoch))


@pytest.mark.parametrize("seed", range(7))
@needs_solver
def test_finite_grids_against_brute_force(seed):
    rule, grid, rng = random_block_rule(seed), GRIDS[seed % 7], random.Random(seed)
    starts = all_arrays(grid.width, grid.height)
    for generations, exact in (1, True), (1, False), (2, True), (2, False), (3, True):
        ends = pylife.evolve(starts, generations, rule=rule, topology=grid)
        for array in (rng.choice(starts), rng.choice(ends)):
            goal = Pattern.from_array(array)
            box = grid.box if exact else goal.bbox or pylife.Box(0, 0, 0, 0)
            same = (ends == array)[:, box.y : box.bottom, box.x : box.right]
            found = pylife.parent(goal, generations, rule=rule, topology=grid, exact=exact)
            assert (found is not None) == same.all((1, 2)).any()
            assert found is None or stepped(found, generations).crop(box) == goal


@pytest.mark.parametrize("seed", range(5))
@needs_solver
def test_the_plane_against_brute_force(seed):
    rule, rng, starts = random_block_rule(seed), random.Random(seed), all_arrays(4, 3)
    for generations, exact, margin in product((1, 2), (True, False), (0, 1)):
        wide = np.pad(starts, ((0, 0), (3, 3), (3, 3))) ^ rule.background(0)
        ends = pylife.evolve(wide, generations, rule=rule) ^ rule.background(generations)
        box = pylife.Box(margin, margin, 4 - 2 * margin, 3 - 2 * margin)
        for _ in range(2):
            cells = [(x, y) for x in range(box.x, box.right) for y in range(box.y, box.bottom)]
            goal = Pattern([cells[0], cells[-1], *rng.sample(cells, 2)], epoch=generations)
            same = ends == goal.to_array((-3, -3, 10, 9))
            same = same if exact else same[:, 3 + box.y : 3 + box.bottom, 3 + box.x : 3 + box.right]
            found = pylife.parent(goal, generations, rule=rule, margin=margin, exact=exact)
            assert (found is not None) == same.all((1, 2)).any()
            if found is not None:
                end = stepped(found, generations)
                assert (end if exact else end.crop(box)) == goal and found.crop(
                    (0, 0, 4, 3)
                ) == found


@pytest.mark.parametrize("grid", [Torus(None, 4), pylife.Bounded(5, None), pylife.Infinite()])
@pytest.mark.parametrize("rule", ["Life", "B013/S02", "B2/S34H"])
@needs_solver
def test_endless_grids(grid, rule):
    goal = pylife.evolve(pylife.soup(4, 4, seed=3), 2, rule=rule, topology=grid)
    assert stepped(pylife.parent(goal, 2), 2) == goal


@needs_solver
def test_parents_are_sparse():
    assert pylife.parent(pylife.lookup("glider")).population <= 8
    assert pylife.parent(Pattern(), 3) == Pattern()
    word = pylife.lookup("text", text="HELLO")
    found = pylife.parent(word)
    assert stepped(found, 1) == word and found.population < 1.5 * word.population
    assert pylife.parent(word, exact=False).population < 1.5 * word.population


@needs_solver
def test_limits(monkeypatch):
    glider = pylife.lookup("glider")
    for options in {"margin": 10**9}, {"generations": 10**9}, {"topology": Torus(10**6, 10**6)}:
        with pytest.raises(pylife.LimitError, match=r"too large|at most"):
            pylife.parent(glider, **options)
    with pytest.raises(pylife.LimitError, match="out of time"):
        pylife.parent(pylife.soup(30, 30, seed=1), 6, seconds=0.1)
    with pytest.raises(pylife.RuleError, match="range 1"):
        pylife.parent(glider, rule="R2,C0,S2-3,B3")
    monkeypatch.setitem(sys.modules, "pycryptosat", None)
    with pytest.raises(pylife.LifeError, match=r"pip install .*\[search\]"):
        pylife.parent(glider)


@pytest.mark.parametrize("generations", [0, 1, 7, 10**12 + 3])
def test_rewinding(generations):
    cells = pylife.lookup("glider") | pylife.lookup("pulsar").shift(40, 0)
    cells = (cells | pylife.lookup("lwss").shift(0, 60)).replace(epoch=9)
    before = pylife.rewind(cells, generations)
    assert pylife.evolve(before, generations) == cells and before.epoch == max(9 - generations, 0)


def test_rewinding_on_a_torus_and_under_b0():
    glider = pylife.lookup("glider").shift(2, 2).replace(topology=Torus(9, 9))
    assert stepped(pylife.rewind(glider, 13), 13) == glider
    rule = "B017/S1"
    flasher = next(pylife.search((6, 6), 4, rule=rule))
    assert pylife.evolve(pylife.rewind(flasher, 3), 3) == flasher


def test_rewinding_refuses():
    blocked = pylife.lookup("glider") | pylife.lookup("block").shift(-10, -10)
    assert pylife.rewind(blocked, 8)
    with pytest.raises(pylife.ArgumentError, match="would have collided"):
        pylife.rewind(blocked, 100)
    with pytest.raises(pylife.ArgumentError, match="recur"):
        pylife.rewind(pylife.lookup("r-pentomino"), 1)
