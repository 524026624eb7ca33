"""What only tiles do: sleep, fly gliders, and hold no more than the cells need."""

import random

import pytest
import reference

from pylife import Bounded, Pattern, Rule, Torus, World, soup

GLIDER = Pattern([(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)])
BLOCK = Pattern([(0, 0), (1, 0), (0, 1), (1, 1)])
SHIP = Pattern([(1, 0), (4, 0), (0, 1), (0, 2), (4, 2), (0, 3), (1, 3), (2, 3), (3, 3)])


def on_both(cells, rule="B3/S23"):
    return World(cells, rule, engine="tiles"), World(cells, rule, engine="hash")


@pytest.mark.parametrize(
    "rule", ["B3/S23", "B368/S245", "B3678/S34678", "B0134/S35", "23/3/3", "LifeHistory", "W30"]
)
def test_any_mix_of_steps_and_edits_agrees_with_hashlife(rule):
    rng = random.Random(rule)
    tiles, hashed = on_both(soup(90, 1 if rule == "W30" else 90, seed=1), rule)
    for _ in range(14):
        generations = rng.choice([1, 1, 2, 3, 4, 7, 21, 129, 130, 132])
        edit = soup(5, 5, seed=rng.randrange(99)), (rng.randrange(90), rng.randrange(90))
        mode = rng.choice(["or", "xor", "erase", None, None, None])
        for world in tiles, hashed:
            world.step(generations)
            if mode:
                world.paste(*edit, mode)
        assert tiles.population == hashed.population
    assert tiles.cells == hashed.cells


@pytest.mark.parametrize("rule", ["B3678/S235678", "B378/S235678", "B368/S245", "B3/S23"])
def test_ash_that_sleeps_at_a_longer_period_wakes_for_edits_and_short_steps(rule):
    """Pulsars, or the rule's own oscillators, while a ship's trail sets sweeps off."""
    pulsar = Pattern((x, y) for x in (-4, -3, -2, 2, 3, 4) for y in (-6, -1, 1, 6))
    pulsar |= Pattern((y, x) for x, y in pulsar)
    rng, cells = random.Random(rule), soup(150, 150, 0.1, seed=3) | SHIP.shift(-100, -100)
    for at in range(24):
        cells |= pulsar.shift(49 * at, 400 + 3 * at) if rule == "B3/S23" else Pattern()
    tiles, hashed = on_both(cells, rule)
    for generations in (1500, 1, 600, 2, 301, 5, 132, 3, 131):
        edit = soup(3, 3, seed=generations), (rng.randrange(150), rng.randrange(150))
        for world in tiles, hashed:
            world.step(generations)
            world.paste(*edit, "erase")
        assert (tiles.population, tiles.cells) == (hashed.population, hashed.cells)


@pytest.mark.parametrize("seed", range(6))
def test_gliders_in_flight_meet_each_other_and_what_lies_ahead(seed):
    rng, cells = random.Random(seed), Pattern()
    for _ in range(40):
        thing = rng.choice([*GLIDER.orientations(), BLOCK])
        cells |= thing.shift(rng.randrange(600), rng.randrange(600))
    tiles, hashed = on_both(cells)
    for generations in (301, 1, 698, 1000):
        tiles.step(generations), hashed.step(generations)
        assert (tiles.population, tiles.cells) == (hashed.population, hashed.cells)


def test_a_glider_far_from_every_tile_meets_a_block_put_in_its_way():
    tiles, hashed = on_both(GLIDER | BLOCK.shift(-50, 0))
    for world in tiles, hashed:
        world.step(2000)
        world.paste(BLOCK, (900, 900))
        world.step(2000)
    assert tiles.cells == hashed.cells
    assert tiles.population != 5 + 4 + 4


def test_an_oscillator_that_reaches_into_an_empty_tile_outlives_a_sweep():
    """Blinkers at every offset from a tile's sides, while a ship's trail sets sweeps off."""
    blinkers = Pattern((7 * at, 7 * at + down) for at in range(0, 600, 25) for down in range(3))
    blinkers |= Pattern((169 * at, -900 + down) for at in range(24) for down in range(3))
    tiles, hashed = on_both(blinkers | SHIP.shift(-100, -100))
    for world in tiles, hashed:
        for _ in range(6):
            world.step(2000)
        world.step()
    assert tiles.cells == hashed.cells


@pytest.mark.parametrize(
    "grid", [Torus(50, None), Torus(None, 70), Bounded(49, None), Torus(1, None)], ids=str
)
def test_long_rounds_follow_the_edges_of_tubes(grid):
    start = dict(soup(grid.width or 12, grid.height or 12, seed=2).items())
    world = World(start, "B36/S23", grid, engine="tiles")
    world.step(23)
    assert dict(world.cells.items()) == reference.step(start, Rule("B36/S23"), grid, 23)


def test_scattered_cells_take_about_a_kilobyte_each():
    rng = random.Random(1)
    cells = Pattern((rng.randrange(10**6), rng.randrange(10**6)) for _ in range(5000))
    world = World(cells, engine="tiles", max_memory=5000 * 1100)
    world.step(9)
    assert world.population == 0


def test_a_long_thin_grid_takes_about_ten_bytes_a_row():
    grid = Torus(1, 100_000)
    cells = soup(1, 100_000, seed=1)
    tiles, dense = (
        World(cells, None, grid, engine="tiles", max_memory=1_100_000),
        World(cells, None, grid, engine="dense"),
    )
    tiles.step(9), dense.step(9)
    assert tiles.cells == dense.cells
