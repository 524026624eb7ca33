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
    found = analyze(lookup("replicator") | lookup("block").shift(300, -300))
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
