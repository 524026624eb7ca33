"""`back`, `search`, and what makes finds easy to use."""

import json
import signal
import subprocess

import pytest
from command import PYLIFE, in_process
from systems import needs_solver, unix_only

import pylife


@needs_solver
def test_back_spells_a_word(tmp_path):
    in_process("back", "text", "--option", "text=Hi", "-g", 2, "-o", tmp_path / "hi.rle")
    word = pylife.lookup("text", text="Hi")
    assert pylife.evolve(pylife.read(tmp_path / "hi.rle"), 2).canonical() == word.canonical()
    assert "no '☃'" in in_process("step", "text", "--option", "text=☃", status=2).stderr


def test_back_rewinds_first():
    assert len(pylife.parse(in_process("back", "glider", "-g", "1e9").stdout)) == 5


@pytest.mark.parametrize(
    ("words", "verdict"),
    [
        (["o!", "--margin", 0], "within a margin of 0"),
        (["o!", "--rule", "B/S"], "Garden of Eden: nothing on the infinite plane"),
        (["o!", "--size", 1], "Garden of Eden: nothing on the 1x1 torus"),
        (["soup", "--seed", 1, "--size", 30, "-g", 6, "--seconds", 0.1], "out of time"),
    ],
)
@needs_solver
def test_back_says_what_it_has_shown(words, verdict):
    done = in_process("back", *words, status=1)
    assert verdict in done.stderr and not done.stdout


def test_search_prints_and_saves(tmp_path):
    done = in_process("search", "--size", "4x4", "-o", tmp_path / "finds.rle")
    assert done.stdout.splitlines()[0].split() == ["4", "cells", "xs4_33", "block"]
    saved = pylife.read(tmp_path / "finds.rle")
    assert pylife.evolve(saved) == saved
    assert saved.population == sum(map(len, pylife.search((4, 4))))
    ship = in_process("search", "--size", 5, "--period", 4, "--move", "-1,1", "-n", 1)
    assert "c/4 diagonal  xq4_153  glider" in ship.stdout
    assert "there is none" in in_process("search", "--size", 3, "--period", 3).stderr
    assert "xs5_253" in in_process("search", "--size", 5, "--alive", "2o$obo!", "-n", 3).stdout


@unix_only("SIGINT that one process can send to another")
def test_ctrl_c_keeps_the_finds(tmp_path):
    words = PYLIFE, "search", "--size", "14", "--period", "4", "-o", tmp_path / "finds.rle"
    with subprocess.Popen(words, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        process.communicate(timeout=60)
    assert process.returncode == 130 and pylife.read(tmp_path / "finds.rle")


def test_the_objects_of_a_census_never_meet(tmp_path):
    done = in_process("census", "-n", 2000, "--seed", 1, "-o", tmp_path / "finds.rle")
    assert "c/2 orthogonal" in done.stdout and "c/4 diagonal" in done.stdout
    codes = {code for code in pylife.census(2000, 1).objects if code.startswith("x")}
    later = pylife.evolve(pylife.read(tmp_path / "finds.rle"), 10**6)
    assert sorted(each.apgcode for each in pylife.objects(later)) == sorted(codes)


def test_emits():
    assert pylife.analyze(pylife.lookup("gosper-glider-gun")).emits == {"xq4_153": 1}
    assert pylife.analyze(pylife.lookup("block-laying-switch-engine")).emits == {"xs4_33": 8}
    assert pylife.analyze(pylife.lookup("blinker-puffer-1")).emits == {"xp2_7": 1}
    assert not pylife.analyze(pylife.lookup("glider")).emits
    assert "1 glider in each period" in in_process("info", "gosper-glider-gun").stdout
    assert json.loads(in_process("info", "gun", "--json").stdout)["emits"] == {"xq4_153": 1}
