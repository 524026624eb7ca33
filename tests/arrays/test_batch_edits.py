"""Pasting into a batch and resetting its grids, against the reference stepper and against World."""

import random

import numpy as np
import pytest
import reference
from samples import GLIDER, RULE_FAMILIES, random_grid, random_rule

from pylife import Batch, Bounded, LifeError, Pattern, Sphere, Torus, World

FINITE = "torus", "bounded", "shifted", "klein", "cross", "sphere"
MODES = "or", "xor", "erase", "copy"


def sparse(shape, states=2, seed=0):
    return np.random.default_rng(seed).integers(-states, states, shape).clip(0).astype("uint8")


def by_world(grid, rule, topology, *paste):
    world = World(Pattern.from_array(grid), rule, topology)
    world.paste(*paste)
    return world.to_array()


def states_of(grid):
    return dict(Pattern.from_array(grid).items())


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("family", RULE_FAMILIES)
def test_a_paste_does_what_a_world_does_and_then_steps_as_the_reference(family, mode):
    for kind in FINITE:
        rng = random.Random(f"{family} {mode} {kind}")
        while (grid := random_grid(rng, kind, (2, 7, 11))).height == 1:  # too low for Wolfram's
            pass
        rule, count = random_rule(rng, family, allow_b0=True), rng.choice([2, 23, 300])
        batch = Batch(sparse((count, grid.height, grid.width), rule.states), rule, grid)
        batch.step()
        expected, chosen = batch.to_array(), rng.sample(range(count), 2)
        shape = rng.choice([1, 2]), rng.randint(1, grid.height), rng.randint(1, grid.width)
        stamps, at = sparse(shape, rule.states, count), (rng.randint(-9, 9), rng.randint(-9, 9))
        if rng.random() < 0.4:
            stamps, at = sparse(shape := (2, grid.height, grid.width), rule.states, count), (0, 0)
        elif kind == "bounded":
            at = grid.width - shape[2], grid.height - shape[1]
        elif kind in ("sphere", "cross"):  # across a corner, two places would be one cell
            at = 0, at[1] * (kind == "cross")
        for index, stamp in zip(chosen, np.broadcast_to(stamps, (2, *shape[1:])), strict=True):
            expected[index] = by_world(expected[index], rule, grid, stamp, at, mode)
        batch.paste(stamps, at, mode, grids=chosen)
        assert (batch.to_array() == expected).all() and batch.epoch == 1, (rule, grid)
        assert batch.population.tolist() == np.count_nonzero(expected, axis=(1, 2)).tolist()
        batch.step()
        following = reference.step(states_of(expected[chosen[0]]), rule, grid, 1)
        assert states_of(batch.to_array()[chosen[0]]) == following, (rule, grid)


@pytest.mark.parametrize(
    ("shape", "rules"),
    [
        ((3, 90, 70), ["Life"]),  # in bands
        ((200, 9, 13), ["Life", "B36/S23", "B2/S"]),  # packed together
        ((40, 9, 13), ["LifeHistory", "tlife", "Star Wars", "WireWorld"]),  # a part for each rule
        ((4, 20, 700), ["Life", "LifeHistory", "Star Wars", "Bosco"]),  # each on the dense engine
    ],
)
def test_every_kind_of_part_takes_pastes_and_resets(shape, rules):
    count, height, width = shape
    rules, torus = (rules * count)[:count], Torus(width, height)
    expected, rng = sparse(shape), np.random.default_rng(1)
    batch = Batch(expected, rules)
    marked = Pattern({(0, 0): 1, (1, 0): 3, (5, 2): 2}, rule="LifeHistory")
    for mode in MODES:
        chosen = np.flatnonzero(rng.random(count) < 0.7)
        for cells in GLIDER, marked, sparse((len(chosen), height - 1, width), seed=2):
            at = 10**30 * width - 1, -2
            batch.paste(cells, at, mode, grids=chosen)
            for turn, index in enumerate(chosen):
                own = cells if isinstance(cells, Pattern) else cells[turn]
                expected[index] = by_world(expected[index], rules[index], torus, own, at, mode)
            assert (batch.to_array() == expected).all(), mode
    expected[1:] = fresh = sparse((count - 1, height, width), seed=3)
    batch.reset(fresh, grids=slice(1, None))
    expected[0] = GLIDER.to_array(torus.box)
    batch.reset(GLIDER, grids=0)
    twin = Batch(expected, rules)
    assert (batch.history(3) == twin.history(3)).all()


@pytest.mark.parametrize(
    "chosen",
    [3, -1, [4, 0], (1, 2), [], range(2), slice(None, None, -2), np.arange(5) % 2 == 0, [2, 2]],
)
def test_grids_are_chosen_as_in_numpy(chosen):
    expected = sparse((5, 4, 6))
    batch, index = Batch(expected), list(chosen) if isinstance(chosen, tuple) else chosen
    expected[index] = fresh = sparse(expected[index].shape, seed=1)
    batch.reset((fresh * 255).view(bool), grids=chosen)
    assert (batch.to_array() == expected).all()
    batch.reset(Pattern())
    assert not batch.population.any()


@pytest.mark.parametrize("grid", [Bounded(5, 5), Sphere(5)])
@pytest.mark.parametrize("at", [(-1, -1), (4, 4), (10**30, 0)])
def test_the_dead_part_of_a_stamp_may_lie_beyond_an_edge_or_on_itself(grid, at):
    stamp, full = np.diag([at == (4, 4), at == (-1, -1)]), np.ones((5, 5))
    batch = Batch([full] * 2, topology=grid)
    batch.paste(stamp, at, "copy")
    assert (batch.to_array() == by_world(full, "Life", grid, stamp, at, "copy")).all()


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda batch: batch.paste([[2]]), "state 2, but B3/S23"),
        (lambda batch: batch.paste([[[0.5]]]), r"\[0, 0, 0\] is 0.5"),
        (lambda batch: batch.paste(GLIDER, (3, 0)), "does not fit"),
        (lambda batch: batch.paste(Pattern([(0, 0), (10**15, 0)])), "does not fit"),
        (lambda batch: batch.paste(GLIDER, mode="and"), "or, xor, erase, copy"),
        (lambda batch: batch.paste(np.ones((2, 1, 1))), "2 arrays for 3 grids"),
        (lambda batch: batch.paste(GLIDER, grids=[3]), "among 3 grids"),
        (lambda batch: batch.paste(GLIDER, grids=[True, False]), "among 3 grids"),
        (lambda batch: batch.reset(GLIDER, grids=0.5), "among 3 grids"),
        (lambda batch: batch.reset(GLIDER.shift(-1, 0)), "does not fit"),
        (lambda batch: batch.reset(np.ones((5, 4))), r"shape \(4, 5\), not \(5, 4\)"),
    ],
)
def test_a_refused_edit_changes_nothing(edit, message):
    batch = Batch(grids := sparse((3, 4, 5)), ["Star Wars", "Star Wars", "Life"], Bounded(5, 4))
    with pytest.raises(LifeError, match=message):
        edit(batch)
    assert (batch.to_array() == grids).all()
