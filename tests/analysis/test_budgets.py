"""Only `seconds` may make an answer depend on the machine."""

import itertools
import time
from functools import partial

import pytest

import pylife
from pylife import Torus, World, analyze, lookup, progress, soup
from pylife._core.hashlife import HashEngine
from pylife._core.settle import Limits, Outcome
from pylife.engines import settlers as settling

BLOCKED_GUN = lookup("gun") | lookup("eater-1").shift(113, 100)


@pytest.mark.parametrize(
    "cells",
    [
        lookup("time-bomb"),
        lookup("replicator") | lookup("block").shift(300, -300),
        BLOCKED_GUN | lookup("gabriels-p138").shift(-90, 0),
        soup(12, 12, seed=1).replace(rule="Seeds"),
    ],
    ids=["puffer", "replicator", "machine", "chaos"],
)
def test_a_slow_machine_gives_the_same_answer(cells, monkeypatch):
    usual = analyze(cells, seconds=600)
    settling._idle.clear()  # what earlier work has left must not matter either
    advance = HashEngine.advance
    monkeypatch.setattr(HashEngine, "advance", lambda self, count, *_: advance(self, count, 2e-4))
    for name in "monotonic", "process_time":
        monkeypatch.setattr(time, name, partial(lambda clock: 1000 * clock(), getattr(time, name)))
    monkeypatch.setattr(progress, "perf_counter", time.monotonic)
    assert analyze(World(cells, threads=1), seconds=600_000) == usual


def test_an_answer_that_was_cut_short_says_so(monkeypatch):
    def analysis_within(checks):
        monkeypatch.setattr(progress, "perf_counter", itertools.count().__next__)
        return analyze(lookup("gun"), seconds=checks)

    *cut_short, whole = map(analysis_within, [*range(0, 400, 20), 10**6])
    cut_short = [found for found in cut_short if found != whole]
    assert (whole.period, "time" in whole.evidence) == (30, False)
    assert {found.kind for found in cut_short} == {"unknown", "grows"}
    assert all("the time ran out" in found.evidence for found in cut_short)


@pytest.mark.parametrize("seconds", ["3", float("nan")])
def test_seconds_are_a_number(seconds):
    with pytest.raises(pylife.ArgumentError, match="seconds"):
        analyze(lookup("glider"), seconds=seconds)


def test_what_is_seen_to_die_dies_however_late():
    doomed = lookup("glider") | lookup("block").shift(10**6 + 1, 10**6)
    dead = analyze(doomed, seconds=600)
    assert dead.kind == "dies"
    assert pylife.evolve(doomed, dead.lifespan - 1)
    assert not pylife.evolve(doomed, dead.lifespan)


def test_what_settles_after_the_last_generation_is_unknown_with_a_hint():
    late = lookup("glider") | lookup("block").shift(10**6 + 1, 10**6) | lookup("tub").shift(-9, 0)
    found = analyze(late, seconds=600)
    assert (found.kind, found.evidence[-20:]) == ("unknown", "population is only 4")


@pytest.mark.parametrize(("width", "height"), [(23, 29), (211, 223)])
def test_long_cycles_on_a_torus(width, height):
    found = analyze(lookup("glider").replace(topology=Torus(width, height)), seconds=600)
    assert (found.kind, found.period) == ("oscillator", 4 * width * height)


def test_a_late_cycle_on_a_torus_has_its_exact_start():
    cells = lookup("acorn").replace(topology=Torus(150, 150))
    *_, last = World(cells).generations(until_settled=True)
    found = analyze(cells, seconds=600)
    assert found.lifespan + found.period == last.epoch > 2048


def test_a_limit_on_trials_ends_a_run_at_one_place_whatever_the_settler_remembers():
    with settling.borrow_settler(pylife.Rule("Life")) as settler:

        def end(trials):
            settler.load((lookup("gun") | lookup("gabriels-p138").shift(-90, 0))._tree)
            assert settler.run(Limits(12_000, 10**6, trials=trials)) == Outcome.ACTIVE
            return settler.generation

        first, unlimited, again = map(end, (2000, 0, 2000))
    assert first == again < 12_000 <= unlimited
