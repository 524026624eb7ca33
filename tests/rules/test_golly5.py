"""Agreement with Golly 5. GOLLY5 is the path of its `bgolly`, with Patterns and Rules beside it."""

import gzip
import os
import random
import re
import subprocess
from pathlib import Path

import pytest
from plain_table import STYLES, PlainTable
from samples import SHAPES, random_hrot, random_rule, shape, stepped

import pylife
from pylife import Pattern, Rule, RuleError
from pylife.rules.rule import find_rule

pytestmark = pytest.mark.skipif("GOLLY5" not in os.environ, reason="set GOLLY5 to its bgolly")

GOLLY = Path(os.environ.get("GOLLY5", "nowhere/bgolly"))
COLLECTION = sorted(
    path
    for suffix in ("rle", "lif", "mc", "mcl", "rle.gz", "mc.gz")
    for path in (GOLLY.parent / "Patterns").rglob(f"*.{suffix}")
)


def run_golly(source, generation, algorithm, folder, placed=False):
    """Only macrocell keeps the position, and only some of Golly's algorithms write it."""
    target = folder / ("theirs.mc" if placed else "theirs.rle")
    rules = folder if any(folder.glob("*.rule")) else GOLLY.parent / "Rules"
    options = ["-a", algorithm, "-s", f"{rules}/", "-m", str(generation), "-q", "-q", "-o", target]
    done = subprocess.run([GOLLY, *options, source], capture_output=True, text=True)
    assert not done.returncode, done.stdout
    return pylife.read(target)


def algorithm_for(rule):
    if rule.rule_file:
        return "RuleLoader"
    if rule.base != rule:
        return "Super"
    if str(rule).startswith("R"):
        return "Larger than Life"
    return "Generations" if rule.states > 2 else "QuickLife"


def check_soup(rng, rule, folder, states=None, side=24, spelled=None, algorithm=None):
    """Golly runs what we write as we do, and also the rule as it was `spelled`."""
    choices = [0, 0, 1, *(states or range(rule.states))]
    cells = {(x, y): rng.choice(choices) for x in range(side) for y in range(side)}
    pattern, generations = Pattern(cells, rule=rule), rng.randint(1, 6)
    if rule.rule_file:
        (folder / f"{rule}.rule").write_text(rule.rule_file)
    text = pylife.to_text(pattern)
    for name, way in {str(rule): algorithm_for(rule), spelled: algorithm}.items():
        if name:
            (source := folder / "ours.rle").write_text(text.replace(f"= {rule}", f"= {name}"))
            theirs = run_golly(source, generations, way, folder)
            assert shape(theirs) == shape(stepped(pattern, generations)), name


@pytest.mark.parametrize("letter", [*SHAPES, "@", *"WWWWWW"])
def test_hrot_neighborhoods(tmp_path, letter, request):
    rng = random.Random(request.node.name)
    for _ in range(5):
        text = random_hrot(rng, letter, allow_b0=letter != "W")
        check_soup(rng, Rule(text), tmp_path, spelled=text, algorithm="Larger than Life")


@pytest.mark.parametrize(
    "text",
    ["R2,C2,S,B3", "R2,C2,S3-9,B", "R2,C2,S0-4,B0-9,NC", "R2,C2,S9-24,B0-14", "R3,C5,S,B,NN"],
)
def test_empty_and_extreme_counts(tmp_path, text):
    check_soup(random.Random(1), Rule(text), tmp_path)


@pytest.mark.parametrize("family", ["moore", "V", "H", "map", "offsets", "wolfram", "function"])
def test_other_families(tmp_path, family):
    rng = random.Random(family)
    for _ in range(8):
        rule = random_rule(rng, family, allow_b0=family in ("moore", "V", "H", "map"))
        check_soup(rng, rule, tmp_path)


@pytest.mark.parametrize("suffix", ["History", "Super"])
@pytest.mark.parametrize(
    "base",
    [
        *("Life", "B2-a/S12", "B245/S3H", "B13/S012V", "B0123478/S34678", "B/S"),
        *("MAPGAFCKA", "MAPIAx5PqIHBBGEAUFKIbDAOA", "B1e/S1e"),
    ],
)
def test_marks(tmp_path, base, suffix):
    rng, rule = random.Random(base), Rule(base + suffix)
    for count in (2, 3, 3, 4, 4, 5, 7, rule.states):
        states = rng.sample(range(rule.states), count) * 3
        check_soup(rng, rule, tmp_path, states, 40, base + suffix, "Super")


@pytest.mark.parametrize(("neighborhood", "symmetry"), STYLES)
def test_tables(tmp_path, neighborhood, symmetry):
    rng = random.Random(neighborhood + symmetry)
    length = 3 if (neighborhood, symmetry) == ("Moore", "permute") else 20
    for states in (3, 4, 12):
        table = PlainTable(rng, neighborhood, symmetry, states, length)
        check_soup(rng, find_rule("Trial", embedded=table.text), tmp_path, table.used)


@pytest.mark.parametrize("path", COLLECTION, ids=lambda path: path.name)
def test_the_collection_agrees_after_100_generations(tmp_path, monkeypatch, path):
    rules = GOLLY.parent / "Rules"
    monkeypatch.setenv("PYLIFE_RULES", str(rules))
    try:
        pattern = pylife.read(path)
    except RuleError as error:
        assert re.search("JvN|triangular", str(error))
        pytest.skip(str(error))
    rule, data = pattern.rule or Rule("Life"), path.read_bytes()
    text = (gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data).decode("latin-1")
    named = re.search(r"(?m)^(?:x.*rule *= *|#R |#GOLLY |#RULE )([^\s:]+)", text)
    name, algorithm = named[1] if named else "", algorithm_for(rule)
    if name != "Life" and (rules / f"{name}.rule").exists():
        algorithm = "RuleLoader"
    elif re.match("R[0-9]", name):
        algorithm = "Larger than Life"
    elif algorithm == "QuickLife" and not rule.births_from_nothing:
        algorithm = "HashLife"
    if "\n@RULE" in text:
        (tmp_path / f"{name}.rule").write_text(text[text.index("\n@RULE") + 1 :], "latin-1")
        algorithm = "RuleLoader"
    placed = algorithm not in ("QuickLife", "Larger than Life")
    theirs = run_golly(path, pattern.epoch + 100, algorithm, tmp_path, placed)
    ours = stepped(pattern, 100)
    # Golly ignores a position that follows other comments, and we do not.
    placed &= text.find("#CXRLE") <= 0
    assert ours == theirs if placed else shape(ours) == shape(theirs)
