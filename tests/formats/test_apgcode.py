import pytest

from pylife.errors import FormatError
from pylife.formats import parse, to_text
from pylife.formats.apgcode import decode
from pylife.values.pattern import Pattern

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
