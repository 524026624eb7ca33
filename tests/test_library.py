"""Every bundled pattern does what the library says of it."""

import json
from importlib.resources import files

import pytest

import pylife
from pylife import World

LIBRARY = json.loads(files("pylife.plugins.seeds").joinpath("library.json").read_bytes())


def after(pattern, generations):
    world = World(pattern)
    world.step(generations)
    return world.cells


def test_there_are_enough_and_each_name_finds_its_own():
    assert len(LIBRARY) >= 100
    for entry in LIBRARY:
        for name in (entry["name"].upper(), *entry.get("aliases", ())):
            pattern = pylife.lookup(name)
            assert (pattern.name, pattern.bbox[:2], pattern.topology) == (
                entry["name"],
                (0, 0),
                None,
            )


@pytest.mark.parametrize("entry", LIBRARY, ids=lambda entry: entry["name"])
def test_stated_behaviour(entry):
    pattern, kind, period = pylife.lookup(entry["name"]), entry["kind"], entry.get("period")
    displacement = tuple(entry.get("displacement", (0, 0)))
    if kind == "replicator":
        copies = after(pattern, period)
        first = pattern.shift(*copies.bbox[:2])
        assert copies - first == pattern.shift(*(copies - first).bbox[:2])
        assert copies & first == first
        return
    found = pylife.analyze(pattern, seconds=600)
    assert found.name == entry["name"]
    if kind == "methuselah":
        assert (found.lifespan, found.final_population) == (
            entry["lifespan"],
            entry["final_population"],
        )
        assert after(pattern, found.lifespan).population == found.final_population
    elif kind in ("gun", "puffer"):
        assert (found.kind, found.period, found.displacement) == ("grows", period, displacement)
        gain = after(pattern, 3000 + period).population - after(pattern, 3000).population
        assert gain == found.growth == entry["growth"]
    else:
        assert (found.kind, found.period, found.displacement) == (kind, period, displacement)
        assert after(pattern, period) == pattern.shift(*displacement)
