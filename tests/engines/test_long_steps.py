"""Far jumps, far cells, small memories and interruptions."""

import signal
import threading
from functools import partial

import pytest
import reference
from samples import GLIDER

import pylife
from pylife import Bounded, LifeError, Pattern, Torus, World, lookup

VAST = 10**9


def after(generations, *arguments, **options):
    world = World(*arguments, **options)
    world.step(generations)
    return world


@pytest.mark.parametrize("engine", ["auto", "tiles", "hash"])
@pytest.mark.parametrize(
    ("name", "generations", "population"),
    [
        ("r-pentomino", 1103, 116),
        ("acorn", 5206, 633),
        ("rabbits", 17331, 1744),
        ("diehard", 130, 0),
        ("diehard", 129, 2),
    ],
)
def test_known_populations(engine, name, generations, population):
    assert after(generations, lookup(name), engine=engine).population == population


@pytest.mark.parametrize("engine", ["auto", "hash"])
def test_the_gun_far_ahead(engine):
    assert after(10**9, lookup("gosper-glider-gun"), engine=engine).population == 166_666_713
    world = after(10**100, lookup("gosper-glider-gun"), engine=engine)
    assert (world.epoch, world.population) == (10**100, 166_666_713 + (10**100 - 10**9) // 6)


@pytest.mark.parametrize("engine", ["auto", "tiles", "hash"])
def test_distance_and_place_cost_nothing(engine):
    pair = (GLIDER | GLIDER.shift(10**12, -(10**12))).shift(-(10**40), 10**25)
    assert after(4 * 10**30, pair, engine=engine).cells == pair.shift(10**30, 10**30)


def test_cells_too_far_apart_for_tiles_move_to_hash():
    world = World(GLIDER)
    world[10**30, 0] = 1
    assert (world.engine, world.population) == ("hash", 6)
    with pytest.raises(LifeError, match="further"):
        World(GLIDER, engine="tiles")[10**30, 0] = 1


@pytest.mark.parametrize("engine", ["auto", "tiles"])
def test_a_glider_meets_the_edges_of_vast_grids(engine):
    near_corner = GLIDER.shift(VAST - 30, VAST - 30)
    assert after(400, near_corner, topology=Torus(VAST, VAST), engine=engine).cells == GLIDER.shift(
        70, 70
    )
    small = after(400, GLIDER.shift(20, 20), topology=Bounded(50, 50)).cells
    vast = after(10**18, near_corner, topology=Bounded(VAST, VAST), engine=engine).cells
    assert vast == small.shift(VAST - 50, VAST - 50)


def test_a_glider_goes_all_the_way_round_a_vast_torus():
    start = GLIDER.shift(777, 123_456)
    assert after(4 * VAST, start, topology=Torus(VAST, VAST)).cells == start


@pytest.mark.parametrize("engine", ["auto", "dense", "tiles"])
@pytest.mark.parametrize("size", [(8, 8), (101, 97)])
def test_finite_grids_skip_whole_cycles(engine, size):
    period, generations = 4 * size[0] * size[1], 10**18 + 3
    world = after(generations, GLIDER, topology=Torus(*size), engine=engine)
    plain = World(GLIDER, topology=Torus(*size))
    for _ in range(generations % period):
        plain.step()
    assert (world.epoch, world.cells) == (generations, plain.cells)


def test_a_ship_in_a_tube_is_carried_along_it():
    ship = lookup("lwss").shift(0, 3)
    dx, _ = pylife.analyze(ship).displacement
    assert after(4 * 10**20, ship, topology=Torus(None, 12)).cells == ship.shift(dx * 10**20, 0)


@pytest.mark.parametrize("generations", [10**10, 10**30])
def test_a_glider_circles_a_vast_torus_many_times(generations):
    assert after(generations + 40, GLIDER, topology=Torus(VAST, VAST)).cells == GLIDER.shift(
        *[(generations // 4 + 10) % VAST] * 2
    )


def test_auto_changes_engine_as_a_grid_fills():
    grid, start = Torus(1200, 1200), pylife.soup(20, 20, seed=1).shift(600, 600)
    world = World(start, "Seeds", grid)
    assert world.engine == "tiles"
    world.step(2000)
    assert world.engine == "dense"
    assert world.cells == after(2000, start, "Seeds", grid, engine="dense").cells


@pytest.mark.parametrize("threads", [1, 4])
@pytest.mark.parametrize("max_memory", [300_000, 2_000_000])
def test_hashlife_collects_garbage_to_stay_within_its_memory(max_memory, threads):
    start = pylife.soup(100, 100, seed=2)
    world = after(5000, start, engine="hash", max_memory=max_memory, threads=threads)
    assert world.cells == after(5000, start, engine="tiles").cells
    assert world._driver.engine.stored_bytes < 1.1 * max_memory


def test_hashlife_collects_garbage_however_short_its_steps():
    start = pylife.lookup("r-pentomino")
    world = World(start, engine="hash", max_memory=100_000)
    for _ in range(3000):
        world.step()
    assert world.cells == after(3000, start, engine="tiles").cells
    assert world._driver.engine.stored_bytes < 1.1 * 100_000


@pytest.mark.parametrize("engine", ["auto", "tiles", "hash"])
def test_a_pattern_that_outgrows_its_memory_stays_valid(engine):
    start = pylife.soup(10, 10, seed=1)
    world = World(start, "Seeds", engine=engine, max_memory=200_000)
    with pytest.raises(LifeError, match="memory"):
        world.step(10**6)
    assert world.epoch > 0
    assert world.cells == after(world.epoch, start, "Seeds").cells


BUSY = {
    "dense": {"rule": "B3/S236", "topology": Torus(700, 700), "engine": "dense"},
    "tiles": {"rule": "B3/S236", "engine": "tiles"},
    "hash": {"rule": "B3/S236", "engine": "hash"},
    "large hash": {"rule": "B3/S236", "engine": "hash"},
    "streams": {"rule": "B3/S236", "engine": "streams"},
    "auto": {"rule": "B3/S236"},
    "wide": {"rule": "R2,C0,M0,S3..9,B4..6,NM"},
}


@pytest.mark.parametrize("kind", BUSY)
def test_ctrl_c_leaves_a_whole_generation(kind, monkeypatch):
    if kind == "large hash":
        monkeypatch.setattr("pylife._core.hashlife.is_long", lambda size: True)
    start = pylife.soup(100, 100, seed=1)
    world, timer = (
        World(start, **BUSY[kind]),
        threading.Timer(0.05, signal.raise_signal, [signal.SIGINT]),
    )
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            world.step(10**12, lambda done, _: done and not timer.ident and timer.start())
    finally:
        signal.signal(signal.SIGINT, previous)
    world.step(3)
    assert world.cells == after(world.epoch, start, **BUSY[kind]).cells


def test_progress_reports_and_cancels():
    world, calls = World(pylife.soup(100, 100, seed=1), **BUSY["dense"]), []

    def progress(done, total):
        calls.append((done, total, world.epoch))
        if len(calls) == 3:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        world.step(10**12, progress)
    assert 0 < calls[0][0] < calls[1][0] < calls[2][0] == world.epoch
    assert all(total == 10**12 and done == epoch for done, total, epoch in calls)


@pytest.mark.parametrize(
    ("rule", "side", "engine"),
    [("R9,C0,M1,S90..170,B110..150,NC", 2100, "tiles"), ("B2-a3i/S12-k4e/30", 12000, "dense")],
)
def test_a_generation_that_was_paused_resumes_or_restarts(rule, side, engine):
    start = pylife.soup(2100, 2100, seed=1)
    world = World(start, rule, Torus(side, side), engine=engine, threads=1)
    world._driver.engine.advance(1, seconds=0)
    assert (world.epoch, world.cells) == (0, start)
    world[1, 1] = not world[1, 1]
    while world.epoch == 0:
        world._driver.engine.advance(1, seconds=0)
    assert world.cells == after(1, start ^ Pattern([(1, 1)]), rule, Torus(side, side)).cells


def test_tiles_refuse_a_vast_pattern_at_once():
    with pytest.raises(LifeError, match="memory"):
        World(after(10**15, lookup("gosper-glider-gun")).cells, engine="tiles")


@pytest.mark.parametrize(
    "grid_of", [pylife.Klein, pylife.CrossSurface, pylife.Sphere, partial(Torus, shift_x=5)]
)
def test_a_glider_crosses_the_twisted_edges_of_a_vast_grid(grid_of):
    grid, start = grid_of(10**9, 10**9), GLIDER.shift(500, 10)
    world = World(start, topology=grid)
    world.step(10**10)
    flown = start.shift(10**10 // 4, 10**10 // 4)
    assert set(world.cells) == {reference.locate(grid, *cell) for cell in flown}


def test_auto_reviews_more_cells_than_a_float_can_count():
    field = lookup("r-pentomino")
    for step in (2048 << doubling for doubling in range(600)):
        field |= field.shift(step, 0)
        field |= field.shift(0, step)
    assert after(1103, field).population == 116 * 4**600
