import copy
import io
import os
import pickle
import random
import warnings
from concurrent.futures import ThreadPoolExecutor

import pytest
import reference
from rich.console import Console
from samples import GLIDER, GRID_KINDS, picture, random_grid, random_rule, random_states
from systems import unix_only

import pylife
from pylife import Bounded, Graph, Infinite, LifeError, Pattern, Rule, Torus, World


def test_defaults_come_from_the_pattern_and_arguments_override_them():
    assert (World(GLIDER).rule, World(GLIDER).topology) == (Rule("B3/S23"), Infinite())
    world = World(GLIDER.replace(rule="HighLife", topology=Torus(9, 9), epoch=5, name="g"))
    world.step(3)
    resumed = World(world.cells)
    assert (resumed.rule, resumed.topology, resumed.epoch) == (Rule("HighLife"), Torus(9, 9), 8)
    assert resumed.cells.name == "g"
    changed = world.replace(rule="Life", topology=Bounded(20, 20))
    assert (changed.rule, changed.topology, changed.epoch) == (Rule("Life"), Bounded(20, 20), 8)
    assert changed.cells == world.cells


def test_next_generation_and_snapshots_leave_the_past_alone():
    world = World(picture("... *** ..."), topology=Torus(5, 5))
    before, following = world.cells, world.next_generation()
    assert (world.epoch, following.epoch, following.cells) == (0, 1, picture(".*. .*. .*."))
    world.step()
    assert before == picture("... *** ...")


def test_cell_access_wraps_or_stops_at_the_edge():
    torus, bounded = World(topology=Torus(5, 4)), World(topology=Bounded(5, 4))
    torus.set_value_at(x=-1, y=4 * 10**30 + 1, value=True)
    assert set(torus.cells) == {(4, 1)}
    assert torus.alive_at(x=9, y=1)
    assert torus.neighbors_of(0, 2) == [True] + [False] * 7
    assert torus.to_array().shape == (4, 5)
    assert bounded[-1, 0] == 0
    with pytest.raises(LifeError, match="outside"):
        bounded[5, 0] = 1


@pytest.mark.parametrize("family", ["life", "H", "generations", "map", "offsets", "NC"])
@pytest.mark.parametrize("kind", GRID_KINDS)
def test_cell_methods_foresee_the_next_generation(family, kind):
    rng = random.Random(f"{family} {kind}")
    grid, rule = random_grid(rng, kind, widths=(1, 4, 9)), random_rule(rng, family)
    states = random_states(rng, grid, rule.states, side=4)
    world = World(Pattern(states), rule, grid)
    following = world.next_generation()
    for x, y in states:
        places = [reference.locate(grid, x + dx, y + dy) for dx, dy in rule.neighborhood]
        assert world.neighbors_of(x, y) == [states.get(place) == 1 for place in places]
        assert world.count_alive_neighbors(x, y) == sum(world.neighbors_of(x, y))
        assert world.alive_in_next_generation(x + 1, y) == following.alive_at(x + 1, y)


def test_generations_yield_the_present_first_and_stop_where_left():
    world = World(GLIDER)
    seen = list(world.generations(4))
    assert [generation.epoch for generation in seen] == [0, 1, 2, 3, 4]
    assert (seen[0].cells, seen[4].cells) == (GLIDER, GLIDER.shift(1, 1))
    for generation in world.generations():
        if generation.epoch == 9:
            break
    assert world.epoch == 9


def test_drawing(capsys):
    World(GLIDER, topology=Torus(4, 3)).draw()
    assert capsys.readouterr().out == ".*..\n..*.\n***.\n"
    console = Console(file=io.StringIO(), width=40)
    console.print(GLIDER)
    assert console.file.getvalue() == " ▀▄\n▀▀▀\n"


def torus_graph(width, height):
    offsets = Rule("Life").neighborhood
    return Graph(
        lambda cell: [((cell[0] + dx) % width, (cell[1] + dy) % height) for dx, dy in offsets]
    )


@pytest.mark.parametrize("size", [(1, 1), (2, 3), (12, 9)])
@pytest.mark.parametrize("rule", ["Life", "B35/S238", "345/2/4"])
def test_a_torus_written_as_a_graph_agrees(size, rule):
    start = pylife.soup(*size, density=0.6, seed=4)
    worlds = World(start, rule, torus_graph(*size)), World(start, rule, Torus(*size))
    for generations in (0, 1, 25, 10**18):
        for world in worlds:
            world.step(generations if rule == "Life" else generations % 97)
        assert worlds[0].cells == worlds[1].cells


def test_an_asymmetric_graph_needs_its_inverse():
    def left_twice(cell):
        return [(cell[0] - 1, cell[1])] * 2

    world = World(
        [(0, 0)], "B2/S", Graph(left_twice, influenced=lambda cell: [(cell[0] + 1, cell[1])])
    )
    world.step(5)
    assert set(world.cells) == {(5, 0)}
    with pytest.raises(LifeError, match="influenced"):
        World([(0, 0)], "B2/S", Graph(left_twice)).step()


@pytest.mark.parametrize(
    "options", [{"topology": Torus(30, 30)}, {"engine": "tiles"}, {"engine": "hash"}]
)
def test_copies_and_pickles_are_independent(options):
    world = World(GLIDER, "HighLife", **options)
    world.step(4)
    for twin in (copy.copy(world), copy.deepcopy(world), pickle.loads(pickle.dumps(world))):
        twin.step(4)
        assert (twin.epoch, twin.rule, twin.engine) == (8, world.rule, world.engine)
        assert twin.cells == world.cells.shift(1, 1) == GLIDER.shift(2, 2)


@pytest.mark.parametrize("engine", ["tiles", "hash"])
def test_threads_take_turns_on_one_world(engine):
    world, alone = (World(pylife.soup(200, 200, seed=1), engine=engine) for _ in range(2))
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: (world.step(7), world.population, world.cells), range(60)))
    alone.step(420)
    assert (world.epoch, world.cells) == (420, alone.cells)


@unix_only("fork")
def test_a_threaded_world_steps_on_after_a_fork():
    world = World(pylife.soup(2048, 2048, seed=1), topology=Torus(2048, 2048), threads=2)
    world.step(64)
    expected = world.replace(threads=1)
    expected.step(64)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DeprecationWarning)  # the test runner has threads
        child = os.fork()
    if not child:
        try:
            world.step(64)
            os._exit(0 if world.cells == expected.cells else 1)
        finally:
            os._exit(2)
    assert os.waitpid(child, 0)[1] == 0


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        (lambda: World(GLIDER, topology=Torus(2, 9)), "3x3.*2x9"),
        (lambda: World(GLIDER.shift(-1, 0), topology=Bounded(9, 9)), "does not fit"),
        (lambda: World(GLIDER, "R1,C3,S8,B0"), "size"),
        (lambda: World(GLIDER, "B0/S8", Torus(10**9, 10**9)), "size"),
        (lambda: World(GLIDER, topology=Torus(10**9, 10**9), engine="dense"), "too large"),
        (lambda: World(GLIDER, engine="dense"), "finite"),
        (lambda: World(GLIDER, topology=Torus(9, 9), engine="hash"), "plane"),
        (lambda: World(GLIDER, "R2,C0,M0,S3..5,B4..5,NM", engine="hash"), "range"),
        (lambda: World(GLIDER, "B2-a/S12", torus_graph(9, 9)), "counts"),
        (lambda: World(GLIDER, engine="fast"), "auto, dense"),
        (lambda: World(GLIDER, topology=(9, 9)), "Torus"),
        (lambda: World(GLIDER, threads=0), "threads"),
        (lambda: World(Pattern({(0, 0): 2})), "state 2"),
        (lambda: World("glider"), "lookup"),
        (lambda: World(GLIDER).step(-1), "at least 0"),
        (lambda: World(GLIDER).step(1.5), "whole"),
        (lambda: World(GLIDER).generations(-1), "at least 0"),
        (lambda: World(GLIDER).set_value_at(0, 0, 2), "states"),
        (lambda: World(GLIDER).replace(size=3), "size"),
        (lambda: Torus(0, 5), "width"),
        (lambda: Torus(5, 5, shift_x=1, shift_y=1), "both"),
        (lambda: pylife.Sphere(4, 5), "square"),
    ],
)
def test_mistakes_are_life_errors_that_say_why(mistake, words):
    with pytest.raises(LifeError, match=words):
        mistake()
