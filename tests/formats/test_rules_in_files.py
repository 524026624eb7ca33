"""Rule tables in and beside pattern files, History's marks, and B0's background."""

import pytest

from pylife.errors import FormatError, RuleError
from pylife.formats import parse, read, to_bytes, to_text, write
from pylife.pattern import Pattern
from pylife.rules.rule import Rule

DATA = "x = 3, y = 1, rule = Drift\nA.B!\n"
CELLS = Pattern({(0, 0): 1, (2, 0): 2})


def rule_file(result):
    return (
        "@RULE Drift\nx = 1, y = 1 is only prose here\n@TABLE\nn_states:3\n"
        f"neighborhood:vonNeumann\nsymmetries:none\n1,0,0,0,0,{result}\n"
    )


def lone_cell_becomes(pattern):
    return pattern.rule.next_state(1, [0] * 4)


def test_a_rule_inside_the_file_comes_before_one_beside_it(tmp_path):
    (tmp_path / "Drift.rule").write_text(rule_file(0))
    (tmp_path / "named.rle").write_text(DATA)
    (tmp_path / "whole.rle").write_text(DATA + "\n" + rule_file(2))
    assert lone_cell_becomes(read(tmp_path / "named.rle")) == 0
    assert lone_cell_becomes(read(tmp_path / "whole.rle", warn=pytest.fail)) == 2


def test_a_saved_pattern_opens_without_the_rule_file(tmp_path):
    (beside := tmp_path / "Drift.rule").write_text(rule_file(2))
    (path := tmp_path / "a.rle").write_text(DATA)
    original = read(path)
    write(original, path)
    beside.unlink()
    assert (read(path), read(path).rule) == (CELLS, original.rule)
    with pytest.raises(RuleError, match="Drift"):
        parse(DATA)


def test_a_name_in_a_file_is_never_a_path(tmp_path):
    (tmp_path / "rules").mkdir()
    (tmp_path / "rules/Drift.rule").write_text(rule_file(2))
    for name in ("rules/Drift", f"{tmp_path}/rules/Drift.rule"):
        (path := tmp_path / "a.rle").write_text(DATA.replace("Drift", name))
        with pytest.raises(RuleError):
            read(path)


@pytest.mark.parametrize("format", ["macrocell", "plaintext", "life106", "apgcode"])
def test_a_format_that_cannot_keep_the_rule_is_refused(format):
    with pytest.raises(FormatError, match="use RLE"):
        to_text(parse(DATA + rule_file(2)).crop((0, 0, 1, 1)), format)


def test_a_rule_that_has_a_name_needs_only_that():
    assert parse(to_bytes(CELLS.replace(rule="WireWorld"), "macrocell")).rule == Rule("WireWorld")


@pytest.mark.parametrize("format", ["rle", "macrocell"])
@pytest.mark.parametrize(("rule", "states"), [("LifeHistory", 7), ("B36/S23Super", 26)])
def test_marks_come_back(format, rule, states):
    marked = Pattern({(state, 0): state for state in range(1, states)}, rule=rule)
    loaded = parse(to_bytes(marked, format))
    assert (loaded, loaded.rule) == (marked, Rule(rule))


def test_a_live_background_needs_a_format_with_a_generation():
    pattern = Pattern([(0, 0)], rule="B03/S23", epoch=3)
    assert parse(to_text(pattern)).epoch == 3
    assert parse(to_text(pattern.replace(epoch=4), "life106")).rule == pattern.rule
    with pytest.raises(FormatError, match="background"):
        to_text(pattern, "life106")
