"""When `auto` tries HashLife. The timings are given, not measured."""

import pytest

import pylife
from pylife.engines.auto import BLOCK_CELLS, TILE_SECONDS_PER_BLOCK, Chooser


@pytest.mark.parametrize(("left", "expected"), [(100, "tiles"), (4000, "hash"), (10**30, "hash")])
def test_a_steady_pattern_tries_hashlife_if_enough_is_left(left, expected):
    driver = pylife.World(pylife.soup(800, 800, seed=1), engine="tiles")._driver
    engine, chooser = driver.engine, Chooser(driver.settings)
    engine.advance(8)
    seconds = 200 * TILE_SECONDS_PER_BLOCK * engine.activity / BLOCK_CELLS
    assert chooser.review(engine, seconds, 200, left) is engine  # one look shows no trend
    assert chooser.review(engine, seconds, 200, left).name == expected
