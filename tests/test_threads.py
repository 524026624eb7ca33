"""Values and worlds shared between threads. CI also runs these on a Python that has no GIL."""

import subprocess
import sys
import sysconfig
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import pylife
from pylife import Batch, Pattern, Torus, World, evolve, soup


def in_threads(work, count=16):
    with ThreadPoolExecutor(4) as pool:
        return list(pool.map(lambda _: work(), range(count)))


@pytest.mark.skipif(not sysconfig.get_config_var("Py_GIL_DISABLED"), reason="this Python has a GIL")
def test_the_core_leaves_the_gil_off():
    World(soup(9, 9)).step()
    assert not sys._is_gil_enabled()


@pytest.mark.parametrize("engine", ["auto", "dense", "tiles", "hash"])
def test_calls_on_one_world_take_turns(engine):
    start, grid = soup(200, 200, seed=1), None if engine == "hash" else Torus(200, 200)
    world = World(start, topology=grid, engine=engine)
    seen = in_threads(lambda: (world.step(5), world.cells)[1])
    assert world.epoch == 80
    assert all(cells == evolve(start, cells.epoch, topology=grid) for cells in seen)


def test_calls_on_one_batch_take_turns():
    grids = np.random.default_rng(1).random((200, 20, 20)) < 0.4
    batch = Batch(grids)
    in_threads(lambda: batch.history(3))
    assert batch.epoch == 48 and (batch.to_array() == evolve(grids, 48)).all()


def test_a_pattern_from_an_array_may_be_shared_as_it_becomes_a_tree():
    start = soup(700, 700, seed=2)
    for _ in range(5):
        shared = Pattern.from_array(start.to_array((0, 0, 700, 700)))
        seen = in_threads(lambda p=shared: (p.shift(0, 0).to_array().sum(), hash(p.shift(0, 0))), 8)
        assert set(seen) == {(start.population, hash(start))}


def test_searches_in_several_threads_agree():
    counts = in_threads(lambda: pylife.census(30, seed=1).objects, 4)
    assert counts[0] and all(each == counts[0] for each in counts)


@pytest.mark.parametrize("threads_start", [True, False])
def test_searches_work_in_a_thread_that_outlives_the_main_one(threads_start):
    program = f"""
import threading, pylife
def refuse(thread):
    raise RuntimeError("can't start new thread")
def work():
    threading.main_thread().join()
    if not {threads_start}:
        threading.Thread.start = refuse
    glider = pylife.lookup("glider")
    (fate,) = pylife.fates([glider])
    far = glider | glider.shift(2**200, 0)
    print(pylife.census(30, seed=1).soups, fate.objects, far.population)
threading.Thread(target=work).start()
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (done.stdout.strip(), done.stderr) == ("30 {'xq4_153': 1} 10", "")
