"""What the first release stored still opens, and its manual's examples still run.

That release wrote everything in `stored`, with `expected.json` saying what it read back. `manual`
holds the examples from each of its pages. Neither folder may ever be edited.
"""

import hashlib
import json
import pickle
import pickletools
from pathlib import Path

import pytest
from manual import run_examples

import pylife
from pylife import World

HERE = Path(__file__).parent
EXPECTED = json.loads((HERE / "stored/expected.json").read_text())
PICKLES = [name for name in EXPECTED if name.endswith(".pickle")]


def load(name):
    path = HERE / "stored" / name
    return pickle.loads(path.read_bytes()) if name in PICKLES else pylife.read(path)


def digest(cells):
    return hashlib.sha256(repr(list(cells.items())).encode()).hexdigest()[:16]


def made_from(text):
    """A rule may be spelled another way now, so values are compared, and not their reprs."""
    return text and eval(text, {name: getattr(pylife, name) for name in ("Rule", *TOPOLOGIES)})


TOPOLOGIES = "Infinite", "Torus", "Bounded", "Klein", "CrossSurface", "Sphere"


def check(value, expected):
    assert type(value).__name__ == expected["kind"]
    if "repr" in expected:
        assert value == made_from(expected["repr"])
        return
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


@pytest.mark.parametrize("name", EXPECTED)
def test_what_was_stored_opens_whole(name):
    check(load(name), EXPECTED[name])


@pytest.mark.parametrize("name", PICKLES)
def test_new_pickles_hold_only_public_names(name):
    stored = pickle.dumps(load(name), protocol=3)
    named = [given for code, given, _ in pickletools.genops(stored) if code.name == "GLOBAL"]
    assert named and all(each.split()[0] in ("pylife", "builtins") for each in named), named
    check(pickle.loads(stored), EXPECTED[name])


@pytest.mark.parametrize("page", sorted(HERE.glob("manual/*")), ids=lambda page: page.stem)
def test_the_released_examples_run(page, tmp_path):
    run_examples(page.read_text("utf-8"), tmp_path)
