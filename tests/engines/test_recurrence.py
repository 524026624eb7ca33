import pytest
from samples import GLIDER

import pylife
from pylife import Cycle, Torus, World, lookup
from pylife._core.flat import FlatEngine
from pylife.engines import recurrence


def true_cycle(world):
    seen = {}
    for generation in world.generations():
        if (
            since := seen.setdefault(frozenset(generation.cells), generation.epoch)
        ) != generation.epoch:
            return Cycle(generation.epoch - since, since, dead=not generation.cells)
    raise AssertionError


@pytest.mark.parametrize(
    ("make", "last", "words"),
    [
        (lambda: World(GLIDER, topology=Torus(8, 8)), 32, "period 32 since generation 0"),
        (lambda: World(GLIDER), 4, "period 4, moving (1, 1), since generation 0"),
        (lambda: World(GLIDER, engine="hash"), 4, "period 4, moving (1, 1), since generation 0"),
        (lambda: World(lookup("block")), 1, "still since generation 0"),
        (lambda: World(lookup("diehard")), 130, "dead since generation 130"),
        (lambda: World(), 0, "dead since generation 0"),
        (lambda: World([], "B0/S", Torus(3, 3)), 2, "period 2 since generation 0"),
    ],
)
def test_until_settled(make, last, words):
    world = make()
    assert [generation.epoch for generation in world.generations(until_settled=True)] == list(
        range(last + 1)
    )
    assert str(world.watch()) == words


def test_escaping_gliders_never_settle():
    world = World(lookup("r-pentomino"))
    assert len(list(world.generations(1500, until_settled=True))) == 1501


@pytest.mark.parametrize("stride", [1, 6, 1001])
@pytest.mark.parametrize("memory", [4, 1 << 16])
@pytest.mark.parametrize("seed", range(4))
def test_the_cycle_is_exact_however_it_is_watched(seed, memory, stride, monkeypatch):
    monkeypatch.setattr(recurrence, "MOST_SIGHTINGS", memory)
    world = World(pylife.soup(12, 11, seed=seed), topology=Torus(12, 11))
    expected = true_cycle(world.replace())
    while not world.watch():
        world.step(stride)
    assert world.watch() == expected


def test_equal_fingerprints_alone_prove_nothing(monkeypatch):
    monkeypatch.setattr(FlatEngine, "fingerprint", lambda self, corner: 0)
    world = World(GLIDER, topology=Torus(8, 8))
    assert len(list(world.generations(50, until_settled=True))) == 51
    world.step(32 * 500 - 50)
    assert world.cells == GLIDER


def test_an_edit_starts_the_watch_afresh():
    world = World(lookup("block"))
    list(world.generations(until_settled=True))
    world[2, 2] = 1
    assert world.watch() is None


@pytest.mark.parametrize("steps_before_next_look", [0, 1, 5])
@pytest.mark.parametrize("name", ["pulsar", "glider", "diehard"])
def test_a_cancelled_look_does_not_spoil_later_ones(name, steps_before_next_look):
    def cancel(done, total):
        raise KeyboardInterrupt

    world, undisturbed = World(lookup(name)), World(lookup(name))
    *_, _last = undisturbed.generations(until_settled=True)
    with pytest.raises(KeyboardInterrupt):
        while not world.watch(cancel):
            world.step(3 if name == "diehard" else 1)
    world.step(steps_before_next_look)
    while not world.watch():
        world.step()
    assert world.watch() == undisturbed.watch()


@pytest.mark.parametrize("extra", [131111, 131111**2, 1000003 * 998244353, 3 * 2**70, 2**89 - 1])
def test_a_period_is_least_whatever_its_factors(extra):
    glider = GLIDER.replace(topology=Torus(131101, 131101))
    assert pylife.analyze(glider, period=4 * 131101 * extra).period == 4 * 131101


def test_a_period_that_cannot_be_factored_is_not_called_least(monkeypatch):
    monkeypatch.setattr("pylife.engines.recurrence._MOST_WALKED", 10)
    glider = GLIDER.replace(topology=Torus(131101, 131101))
    with pytest.raises(pylife.LimitError, match="too hard to factor"):
        pylife.analyze(glider, period=4 * 131101 * 131111)
    assert pylife.analyze(glider, period=131101 * 131111).kind == "unknown"
