"""Opposed streams, stepped apart, give the cells that plain HashLife gives."""

import random

import pytest
from samples import GLIDER

import pylife
from pylife import Pattern, World, lookup

SHIP = lookup("lwss")


def heading_of(ship):
    return pylife.evolve(ship, 4).bbox.x - ship.bbox.x, pylife.evolve(ship, 4).bbox.y - ship.bbox.y


def stream(ship, count, rng):
    """Ships in one lane at irregular gaps, with its middle near the origin."""
    (dx, dy), cells, along = heading_of(ship), [], -24 * count
    phases = [list(pylife.evolve(ship, age)) for age in range(4)]
    for _ in range(count):
        along += rng.randrange(16, 80)
        cells += [(x + along * dx, y + along * dy) for x, y in phases[rng.randrange(4)]]
    return Pattern(cells)


def opposed(ship, gap, count, rng):
    dx, _ = heading_of(ship)
    back = stream(ship.rotate(180), count, rng)
    return stream(ship, count, rng) | (back.shift(0, gap) if dx else back.shift(gap, 0))


def assert_agrees(start, steps, rule=None, **options):
    parted, plain = (
        World(start, rule, engine="streams", **options),
        World(start, rule, engine="hash"),
    )
    for generations in steps:
        parted.step(generations), plain.step(generations)
        assert parted.cells == plain.cells
    return parted


@pytest.mark.parametrize("ship", [GLIDER, GLIDER.flip("x"), SHIP, SHIP.rotate(90)])
def test_every_gap_from_collision_to_clearance(ship):
    rng = random.Random(1)
    for gap in range(-12, 13):
        assert_agrees(opposed(ship, gap, 3, rng), [40, 600], threads=1)


@pytest.mark.parametrize("seed", range(8))
def test_many_lanes_with_things_in_their_way(seed):
    rng, start = random.Random(seed), Pattern()
    for lane in range(rng.choice([2, 5, 20])):
        start |= opposed(GLIDER, rng.randrange(9, 20), 3, rng).shift(45 * lane, 0)
    if seed % 2:
        start |= lookup("block").shift(rng.randrange(200, 230), 200)
        start |= stream(GLIDER.rotate(90), 3, rng)
    steps = [rng.randrange(1, 500) for _ in range(3)]
    assert_agrees(start, steps, threads=seed % 3 + 1, max_memory=rng.choice([None, 1_500_000]))


@pytest.mark.parametrize("rule", ["B36/S23", "B2/S", "B3/S23/3", "B03/S23", "B2-a/S12"])
def test_other_rules(rule):
    assert_agrees(pylife.soup(24, 24, 0.3, seed=3), [1, 70, 33], rule)


def test_an_edit_reaches_a_parted_stream():
    start = opposed(GLIDER, 12, 10, random.Random(2))
    parted, plain = World(start, engine="streams"), World(start, engine="hash")
    for world in (parted, plain):
        world.step(100)
        for x, y in sorted(world.cells)[::7]:
            world[x, y] = 0
        world.step(300)
    assert parted.cells == plain.cells


def test_auto_parts_streams_that_pass_each_other():
    start = opposed(GLIDER, 11, 6000, random.Random(3))
    world = World(start)

    def until_parted(done, total):
        if world.engine == "streams" or done > 10**5:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        world.step(10**9, until_parted)
    assert world.engine == "streams"
    world.step(999)
    plain = World(start, engine="tiles")
    plain.step(world.epoch)
    assert world.cells == plain.cells


def test_a_vast_block_of_still_lifes_is_not_surveyed_cell_by_cell():
    field = lookup("block")
    for step in (64 << doubling for doubling in range(24)):
        field |= field.shift(step, 0)
        field |= field.shift(0, step)
    world = World(field, engine="hash")
    world.step(64)
    assert world._driver.engine.stream_share == 0


def test_parted_streams_that_run_out_of_memory_give_way_or_end_the_step():
    start = opposed(GLIDER, 11, 2000, random.Random(3))
    start |= pylife.soup(10, 10, seed=1).shift(9000, 0)
    world = World(start, "B3/S236", max_memory=400_000)
    world._driver.engine = world._driver.settings.make("streams", start._tree, 0)
    with pytest.raises(pylife.OutOfMemoryError):
        world.step(10**6)
    assert world.cells == pylife.evolve(start, world.epoch, rule="B3/S236")
