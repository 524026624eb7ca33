"""Which engine `auto` picks. The timings are given, not measured."""

from types import SimpleNamespace

import pytest
from samples import GLIDER

import pylife
from pylife import LifeError, Pattern, Torus, World
from pylife.engines.auto import Chooser
from pylife.engines.auto_start import BLOCK_CELLS, is_repetitive
from pylife.engines.auto_trial import (
    CONVERSION_SECONDS_PER_BLOCK,
    TILE_SECONDS_PER_BLOCK,
    Ahead,
    Trial,
)
from pylife.engines.settings import Settings

SOUP = pylife.soup(2100, 2100, seed=1)
COMPACT = pylife.soup(800, 800, seed=1)  # as a crowded machine looks
SHIPS = Pattern((x + 40 * i, y + 40 * j) for x, y in GLIDER for i in range(20) for j in range(20))


def reviewed_twice(cells, left):
    driver = World(cells, engine="tiles")._driver
    engine, chooser = driver.engine, Chooser(driver.settings)
    engine.advance(4)
    seconds = 200 * TILE_SECONDS_PER_BLOCK * engine.activity / BLOCK_CELLS
    assert chooser.review(engine, seconds, 200, left) is engine  # one look shows no trend
    return chooser.review(engine, seconds, 200, left)


@pytest.mark.parametrize(
    ("cells", "left", "expected"),
    [
        (SHIPS, 100, "tiles"),
        (SHIPS, 9000, "hash"),
        (SOUP, 3000, "tiles"),
        (SOUP, 10**30, "hash"),
        (COMPACT, 3000, "hash"),
    ],
)
def test_a_steady_pattern_tries_hashlife_if_enough_is_left(cells, left, expected):
    assert reviewed_twice(cells, left).name == expected


@pytest.mark.parametrize(
    ("bytes_a_block", "cells_a_block", "expected"),
    [(30, 5, True), (90, 100, True), (90, 12, False), (600, 2000, False)],
    ids=["sparse machine", "crowded machine", "thin ash", "soup"],
)
def test_which_large_patterns_start_on_hashlife(bytes_a_block, cells_a_block, expected):
    blocks = 100_000
    tree = SimpleNamespace(
        block_count=blocks, stored_bytes=bytes_a_block * blocks, population=cells_a_block * blocks
    )
    assert is_repetitive(tree) == expected


def test_cells_that_start_on_hashlife_stay_while_moving_them_would_take_longer():
    driver = World(SHIPS, engine="hash")._driver
    moving = CONVERSION_SECONDS_PER_BLOCK * driver.engine.block_count
    assert Trial(driver.settings, 0).limit(driver.engine, 0, 1, Ahead(0, 0)) > moving


@pytest.mark.parametrize(("rule", "expected"), [("B3/S2-i34q", "tiles"), ("B34/S34", "dense")])
def test_a_torus_leaves_dense_once_it_is_ash_of_short_periods(rule, expected):
    world = World(pylife.soup(512, 512, seed=1), rule, Torus(512, 512), "dense")
    world.step(3000)
    engine, chooser = world._driver.engine, Chooser(world._driver.settings)
    assert chooser.review(engine, 1, 3000, 10**5).name == expected


def test_a_loop_of_slow_short_steps_is_expected_to_go_on(monkeypatch):
    likely = []
    monkeypatch.setattr("pylife.engines.driver.SLOW_STEP_SECONDS", 0)
    monkeypatch.setattr(Chooser, "review", lambda _, on, *work: likely.append(work[3]) or on)
    world = World(GLIDER)
    for _ in range(100):
        world.step(10)
    assert max(likely) > 500


@pytest.mark.parametrize("seconds", [0.05, 1, 600])
def test_a_steady_loop_tries_hashlife_but_is_never_held_up_for_long(seconds):
    driver = World(SHIPS, engine="tiles")._driver
    engine, chooser = driver.engine, Chooser(driver.settings)
    engine.advance(4)
    assert chooser.review(engine, seconds, 1000, 0, 1000) is engine
    assert chooser.review(engine, seconds, 1000, 0, 2000).name == "hash"
    assert chooser._trial.allowance < 0.2


@pytest.mark.parametrize("rule", ["B3/S23", "B34/S34"])
def test_a_review_never_steps_the_world(monkeypatch, rule):
    monkeypatch.setattr("pylife.engines.driver.SLOW_STEP_SECONDS", 0)
    monkeypatch.setattr("pylife.engines.auto.SECONDS_PER_CELL_TO_THIN", 0)
    start, grid = pylife.soup(512, 512, seed=1), Torus(512, 512)
    expected = World(start, rule, grid, "dense").populations(12_000, every=3)
    assert (World(start, rule, grid).populations(12_000, every=3) == expected).all()
    world = World(start, rule, grid)
    for epoch in range(300, 12_001, 300):
        world.step(300)
        assert (world.epoch, world.population) == (epoch, expected[epoch // 3])


def test_a_switch_that_runs_out_of_memory_changes_nothing(monkeypatch):
    make = Settings.make

    def refuse_hash(settings, name, cells, epoch):
        return make(
            settings._replace(max_memory=1) if name == "hash" else settings, name, cells, epoch
        )

    monkeypatch.setattr(Settings, "make", refuse_hash)
    assert reviewed_twice(SHIPS, 10**30).name == "tiles"


@pytest.mark.parametrize("rule", ["B3/S23", "Seeds"])
def test_auto_goes_on_wherever_dense_fits(rule):
    start, grid = pylife.soup(60, 60, seed=1).shift(500, 500), Torus(1031, 1031)
    least = World(start, rule, grid, engine="dense")._driver.settings.dense_bytes
    worlds = [
        World(start, rule, grid, engine, max_memory=int(least)) for engine in ("auto", "dense")
    ]
    for world in worlds:
        world.step(1500)
    assert worlds[0].cells == worlds[1].cells


def test_auto_starts_on_an_engine_that_fits():
    dots = Pattern(
        (100 * i + x, 100 * j + y) for x, y in GLIDER for i in range(30) for j in range(30)
    )
    with pytest.raises(LifeError, match="memory"):
        World(dots, engine="tiles", max_memory=300_000)
    world = World(dots, max_memory=300_000)
    world.step(40)
    assert world.cells == dots.shift(10, 10)


def test_a_narrow_grid_is_not_padded_out():
    cells = pylife.soup(1, 10**6, seed=1)
    settings = World(topology=Torus(1, 10**6))._driver.settings
    world = World(cells, topology=Torus(1, 10**6))
    assert world.engine == "tiles" or settings.dense_bytes < 10 << 20
