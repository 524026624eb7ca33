import copy
import operator
import pickle
import random
from itertools import islice, product

import numpy as np
import pytest
import reference
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import GLIDER, picture

import pylife
from pylife import LifeError, Pattern, Rule, Torus, View, World

clusters = st.sampled_from([0, -17, 1000, -(10**12), 2**63, -(10**30)])
numbers = st.builds(int.__add__, clusters, st.integers(-70, 70))
state_maps = st.dictionaries(
    st.tuples(numbers, numbers), st.sampled_from([1, 1, 2, 255]), max_size=12
)
quick = settings(max_examples=60, deadline=None, derandomize=True, database=None)


def box_of(cells):
    xs, ys = zip(*cells, strict=True)
    return min(xs), min(ys), max(xs) - min(xs) + 1, max(ys) - min(ys) + 1


@quick
@given(state_maps)
def test_holds_any_cells_in_reading_order(states):
    pattern = Pattern(states)
    assert list(pattern.items()) == sorted(states.items(), key=lambda item: item[0][::-1])
    assert pattern.population == len(pattern) == len(states)
    assert pattern.bbox == (box_of(states) if states else None)
    assert all(pattern[cell] == state for cell, state in states.items())
    assert (71, 71) not in pattern
    assert pickle.loads(pickle.dumps(pattern)) == pattern


@quick
@given(state_maps, state_maps)
def test_set_operators(left, right):
    right |= dict(islice(dict.fromkeys(left, 2).items(), 3))
    a, b, both = Pattern(left, name="a"), Pattern(right, name="b"), right | left
    assert dict((a | b).items()) == both
    assert dict((a & b).items()) == {cell: left[cell] for cell in left.keys() & right.keys()}
    assert dict((a - b).items()) == {cell: left[cell] for cell in left.keys() - right.keys()}
    assert dict((a ^ b).items()) == {cell: both[cell] for cell in left.keys() ^ right.keys()}
    assert (a == b) == (left == right)


@pytest.mark.parametrize("dx", [0, 1, -16, 32, 48, -64, 128, -77])
@pytest.mark.parametrize("dy", [0, -3, 16, -32, 64, 96])
def test_set_operators_at_every_alignment(dx, dy):
    a, b = pylife.soup(200, 150, seed=1), pylife.soup(130, 140, seed=2).shift(dx, dy)
    box = -100, -100, 400, 400
    left, right = a.to_array(box), b.to_array(box)
    assert (a | b) == Pattern.from_array(left | right, box[:2])
    assert np.array_equal((b & a).to_array(box), left & right)
    assert np.array_equal((b - a).to_array(box), right > left)
    assert np.array_equal((a ^ b).to_array(box), left ^ right)


@quick
@given(state_maps.filter(bool), numbers, numbers)
def test_moves_turns_and_crops(states, dx, dy):
    pattern, (left, top, width, height) = Pattern(states), box_of(states)

    def moved(place):
        return Pattern({place(x, y): state for (x, y), state in states.items()})

    shifted = moved(lambda x, y: (x + dx, y + dy))
    assert pattern.shift(dx, dy) == shifted
    assert hash(pattern.shift(dx, dy)) == hash(shifted)
    assert pattern.flip("x") == moved(lambda x, y: (2 * left + width - 1 - x, y))
    assert pattern.flip("y") == moved(lambda x, y: (x, 2 * top + height - 1 - y))
    assert pattern.rotate(90) == moved(lambda x, y: (left + top + height - 1 - y, top + x - left))
    assert pattern.rotate(180) == pattern.flip("x").flip("y")
    assert pattern.rotate(-90) == pattern.rotate(90).rotate(180)
    inside = {(x, y) for x, y in states if dx <= x < dx + 1050 and top <= y < top + 33}
    assert set(pattern.crop((dx, top, 1050, 33))) == inside


@pytest.mark.parametrize("engine", ["pattern", "dense", "tiles", "hash"])
def test_rasters_are_exact_at_any_zoom_and_offset(engine):
    rng = random.Random(engine)
    cells = {(rng.randrange(1500), rng.randrange(900)) for _ in range(300)}
    grid = Torus(1500, 900) if engine == "dense" else None
    source = Pattern(cells) if engine == "pattern" else World(cells, topology=grid, engine=engine)
    for zoom in [*range(12), 70] * 4:
        x, y = (rng.randint(-20 << zoom, 800) for _ in "xy")
        expected = bytearray(97 * 41)
        for column, row in (((u - x) >> zoom, (v - y) >> zoom) for u, v in cells):
            if 0 <= column < 97 and 0 <= row < 41:
                expected[97 * row + column] = 1
        assert source.raster(View(x, y, 97, 41, zoom)).pixels == expected, (x, y, zoom)


def test_rotation_is_clockwise_and_centering_rounds_down():
    assert picture("*** *..").rotate(90) == picture("** .* .*")
    assert GLIDER.centered(50, 8).bbox == (23, 2, 3, 3)
    with pytest.raises(LifeError, match=r"3x3.*2x9"):
        GLIDER.centered(2, 9)


def test_a_vast_pattern_can_be_asked_about_and_iterated():
    world = World(pylife.lookup("gosper-glider-gun"))
    world.step(30 * 10**40)
    cells = world.cells
    assert cells
    assert cells.population == 36 + 5 * 10**40
    assert list(islice(cells, 36)) == list(pylife.lookup("gosper-glider-gun"))
    with pytest.raises(LifeError, match="population"):
        len(cells)
    with pytest.raises(LifeError, match="limit"):
        cells.to_array()


@pytest.mark.parametrize("highest", [1, 255])
@pytest.mark.parametrize("dtype", [np.uint8, np.int64, np.float64])
def test_arrays_go_in_and_out(highest, dtype):
    array = np.random.default_rng(1).integers(0, highest + 1, (131, 77)).astype(dtype).T
    pattern = Pattern.from_array(array, origin=(-5, 9))
    assert pattern[-5 + 100, 9 + 3] == array[3, 100]
    assert (pattern.to_array((-5, 9, 131, 77)) == array).all()
    assert pattern.to_array().dtype == np.uint8
    assert Pattern().to_array().shape == (0, 0)


def test_a_large_pattern_iterates_in_order():
    pattern = pylife.soup(900, 700, seed=5)
    ys, xs = np.nonzero(pattern.to_array((0, 0, 900, 700)))
    assert list(pattern) == list(zip(xs.tolist(), ys.tolist(), strict=True))


def test_soups_never_change():
    assert pylife.soup(70, 2, seed=1) == pylife.parse(
        "2bobo3bobo4bobobob5o4bo2bo2bo6b2ob2obobobo2b2o2bob3ob4o$"
        "7obo2bobo2bob4obob2ob2o2bobo4b3o2bobob3obo2bobobo2b3obo2bo!"
    )
    assert pylife.soup(300, 200, density=0.3, seed=2**40).population == 17990
    assert pylife.soup(9, 9, density=1).population == 81
    assert not pylife.soup(9, 9, density=0)
    assert pylife.soup(64, 64) != pylife.soup(64, 64)


def test_metadata_is_kept_but_not_compared():
    named = GLIDER.replace(
        name="g", rule="HighLife", topology=Torus(9, 9), epoch=4, comments="a\nb"
    )
    for twin in (named.shift(0, 0), copy.deepcopy(named), pickle.loads(pickle.dumps(named))):
        assert (twin.name, twin.rule, twin.topology) == ("g", Rule("B36/S23"), Torus(9, 9))
        assert (twin.epoch, twin.comments) == (4, ("a", "b"))
        assert twin == GLIDER
        assert hash(twin) == hash(GLIDER)
    with pytest.raises(AttributeError):
        named.name = "other"


def test_a_damaged_pickle_is_refused():
    restore, (packed, x, y) = GLIDER._tree.__reduce__()
    for damaged in (packed[:-1], b"\2" + packed[1:], packed[:-16] + b"\x77" + packed[-15:]):
        with pytest.raises(LifeError, match="damaged"):
            restore(damaged, x, y)


@pytest.mark.parametrize(
    "mistake",
    [
        lambda: Pattern("bo$2bo$3o!"),
        lambda: Pattern(5),
        lambda: Pattern([(1, 2, 3), (4,)]),
        lambda: Pattern([(1.5, 2)]),
        lambda: Pattern([1, 2]),
        lambda: Pattern({(0, 0): 256}),
        lambda: Pattern(np.ones((3, 2), int)),
        lambda: Pattern([(0, 0), (2**5000, 0)]),
        lambda: Pattern.from_array([[0, 256]]),
        lambda: Pattern.from_array([[0.5]]),
        lambda: Pattern.from_array([1, 0]),
        lambda: Pattern.from_array([[1, 0], [1]]),
        lambda: GLIDER.replace(colour="red"),
        lambda: GLIDER.replace(epoch=-1),
        lambda: GLIDER.replace(comments=7),
        lambda: GLIDER.rotate(45),
        lambda: GLIDER.flip("z"),
        lambda: GLIDER.shift(0.5, 0),
        lambda: GLIDER.to_array((0, 0, -1, 1)),
        lambda: pylife.soup(0, 5),
        lambda: pylife.soup(5, 5, density=1.5),
        lambda: pylife.soup(5, 5, density=float("nan")),
        lambda: pylife.soup(10**9, 10**9),
    ],
)
def test_mistakes_are_life_errors(mistake):
    with pytest.raises(LifeError):
        mistake()


@pytest.mark.parametrize(
    ("cells", "count"),
    [
        ({(0, 0): 1}, 1),
        ({(0, 0): 1, (61, 0): 1}, 2),
        ({(0, 0): 1, (1, 0): 2}, 4),
        (GLIDER, 8),
        ({}, 1),
    ],
)
def test_orientations_are_the_distinct_turns_and_mirrors(cells, count):
    pattern = Pattern(cells).shift(5, -9)
    every = {side.rotate(90 * turns) for side in (pattern, pattern.flip()) for turns in range(4)}
    found = pattern.orientations()
    assert (found[0], len(found), set(found)) == (pattern, count, every)


@pytest.mark.parametrize("spread", [1, 300, 10**30])
@pytest.mark.parametrize("seed", range(6))
def test_the_canonical_form_is_flat_and_has_the_earliest_cells(seed, spread):
    rng = random.Random(seed)
    places = [(rng.randrange(4) * spread, rng.randrange(4) * spread) for _ in range(7)]
    pattern = Pattern({place: rng.randint(1, 2) for place in places})
    cornered = [each.shift(-each.bbox.x, -each.bbox.y) for each in pattern.orientations()]
    expected = min(
        (each for each in cornered if each.bbox.width >= each.bbox.height),
        key=lambda each: [(y, x, -state) for (x, y), state in each.items()],
    )
    assert {each.shift(3, -8).canonical() for each in cornered} == {expected}


def test_subsets_see_places_and_states():
    whole = GLIDER | Pattern({(9, 9): 2})
    assert Pattern() <= GLIDER <= GLIDER < whole and whole >= GLIDER
    assert not (whole <= GLIDER or GLIDER.shift(1, 0) <= whole or Pattern([(9, 9)]) <= whole)
    with pytest.raises(pylife.ArgumentError, match=r"pylife\.find"):
        assert GLIDER in whole


@pytest.mark.parametrize("operate", [operator.or_, operator.and_, operator.sub, operator.xor])
def test_set_operators_keep_the_rule_and_grid_and_drop_the_credit(operate):
    known = {"rule": Rule("HighLife"), "topology": Torus(9, 9), "epoch": 3}
    left = GLIDER.replace(name="Glider", author="A", comments="A ship", **known)
    made = operate(left, left.replace(rule="Life", topology=None, epoch=0).shift(1, 0))
    assert {name: getattr(made, name) for name in known} == known
    assert (made.name, made.author, made.comments) == (None, None, ())


@pytest.mark.parametrize(("rule", "states"), [("LifeHistory", 7), ("LifeSuper", 26)])
def test_a_live_cell_wins_over_a_dead_mark_on_either_side(rule, states):
    def rank(state):
        return bool(state) + state % 2

    pairs = [(x, y) for x in range(states) for y in range(states)]
    left, right = (
        Pattern({at: at[side] for at in pairs if at[side]}, rule=rule) for side in (0, 1)
    )
    for operate, outcome in {
        operator.or_: lambda a, b: max(a, b, key=rank),
        operator.and_: lambda a, b: min(a, b, key=rank),
        operator.sub: lambda a, b: a if rank(a) > rank(b) else 0,
        operator.xor: lambda a, b: max(a, b, key=rank) if rank(a) != rank(b) else 0,
    }.items():
        made = operate(left, right)
        assert [made[pair] for pair in pairs] == [outcome(*pair) for pair in pairs]
        assert made.live == operate(left.live, right.live)
    trail = Pattern(dict.fromkeys(product(range(4), repeat=2), 2), rule=rule)
    for plain in (GLIDER.replace(rule=None), GLIDER.replace(rule="Life")):
        for both in (plain | trail, trail | plain, plain ^ trail):
            assert (both.live, both.population, both.rule) == (GLIDER, 16, Rule(rule))
        assert (plain - trail, (plain - trail).rule) == (plain, plain.rule)


def test_live_cells_are_the_odd_states_only_under_history():
    cells = {(state, 0): state for state in range(1, 7)}
    marked = Pattern(cells, rule="LifeHistory")
    assert dict(marked.live.items()) == {(1, 0): 1, (3, 0): 1, (5, 0): 1}
    assert marked.live.rule == pylife.Rule("Life")
    assert marked.replace(rule="HighLife") == pylife.World(marked, "Life").cells == marked.live
    assert set(Pattern(cells, rule="/2/7").live) == {(1, 0)}


@pytest.mark.parametrize("seed", range(40))
def test_small_patterns_behave_as_sets_and_step_as_the_reference_does(seed):
    rng = random.Random(seed)

    def scattered():
        width, height = (rng.choice([1, 3, 9, 14, 31, 46, 47, 64, 65]) for _ in "xy")
        cells = {(rng.randrange(width), rng.randrange(height)) for _ in range(width + height)}
        dx, dy = rng.randint(-20, 20), rng.randint(-20, 20)
        return Pattern(cells).shift(dx, dy), {(x + dx, y + dy) for x, y in cells}

    (a, a_cells), (b, b_cells) = scattered(), scattered()
    for operate in operator.or_, operator.and_, operator.sub, operator.xor:
        made, expected = operate(a, b), operate(a_cells, b_cells)
        assert (set(made), made.population) == (expected, len(expected))
        assert (made.bbox, hash(made)) == (Pattern(expected).bbox, hash(Pattern(expected)))
        assert (made <= a, a <= made) == (expected <= a_cells, a_cells <= expected)
    flat = [form for form in a.orientations() if form.bbox.width >= form.bbox.height]
    assert (a.canonical().to_array() == max(flat, key=lambda f: f.to_array().tobytes())).all()
    rule = Rule(rng.choice(["B3/S23", "B1/S08", "B2-a/S12", "B2/S34H", "W110", "B0/S8", "/2/3"]))
    for generations in 1, rng.randint(2, 9):
        later = pylife.evolve(a.replace(name="a", epoch=2), generations, rule=rule)
        world = pylife.World(Pattern(a_cells, name="a", epoch=2), rule)
        world.step(generations)
        assert (later.name, later.epoch, later.topology) == ("a", world.epoch, world.topology)
        assert (later, later.rule) == (world.cells, rule)
        if not rule.births_from_nothing:
            start = dict.fromkeys(a_cells, 1)
            assert dict(later.items()) == reference.step(
                start, rule, pylife.Infinite(), generations
            )
