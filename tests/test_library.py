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
    assert len(LIBRARY) >= 180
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
    found = pylife.analyze(pattern, seconds=600)
    assert found.name == entry["name"]
    if kind == "replicator":
        assert (found.kind, found.period) == (kind, period)
        copies = after(pattern, period)
        first = pattern.shift(*copies.bbox[:2])
        assert copies - first == pattern.shift(*(copies - first).bbox[:2])
        assert copies & first == first
    elif kind == "spacefiller":
        assert (found.kind, found.order) == ("grows", 2)
        assert 3.9 < after(pattern, 4000).population / after(pattern, 2000).population < 4
    elif kind == "methuselah":
        assert (found.lifespan, found.final_population) == (
            entry["lifespan"],
            entry["final_population"],
        )
        assert after(pattern, found.lifespan).population == found.final_population
    elif kind in ("gun", "puffer"):
        assert (found.kind, found.period, found.displacement) == ("grows", period, displacement)
        later = after(pattern, 12_000)
        gain = after(later, period).population - later.population
        assert gain == found.growth == entry["growth"]
    else:
        assert (found.kind, found.period, found.displacement) == (kind, period, displacement)
        assert after(pattern, period) == pattern.shift(*displacement)


def met_by_gliders(part):
    """For each way that a glider can come and the part survive: its heading, and what leaves."""
    _, _, width, height = part.bbox
    reach = width + height + 8
    for glider in (pylife.lookup("glider").rotate(angle) for angle in (0, 90, 180, 270)):
        heading = dx, dy = pylife.analyze(glider).displacement
        for lane in range(-reach, reach):
            start = glider.shift(width // 2 - reach * dx + lane, height // 2 - reach * dy)
            end = after(part | start, 900)
            if part <= end and end - part != after(start, end.epoch):
                yield heading, pylife.analyze(end - part)


@pytest.mark.parametrize(
    ("name", "lanes"), [("eater-1", 1), ("eater-2", 4), ("eater-3", 1), ("eater-5", 2)]
)
def test_eaters_eat(name, lanes):
    outcomes = met_by_gliders(pylife.lookup(name))
    assert sum(not rest.population for _, rest in outcomes) >= lanes


@pytest.mark.parametrize(("name", "turn"), [("snark", 0), ("rectifier", -2)])
def test_reflectors_reflect(name, turn):
    outcomes = met_by_gliders(pylife.lookup(name))
    headings = [(came, rest.displacement) for came, rest in outcomes if rest.name == "glider"]
    assert turn in [dx * u + dy * v for (dx, dy), (u, v) in headings]


def test_what_soups_often_leave_has_a_name():
    census = pylife.census(3000, seed=1)
    assert {code for code, count in census.objects.items() if count > 1} <= census.names.keys()
