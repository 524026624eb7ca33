"""What `auto` achieves: first as a policy over made-up engines, then with real ones."""

from math import inf

import pytest
from samples import GLIDER

import pylife
from pylife import LifeError, Pattern, Torus, World
from pylife.engines.auto import Policy

ACTIVITY = 10**6  # cells


class Simulation:
    """Engines whose costs are formulas: the seconds for so many generations from a cold start."""

    stream_share, passing_share, activity, population = 0, 1, ACTIVITY, 1000

    def __init__(self, costs, name="tiles", area=inf, chaotic=False, **readings):
        vars(self).update(readings, name=name, costs=costs, area=area, chaotic=chaotic, seconds=0)

    def may_use(self, name):
        return name in self.costs

    def bytes_per_block(self):
        return 900 if self.chaotic else 300

    def pace_on(self, name, seconds):
        self.seconds += seconds
        return self.costs[name](1)

    def run(self, generations):
        """How many times as long it takes as the best engine, after 20 ms."""
        policy, done, since = Policy(self.area), 0, 0
        while done < generations:
            stride = min(1 + since // 50, generations - done)
            seconds = self.costs[self.name](since + stride) - self.costs[self.name](since)
            self.seconds, done, since = self.seconds + seconds, done + stride, since + stride
            policy.note(seconds, stride)
            if policy.seconds_to_review <= 0 and (name := policy.review(self, generations - done)):
                self.name, since = name, 0
        return (self.seconds - 0.02) / min(cost(generations) for cost in self.costs.values())


def steady(pace):
    return lambda generations: pace * generations


@pytest.mark.parametrize("generations", [10**3, 10**4, 10**6])
@pytest.mark.parametrize("slowdown", [1.1, 2, 5, 100])
@pytest.mark.parametrize("start", ["tiles", "hash"])
def test_a_trial_that_fails_loses_a_quarter_at_most(start, slowdown, generations):
    costs = {"tiles": steady(1e-4), "hash": steady(1e-4 * slowdown)}
    assert Simulation(costs, start).run(generations) <= 1.25


def test_chaos_gets_only_a_short_trial():
    costs = {"tiles": steady(1e-4), "hash": steady(5e-4)}
    assert Simulation(costs, chaotic=True).run(10**5) < 1.05


@pytest.mark.parametrize("generations", [10**4, 10**6, 10**9, 10**30])
@pytest.mark.parametrize("power", [0.1, 0.5, 0.8])
def test_hashlife_wins_once_it_speeds_up(power, generations):
    def hashed(count):
        return 4e-4 * min(count, 100 * (count / 100) ** power)

    assert Simulation({"tiles": steady(1e-4), "hash": hashed}).run(generations) <= 1.3


@pytest.mark.parametrize("start", ["dense", "tiles"])
@pytest.mark.parametrize("area", [ACTIVITY, 20 * ACTIVITY])
def test_a_grid_ends_on_the_faster_flat_engine(start, area):
    costs = {"tiles": steady(4e-11 * ACTIVITY), "dense": steady(2e-11 * area)}
    assert Simulation(costs, start, area).run(10**6) <= 1.25


@pytest.mark.parametrize(("stream_share", "passing_share"), [(0.9, 1), (0.1, 1), (0.9, 0)])
def test_streams_are_parted_only_while_that_pays(stream_share, passing_share):
    pays = stream_share > 0.5 and passing_share
    costs = {"hash": steady(1e-5), "streams": steady(1e-6 if pays else 2e-5)}
    engines = Simulation(costs, "hash", stream_share=stream_share, passing_share=passing_share)
    assert engines.run(10**7) <= 1.25


def test_a_loop_of_steps_goes_to_hashlife_but_no_trial_holds_it_up_for_long():
    for hash_pace, expected in (1e-6, "hash"), (1, "tiles"):
        engines, policy, held_up = Simulation({"tiles": steady(1e-4), "hash": 0}), Policy(inf), 0
        for loop in range(1000):
            for _ in range(100):
                seconds = min(hash_pace, 0.01) if engines.name == "hash" else 1e-4
                held_up = held_up + seconds if seconds > 1e-4 else 0
                policy.note(seconds, int(engines.name == "tiles" or hash_pace < 1))
                if policy.seconds_to_review <= 0:
                    engines.name = policy.review(engines, 0, 100 * loop) or engines.name
                assert held_up < 0.5
        assert engines.name == expected


@pytest.mark.parametrize("rule", ["B3/S23", "B34/S34"])
def test_a_review_never_steps_the_world(rule):
    start, grid = pylife.soup(512, 512, seed=1), Torus(512, 512)
    expected = World(start, rule, grid, "dense").populations(12_000, every=3)
    assert (World(start, rule, grid).populations(12_000, every=3) == expected).all()
    world = World(start, rule, grid)
    for epoch in range(300, 12_001, 300):
        world.step(300)
        assert (world.epoch, world.population) == (epoch, expected[epoch // 3])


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


DOTS = Pattern((100 * i + x, 100 * j + y) for x, y in GLIDER for i in range(30) for j in range(30))


def test_auto_starts_on_an_engine_that_fits():
    with pytest.raises(LifeError, match="memory"):
        World(DOTS, engine="tiles", max_memory=300_000)
    world = World(DOTS, max_memory=300_000)
    world.step(40)
    assert world.cells == DOTS.shift(10, 10)


def test_recording_goes_on_on_an_engine_that_fits():
    start, box = pylife.lookup("spacefiller"), (-20, -20, 80, 80)
    small, large = World(start, max_memory=500_000), World(start)
    assert (small.populations(1500) == large.populations(1500)).all()
    small, large = World(start, max_memory=500_000), World(start)
    assert (small.history(1500, 7, box) == large.history(1500, 7, box)).all()
    assert (small.epoch, small.cells) == (1500, large.cells)


@pytest.mark.parametrize("mode", ["or", "xor", "copy"])
@pytest.mark.parametrize("engine", ["auto", "tiles", "hash"])
def test_a_paste_that_does_not_fit_changes_nothing(engine, mode):
    world, refusals = World(GLIDER, engine=engine, max_memory=150_000), 0
    for number in range(60):
        before, added = world.cells, pylife.soup(150, 150, seed=number).shift(140 * number, 0)
        try:
            world.paste(added, mode=mode)
        except pylife.OutOfMemoryError:
            refusals += 1
            assert world.cells == before
        else:
            roomy = World(before)
            roomy.paste(added, mode=mode)
            assert world.cells == roomy.cells
    assert 0 < refusals < 60
    world.paste(world.cells - GLIDER.shift(-9, -9), mode="erase")
    world.step()
    assert not world.population


def test_a_narrow_grid_is_not_padded_out():
    world = World(pylife.soup(1, 10**6, seed=1), topology=Torus(1, 10**6))
    assert world._driver.engine.stored_bytes < 40 << 20
