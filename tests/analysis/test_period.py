"""What analyze says of one period, and of periods too long to wait for."""

import json
from itertools import pairwise
from math import lcm

import pytest
from command import in_process
from reference import step
from samples import GLIDER, picture

import pylife
from pylife import Infinite, Pattern, Rule, Torus, analyze, evolve, lookup

KNIGHTSHIP = "x = 7, y = 4, rule = B013568/S01\nbo4bo$b2ob3o$2o3bo$2bobo!\n"
FLASHING = "B013468/S02"
LETTERS = dict(
    enumerate(["", "ce", "aceikn", "aceijknqry", "aceijknqrtwyz", "aceijknqry", "aceikn", "ce", ""])
)


@pytest.mark.parametrize(
    "name", ["block", "blinker", "pulsar", "koks-galaxy", "lwss", "brians-brain-p3", "wireworld"]
)
def test_against_the_reference(name):
    cells = lookup(name)
    found, phases = analyze(cells), [dict(cells.items())]
    for _ in range(found.period):
        phases.append(step(phases[-1], cells.rule, Infinite()))
    changes = [{at for at in a | b if a.get(at) != b.get(at)} for a, b in pairwise(phases)]
    ever = Pattern(cell for phase in phases[:-1] for cell in phase)
    assert found.heat == sum(map(len, changes)) / found.period
    assert found.volatility == (None if found.speed else len(set().union(*changes)) / len(ever))
    assert (found.min_population, found.max_population) == (
        min(map(len, phases)),
        max(map(len, phases)),
    )
    assert found.envelope == ever.bbox


@pytest.mark.parametrize(
    ("name", "mod"),
    [("block", 1), ("blinker", 1), ("glider", 2), ("beacon", 2), ("tumbler", 7), ("pulsar", 3)],
)
def test_mod(name, mod):
    assert analyze(lookup(name)).mod == mod


def test_mod_on_hexagons():
    found = analyze(Pattern([(0, 0), (1, 0)], rule="B2/SH"))
    assert (found.period, found.mod, found.min_rule) == (2, 2, None)
    found = analyze(Pattern([(0, 0), (1, 1), (2, 0), (2, 1)], rule="B2/S34H"))
    assert (found.period, found.mod) == (4, 2)


def test_the_rules_of_a_glider():
    found = analyze(GLIDER)
    assert (found.min_rule, found.heat) == (Rule("B3aijn/S2ae3jnr"), 4)
    assert found.max_rule == Rule("B2ikn34-r5-n678/S0234-k5678")


@pytest.mark.parametrize(
    "cells",
    [
        lookup("toad"),
        lookup("lwss"),
        lookup("brians-brain-ship"),
        lookup("block").replace(rule=FLASHING),
    ],
    ids=repr,
)
def test_exactly_the_transitions_between_the_least_and_greatest_rule_are_free(cells):
    found = analyze(cells)
    phases = [evolve(cells, age) for age in range(found.period + 1)]
    decay = "/C3" if cells.rule.states > 2 else ""
    names = [
        (side, f"{n}{letter}") for side in (0, 1) for n in LETTERS for letter in LETTERS[n] or [""]
    ]
    tables = {
        name: Rule(f"B{name[1] * (1 - name[0])}/S{name[1] * name[0]}").table for name in names
    }
    free = found.min_rule.table ^ found.max_rule.table
    for toggled in names:
        if toggled == (0, "0"):
            assert not free & tables[toggled]
            continue
        on = [name for name in names if bool(tables[name] & cells.rule.table) != (name == toggled)]
        birth, survive = ("".join(text for side, text in on if side == own) for own in (0, 1))
        rule = Rule(f"B{birth}/S{survive}{decay}")
        later = (evolve(cells, age, rule=rule) for age in range(len(phases)))
        same = all(
            a == b and rule.background(a.epoch) == b.rule.background(b.epoch)
            for a, b in zip(later, phases, strict=True)
        )
        assert same == bool(free & tables[toggled]), toggled


def test_facts_that_do_not_apply():
    on_torus = analyze(GLIDER.replace(topology=Torus(8, 8)))
    assert (on_torus.heat, on_torus.volatility, on_torus.mod, on_torus.min_rule) == (
        4,
        1,
        None,
        None,
    )
    assert analyze(lookup("diehard")).heat is None
    assert analyze(evolve(GLIDER, 50, rule="LifeHistory")).heat == 4


def test_a_crowded_collection_gets_its_period():
    names = "gabriels-p138", "rattlesnake", "queen-bee", "achims-p16", "tumbler", "snacker"
    row, left = Pattern(), 0
    for part in map(lookup, names):
        box = analyze(part).envelope
        row, left = row | part.shift(left - box.x, -box.y), left + box.width + 2
    found = analyze(row)
    assert (found.kind, found.period) == ("oscillator", lcm(138, 11, 30, 16, 14, 9))
    assert (found.proved, found.heat) == (True, None)
    assert evolve(row, found.period) == row


def test_a_collection_that_will_be_disturbed_is_not_an_oscillator():
    row = Pattern(cell for at in range(6) for cell in lookup("pulsar").shift(120 * at, 0))
    assert analyze(row | lookup("lwss").shift(90, 4)).kind == "methuselah"


@pytest.mark.parametrize("given", [4, 8, 4 * 3 * 7, 4 * 10**30])
def test_a_given_period_is_confirmed_and_reduced(given):
    found = analyze(GLIDER, period=given)
    assert (found.kind, found.period, found.displacement) == ("spaceship", 4, (1, 1))
    assert found.name == "glider"


def test_a_given_period_is_the_only_one_tried():
    for cells, period in (GLIDER, 6), (lookup("diehard"), 200), (picture("** *."), 1):
        found = analyze(cells, period=period)
        assert (found.kind, found.period, found.proved) == ("unknown", None, False)
    on_torus = GLIDER.replace(topology=Torus(8, 8))
    assert [analyze(on_torus, period=period).period for period in (4, 64)] == [None, 32]
    with pytest.raises(pylife.ArgumentError, match="period"):
        analyze(GLIDER, period=0)


def test_a_ship_under_a_flashing_background():
    found = analyze(pylife.parse(KNIGHTSHIP))
    assert (found.kind, found.period, found.proved) == ("spaceship", 168, True)
    assert found.speed.endswith("oblique")


def test_the_command():
    data = json.loads(in_process("info", "glider", "--json", "--period", "12").stdout)
    assert (data["period"], data["mod"], data["heat"], data["order"]) == (4, 2, 4, None)
    assert (data["min_rule"], data["envelope"], data["proved"]) == (
        "B3aijn/S2ae3jnr",
        [0, 0, 4, 4],
        True,
    )
    assert "not back after 3 generations" in in_process("info", "glider", "--period", "3").stdout


def relay():
    """Two pentadecathlons that pass a glider to and fro, with period 780."""
    wall = lookup("pentadecathlon")
    return wall | wall.shift(-115, -94) | GLIDER.shift(-28, -20)


def row_of(*names):
    return Pattern(cell for at, name in enumerate(names) for cell in lookup(name).shift(80 * at, 0))


@pytest.mark.parametrize("rule", ["B3/S23", "B3/S23/C2", "R1,C0,S2-3,B3"])
def test_a_collection_with_a_long_period(rule):
    cells = relay() | row_of("gabriels-p138", "rattlesnake", "tumbler", "snacker").shift(90, 0)
    found = analyze(cells, rule, seconds=250)
    assert (found.kind, found.period) == ("oscillator", lcm(780, 138, 11, 14, 9))
    assert evolve(cells, found.period) == cells


def test_a_collection_with_a_part_that_starts_late():
    row = row_of("gabriels-p138", "rattlesnake", "tumbler", "snacker", "pi-heptomino")
    found = analyze(row | relay().shift(-90, 0), seconds=250)
    assert (found.kind, found.lifespan) == ("methuselah", 173)
    assert found.period == lcm(780, 138, 11, 14, 9)


@pytest.mark.parametrize("ships", [0, 2])
def test_a_blocked_gun_settles_when_its_stream_is_whole(ships):
    blocked = lookup("gun") | lookup("eater-1").shift(113, 100)
    world, phases = pylife.World(blocked), []
    while len(phases) < 30 or phases[-30] != world.cells:
        phases.append(world.cells)
        world.step()
    leaving = Pattern(cell for at in range(ships) for cell in lookup("lwss").shift(-50, -30 * at))
    field = row_of(*["pulsar"] * 5).shift(200, 0)
    found = analyze(blocked | field | leaving)
    assert (found.kind, found.lifespan, found.proved) == ("methuselah", len(phases) - 30, True)
    assert found.final_population == evolve(blocked | field | leaving, found.lifespan).population


def test_a_rare_oscillator_is_still_named_among_what_is_left():
    found = analyze(lookup("gabriels-p138") | GLIDER.shift(60, 60))
    assert sorted(found.names.values()) == ["gabriels-p138", "glider"]
