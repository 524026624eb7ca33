import pytest
from samples import GLIDER, picture

import pylife
from pylife import Pattern, Torus, World, analyze, lookup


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
    assert analyze(doomed | lookup("tub").shift(-9, 0), generations=5000).kind == "unknown"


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
    assert (crashed.kind, crashed.final_population) == ("settles", 4)
    assert analyze(pylife.soup(9, 9, seed=1), "Seeds", generations=300).kind == "unknown"
    assert analyze(lookup("acorn"), seconds=0).kind == "unknown"


def test_only_a_long_life_makes_a_methuselah():
    pre_block = analyze(picture("** *."))
    assert (pre_block.kind, pre_block.lifespan, pre_block.objects) == ("settles", 1, {"xs4_33": 1})
    apart = analyze(GLIDER | GLIDER.flip().shift(-20, 0))
    assert (apart.kind, apart.lifespan, apart.objects) == ("settles", 0, {"xq4_153": 2})


@pytest.mark.parametrize(
    ("side", "code"), [(60, "xs1600_"), (159, "ov_s11236"), (2004, "ov_s1784896")]
)
def test_a_field_of_blocks(side, code):
    row = Pattern((x, y) for x in range(side) for y in (0, 1) if x % 3 < 2)
    field = row
    for y in range(3, side, 3):
        field |= row.shift(0, y)
    found = analyze(field)
    assert found.kind == "still life"
    assert found.apgcode.startswith(code)


def test_a_worlds_memory_limit_holds():
    world = World(pylife.soup(300, 300, seed=1), max_memory=1_000_000)
    with pytest.raises(pylife.OutOfMemoryError):
        analyze(world)


def test_progress_can_cancel():
    calls = []

    def cancel_later():
        calls.append(1)
        if len(calls) == 4:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        analyze(pylife.soup(14, 14, seed=1), "Seeds", progress=cancel_later)
    assert analyze(picture("** *."), "Seeds", generations=64).kind == "unknown"


@pytest.mark.parametrize("age", [10**15, 10**30])
def test_ash_of_any_width_settles(age):
    found = analyze(pylife.evolve(lookup("acorn"), age), seconds=600)
    assert (found.kind, found.lifespan, found.final_population) == ("settles", 0, 633)


def test_patterns_too_vast_for_a_settler():
    apart = analyze(lookup("block") | lookup("blinker").shift(10**30, 0))
    assert (apart.kind, apart.period) == ("oscillator", 2)
    old_gun = analyze(pylife.evolve(lookup("gun"), 10**9), seconds=600)
    assert (old_gun.kind, old_gun.order) == ("grows", 1)


@pytest.mark.parametrize("seed", [2, 3, 7])
def test_hashlife_and_the_settler_agree_on_a_large_soup(seed):
    cells = pylife.soup(120, 120, seed=seed)
    (fate,) = pylife.fates([cells], generations=8192)
    found = analyze(cells, seconds=600)
    assert found.lifespan > 2048  # by when it has gone to HashLife
    assert (found.lifespan, found.final_population, found.objects) == fate[2:]


def test_text_is_not_a_pattern():
    with pytest.raises(pylife.ArgumentError, match="lookup"):
        analyze("glider")
