"""What each release stored still opens, and its manual's examples still run.

A release wrote everything in its `stored`, and `expected.json` says what it read back from each
file. `values-N.pickle` holds one of each public value at protocol N, as `values.json` describes.
`manual` has the examples from each of its pages. Nothing in a release's folder may ever be edited.
"""

import hashlib
import json
import pickle
import pickletools
import subprocess
import sys
from pathlib import Path

import pytest
from manual import run_examples

import pylife
from pylife import Box, World
from pylife.analysis.census.result import from_json

HERE = Path(__file__).parent
FILES = {
    listing.with_name(name): expected
    for listing in sorted(HERE.glob("*/stored/expected.json"))
    for name, expected in json.loads(listing.read_text()).items()
}
VALUES = sorted(HERE.glob("*/stored/values-*.pickle"))
TOPOLOGIES = "Infinite", "Torus", "Bounded", "Klein", "CrossSurface", "Sphere"


def short_name(path):
    return f"{path.parent.parent.name}-{path.name}"


def load(path):
    if path.suffix == ".json":
        return from_json(path.read_bytes(), path.name)
    return pickle.loads(path.read_bytes()) if path.suffix == ".pickle" else pylife.read(path)


def digest(cells):
    return hashlib.sha256(repr(list(cells.items())).encode()).hexdigest()[:16]


def made_from(text):
    """A rule may be spelled another way now, so values are compared, and not their reprs."""
    return text and eval(text, {name: getattr(pylife, name) for name in ("Rule", *TOPOLOGIES)})


def check(value, expected):
    if isinstance(expected, list):
        for pair in zip(value, expected, strict=True):
            check(*pair)
    elif not isinstance(expected, dict):
        assert value == expected
    elif "kind" not in expected:
        assert list(value) == list(expected)
        check(value.values(), list(expected.values()))
    else:
        assert type(value).__name__ == expected["kind"]
        if "fields" in expected:
            for name, field in expected["fields"].items():
                check(getattr(value, name), field)
        elif "repr" in expected:
            assert value == made_from(expected["repr"])
        else:
            check_cells(value, expected)


def check_cells(value, expected):
    cells = value.cells if isinstance(value, World) else value
    assert (digest(cells), cells.population) == (expected["cells"], expected["population"])
    assert (cells.rule, cells.topology) == tuple(
        made_from(expected[k]) for k in ("rule", "topology")
    )
    for field in ("epoch", "name", "author"):
        assert getattr(cells, field) == expected[field]
    assert list(cells.comments) == expected["comments"]
    world = value if isinstance(value, World) else World(cells)
    world.step(7)
    assert digest(world.cells) == expected["later"]


def expected_of(path, monkeypatch):
    monkeypatch.chdir(path.parent)  # where the rule files are that it names
    return FILES.get(path) or json.loads(path.with_name("values.json").read_text())


@pytest.mark.parametrize("path", [*FILES, *VALUES], ids=short_name)
def test_what_was_stored_opens_whole(path, monkeypatch):
    check(load(path), expected_of(path, monkeypatch))


@pytest.mark.parametrize("path", sorted(HERE.glob("*/stored/*.pickle")), ids=short_name)
def test_new_pickles_hold_only_public_names(path, monkeypatch):
    stored = pickle.dumps(load(path), protocol=3)
    named = {given for code, given, _ in pickletools.genops(stored) if code.name == "GLOBAL"}
    modules = {each.split()[0] for each in named if each.startswith("pylife")}
    assert modules - {"pylife.errors"} == {"pylife"}, named
    check(pickle.loads(stored), expected_of(path, monkeypatch))


@pytest.mark.parametrize("path", sorted(HERE.glob("*/stored/values-0.pickle")), ids=short_name)
def test_old_values_still_work(path):
    opening = "import pickle, sys; pickle.load(sys.stdin.buffer)"  # with nothing imported first
    subprocess.run([sys.executable, "-c", opening], input=path.read_bytes(), check=True)
    old = load(path)
    total, whole = old["census"] + pylife.census(2, seed=5, start=1), pylife.census(3, seed=5)
    assert (total.soups, total.objects, total.samples) == (3, whole.objects, whole.samples)
    assert old["generation"].population == 5
    assert old["spaceship"].proved
    assert old["camera"].follow(Box(2, 2, 30, 30), 40, 40) == pylife.View(-5, -5, 40, 40)


@pytest.mark.parametrize("page", sorted(HERE.glob("*/manual/*")), ids=short_name)
def test_the_released_examples_run(page, tmp_path):
    run_examples(page.read_text("utf-8"), tmp_path)
