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
    (dx, dy), cells, along = heading_of(ship), Pattern(), -24 * count
    for _ in range(count):
        along += rng.randrange(16, 80)
        cells |= pylife.evolve(ship, rng.randrange(4)).shift(along * dx, along * dy)
    return cells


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


def test_streams_that_pass_take_far_less_work_and_auto_finds_them():
    rng = random.Random(3)
    start = opposed(GLIDER, 11, 600, rng)
    parted, plain = World(start, engine="streams"), World(start, engine="hash")
    parted.step(4096), plain.step(4096)
    assert parted.cells == plain.cells
    engines = parted._driver.engine, plain._driver.engine
    assert engines[0].passing_share() > 0.01
    assert engines[1].stream_share > 0.4
    chooser = World(start)._driver._chooser
    assert chooser.review(engines[1], 1.0, 4096, 10**9).name == "streams"
    parted.step(999), plain.step(999)
    assert parted.cells == plain.cells


def test_auto_leaves_streams_once_none_pass():
    world = World(lookup("gosper-glider-gun"), engine="streams")
    world.step(10**6)
    chooser = World()._driver._chooser
    assert chooser.review(world._driver.engine, 1.0, 10**6, 10**30).name == "hash"
