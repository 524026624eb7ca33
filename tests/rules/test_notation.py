import pickle

import numpy as np
import pytest
import reference
from command import in_process

from pylife import Batch, Bounded, GridError, Infinite, Torus, World, evolve, soup
from pylife.errors import ArgumentError, RuleError
from pylife.rules.names import BUILT_IN
from pylife.rules.rule import Rule

KNIGHT = [(1, 2), (2, 1), (-1, 2), (-2, 1), (1, -2), (2, -1), (-1, -2), (-2, -1)]
LIFE_MAP = (
    "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA"
)
BOSCO = "R5,C0,M1,S34..58,B34..45,NM"
SPELLINGS = {
    "B3/S23": [
        *("b3s23", "S23/B3", "s23b3", "23/3", "B3 / S322", "B3_S23", "23/3/2", "conway"),
        *(LIFE_MAP, LIFE_MAP + "==", "R1,C0,M1,S3..4,B3..3,NC", "B3/S2aceikn3"),
    ],
    "B2/S": ["/2", "B2", "seeds"],
    "B/S": ["/", "B/SV"],
    "B3678/S34678": ["Day and Night", "day&night"],
    "B13/S012V": ["012/13v", "R1,C2,S0-2,B1,3,NN"],
    "B2/S34H": ["34/2h"],
    "B2-a/S12": ["B2ceikn/S12", "b2nkiec_s1ce2"],
    "345/2/4": ["B2/S345/4", "B2/S345/C4", "B2/S345/G4", "g4b2s345", "StarWars"],
    "12/2/4H": ["B2/S12/4H", "B2/S12H/4"],
    "12-a3/2-i3i/4": ["B2-i3i/S12-a3/C4"],
    "MAPGAFCKA": ["MAPGAFCKA=="],
    "MAPIAx5PqIHBBGEAUFKIbDAOA": ["MAPIAx5PqIHBBGEAUFKIbDAOA=="],
    "MAPIAx5PqIHBBGEAUFKIbDAOA/4": ["MAPIAx5PqIHBBGEAUFKIbDAOA==/4"],
    BOSCO: [
        "5,34,45,34,58",
        "R5,C2,S33-57,B34-45",
        "r5,c1,m0,s33..57,b34..45,nm",
        "bosco",
        "r5b34t45s34t58",
    ],
    "R2,C0,M1,S10..19,B4..4,NM": ["r2b4t4s10t19"],
    "R2,C4,M1,S10..19,B4..4,NM": ["g4r2b4t4s10t19"],
    "R2,C2,S0,2-3,B1,24": ["r2b800001s000006z"],
    "R2,C0,M0,S3..8,B0..3,NM": ["R2,C0,M1,S4..9,B0..3,NM", "R2,C2,S3-8,B0-3"],
    "R2,C2,S2,4-5,B3,6-7,NN": ["R2,C0,S4,5,2,B3,6-7,NN,"],
    "R2,C3,S,B3": ["R2,C3,S,B3,", "R2,C3,M1,S0..0,B3..3,NM"],
    "R2,C2,S2,B3,N+": ["r2,c0,m1,s3..3,b3..3,n+", "R2,C2,S2,B3,N@213c84"],
    "R2,C2,S2-4,B3,N@8918a1": ["R2,C2,S3-5,B3,NW1000100100011100010100001"],
    "R2,C2,S2-4,B3,N@8918a1H": [],
    "R2,C2,S24-48,B30-40,NG": ["R2,C2,M1,S25..49,B30..40,NG"],
    "R1,C4,S6-20,B9-15,NW121202121,0123": ["R1,C4,S6-20,B9-15,NW010201020002010201,0123"],
    "W30": ["w30"],
    "B3/S234c": ["Conway++", "conway ++"],
    "B3/S2-ei3": ["Conway--"],
    "LifeHistory": ["B3/S23History", "lifehistory", "23/3 History", "AntiLifeHistory", "History"],
    "B36/S23Super": ["b36s23super", "HighLifeSuper"],
    "B2/S34HHistory": ["34/2hhistory"],
    "MAPIAx5PqIHBBGEAUFKIbDAOAHistory": [],
    "B/SVHistory": [],
    "R1,C3,M1,S3..3,B0..1,NM": ["R1,C3,S2,B0-1"],
}


@pytest.mark.parametrize("canonical", SPELLINGS)
def test_equal_rules_are_spelled_one_way(canonical):
    for text in [canonical, *SPELLINGS[canonical]]:
        assert str(Rule(text)) == canonical, text
        assert {Rule(text)} == {Rule(canonical)}


@pytest.mark.parametrize(("name", "spelling"), [(known.name, known.rule) for known in BUILT_IN])
def test_named_rules_know_their_names(name, spelling):
    assert (Rule(name.upper()).notation, Rule(spelling).name) == (spelling, name)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("323", "separate birth from survival"),
        ("B39/S23", "count 9"),
        ("B25/S1V", "count 5"),
        ("B2z/S23", "letter z cannot follow 2"),
        ("B2-/S23", "letters must follow"),
        ("B3/B2", "twice"),
        ("B3/S23?", "malformed"),
        ("B2a/S34H", "takes omp"),
        ("B2a/S3V", "isotropic"),
        ("B4/S345L", "triangular"),
        ("23/03/3", "B0"),
        ("23/3/257", "not 257"),
        ("MAPARYXfhZo", "length"),
        ("R501,C0,S1,B1", "range must be"),
        ("R2,C0,S5-3,B1", "reversed"),
        ("R2,C0,S25,B1", "count 25"),
        ("R2,C0,S2,B1,NL", "triangular"),
        ("R1,C0,S2,B1,N@ffL", "triangular"),
        ("R2,C0,S2,B1,NQ", "no neighbourhood 'NQ'"),
        ("R2,C0,S2,B1,N@ff", "needs 6 digits"),
        ("R1,C0,S2,B1,NW11", "needs 9 or 18 digits"),
        ("R1,C3,S2,B1,NW111101111,01", "3 states, but weights for 2"),
        ("R51,C0,S2,B1,NG", "from 1 to 50"),
        ("B3/S23:T20,20", "Torus"),
        ("HihgLife", "did you mean HighLife"),
        ("Bugs", "ambiguous.*Bosco's Rule.*B3567/S15678"),
        *((name, "unknown name") for name in ("Life+", "Life-", "Conway+", "Life*", "Life\u00b2")),
        ("LifeInvestigator", "Investigator rules are not supported"),
        ("JvN29", "JvN.*no JvN29.rule in"),
        ("W31", "even number"),
        ("B03/S23History", "flashes"),
        ("345/2/4History", "two states and range 1"),
        ("LifeHistoryHistory", "two states and range 1"),
        ("\x1b[2J", r"'\\x1b\[2J'"),
    ],
)
def test_bad_rules_are_refused_with_the_cause(text, message):
    with pytest.raises(RuleError, match=message):
        Rule(text)


@pytest.mark.parametrize(
    ("arguments", "error"),
    [
        ({}, ArgumentError),
        ({"birth": 3}, ArgumentError),
        ({"birth": {9}}, RuleError),
        ({"birth": {-1}}, RuleError),
        ({"birth": {1}, "states": 1}, RuleError),
        ({"birth": {1}, "neighborhood": [(8, 0)]}, RuleError),
        ({"birth": {0}, "neighborhood": []}, RuleError),
    ],
)
def test_bad_arguments_are_refused(arguments, error):
    with pytest.raises(error):
        Rule(**arguments)


def test_custom_offsets_take_a_notation_where_one_fits():
    square = [(dx, dy) for dx in range(-5, 6) for dy in range(-5, 6)]
    assert str(Rule(birth=range(34, 46), survive=range(34, 59), neighborhood=square)) == BOSCO
    drift = Rule(birth={1}, survive={1}, neighborhood=[(1, 0)])
    assert (drift.shape, drift.neighborhood, Rule(str(drift))) == (None, ((1, 0),), drift)
    knight = Rule(birth={3}, survive={2, 3}, neighborhood=KNIGHT)
    assert (knight.notation, knight.table, knight.range) == (None, None, 2)
    assert str(knight) == "R2,C2,S2-3,B3,N@54422a"
    assert eval(repr(knight)) == knight != Rule("Life")


def test_a_wide_spelling_of_a_near_rule_runs_as_that_rule():
    rule = Rule("R2,C2,S2-3,B3,N@0399c0")
    assert (rule, rule.range, rule.kind.method) == (Rule("Life"), 1, "circuit")


def test_a_one_dimensional_rule_needs_rows_to_draw_in():
    for attempt in (
        lambda: World([(3, 0)], "W30", Torus(9, 1)),
        lambda: World([(3, 0)], "W30History", Bounded(None, 1)),
        lambda: evolve([[0, 0, 1, 0, 0]], rule="W30"),
        lambda: Batch([[[0, 1, 0]]], "W110"),
        lambda: Batch([[[0, 1, 0]]] * 2, ["Life", "W110"]),
    ):
        with pytest.raises(GridError, match="more than one cell high"):
            attempt()
    assert evolve([[0, 1, 0], [0, 0, 0]], rule="W30")[1].tolist() == [1, 1, 1]


def test_neighborhoods_have_their_sizes():
    sizes = [len(Rule(f"R4,C0,S,B1,N{shape}").neighborhood) for shape in "MNC2+X*#BDHA3G"]
    assert sizes == [80, 40, 68, 48, 16, 16, 32, 32, 40, 40, 60, 24, 12, 81]


@pytest.mark.parametrize(
    ("text", "count"),
    [
        *((text, 8) for text in ("Life", "B2-a/S12", "B1/SV", BOSCO, "LifeSuper", "R9,C2,S,B1,NG")),
        *((text, 12) for text in ("B2/S34H", "R3,C2,S2,B1,NA", "B2/S34HHistory")),
        ("R9,C2,S2,B1,N3", 6),
        ("W90", 2),
        ("W30", 1),
        ("W60", 1),
        ("R2,C2,S2-4,B3,N@8918a1", 1),
    ],
)
def test_symmetries_commute_with_stepping(text, count):
    def step(cells):
        return set(reference.step(dict.fromkeys(cells, 1), rule, Infinite()))

    rule, cells = Rule(text), set(soup(4, 4, seed=1))
    assert (len(set(rule.symmetries)), rule.symmetries[0]) == (count, (1, 0, 0, 1))
    assert rule.hexagonal == (count % 3 == 0)
    for xx, xy, yx, yy in rule.symmetries[: 2 if rule.range > 4 else None]:
        before, after = (
            {(xx * x + xy * y, yx * x + yy * y) for x, y in each} for each in (cells, step(cells))
        )
        assert step(before) == after


def test_the_background_follows_the_rule():
    rules = [
        Rule(text) for text in ("Life", "B013/S123", "AntiLife", "R2,C2,S2,B0", "R2,C2,S24,B0")
    ]
    assert [(rule.background(4), rule.background(7)) for rule in rules] == [
        *((0, 0), (0, 1), (1, 1), (0, 1), (1, 1))
    ]


@pytest.mark.parametrize("text", [text for text in SPELLINGS if Rule(text).table])
def test_the_table_agrees_with_next_state(text):
    rule = Rule(text)
    for block in range(512):
        neighbors = [bool(block >> (3 * dy + dx + 4) & 1) for dx, dy in rule.neighborhood]
        assert (rule.next_state(block >> 4 & 1, neighbors) == 1) == rule.table >> block & 1


def test_cells_decay_through_the_states():
    assert [Rule("345/2/4").next_state(state, [False] * 8) for state in range(4)] == [0, 2, 3, 0]


def test_what_engines_read():
    assert [Rule(text).shape for text in ("Life", "B1/SV", "B2/SH", "B2a/S", BOSCO)] == [
        *("moore", "von_neumann", "hexagonal", None, None)
    ]
    assert (Rule(BOSCO).birth, Rule(BOSCO).survive) == ({*range(34, 46)}, {*range(33, 58)})
    assert (Rule("Life").survive, Rule("B2a/S").survive) == ({2, 3}, None)
    assert Rule("AntiLife").births_from_nothing
    assert not Rule("Life").births_from_nothing


def test_rules_are_immutable_and_picklable():
    rule = Rule(birth={3}, survive={2, 3}, neighborhood=KNIGHT, states=3)
    assert pickle.loads(pickle.dumps(rule)) == rule == Rule(rule)
    with pytest.raises(AttributeError):
        rule.birth = {2}


@pytest.mark.parametrize("text", SPELLINGS)
def test_pickles_hold_plain_data(text):
    data = pickle.dumps(rule := Rule(text))
    assert (pickle.loads(data), data.count(b"pylife")) == (rule, 1)


RING = [(0, -1), (1, 0), (1, 1), (0, 1), (-1, 0), (-1, -1)]


@pytest.mark.parametrize(
    ("letters", "example"),
    {
        "2o": "110000",
        "2m": "101000",
        "2p": "100100",
        "3o": "111000",
        "3m": "110100",
        "3p": "101010",
        "4o": "001111",
        "4m": "010111",
        "4p": "011011",
    }.items(),
)
def test_each_hexagonal_letter_is_the_turns_and_mirrors_of_one_ring(letters, example):
    rule, others = Rule(f"B{letters}/SH"), Rule(f"B{letters[0]}-{letters[1]}/SH")
    turns = {(ring * 2)[at : at + 6] for ring in (example, example[::-1]) for at in range(6)}
    for ring in (f"{bits:06b}" for bits in range(64)):
        cells = [at for at, bit in zip(RING, ring, strict=True) if bit == "1"]
        assert World([*cells, (1, -1)], rule).next_generation()[0, 0] == (ring in turns)
        in_others = ring not in turns and len(cells) == int(letters[0])
        assert World(cells, others).next_generation()[0, 0] == in_others
    assert (str(rule), rule.hexagonal, len(rule.symmetries)) == (f"B{letters}/SH", True, 12)


def test_isotropic_hexagonal_rules_are_spelled_as_they_are_read():
    for text in "B2o/S2m34H", "2m34/2o/5H", "B2o/S2m34HHistory":
        assert Rule(str(Rule(text))) == Rule(text)
    assert str(Rule("b2-mp/s2m3omp4h")) == "B2o/S2m34H"
    assert Rule("B2omp/S34H") == Rule("B2/S34H")


@pytest.mark.parametrize("number", range(256))
def test_an_elementary_rule_steps_each_row_as_a_ring(number):
    rows = np.random.default_rng(number).integers(0, 2, (3, 17))
    expected = number >> (4 * np.roll(rows, 1, 1) + 2 * rows + np.roll(rows, -1, 1)) & 1
    rule = Rule.elementary(number)
    assert (evolve(rows, rule=rule) == expected).all()
    assert evolve(rows[0], rule=rule).tolist() == expected[0].tolist()
    assert Rule(str(rule)) == rule


@pytest.mark.parametrize("name", ["30", "Rule 30", "W30"])
def test_rule_30_shows_its_triangle(name):
    shown = in_process("run", "--rule", name, "-g", 2, "--renderer", "ascii").stdout
    assert [line.strip(". ") for line in shown.split() if "*" in line][-3:] == ["*", "***", "**..*"]
    assert Rule("Rule 30") == Rule("W30")
