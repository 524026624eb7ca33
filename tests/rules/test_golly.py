"""Agreement with the `bgolly` of Golly 3.3 or later, where that is installed."""

import random
import shutil
import subprocess

import pytest
from samples import shape, stepped

from pylife.formats import read, to_text, write
from pylife.pattern import Pattern
from pylife.topology import Bounded, CrossSurface, Klein, Sphere, Torus

pytestmark = pytest.mark.skipif(not shutil.which("bgolly"), reason="bgolly is not installed")


def run_bgolly(source, target, generation, algorithm):
    options = ["-a", algorithm, "-m", str(generation), "-q", "-q"]
    subprocess.run(["bgolly", *options, "-o", target, source], check=True, capture_output=True)
    return target


def algorithm_for(pattern):
    if pattern.rule and pattern.rule.range > 1:
        return "Larger than Life"
    return "Generations" if pattern.rule and pattern.rule.states > 2 else "HashLife"


def random_pattern(rule="B36/S23", **metadata):
    rng = random.Random(1)
    states = Pattern(rule=rule).rule.states
    cells = {(rng.randrange(2, 24), rng.randrange(5, 22)): 1 for _ in range(220)}
    cells |= {(x, 4): rng.randrange(states) for x in range(3, 20)}
    return Pattern(cells, rule=rule, name="Soup", author="Me", comments="A test", **metadata)


@pytest.mark.parametrize("suffix", ["rle", "mc.gz"])
@pytest.mark.parametrize(
    "pattern",
    [
        *map(random_pattern, ["B2/S013V", "B2/S34H", "B2-a3i/S12-k4z", "345/2/200", "12-a/2i3/4"]),
        *map(random_pattern, ["MAPGAFCKA", "MAPIAx5PqIHBBGEAUFKIbDAOA", "MAPGAFCKA/3", "12/2/4H"]),
        random_pattern("MAPIAx5PqIHBBGEAUFKIbDAOA/3"),
        *(
            random_pattern(topology=grid, epoch=9)
            for grid in (
                *(Torus(25, 22, shift_y=-3), Torus(None, 23), Bounded(26, 23), Sphere(25)),
                *(Klein(24, 23, twist="x", shift=True), Klein(25, 22), CrossSurface(24, 22)),
            )
        ),
    ],
    ids=lambda pattern: f"{pattern.rule} {pattern.topology}",
)
def test_bgolly_runs_what_we_write_to_the_same_place(tmp_path, pattern, suffix):
    if (str(pattern.rule), suffix) == ("MAPGAFCKA", "mc.gz"):
        pytest.skip("bgolly 3.3 runs this rule differently after loading even its own macrocell")
    write(pattern, source := tmp_path / f"ours.{suffix}")
    result = read(
        run_bgolly(source, tmp_path / "theirs.mc", pattern.epoch + 12, algorithm_for(pattern))
    )
    assert (result, result.epoch) == (stepped(pattern, 12), pattern.epoch + 12)
    assert (result.rule, result.topology) == (pattern.rule, pattern.topology)


@pytest.mark.parametrize("rule", ["R2,C3,S3-9,B4-6,NC", "R3,C0,S0-3,B5-7,NN", "R2,C0,S4-12,B"])
def test_bgolly_reads_our_wide_rules(tmp_path, rule):
    write(pattern := random_pattern(rule), source := tmp_path / "ours.rle")
    result = read(run_bgolly(source, tmp_path / "theirs.rle", 2, "Larger than Life"))
    assert result == shape(stepped(pattern, 2))


@pytest.mark.parametrize("suffix", ["cells", "lif"])
def test_bgolly_finds_our_cells_and_spells_them_as_we_do(tmp_path, suffix):
    write(pattern := random_pattern("Life"), source := tmp_path / f"ours.{suffix}")
    theirs = run_bgolly(source, tmp_path / "theirs.rle", 0, "QuickLife").read_text()
    assert theirs == to_text(Pattern(list(shape(pattern))))
