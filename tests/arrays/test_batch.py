"""Batch and evolve, against the reference stepper and against World."""

import _thread
import copy
import pickle
import random
import threading

import numpy as np
import pytest
import reference
from samples import GLIDER, RULE_FAMILIES, random_grid, random_rule

from pylife import Batch, Bounded, Infinite, Klein, LifeError, Pattern, Rule, Torus, World, evolve
from pylife._core.stepper import kernels

FINITE = "torus", "bounded", "shifted", "klein", "cross", "sphere"


def noise(shape, states=2, seed=0):
    rng = np.random.default_rng(seed)
    others = rng.integers(0, states, shape, dtype=np.uint8)
    return np.where(rng.random(shape) < 0.8, rng.random(shape) < 0.4, others).astype(np.uint8)


def by_world(grid, generations, rule="Life", topology=None):
    world = World(Pattern.from_array(grid), rule, topology or Torus(*grid.shape[::-1]))
    world.step(generations)
    return world.to_array()


@pytest.mark.parametrize("kind", FINITE)
@pytest.mark.parametrize("family", RULE_FAMILIES)
def test_every_rule_grid_and_kernel_matches_the_reference(family, kind, monkeypatch):
    rng = random.Random(f"{family} {kind}")
    while (grid := random_grid(rng, kind, (1, 2, 3, 7, 16, 21))).width * grid.height > 700:
        pass
    rule, count = random_rule(rng, family, allow_b0=True), rng.choice([1, 3, 23, 131])
    grids, index = noise((count, grid.height, grid.width), rule.states), rng.randrange(count)
    expected = reference.step(dict(Pattern.from_array(grids[index]).items()), rule, grid, 2)
    for kernel in kernels():
        monkeypatch.setenv("PYLIFE_KERNEL", kernel)
        batch = Batch(grids, rule, grid)
        batch.step(2)
        result = batch.to_array()
        assert dict(Pattern.from_array(result[index]).items()) == expected, (rule, grid, kernel)
        assert batch.population.tolist() == np.count_nonzero(result, axis=(1, 2)).tolist()


@pytest.mark.parametrize("seed", range(40))
def test_any_count_and_size_agrees_with_world(seed):
    rng = random.Random(seed)
    grid = random_grid(rng, rng.choice(FINITE))
    rule = random_rule(rng, rng.choice(["life", "moore", "generations"]), allow_b0=True)
    count = rng.choice([1, 2, 5, 64, 129, 300]) if grid.width * grid.height < 20000 else 2
    grids = noise((count, grid.height, grid.width), rule.states, seed)
    frames = Batch(grids, rule, grid, threads=rng.choice([1, 3])).history(7, every=3)
    assert (frames.shape, frames.dtype) == ((3, *grids.shape), np.uint8)
    assert (frames[0] == grids).all()
    for index in {0, count - 1, rng.randrange(count)}:
        assert (frames[2, index] == by_world(grids[index], 6, rule, grid)).all(), (rule, grid)
    counts = Batch(grids, rule, grid).populations(7, every=3)
    assert (counts == np.count_nonzero(frames, axis=(2, 3))).all()


@pytest.mark.parametrize("seed", range(30))
def test_many_small_grids_under_a_wide_rule_agree_with_world(seed):
    rng = random.Random(seed)
    grid = random_grid(rng, rng.choice(FINITE), (1, 3, 8, 13, 33))
    rule = random_rule(rng, rng.choice(["shapes", "weights", "NM"]), allow_b0=True)
    grids = noise((rng.choice([16, 145]), grid.height, grid.width), rule.states, seed)
    result = evolve(grids, 3, rule=rule, topology=grid)
    for index in (0, 9, -1):
        assert (result[index] == by_world(grids[index], 3, rule, grid)).all(), (rule, grid)


@pytest.mark.parametrize("rule", ["LifeHistory", "B2/S34HSuper", "B2-a/S12History"])
@pytest.mark.parametrize("grid", [Torus(9, 7), Bounded(40, 50), Klein(5, 12)])
def test_marks_with_and_without_walls_agree_with_world(rule, grid):
    grids = noise((600, grid.height, grid.width), states=6)
    grids[0, 2, 2] = 6
    result = evolve(grids, 5, rule=rule, topology=grid)
    for index in (0, 1, 598, 599):
        assert (result[index] == by_world(grids[index], 5, rule, grid)).all()


@pytest.mark.parametrize("rule", ["WireWorld", "LifeHistory"])
def test_one_large_grid_of_many_states_agrees_with_world(rule):
    grid = noise((333, 411), states=4)
    assert (evolve(grid, 6, rule=rule) == by_world(grid, 6, rule)).all()


def drifting_with_b0(state, neighbors):
    return (neighbors[0] + (neighbors[4] == 2) + (state == 0)) % 5


@pytest.mark.parametrize("kind", FINITE)
@pytest.mark.parametrize("name", ["WireWorld", "Langtons-Ant", None])
def test_small_tables_agree_with_world(name, kind):
    rng = random.Random(f"{name} {kind}")
    rule = Rule(name or Rule.from_function(drifting_with_b0, 5, "hexagonal"))
    for count in (1, 7, 140):
        grid = random_grid(rng, kind, (1, 2, 7, 8, 21))
        grids = noise((count, grid.height, grid.width), rule.states)
        result = evolve(grids, 4, rule=rule, topology=grid)
        for index in (0, -1):
            assert (result[index] == by_world(grids[index], 4, rule, grid)).all(), grid


@pytest.mark.parametrize("families", [["moore"], ["moore", "H", "map", "generations", "NN"]])
@pytest.mark.parametrize("shape", [(200, 9, 13), (7, 41, 30), (3, 20, 700)])
def test_a_rule_for_each_grid(shape, families, monkeypatch):
    rng = random.Random(1)
    rules = [random_rule(rng, rng.choice(families), allow_b0=True) for _ in range(shape[0])]
    grids = noise(shape)
    expected = [by_world(grid, 5, rule) for grid, rule in zip(grids, rules, strict=True)]
    for kernel in kernels():
        monkeypatch.setenv("PYLIFE_KERNEL", kernel)
        batch = Batch(grids, rules)
        assert (batch.history(5)[5] == expected).all()
        assert batch.population.tolist() == list(map(np.count_nonzero, expected))
        assert (evolve(grids, 5, rule=rules) == expected).all()


@pytest.mark.parametrize("dtype", ["bool", "int8", "uint16", "int64", ">i4", "float16", "float64"])
@pytest.mark.parametrize("shape", [(11, 14), (2, 3, 9, 10), (700, 600), (400, 30, 31)])
def test_evolve_keeps_shape_and_type_and_leaves_its_input(shape, dtype):
    plain = noise(shape)
    spaced = np.repeat(plain.astype(dtype), 2, axis=-1)[..., ::2]
    expected = by_world(plain.reshape(-1, *shape[-2:])[-1], 3)
    for given in (plain.astype(dtype), spaced, np.asfortranarray(spaced)):
        given.flags.writeable = False
        result = evolve(given, 3)
        assert (result.shape, result.dtype) == (shape, np.dtype(dtype))
        assert (result.reshape(-1, *shape[-2:])[-1] == expected).all()
        assert (given == plain).all()


@pytest.mark.parametrize("rule", ["Life", "B01/S12", "B0123478/S01234678", "Star Wars"])
@pytest.mark.parametrize("grid", [Torus(1, 70000), Bounded(19, 70000), Klein(3, 70000)])
def test_a_tall_thin_grid_takes_little_memory_on_the_dense_engine(grid, rule):
    cells = noise((grid.height, grid.width))
    cells[9000:] = 0
    world = World(Pattern.from_array(cells), rule, grid, engine="dense", max_memory=3 << 20)
    world.step(11)
    assert (world.to_array() == evolve(cells, 11, rule=rule, topology=grid)).all()


def test_a_few_rules_in_any_order():
    grids, names = noise((50, 6, 7)), ["Life", "Star Wars", "tlife"]
    rules = random.Random(1).choices(names, k=50)
    frames, counts = Batch(grids, rules).history(4, 2), Batch(grids, rules).populations(4, 2)
    assert (counts == np.count_nonzero(frames, axis=(2, 3))).all()
    assert (frames[2] == evolve(grids.astype(float), 4, rule=rules)).all()
    assert (
        frames[2] == [by_world(*pair[:1], 4, pair[1]) for pair in zip(grids, rules, strict=True)]
    ).all()


def test_evolve_takes_lists_patterns_and_nothing():
    blinker = [[0] * 5, [0, 1, 1, 1, 0], [0] * 5, [0] * 5]
    assert evolve(blinker)[:, 2].tolist() == [1, 1, 1, 0]
    assert evolve(blinker, 0).tolist() == blinker
    assert evolve(np.zeros((0, 4, 4)), 9).shape == (0, 4, 4)
    later = evolve(GLIDER, 400)
    assert (later, later.epoch) == (GLIDER.shift(100, 100), 400)
    assert evolve(GLIDER, 32, topology=Torus(8, 8)) == GLIDER


def test_true_may_be_any_byte():
    plain = noise((3, 8, 8))
    loud = (plain * 255).view(bool)
    assert (evolve(loud) == evolve(plain)).all()
    assert Pattern.from_array(loud[0]) == Pattern.from_array(plain[0])


def test_the_epoch_follows_every_call_and_survives_pickling():
    grids = noise((5, 12, 12))
    batch = Batch(grids, "HighLife", Bounded(12, 12))
    batch.step(3), batch.history(5, every=2), batch.populations(4, every=9)
    for twin in (pickle.loads(pickle.dumps(batch)), copy.copy(batch), batch):
        twin.step()
        assert twin.epoch == 13
        assert (
            np.asarray(twin) == evolve(grids, 13, rule="HighLife", topology=twin.topology)
        ).all()


def test_very_long_steps_skip_cycles():
    grids = np.stack([GLIDER.to_array((0, 0, 8, 8))] * 2)
    batch = Batch(grids)
    assert batch.populations(10**15, every=5 * 10**14).tolist() == [[5, 5]] * 3
    assert batch.epoch == 10**15 and (batch.to_array() == grids).all()


@pytest.mark.parametrize("rule", ["Life", ["Life", "tlife"] * 20])
def test_ctrl_c_leaves_every_grid_at_the_epoch(rule):
    grids = noise((40, 60, 60))
    batch = Batch(grids, rule)

    def interrupt_once_under_way():
        while not any(part.generation for part in batch._driver._present[1]):
            pass
        _thread.interrupt_main()

    with pytest.raises(KeyboardInterrupt):
        threading.Thread(target=interrupt_once_under_way).start()
        batch.step(10**7)
    assert batch.epoch > 0
    assert (batch.to_array() == evolve(grids, batch.epoch, rule=rule)).all()


def spoiled(value, shape=(3, 4, 5), dtype=float):
    grids = np.zeros(shape, dtype)
    grids[..., 2:, 3].flat[-1] = value
    return grids


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: evolve(spoiled(2, dtype="uint8")), r"states 0 to 1, but \[2, 3, 3\] is 2"),
        (lambda: evolve(spoiled(np.nan)), r"\[2, 3, 3\] is nan"),
        (lambda: evolve(spoiled(0.5, (900, 900))), r"\[899, 3\] is 0.5"),
        (lambda: evolve(spoiled(-1, dtype="int8"), rule="/2/100"), r"is -1"),
        (lambda: evolve(spoiled(256, (2, 2, 4, 5), int)), r"\[1, 1, 3, 3\] is 256"),
        (lambda: Batch(spoiled(3), "/2/3"), "states 0 to 2"),
        (lambda: Batch(spoiled(2), ["/2/3", "/2/3", "Life"]), r"B3/S23 has .*\[2, 3, 3\]"),
        (lambda: evolve([[0, 1], [1]]), "of one length"),
        (lambda: evolve([(0, 1), (1, 1)]), r"Pattern\(pairs\)"),
        (lambda: Batch([GLIDER, GLIDER]), "to_array"),
        (lambda: evolve([0, 1]), "1-D"),
        (lambda: evolve("glider"), "a Pattern, or an array"),
        (lambda: evolve(World()), "own step"),
        (lambda: evolve(spoiled(0), -1), "at least 0"),
        (lambda: evolve(spoiled(0, dtype=bool), rule="/2/3"), "bool cannot hold the 3 states"),
        (lambda: Batch(np.zeros((4, 4))), r"\[n, y, x\]"),
        (lambda: Batch(spoiled(0), ["Life"] * 2), "2 rules for 3 grids"),
        (lambda: Batch(spoiled(0), topology=Klein(4, 5)), "5 wide and 4 high"),
        (lambda: Batch(spoiled(0), topology=Infinite()), "from_array"),
        (lambda: Batch(spoiled(0)).history(10**14), "MiB"),
        (lambda: Batch(spoiled(0)).populations(5, every=0), "every must be at least 1"),
    ],
)
def test_bad_input_is_refused_with_the_cause(call, message):
    with pytest.raises(LifeError, match=message):
        call()


@pytest.mark.parametrize("generations", [2**20 + 1, 5 * 10**6])
def test_a_long_step_skips_the_cycles_of_some_grids_and_steps_the_others(generations):
    grids = np.random.default_rng(1).random((6, 16, 16)) < 0.4
    rules = ["Life", "B34/S34"] * 3
    batch = Batch(grids, rules, threads=1)
    batch.step(generations)
    assert batch.epoch == generations
    for grid, rule, found in zip(grids, rules, batch.to_array(), strict=True):
        world = World(Pattern.from_array(grid), rule, Torus(16, 16))
        world.step(generations)
        assert (found == world.to_array()).all()
