"""Patterns that never settle."""

import pytest
from samples import GLIDER, picture

import pylife
from pylife import Pattern, analyze, evolve, lookup


def test_a_gun_is_linear_and_only_observed():
    found = analyze(lookup("gun"))
    assert (found.kind, found.order, found.proved, found.heat) == ("grows", 1, False, None)


@pytest.mark.parametrize(
    "cells",
    [
        lookup("spacefiller"),
        pylife.soup(12, 12, seed=1).replace(rule="Seeds"),
        pylife.soup(12, 12, seed=1).replace(rule="B3/S012345678"),
        pylife.soup(16, 16, seed=3).replace(rule="B013568/S01"),
    ],
    ids=["spacefiller", "seeds", "ink", "b0"],
)
def test_quadratic_growth(cells):
    found = analyze(cells, seconds=600)
    assert (found.kind, found.order, found.period, found.proved) == ("grows", 2, None, False)


def test_growth_that_ends_is_not_called_growth():
    doomed = lookup("pufferfish") | lookup("block").shift(3, -10_000)
    found = analyze(doomed, seconds=600)
    assert (found.kind, found.order) == ("methuselah", None)


def test_replicators():
    highlife = lookup("replicator")
    assert analyze(highlife.rotate(90).shift(10**20, 0)).period == 12
    anything = analyze(GLIDER, "B1357/S1357")
    assert (anything.kind, anything.period, anything.proved) == ("replicator", 4, False)
    assert analyze(Pattern([(0, 0)]), "B1357/S02468").kind == "replicator"


def test_a_pattern_that_makes_a_replicator():
    found = analyze(lookup("replicator") | lookup("block").shift(300, -300), seconds=250)
    assert (found.kind, found.period % 12) == ("replicator", 0)  # by the phase that it is met in
    assert "makes" in found.evidence


def test_copying_once_is_not_replication():
    pre_pulsar = pylife.parse("3o3b3o$obo3bobo$3o3b3o!")
    assert evolve(pre_pulsar, 15).population == 2 * pre_pulsar.population
    assert analyze(pre_pulsar).kind == "settles"


@pytest.mark.parametrize(
    ("rule", "kind"),
    [
        ("W4", "grows"),
        ("R2,C2,S1-300,B300,NW0102030405060708090A0B0C000D0E0F101112131415161718", "settles"),
    ],
)
def test_other_kinds_of_rule(rule, kind):
    assert analyze(Pattern([(0, 0), (1, 0), (9, 0)]), rule, seconds=600).kind == kind


@pytest.mark.parametrize(
    ("name", "period", "speed"),
    [
        ("simkin-glider-gun", 120, None),
        ("b-52-bomber", 104, None),
        ("puffer-1", 128, "c/2 orthogonal"),
        ("space-rake", 20, "c/2 orthogonal"),
        ("ten-cell-infinite-growth", 288, "c/12 diagonal"),
        ("time-bomb", 384, "c/12 diagonal"),
    ],
)
def test_an_engine_has_its_own_period_and_not_that_of_what_it_makes(name, period, speed):
    found, late = analyze(lookup(name), seconds=600), evolve(lookup(name), 20_000)
    assert (found.kind, found.order, found.period, found.speed) == ("grows", 1, period, speed)
    assert found.growth == evolve(late, period).population - late.population


def test_a_gun_among_oscillators_has_their_common_period():
    found = analyze(lookup("gun") | lookup("gabriels-p138").shift(60, -60), seconds=600)
    assert (found.period, found.displacement, found.growth) == (690, (0, 0), 115)


@pytest.mark.parametrize(
    ("cells", "rule", "period"),
    [
        (picture("*** *.*"), "B2a3iry4y5aiky7e/S2k4cz", 4),  # three copies at a time
        (picture(".* *. .*"), "B2a3eny4at/S01c2ci3i4e5e", 17),  # at no regular ages
    ],
)
def test_irregular_replicators(cells, rule, period):
    found = analyze(cells, rule, seconds=600)
    assert (found.kind, found.period, found.proved) == ("replicator", period, False)


@pytest.mark.parametrize("rule", ["Seeds", "B2/S0"])
def test_chaos_that_is_full_of_a_small_pattern_is_no_replicator(rule):
    assert analyze(picture("** *."), rule, seconds=600).kind == "grows"


@pytest.mark.parametrize("engine", ["tiles", "hash", "streams"])
def test_a_worlds_engine_does_not_change_the_answer(engine):
    rake = lookup("space-rake")
    assert analyze(pylife.World(rake, engine=engine), seconds=600) == analyze(rake, seconds=600)


SAWTOOTH_177 = (
    "59b2o$59b2o3$56b2o$56b2o8b2o$7b2o57bo$7b2o50b2o6bo$59b2o5b2o2$10b2o54b2o$2o8b2o55bo$bo61bo$o"
    "6b2o53bo3bo$2o5b2o55b2o2$2o$o$4bo43b3o$bo3bo41bo2bo$2b2o43bo3bo$46b2obobo$46b2ob2o$47b3o$17b"
    "3o$17bo2bo$16bo3bo29b2o$16bobob2o27bo2bo$17b2ob2o25b5o$18b3o25b2ob3o$46b3o$47bobo$16b2o22bo7"
    "b2o$15bo2bo10bo8b3o$16b5o8bobo5bo$16b3ob2o7b2o6b2o$19b3o$18bobo$18b2o15bo$34bobo$29bo3bo3bo$"
    "27b2o5b3o$28b2o2b2o3b2o11$7b4o24b2o$5b2o4b2o22b2o$5b2o5bo$7b2obobo$12bo9bo4bo$8bo3bo7b2ob4ob"
    "2o$8bo4bo8bo4bo$10b3o3bo$10b2o4bo$16b2o$18bo$18b3o3$21bo$20bob5o$19b2o5bo$19b2o3bo2bo$27bo$2"
    "1b2obo2bo$24bo2bo$25b2o$25b2o!"
)
GROWING_SHIP = (
    "22b2o$21bo2b2o$21bo3bo$20bo4bo$23b2o$20b2o$27bo$20bobo4b2o$22bo5b2o$20bob5obo$21bob2ob2o2$21"
    "bob2ob2o$20bob5obo$22bo5b2o$20bobo4b2o$27bo$20b2o$23b2o$13bo6bo4bo$12bo3b2o3bo3bo$12bo4bo3bo"
    "2b2o$13bobo6b2o5$19b6o$18bo5bo$24bo$18bo4bo$20b2o$o11bo$b2o10b2o5b2o$2o10b2o4bo4bo$24bo$18bo"
    "5bo$19b6o5$13bobo6b2o$2o2b2o2b2o2bo4bo3bo2b2o$2o2b2o2b2o2bo3b2o3bo3bo$13bo6bo4bo$23b2o$20b2o"
    "$27bo$20bobo4b2o$22bo5b2o$20bob5obo$21bob2ob2o2$21bob2ob2o$20bob5obo$22bo5b2o$20bobo4b2o$27b"
    "o$20b2o$23b2o$20bo4bo$21bo3bo$21bo2b2o$22b2o!"
)


def test_a_sawtooth_is_not_called_linear():
    found = analyze(pylife.parse(SAWTOOTH_177), seconds=600)
    assert (found.kind, found.order) == ("unknown", None)
    assert "rising and falling" in found.evidence


@pytest.mark.parametrize("degrees", [0, 90, 180])
def test_a_growing_ship_is_not_given_the_speed_of_its_tail(degrees):
    found = analyze(pylife.parse(GROWING_SHIP).rotate(degrees), seconds=600)
    assert (found.kind, found.order) == ("grows", 1)
    assert found.speed in (None, "c/2 orthogonal")


def test_a_settled_machine_has_its_final_period():
    machine = lookup("queen-bee-shuttle") | picture("** *.").shift(0, 40) | GLIDER.shift(90, 90)
    found = analyze(machine)
    assert (found.kind, found.lifespan, found.period) == ("settles", 1, 30)


def test_plain_ash_has_a_period_only_where_the_whole_was_watched():
    row = picture("*****")  # becomes four blinkers
    assert (analyze(row).objects, analyze(row).period) == ({"xp2_7": 4}, None)
    whole = analyze(pylife.World(row, topology=pylife.Torus(32, 32)))
    assert (whole.evidence, whole.period) == ("the whole falls into a cycle", 2)


def test_growth_at_an_uneven_rate_is_given_no_order_and_no_gun():
    found = analyze(pylife.parse(SAWTOOTH_177) | lookup("gun").shift(300, -200), seconds=600)
    assert (found.kind, found.order, found.period) == ("grows", None, None)
    assert "uneven rate" in found.evidence
