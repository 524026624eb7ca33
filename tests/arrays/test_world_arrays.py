"""World's bulk edits and records, and patterns that come from arrays."""

import pickle
import random

import numpy as np
import pytest
import reference
from samples import GLIDER, GRID_KINDS, engines_for, random_grid, random_rule, random_states

import pylife
from pylife import Bounded, Graph, LifeError, Pattern, Rule, Torus, World
from pylife._core.stepper import kernels


def pasted(states, grid, array, at, mode):
    states = dict(states)
    for (y, x), number in np.ndenumerate(array):
        cell, state = reference.locate(grid, at[0] + x, at[1] + y), int(number)
        if mode == "copy" or (state and mode == "or"):
            states[cell] = state
        elif state:
            states[cell] = 0 if mode == "erase" or states.get(cell) else state
    return {cell: state for cell, state in states.items() if state}


@pytest.mark.parametrize("mode", ["or", "xor", "erase", "copy"])
@pytest.mark.parametrize("kind", GRID_KINDS)
def test_paste_on_every_engine_and_grid(kind, mode):
    for seed, family in enumerate(["life", "generations", "NM"]):
        rng = random.Random(f"{kind} {mode} {seed}")
        grid, rule = random_grid(rng, kind), random_rule(rng, family)
        start = random_states(rng, grid, rule.states)
        shape = [rng.randint(1, min(side or 70, 70)) for side in (grid.height, grid.width)]
        array = np.random.default_rng(seed).integers(-9, min(rule.states, 4), shape).clip(0)
        at = rng.randint(-9, 9), rng.randint(-9, 9)
        if isinstance(grid, Bounded):
            at = (grid.width or shape[1]) - shape[1], (grid.height or shape[0]) - shape[0]
        elif kind in ("sphere", "cross"):  # across a corner, two places would be one cell
            at = 0, at[1] * (kind == "cross")
        before = reference.step(start, rule, grid)
        expected = pasted(before, grid, array, at, mode)
        following = reference.step(expected, rule, grid)
        for engine in engines_for(rule, grid):
            world = World(Pattern(start), rule, grid, engine=engine)
            world.step()
            world.paste(array, at, mode)
            assert (dict(world.cells.items()), world.epoch) == (expected, 1), (grid, engine)
            world.step()
            assert dict(world.cells.items()) == following, (grid, engine)


@pytest.mark.parametrize("engine", ["auto", "tiles", "hash"])
def test_patterns_paste_at_the_cost_of_their_cells(engine):
    world = World(GLIDER | GLIDER.shift(50, 50), engine=engine)
    corners = Pattern([(9, 9), (10**15, 10**15)])
    world.paste(corners, (1, 1), "copy")
    assert world.cells == GLIDER | corners.shift(1, 1)


def test_paste_on_a_graph_and_after_watching():
    world = World([(0, 0)], "B1/S", Graph(lambda cell: [(cell[0] ^ 1, 0)]))
    *_, last = world.generations(until_settled=True)
    world.paste([[1, 1]], mode="xor")
    assert (set(world.cells), world.epoch, world.watch()) == ({(1, 0)}, last.epoch, None)


@pytest.mark.parametrize(
    ("grid", "arguments", "message"),
    [
        (Bounded(9, 9), (GLIDER, (7, 0)), r"3x3 at \(7, 0\), does not fit"),
        (Torus(9, 9), (np.ones((10, 2)),), "2x10, which is larger"),
        (pylife.Sphere(9), (np.ones((2, 2)), (-1, -1)), "land on each other"),
        (Torus(9, 9), ([(0, 0), (1, 1)],), "could be"),
        (Torus(9, 9), ([[2]],), "state 2"),
        (Torus(9, 9), (GLIDER, (0, 0), "and"), "or, xor, erase, copy"),
    ],
)
def test_a_refused_paste_changes_nothing(grid, arguments, message):
    world = World(GLIDER, topology=grid)
    with pytest.raises(LifeError, match=message):
        world.paste(*arguments)
    assert world.cells == GLIDER


@pytest.mark.parametrize("every", [1, 3, 300])
@pytest.mark.parametrize("kind", ["torus", "klein", "tube", "plane"])
def test_history_and_populations_match_single_steps(kind, every):
    rng = random.Random(kind)
    grid, rule = random_grid(rng, kind, (70, 130)), Rule("23/3/4" if every == 3 else "Life")
    start, box = Pattern(random_states(rng, grid, rule.states), epoch=5), (-7, -2, 150, 61)
    for engine in engines_for(rule, grid):
        slow, shown, counted = (World(start, rule, grid, engine=engine) for _ in range(3))
        frames, counts = (
            shown.history(4 * every - 1, every, box),
            counted.populations(3 * every, every),
        )
        assert frames.shape == (4, 61, 150)
        for frame, count in zip(frames, counts, strict=True):
            assert Pattern.from_array(frame, box[:2]) == slow.cells.crop(box)
            assert count == slow.population
            slow.step(every)
        assert (shown.epoch, counted.epoch) == (4 + 4 * every, 5 + 3 * every)


def test_history_shows_the_grid_or_else_the_whole_run():
    assert World(GLIDER, topology=Torus(9, 7)).history(2).shape == (3, 7, 9)
    frames = World(GLIDER).history(40, every=4)
    assert frames.shape == (11, 13, 13) and (frames.sum(axis=(1, 2)) == 5).all()
    assert World().history(3).shape == (4, 0, 0)


def test_too_long_a_history_is_refused_before_any_step():
    for world in (World(GLIDER), World(GLIDER, topology=Torus(999, 999))):
        with pytest.raises(pylife.OutOfMemoryError, match="larger every"):
            world.history(10**12)
        assert world.epoch == 0


@pytest.mark.parametrize("states", [2, 3, 256])
@pytest.mark.parametrize("shape", [(1, 1), (3, 200), (130, 7), (65, 129), (0, 4)])
def test_a_pattern_from_an_array_is_like_any_other(shape, states):
    array = np.random.default_rng(1).integers(-states, states, shape).clip(0)
    cells = {(x - 3, y + 2): int(state) for (y, x), state in np.ndenumerate(array) if state}
    plain, box = Pattern(cells), (-9, 3, 100, 70)

    def fresh():
        return Pattern.from_array(array, (-3, 2))

    assert (fresh().population, fresh().bbox, bool(fresh())) == (
        len(cells),
        plain.bbox,
        bool(cells),
    )
    assert (fresh().to_array(box) == plain.to_array(box)).all()
    assert (fresh().to_array((-3, 2, *shape[::-1])) == array).all()
    assert (np.asarray(fresh()) == np.asarray(plain)).all()
    assert dict(pickle.loads(pickle.dumps(fresh())).items()) == cells
    assert (fresh(), hash(fresh())) == (plain, hash(plain))


@pytest.mark.parametrize("width", [1, 100, 129, 300, 512, 513, 1100, 2048, 2100, 4500])
def test_rows_of_any_length_go_in_and_out(width, monkeypatch):
    array = np.random.default_rng(width).integers(0, 2, (9, width))
    plain = World(Pattern.from_array(array), topology=Torus(width, 9), engine="tiles")
    plain.step()
    for kernel in kernels():
        monkeypatch.setenv("PYLIFE_KERNEL", kernel)
        world = World(Pattern.from_array(array), topology=Torus(width, 9), engine="dense")
        assert (world.to_array((0, 2, width, 3)) == array[2:5]).all()
        assert (world.history(1) == [array, plain.to_array()]).all()
        assert (pylife.evolve(array) == plain.to_array()).all()


def test_a_pattern_keeps_nothing_of_its_array():
    array = np.ones((9, 9), np.uint8)
    pattern = Pattern.from_array(array)
    array[:] = 0
    assert pattern.population == 81


def test_masked_cells_are_dead_wherever_an_array_is_taken():
    bits = np.pad(GLIDER.to_array(), (0, 3))
    masked = np.ma.masked_invalid(np.where(bits, 1, np.nan))
    hidden = np.ma.array(np.ones_like(bits), mask=bits == 0)
    for array in (masked, hidden, list(hidden)):
        assert Pattern.from_array(array) == GLIDER
        assert (pylife.evolve(array, 4) == pylife.evolve(bits, 4)).all()
        assert pylife.Batch([array, array]).population.tolist() == [5, 5]
        world = World(Pattern())
        world.paste(array)
        assert world.cells == GLIDER
