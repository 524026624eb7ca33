"""Each kind of rule, through each way of using one. It works, or is refused in one clear line."""

import json
import os
import pickle
import re
import sys
from contextlib import closing
from functools import cache

import numpy
import pytest
from command import in_process
from PIL import Image
from systems import HAS_SOLVER
from web_page import settled

import pylife
from pylife.lab.document import Document
from pylife.lab.web.session import Session

STEPS = 4
TABLE = """@RULE Sparks
@TABLE
n_states:3
neighborhood:vonNeumann
symmetries:rotate4
var a={0,1,2}
var b={0,1,2}
var c={0,1,2}
var d={0,1,2}
0,1,2,0,0,1
1,a,b,c,d,2
2,0,0,0,0,1
@COLORS
1 250 10 20
2 30 40 240
"""


def ageing_life(state, counts):
    alive = counts[1] + counts[2]
    return (2 if state else 1) if alive == 3 or (state and alive == 2) else 0


@cache
def function_rule():
    return pylife.Rule.from_function(ageing_life, 3, counts=True)


def table_rule(folder):
    """Its file is gone afterwards, so every copy of the rule must hold the whole table."""
    path = folder / "Sparks.rule"
    path.write_text(TABLE)
    rule = pylife.Rule.from_file(path)
    path.unlink()
    return rule


KINDS = {
    "table": table_rule,
    "function": lambda _: function_rule(),
    "plugin": lambda _: "WireWorld",
    "history": lambda _: "LifeHistory",
    "super": lambda _: "B36/S23Super",
    "b0": lambda _: "B013/S123",
    "weighted": lambda _: "R1,C2,S5-11,B7-9,NW123401323",
    "one-dimensional": lambda _: "W30",
    "isotropic-hexagonal": lambda _: "B2o/S2m34H",
    "elementary": lambda _: pylife.Rule.elementary(110),
}
MANY_STATES = {"table", "function", "plugin", "history", "super"}


@pytest.fixture(params=KINDS)
def kind(request):
    return request.param


@pytest.fixture
def cells(kind, tmp_path, monkeypatch):
    """A few cells in the states of the rule, which are also saved as in.rle."""
    monkeypatch.chdir(tmp_path)
    rule = pylife.Rule(KINDS[kind](tmp_path))
    places = sorted(pylife.soup(6, 1 if kind == "one-dimensional" else 5, 0.6, seed=3))
    states = {place: 1 + at % min(rule.states - 1, 3) for at, place in enumerate(places)}
    pattern = pylife.Pattern(states, rule=rule)
    pylife.write(pattern, "in.rle")
    return pattern


def stepped(cells, generations=STEPS, **options):
    world = pylife.World(cells, **options)
    world.step(generations)
    return world.cells


def command_step(cells):
    saved = pylife.parse(in_process("step", "in.rle", "-g", STEPS).stdout)
    assert (saved, saved.rule) == (stepped(cells), cells.rule)
    in_process("step", "in.rle", "-o", "odd.rle")
    facts = json.loads(in_process("step", "odd.rle", "-g", STEPS - 1, "--json").stdout)
    assert facts["population"] == saved.population


def succeeded(*words):
    """Runs the command, and raises its refusal as the library would."""
    done = in_process(*words, status=None)
    if done.returncode:
        assert done.returncode == 2, done.stderr
        raise pylife.LifeError(done.stderr.removesuffix("\n"))
    return done.stdout


def command_convert(suffix, cells):
    succeeded("convert", "in.rle", f"out.{suffix}")
    saved = pylife.read(f"out.{suffix}")
    assert saved.shift(cells.bbox.x - saved.bbox.x, cells.bbox.y - saved.bbox.y) == cells
    assert suffix != "mc" or saved.rule == cells.rule


def command_step_to_macrocell(cells):
    """What the format cannot hold is refused before the step, and so with status 2."""
    succeeded("step", "in.rle", "-g", 1, "-o", "out.mc")
    assert pylife.read("out.mc") == stepped(cells, 1)


def command_info(cells):
    facts = json.loads(succeeded("info", "in.rle", "-g", 60, "--json"))
    assert facts["kind"] == pylife.analyze(cells, generations=60).kind
    assert facts["kind"] in succeeded("info", "in.rle", "-g", 60)


def command_census(cells):
    rule = str(cells.rule)
    if cells.rule.rule_file:
        with open(rule := "given.rule", "w") as file:
            file.write(cells.rule.rule_file)
    assert (
        json.loads(succeeded("census", "-n", 1, "--seed", 1, "--rule", rule, "--json"))["soups"]
        == 1
    )


def last_population(shown):
    return int(re.findall(r"pop\w* (\d+)", shown)[-1])


def command_run(renderer, cells):
    shown = succeeded("in.rle", "-g", STEPS, "--delay", 0, "--renderer", renderer)
    assert last_population(shown) == stepped(cells).population


def command_picture(suffix, cells):
    succeeded("in.rle", "-g", STEPS, "-o", f"out.{suffix}")
    if suffix not in ("gif", "png"):
        with open(f"out.{suffix}", encoding="utf-8") as file:
            written = file.read()
        expected = {"csv": f"{STEPS},{stepped(cells).population}", "svg": "<path"}
        assert expected.get(suffix, f"generation {STEPS}") in written
        return
    with Image.open(f"out.{suffix}") as picture:
        colors = {color for _, color in picture.convert("RGB").getcolors()}
    assert len(colors) > 1
    assert not cells.rule.colors or {cells.rule.colors[1], cells.rule.colors[2]} <= colors


def batch(cells):
    torus = pylife.Torus(12, 10)
    before = cells.replace(topology=torus)
    after = stepped(before).to_array(torus.box)
    grids = pylife.Batch(numpy.stack([before.to_array(torus.box)] * 3), cells.rule)
    grids.step(STEPS)
    assert (grids.to_array() == after).all()
    assert (pylife.evolve(before.to_array(torus.box), STEPS, rule=cells.rule) == after).all()


def evolve(cells):
    assert pylife.evolve(cells, STEPS) == stepped(cells)


def engine(name, cells):
    assert stepped(cells, 33, engine=name) == stepped(cells, 33)


def analyze(cells):
    found = pylife.analyze(cells, generations=60)
    assert found.population in (cells.population, cells.live.population)


def find(cells):
    both = cells | cells.shift(40, 3)
    assert set(pylife.find(both, cells)) == {cells, cells.shift(40, 3)}
    assert len(pylife.find(both, cells, orientations=True)) == 2


def pickling(cells):
    world = pylife.World(cells)
    world.step()
    rule, copy = pickle.loads(pickle.dumps((cells.rule, world)))
    copy.step(STEPS - 1)
    assert (rule, copy.cells) == (cells.rule, stepped(cells))


def command_back(cells):
    pylife.write(goal := stepped(cells, 1), "goal.rle")
    assert stepped(pylife.parse(succeeded("back", "goal.rle")), 1).live == goal.live


def search(cells):
    finds = list(pylife.search((4, 4), 2, rule=cells.rule))
    assert all(stepped(found, 2) == found != stepped(found, 1) for found in finds)


def web_lab(cells):
    with closing(Session(document := Document(cells))) as session:
        said = settled(session, ["size", 300, 200], *[["do", "step 1"]] * STEPS)
        assert "picture" in said and "error" not in said
        assert document.world.cells == stepped(cells)


DOORS = {
    "step": (command_step,),
    **{f"convert-{suffix}": (command_convert, suffix) for suffix in ("mc", "cells", "lif")},
    "step-mc": (command_step_to_macrocell,),
    "info": (command_info,),
    "census": (command_census,),
    "back": (command_back,),
    **{name: (command_run, name) for name in ("ascii", "rich")},
    **{suffix: (command_picture, suffix) for suffix in ("gif", "png", "svg", "html", "csv")},
    **{name: (engine, name) for name in ("tiles", "hash")},
    **{
        door.__name__: (door,) for door in (batch, evolve, analyze, find, search, web_lab, pickling)
    },
}
# For each door, the kinds that it refuses, and what the line must mention.
REFUSED = {
    "census": ({"table", "function", "plugin", "b0"}, "needs a two-state rule"),
    "back": ({"table", "function", "plugin"}, "needs a rule of two states"),
    "search": ({"table", "function", "plugin"}, "needs a rule of two states"),
    "convert-mc": ({"table", "function"}, "use RLE"),
    "step-mc": ({"table", "function"}, "use RLE"),
    "convert-cells": (MANY_STATES, "would lose"),
    "convert-lif": (MANY_STATES, "would lose"),
}


@pytest.mark.parametrize("door", DOORS)
def test_it_works_or_is_refused_in_one_line(door, kind, cells):
    check, *arguments = DOORS[door]
    if door == "back" and not HAS_SOLVER:
        pytest.skip("needs the extra `search`")
    kinds, reason = REFUSED.get(door, ((), ""))
    if kind not in kinds:
        check(*arguments, cells)
        return
    with pytest.raises(pylife.LifeError, match=reason) as refusal:
        check(*arguments, cells)
    assert "\n" not in str(refusal.value)


def test_pixels(cells, capfd, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setattr("os.get_terminal_size", lambda *_: os.terminal_size((100, 12)))
    monkeypatch.setattr("pylife.drawing.window_pixels", lambda: (400, 96))
    pylife.run(pylife.World(cells), "pixels", STEPS, 0, keys=False, options={"protocol": "kitty"})
    shown = capfd.readouterr().out
    assert last_population(shown) == stepped(cells).population
    assert "\x1b_G" in shown


def test_the_app(cells, terminal, tmp_path):
    screen = terminal("play", "in.rle", size=(100, 30), XDG_STATE_HOME=str(tmp_path))
    screen.wait_for(lambda: re.search(rf"(?i)pop\w* +{cells.population}\b", screen.text))
    screen.press(b"n" * STEPS)
    facts = rf"(?is)gen\w* +{STEPS}\b.*pop\w* +{stepped(cells).population}\b"
    screen.wait_for(lambda: re.search(facts, screen.text))
    screen.press(b"q")
    assert screen.finish() == 0


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    from distributed import Client, LocalCluster

    folder = str(tmp_path_factory.mktemp("dask"))
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "local_directory": folder}
    with (
        LocalCluster(n_workers=1, threads_per_worker=1, **options) as workers,
        Client(workers) as client,
    ):
        yield client


def test_a_dask_worker(cells, cluster):
    done = cluster.submit(pylife.evolve, cells, STEPS, pure=False).result(60)
    assert (done, done.rule) == (stepped(cells), cells.rule)
