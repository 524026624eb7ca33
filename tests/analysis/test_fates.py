import itertools
import threading

import plain_settler
import pytest
from samples import GLIDER, picture

import pylife
from pylife import Pattern, Rule, Torus, World, analyze, fates, lookup, soup

ASYMMETRIC = Rule(birth={3}, survive={2, 3}, neighborhood=Rule("Life").neighborhood[1:])


@pytest.mark.parametrize(
    ("rule", "count"),
    [
        ("Life", 60),
        ("HighLife", 20),
        ("B3/S2-i34q", 20),
        ("Day & Night", 15),
        ("B36/S125", 15),
        ("B2/S34H", 20),
        ("B3/S12V", 10),
        (ASYMMETRIC, 20),
    ],
    ids=str,
)
def test_soups_end_as_the_plain_settler_says(rule, count):
    soups = [soup(16, 16, seed=seed) for seed in range(count)]
    for seed, fate in enumerate(fates(soups, rule)):
        found = fate.lifespan, fate.final_population, fate.objects
        assert found == plain_settler.settle(soups[seed], Rule(rule)), seed


def test_gliders_that_meet_late_or_graze_things_end_as_the_plain_settler_says():
    targets = (
        GLIDER.rotate(180),
        GLIDER.rotate(90).shift(0, -300),
        lookup("blinker"),
        lookup("lwss"),
    )
    patterns = [
        GLIDER | target.shift(300 + lane, 300) for target in targets for lane in range(-9, 9)
    ]
    for fate in fates(patterns):
        found = fate.lifespan, fate.final_population, fate.objects
        assert found == plain_settler.settle(fate.pattern, Rule("Life"))


@pytest.mark.parametrize("distance", [700, 1490, 1700, 5000])
def test_patterns_at_and_past_the_edge_of_the_board(distance):
    pattern = lookup("r-pentomino") | lookup("r-pentomino").shift(distance, 7)
    (fate,) = fates([pattern])
    assert (fate.lifespan, fate.final_population, fate.objects) == plain_settler.settle(
        pattern, Rule("Life")
    )


@pytest.mark.parametrize("rule", ["B2/S345/8", "23/3/3", "R2,C2,S5-9,B7-8", "R2,C3,S4-7,B6-7,NN"])
def test_the_lifespan_under_wider_rules_and_more_states(rule):
    soups = [soup(7, 7, seed=seed) for seed in range(8)]
    settled = [fate for fate in fates(soups, rule, generations=500) if fate.settled]
    assert settled
    for fate in settled:
        world = World(fate.pattern, rule)
        world.step(fate.lifespan)
        assert world.population == fate.final_population
        things = pylife.objects(pylife.evolve(world.cells, 2000))
        parts = [World(thing.cells) for thing in things]
        whole = pylife.evolve(world.cells, 2100)
        for part in parts:
            part.step(100)
        assert (
            Pattern({cell: state for part in parts for cell, state in part.cells.items()}) == whole
        )


def test_fates_are_those_that_analyze_gives():
    names = "r-pentomino", "diehard", "acorn"
    for fate, found in zip(
        fates(map(lookup, names)), map(analyze, map(lookup, names)), strict=True
    ):
        assert fate[1:] == (True, found.lifespan, found.final_population, found.objects)


def test_what_starts_settled_and_what_never_settles():
    block, nothing, gun = fates(
        [lookup("block"), [], lookup("gosper-glider-gun")], generations=2000
    )
    assert block[1:] == (True, 0, 4, {"xs4_33": 1})
    assert nothing[1:] == (True, 0, 0, {})
    assert gun[1:] == (False, None, None, {})


def test_what_outlasts_the_first_run():
    marked = Pattern(dict.fromkeys(lookup("rabbits"), 1) | {(-9, -9): 2})
    rabbits, gun, blocked = fates(
        [marked, lookup("gun"), lookup("gun") | lookup("eater-1").shift(113, 100)], "LifeHistory"
    )
    assert rabbits[:4] == (marked, True, 17_331, 1744)
    assert (gun.settled, blocked.settled, blocked.lifespan) == (False, True, 353)


def test_each_pattern_has_its_own_rule_and_history_has_its_live_cells():
    line = picture("***")
    marked = pylife.parse("x = 0, y = 0, rule = LifeHistory\nACE2B$5D!")
    found = fates([line, line.replace(rule="B/S012345678"), marked, World(line)])
    assert [fate.objects for fate in found] == [
        {"xp2_7": 1},
        {"xs3_7": 1},
        {"xp2_7": 1},
        {"xp2_7": 1},
    ]


def test_an_endless_supply_is_read_only_a_little_ahead_and_leaves_no_threads():
    threads, numbers = threading.active_count(), itertools.count()
    stream = fates((soup(5, 5, seed=seed) for seed in numbers), threads=3)
    first = list(itertools.islice(stream, 3000))
    stream.close()
    assert [fate.pattern for fate in first] == [soup(5, 5, seed=seed) for seed in range(3000)]
    assert next(numbers) < 8000
    assert threading.active_count() == threads


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        (GLIDER.replace(topology=Torus(9, 9)), "on the plane"),
        (GLIDER.replace(rule="B03/S23"), "without B0"),
        (Pattern({(0, 0): 2}), "state 2"),
        ("glider", "lookup"),
    ],
)
def test_a_bad_pattern_is_refused_after_the_fates_of_those_before_it(bad, message):
    found = []
    with pytest.raises(pylife.LifeError, match=message):
        found.extend(fates([GLIDER] * 50 + [bad]))
    assert len(found) == 50


def field_of(pattern, doublings):
    for step in (40 << doubling for doubling in range(doublings)):
        pattern |= pattern.shift(step, 0)
        pattern |= pattern.shift(0, step)
    return pattern


def test_a_large_pattern_may_gain_cells_in_proportion():
    (fate,) = fates([field_of(lookup("pentadecathlon"), 6)])
    assert fate[1:] == (True, 0, 12 * 4096, {"xp15_4r4z4r4": 4096})


def test_patterns_too_vast_to_take_apart_have_fates_and_so_do_their_neighbours():
    vast, wide = field_of(lookup("block"), 20), GLIDER | lookup("r-pentomino").shift(2**70, 0)
    found = list(fates([GLIDER] * 20 + [vast, wide, GLIDER]))
    assert [fate[1:] for fate in found[19:]] == [
        (True, 0, 5, {"xq4_153": 1}),
        (True, 0, 4 * 4**20, {}),
        (True, 1103, 121, {}),
        (True, 0, 5, {"xq4_153": 1}),
    ]


def test_one_pattern_is_not_many():
    with pytest.raises(pylife.ArgumentError, match="analyze"):
        fates(GLIDER)


def test_each_pattern_runs_under_its_own_rule():
    rules = ["Life"] * 30 + ["B3/S"] * 7 + ["Life", "B3/S"] * 5
    found = pylife.fates(pylife.lookup("block").replace(rule=rule) for rule in rules)
    assert [fate.final_population for fate in found] == [4 * (rule == "Life") for rule in rules]


@pytest.mark.parametrize("generations", [1, 20, 100, 1000])
def test_a_short_run_still_sees_what_has_settled(generations):
    periodic = ("still life", "oscillator", "spaceship")
    seeds = [seed for seed in pylife.Registry().seeds if seed.kind in periodic and not seed.rule]
    patterns = [seed.pattern() for seed in seeds if seed.period <= max(64, generations // 8)]
    patterns += [soup(8, 8, seed=seed) for seed in range(400)]
    early = [fate for fate in fates(patterns) if fate.settled and fate.lifespan <= generations]
    assert len(early) > 100
    assert list(fates([fate.pattern for fate in early], generations=generations)) == early


def test_a_short_analysis_sees_that_too():
    parting = lookup("pentadecathlon") | GLIDER.shift(30, 30) | GLIDER.rotate(180).shift(-30, -30)
    found = analyze(parting, generations=10)
    assert (found.lifespan, found.objects) == (0, {"xq4_153": 2, "xp15_4r4z4r4": 1})
