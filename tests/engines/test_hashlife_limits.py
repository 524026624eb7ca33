"""HashLife within a process's real memory and stack."""

import subprocess
import sys
import threading

import pytest
from samples import GLIDER

import pylife
from pylife import World

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")

PRELUDE = """
import re, resource, pylife
def used(field):
    return 1024 * int(re.search(field + r":\\s*(\\d+)", open("/proc/self/status").read())[1])
start = pylife.soup(600, 600, seed=2)
pylife.World(start, engine="hash").step(2)
"""


@pytest.fixture(scope="module")
def population():
    world = World(pylife.soup(600, 600, seed=2), engine="tiles")
    world.step(2000)
    return world.population


def numbers_from(script):
    done = subprocess.run([sys.executable, "-c", PRELUDE + script], capture_output=True, text=True)
    assert not done.stderr
    return [int(word) for word in done.stdout.split()]


@linux_only
@pytest.mark.parametrize(("engine", "threads"), [("hash", 1), ("hash", 2), ("streams", 2)])
def test_the_peak_of_the_process_stays_within_max_memory(engine, threads, population):
    budget = 12 << 20  # half of what the run would take
    found, growth = numbers_from(f"""
before = used("VmHWM")
world = pylife.World(start, engine={engine!r}, threads={threads}, max_memory={budget})
world.step(2000)
print(world.population, used("VmHWM") - before)
""")
    assert found == population
    assert budget / 2 < growth < 1.1 * budget


@linux_only
@pytest.mark.parametrize("engine", ["hash", "streams"])
def test_a_refused_allocation_is_met_by_collecting(engine, population):
    assert numbers_from(f"""
world = pylife.World(start, engine={engine!r}, max_memory=1 << 40)
resource.setrlimit(resource.RLIMIT_AS, (used("VmSize") + (60 << 20), resource.RLIM_INFINITY))
world.step(2000)
print(world.population)
""") == [population]


@pytest.mark.parametrize("engine", ["auto", "hash", "streams"])
def test_the_deepest_trees_on_a_small_stack(engine):
    far, found = 2**4000, []

    def run():
        world = World(
            GLIDER | GLIDER.rotate(180).shift(far, -far), engine=engine, max_memory=6 << 20
        )
        for _ in range(8):
            world.step(4 * 10**6)
        world[-far, far] = 1
        found.extend((world.population, world.cells.crop((0, 0, 10**8, 10**8))))

    usual = threading.stack_size(256 << 10)
    try:
        thread = threading.Thread(target=run)
        thread.start()
    finally:
        threading.stack_size(usual)
    thread.join()
    assert found == [11, GLIDER.shift(8 * 10**6, 8 * 10**6)]


@linux_only
def test_a_world_and_the_copy_that_confirms_its_cycle_share_max_memory():
    budget = 40 << 20
    period, growth = numbers_from(f"""
before = used("VmHWM")
world = pylife.World(pylife.lookup("blinker").shift(9, 9), topology=pylife.Torus(12000, 12000),
                     engine="dense", max_memory={budget})
while not world.watch():
    world.step()
print(world.watch().period, used("VmHWM") - before)
""")
    assert period == 2
    assert growth < 1.1 * budget
