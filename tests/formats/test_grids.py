import pytest

from pylife.errors import GridError
from pylife.formats.grids import parse_grid, spell_grid, split_rule
from pylife.rules.rule import Rule
from pylife.topology import Bounded, CrossSurface, Infinite, Klein, Sphere, Torus


@pytest.mark.parametrize(
    ("spellings", "topology"),
    [
        ([":T30,30", "t30"], Torus(30, 30)),
        ([":T30+28,20", "T30-2,20"], Torus(30, 20, shift_x=-2)),
        ([":T30,20+5"], Torus(30, 20, shift_y=5)),
        ([":T0,20"], Torus(None, 20)),
        ([":P30,0"], Bounded(30, None)),
        ([":K30,20*", "K30,20"], Klein(30, 20)),
        ([":K30*+1,20", "K30*-3,20"], Klein(30, 20, twist="x", shift=True)),
        ([":K31*,20", "K31*+1,20"], Klein(31, 20, twist="x")),
        ([":C30,20"], CrossSurface(30, 20)),
        ([":S8"], Sphere(8)),
    ],
)
def test_suffixes_and_topologies_correspond(spellings, topology):
    assert {parse_grid(spelling) for spelling in spellings} == {topology}
    assert spell_grid(topology) == spellings[0]


@pytest.mark.parametrize(
    "suffix", ["", "T", "T8,8,8", "T0,8+1", "T8*,8", "K8*,8*", "K8+1,8*", "P8+1,8", "S8,8", "K0,8"]
)
def test_bad_suffixes_are_refused(suffix):
    with pytest.raises(GridError):
        parse_grid(suffix)


def test_split_rule():
    assert split_rule("HighLife") == (Rule("B36/S23"), None)
    assert split_rule("LifeHistory:T0,0") == (Rule("LifeHistory"), Infinite())
