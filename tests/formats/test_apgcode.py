import pytest

import pylife
from pylife.errors import FormatError, LimitError
from pylife.formats import parse, to_text
from pylife.formats.apgcode import decode
from pylife.pattern import Pattern

PULSAR = "xp3_co9nas0san9oczgoldlo0oldlogz1047210127401"


@pytest.mark.parametrize("code", ["xs4_33", "xs6_696", "xs7_178c", "xp2_7", "xq4_153", PULSAR])
def test_a_turned_and_moved_object_gets_its_canonical_code(code):
    assert to_text(parse(code).rotate(90).shift(-70, 3), "apgcode") == f"{code}\n"


@pytest.mark.parametrize(
    ("gap", "spelling"), [(1, "0"), (2, "w"), (3, "x"), (4, "y0"), (39, "yz"), (41, "yzw")]
)
def test_gaps(gap, spelling):
    bars = decode("xs5_v") | decode("xs5_v").shift(gap + 1)
    assert decode(f"xs10_v{spelling}v") == bars
    frozen = bars.replace(rule="B/S012345678")
    assert to_text(frozen, "apgcode") == f"xs10_v{spelling}v\n"


def test_nothing_has_a_code_too():
    assert (to_text(Pattern(), "apgcode"), decode("xs0_0")) == ("xs0_0\n", Pattern())


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("xs6_69", "4 cells, not 6"),
        ("xp2_7y", "truncated"),
        ("ov_s24", "spells no cells"),
        ("xs4_33\nxp2_7", "one apgcode"),
    ],
)
def test_bad_codes_are_refused(text, message):
    with pytest.raises(FormatError, match=message):
        parse(text)


def test_a_pattern_that_does_not_recur_has_no_code():
    with pytest.raises(FormatError, match="does not recur"):
        to_text(parse("2o$o!"), "apgcode")


def test_a_hexagonal_object_has_one_code_in_all_twelve_orientations():
    rule = pylife.Rule("B2/S34H")
    codes = pylife.census(150, seed=1, rule=rule).objects
    assert len(codes) > 5
    for code in codes:
        for turn in range(12):
            cells = [(y, x) if turn >= 6 else (x, y) for x, y in decode(code)]
            for _ in range(turn):
                cells = [(x - y, x) for x, y in cells]
            assert to_text(Pattern(cells, rule=rule), "apgcode") == f"{code}\n"


def test_an_asymmetric_rule_keeps_an_objects_orientation():
    upward = pylife.Rule(birth={1}, survive={1}, neighborhood=[(0, 1)])
    hook = Pattern([(0, 0), (0, 1), (0, 2), (1, 2)], rule=upward)
    codes = [to_text(turned, "apgcode") for turned in (hook, hook.flip("x"), hook.flip("y"))]
    assert codes == ["xq1_47\n", "xq1_47\n", "xq1_17\n"]


def test_history_is_written_by_its_live_cells():
    assert to_text(parse("x = 0, y = 0, rule = LifeHistory\nACE2B$5D!"), "apgcode") == "xp2_7\n"


def test_what_has_no_code_is_refused():
    block = decode("xs4_33")
    for rule, message in (("/2/3", "two states"), ("B03/S23", "B0")):
        with pytest.raises(FormatError, match=message):
            to_text(block.replace(rule=rule), "apgcode")
    with pytest.raises(LimitError, match="10,000 a side"):
        to_text(block | block.shift(10_000, 0), "apgcode")
