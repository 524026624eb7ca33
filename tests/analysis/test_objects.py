from collections import Counter
from functools import reduce
from operator import or_

import pytest
from samples import GLIDER, picture

import pylife
from pylife import Pattern, Torus, World, evolve, lookup, objects
from pylife.analysis.objects import group_at


@pytest.mark.parametrize(
    ("pattern", "codes"),
    [
        (picture("**.** **.**"), ["xs4_33"] * 2),
        (lookup("traffic-light"), ["xp2_7"] * 4),
        (lookup("beacon"), ["xp2_318c"]),
        (lookup("pulsar"), ["xp3_co9nas0san9oczgoldlo0oldlogz1047210127401"]),
        (lookup("pentadecathlon"), ["xp15_4r4z4r4"]),
        (lookup("aircraft-carrier"), ["xs6_39c"]),
        (picture("*..* **** .... **** *..*"), ["xs12_raar"]),
        (lookup("lwss"), ["xq4_6frc"]),
        (GLIDER | GLIDER.shift(5, 0), ["xq4_153"] * 2),
        (Pattern(), []),
    ],
)
def test_ash_is_split_as_catagolue_does(pattern, codes):
    for generation in World(pattern).generations(15):
        assert [thing.apgcode for thing in objects(generation.cells)] == codes


@pytest.mark.parametrize("name", ["queen-bee-shuttle", "tumbler", "figure-eight", "copperhead"])
def test_an_object_in_pieces_is_one_in_every_phase(name):
    for generation in World(lookup(name)).generations(30):
        assert [(thing.name, thing.cells) for thing in objects(generation.cells)] == [
            (name, generation.cells)
        ]


def test_acorn_after_a_billion_generations():
    ash = evolve(lookup("acorn"), 10**9).shift(10**30, 0)
    things = objects(ash)
    assert reduce(or_, (thing.cells for thing in things)) == ash
    assert sum(thing.cells.population for thing in things) == 633
    assert Counter(thing.apgcode for thing in things) == pylife.analyze(lookup("acorn")).objects
    for thing in things:
        assert evolve(thing.cells, thing.period) == thing.cells.shift(*thing.displacement)
    assert [thing.name for thing in things if any(thing.displacement)] == ["glider"] * 13


@pytest.mark.parametrize(("name", "spacing"), [("block", 3), ("blinker", 6), ("glider", 7)])
def test_a_long_row(name, spacing):
    cells = list(lookup(name))
    row = Pattern((x + at * spacing, y) for at in range(20_000) for x, y in cells)
    assert Counter(thing.name for thing in objects(row)) == {name: 20_000}


def test_a_ship_that_will_crash_is_still_an_object():
    assert [thing.name for thing in objects(GLIDER | lookup("block").shift(20, 20))] == [
        "glider",
        "block",
    ]


@pytest.mark.parametrize(("length", "prefix"), [(197, "xs394_"), (198, "ov_s396")])
def test_an_oversize_still_life_is_known_by_its_population(length, prefix):
    barge = Pattern(cell for at in range(length) for cell in ((at + 1, at), (at, at + 1)))
    (thing,) = objects(barge)
    assert thing.apgcode.startswith(prefix)


@pytest.mark.parametrize(("length", "prefix"), [(3200, "xs3200_"), (3201, "ov_s3201")])
def test_a_code_has_1280_characters_at_most(length, prefix):
    (thing,) = objects(Pattern((x, 0) for x in range(length)), "B/S12")
    assert thing.apgcode.startswith(prefix)


def test_many_copies_of_a_long_period_cost_no_more_effort_than_one():
    field = lookup("gabriels-p138")
    for step in (80 << doubling for doubling in range(7)):
        field |= field.shift(step, 0)
        field |= field.shift(0, step)
    assert [thing.period for thing in objects(field)] == [138] * 16_384


def test_an_oversize_ship_is_known_by_its_period():
    line = Pattern((0, y) for y in range(3500))
    sliding = pylife.Rule(birth={1}, survive={1}, neighborhood=[(0, 1)])
    assert [thing.apgcode for thing in objects(line, sliding)] == ["ov_q1"]


def test_more_states_have_objects_without_codes():
    photon = pylife.parse("x = 0, y = 0, rule = /2/3\nAB$AB!")
    (thing,) = objects(photon)
    assert (thing.cells, thing.apgcode, thing.displacement) == (photon, None, (-1, 0))


def test_names_hold_in_other_rules():
    assert [thing.name for thing in objects(GLIDER, "HighLife")] == ["glider"]


@pytest.mark.parametrize(
    ("pattern", "message"),
    [
        (lookup("r-pentomino"), "has not settled"),
        (pylife.soup(200, 200, seed=1), "has not settled"),
        (GLIDER.replace(topology=Torus(9, 9)), "on the plane"),
        (GLIDER.replace(rule="B03/S23"), "without B0"),
    ],
)
def test_refusals(pattern, message):
    with pytest.raises(pylife.LifeError, match=message):
        objects(pattern)


def test_the_group_at_a_cell():
    line = Pattern((2 * x, 0) for x in range(500))
    pattern = line | lookup("r-pentomino").shift(0, 3)
    assert group_at(pattern, (40, 0)) == line
    assert group_at(pattern, (1, 4)) == pattern - line
    assert not group_at(pattern, (1, 0))
