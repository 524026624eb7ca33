"""What PATTERN may be, and what a near miss leads to."""

import json

import pytest
from command import in_process
from samples import GLIDER

import pylife


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def cells_of(*words):
    done = in_process("step", "-g", 0, *words)
    assert done.stderr == ""
    return pylife.parse(done.stdout)


@pytest.mark.parametrize(
    "words",
    [
        ["bo$2bo$3o!"],
        ["bo$2bo$3o"],
        ["x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!"],
        ["x", "=", "3,", "y", "=", "3", "bo$2bo$3o!"],
        [".O.\n..O\nOOO"],
        ["Glider!"],
    ],
)
def test_a_pattern_may_be_text(words):
    assert cells_of(*words) == GLIDER


def test_a_name_may_be_several_words():
    gun = pylife.lookup("gosper-glider-gun")
    assert cells_of("gosper", "glider", "gun") == gun
    in_process("convert", "gosper", "glider", "gun", "gun.mc")
    assert pylife.read("gun.mc") == gun


def test_rle_that_the_shell_has_eaten_is_pointed_out():
    assert "single quotes" in in_process("step", "boboo!").stderr


def test_a_second_pattern_is_pointed_out(tmp_path):
    (tmp_path / "two.rle").write_text(2 * pylife.to_text(GLIDER))
    done = in_process("step", "two.rle", "-g", 0)
    assert pylife.parse(done.stdout) == GLIDER
    assert done.stderr.startswith("pylife: two.rle: only the first pattern")


def test_a_refused_grid_gets_an_example_that_works():
    _, *example = in_process("step", "-", input=b"XO\nOX\nXX", status=2).stderr.splitlines()
    assert pylife.parse("\n".join(example)) == GLIDER


def test_a_hashed_soup_is_replayed_on_the_plane():
    soup = cells_of("hashed-soup", "--seed", "k_abc123", "--option", "symmetry=D8_1")
    assert (soup, soup.topology) == (pylife.hashed_soup("k_abc123", "D8_1"), None)
    assert pylife.lookup("hashed-soup", seed="k_abc123") == pylife.hashed_soup("k_abc123")
    facts = json.loads(in_process("info", "hashed-soup", "--seed", "007", "--json").stdout)
    assert facts["population"] == pylife.hashed_soup("007").population


def test_a_rule_file_also_serves_a_pattern_that_names_it(tmp_path):
    (tmp_path / "my:rules").mkdir()
    (tmp_path / "tables").mkdir()
    table = (
        "@RULE Fade\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n1,0,0,0,0,2\n"
    )
    for folder in ("my:rules", "tables"):
        (tmp_path / folder / "Fade.rule").write_text(table)
    (tmp_path / "dot.rle").write_text("x = 1, y = 1, rule = Fade\nA!")
    for pattern, rule in (("o!", "my:rules/Fade.rule"), ("dot.rle", "tables/Fade.rule:T9,9")):
        stepped = pylife.parse(in_process("step", pattern, "--rule", rule).stdout)
        assert [state for _, state in stepped.items()] == [2]


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("paly", "did you mean `pylife play`?"),
        ("stpe glider", "`pylife step glider`"),
        ("glider play", "`pylife play glider`"),
        ("glider --speed 3", "--delay"),
        ("--width 80", "--size"),
        ("step glider --speed 3", "No such option"),
        ("step glider 100", "-g 100"),
        ("step glider out.rle", "-o out.rle"),
        ("convert glider y.png", "`pylife run glider -o y.png`"),
        ("step glider -o y.gif", "`pylife run glider -o y.gif`"),
        ("glider -o y.gif --option cellsize=3", "of gif; did you mean cell_size?"),
        ("soup --option densty=0.3", "did you mean density?"),
        ("soup --seed x", "whole number"),
        ("glider -g 1e9 --every 1e6 -o y.gif --option alive=rgb(300,0,0)", "rgb(300,0,0)"),
        ("convert glider -o y.rle", "`pylife convert IN OUT`"),
        ("step https://example.com/glider.rle", "does not download"),
        ("step glider --size 2", "2x2 torus"),
        ("glider --view 1,2,3", "X,Y,W,H"),
    ],
)
def test_a_near_miss_leads_to_what_was_meant(line, advice):
    done = in_process(*line.split(), status=2)
    assert (done.stdout, done.stderr.count("\n")) == ("", 1)
    assert advice in done.stderr


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("help", "--help"), ("help step", "step -h"), ("list", "patterns"), ("list rules", "rules")],
)
def test_help_and_list_do_what_was_meant(typed, meant):
    assert in_process(*typed.split()).stdout == in_process(*meant.split()).stdout


def test_a_misspelt_file_is_pointed_out():
    pylife.write(GLIDER, "mine.rle")
    assert "did you mean mine.rle?" in in_process("step", "mine.rel", status=2).stderr


def test_a_grid_of_states_is_converted_under_a_rule():
    saved = pylife.parse(in_process("convert", "0,1,2,3\n3,0,0,0", "-", "--rule", "/2/4").stdout)
    assert (saved[3, 0], saved.rule) == (3, pylife.Rule("/2/4"))


def test_a_dash_is_standard_output():
    assert cells_of("glider", "-o", "-") == GLIDER


def test_a_view_frames_the_run():
    shown = in_process("glider", "--view", "-1,1,5,3", "-g", 0).stdout
    assert shown.split()[-3:] == ["...*.", ".***.", "....."]


def test_the_rule_option_gives_states_to_a_file_that_names_no_rule():
    assert cells_of("B2AC!", "--rule", "WireWorld") == pylife.Pattern.from_array([[2, 1, 1, 3]])


def test_an_option_says_which_colour_of_an_image_is_alive(tmp_path):
    (tmp_path / "soup.pgm").write_text("P2 3 3 9  0 9 0  0 0 9  9 9 9\n")
    assert "--option alive=white" in in_process("step", "-g", 0, "soup.pgm", status=None).stderr
    (tmp_path / "dot.pgm").write_text("P2 5 1 9  0 0 9 0 0\n")
    assert "O" in in_process("run", "dot.pgm", "-g", 0, "--option", "alive=O").stdout
    white = "--option", "alive=white"
    assert cells_of("soup.pgm", *white) == GLIDER
    assert pylife.parse(in_process("convert", "soup.pgm", "-", *white).stdout) == GLIDER
    assert ".*.\n..*\n***" in in_process("run", "soup.pgm", "-g", 0, *white).stdout


@pytest.mark.parametrize(("rule", "warns"), [("Life", False), ("Seeds", True)])
@pytest.mark.parametrize("code", ["xq4_153", "xs4_33", "xp2_7"])
def test_an_apgcode_that_does_not_recur_says_so(code, rule, warns):
    done = in_process("step", code, "-g", 1, "--rule", rule)
    assert ("does not recur under B2/S" in done.stderr) == warns
