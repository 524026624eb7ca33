import pytest
from samples import GLIDER, picture

import pylife
from pylife import Pattern, Torus, World, analyze, lookup
from pylife.analysis.ash import Separator


@pytest.mark.parametrize(
    ("name", "code", "speed"),
    [
        ("glider", "xq4_153", "c/4 diagonal"),
        ("lwss", "xq4_6frc", "c/2 orthogonal"),
        ("mwss", "xq4_27dee6", "c/2 orthogonal"),
        ("pentadecathlon", "xp15_4r4z4r4", None),
        ("blinker", "xp2_7", None),
        ("block", "xs4_33", None),
    ],
)
def test_objects_are_known_in_any_phase_place_and_orientation(name, code, speed):
    world = World(Pattern(set(lookup(name).rotate(90).flip().shift(-(10**20), 7))))
    world.step(3)
    found = analyze(world)
    assert (found.apgcode, found.name, found.speed, found.lifespan) == (code, name, speed, None)


@pytest.mark.parametrize(
    ("name", "kind", "lifespan", "population"),
    [
        ("r-pentomino", "methuselah", 1103, 116),
        ("acorn", "methuselah", 5206, 633),
        ("diehard", "dies", 130, 0),
    ],
)
def test_methuselahs(name, kind, lifespan, population):
    found = analyze(lookup(name))
    assert (found.kind, found.lifespan, found.final_population) == (kind, lifespan, population)
    assert (found.period, found.apgcode) == (None, None)


def test_what_the_r_pentomino_leaves():
    found = analyze(lookup("r-pentomino"))
    named = {found.names[code]: count for code, count in found.objects.items()}
    assert named == {
        "block": 8,
        "glider": 6,
        "blinker": 4,
        "beehive": 4,
        "loaf": 1,
        "boat": 1,
        "ship": 1,
    }


def test_a_collision_to_come_is_not_called_settled():
    doomed = GLIDER | lookup("block").shift(3001, 3000)
    found = analyze(doomed)
    assert found.lifespan > 11_900
    assert "xq4_153" not in found.objects
    assert analyze(doomed, generations=5000).kind == "unknown"


def test_a_gun_that_will_be_blocked_or_destroyed_does_not_grow():
    gun = lookup("gosper-glider-gun")
    assert (analyze(gun).kind, analyze(gun).period, analyze(gun).growth) == ("grows", 30, 5)
    sinking = gun | lookup("lwss").shift(10**6, 2)
    assert analyze(lookup("lwss")).displacement[0] < 0
    assert analyze(sinking, generations=9000).kind == "unknown"


def test_separate_oscillators_make_one_of_their_common_period():
    names = "pentadecathlon", "figure-eight", "queen-bee-shuttle", "tumbler"
    row = Pattern(cell for at, name in enumerate(names) for cell in lookup(name).shift(60 * at, 0))
    assert (analyze(row).kind, analyze(row).period) == ("oscillator", 840)


def test_other_rules_grids_and_edge_cases():
    assert (analyze(Pattern()).kind, analyze(Pattern()).lifespan) == ("dies", 0)
    on_torus = analyze(GLIDER.replace(topology=Torus(8, 8)))
    assert (on_torus.kind, on_torus.period, on_torus.apgcode) == ("oscillator", 32, None)
    crashed = analyze(GLIDER.replace(topology=pylife.Bounded(8, 8)))
    assert (crashed.kind, crashed.final_population) == ("methuselah", 4)
    assert analyze(pylife.soup(9, 9, seed=1), "Seeds", generations=300).kind == "unknown"
    assert analyze(lookup("acorn"), seconds=0).kind == "unknown"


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
    ],
)
def test_ash_is_split_as_catagolue_does(pattern, codes):
    separator = Separator(pylife.Rule("Life"))
    for generation in World(pattern).generations(15):
        assert (
            separator.settle(separator.start(generation.cells._tree), 5000, 1000).apgcodes == codes
        )


@pytest.mark.parametrize("rule", ["Life", "HighLife", "B3/S2-i34q", "Day & Night", "B36/S125"])
def test_settled_ash_really_is_the_whole_future(rule):
    separator = Separator(pylife.Rule(rule))
    for seed in range(80):
        start = pylife.soup(16, 16, seed=seed)
        ash = separator.settle(separator.start(start._tree), 50_000, 20_000)
        world = World(start, rule)
        world.step(ash.epoch + 3001)
        assert world.cells == ash.at(world.epoch), seed
