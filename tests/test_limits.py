"""The process's limits: memory, cores, small stacks and Ctrl-C."""

import os
import subprocess
import sys

import pytest

from pylife import system


def python(program):
    done = subprocess.run(
        [sys.executable, "-c", f"from pylife import *\n{program}"], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture
def control_groups(tmp_path, monkeypatch):
    def lay_out(listing, files):
        for name, text in {"list": listing, **files}.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text + "\n")

    monkeypatch.setattr(system, "CGROUP_LIST", str(tmp_path / "list"))
    monkeypatch.setattr(system, "CGROUP_ROOT", str(tmp_path))
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64), raising=False)
    for cached in ("_installed_memory", "_cpu_quotas"):
        monkeypatch.setattr(system, cached, getattr(system, cached).__wrapped__)
    return lay_out


@pytest.mark.parametrize(
    ("listing", "files", "cores"),
    [
        ("0::/", {"memory.max": "5000000", "cpu.max": "350000 100000"}, 3),
        (
            "0::/a/b",
            {"a/b/memory.max": "max", "a/memory.high": "5000000", "a/b/cpu.max": "max 100000"},
            64,
        ),
        (
            "4:memory:/docker/c\n2:cpu,cpuacct:/docker/c",
            {
                "memory/memory.limit_in_bytes": "5000000",
                "cpu/docker/cpu.cfs_quota_us": "-1",
                "cpu/docker/cpu.cfs_period_us": "100000",
                "cpu/docker/c/cpu.cfs_quota_us": "50000",
                "cpu/docker/c/cpu.cfs_period_us": "100000",
            },
            1,
        ),
    ],
)
def test_control_groups_bound_the_defaults(control_groups, listing, files, cores):
    control_groups(listing, files)
    assert (system.usable_memory(), system.usable_cores()) == (5000000, cores)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces these")
@pytest.mark.parametrize("kind", ["RLIMIT_AS", "RLIMIT_DATA"])
def test_a_ulimit_bounds_the_default_memory(kind):
    shown = python(
        f"import resource; resource.setrlimit(resource.{kind}, (2**30, 2**30))\n"
        "print(World()._driver.settings.max_memory)"
    )
    assert 2**27 < int(shown) < 2**29


def test_the_deepest_patterns_need_only_a_small_stack():
    program = """
import pickle, threading
def work():
    glider = lookup("glider")
    far = glider | glider.shift(2**4000, 2**4000 + 1) | Pattern({(9, 9): 3})
    same = pickle.loads(pickle.dumps(far.rotate(180).rotate(180)))
    assert same == far and hash(same) == hash(far) and far.canonical().population == 11
    assert far.crop((1, 1, 2**4001, 2**4001)).population == len(list(far)) - 2
    assert sum(far.raster(View.fitting(far.bbox, 9, 9)).pixels) == 2
    assert parse(to_text(far.live, "macrocell")) == far.live
    world = World(far.live)
    world.step(400)
    world[2**3999, 0] = 1
    world.paste(glider, (-50, 0))
    assert world.population == world.cells.population == 16 and world.bbox.width > 2**4000
    assert world.to_array((100, 100, 3, 3)).sum() == 5 and not world.watch()
    world.draw()
    print("done")
threading.stack_size(256 << 10)
threading.Thread(target=work).start()
"""
    assert python(program).endswith("done\n")


@pytest.mark.parametrize(
    "work",
    [
        "soup(65536, 65536)",
        "Batch(grids).populations(10**6, every=1000)",
        "Batch(grids[:1, :4, :4]).populations(10**8)",
    ],
)
def test_ctrl_c_does_not_wait_for_long_work(work):
    """The work takes many seconds of the processor, and must be left long before that."""
    program = f"""
import numpy, os, signal, threading, time
grids = numpy.ones((5000, 64, 64), bool)
started = time.process_time()
def interrupt_once_under_way():
    while time.process_time() < started + 0.3:
        time.sleep(0.01)
    signal.raise_signal(signal.SIGINT)
threading.Thread(target=interrupt_once_under_way).start()
try:
    {work}
except KeyboardInterrupt:
    print(time.process_time() - started, flush=True)
    os._exit(0)
"""
    assert float(python(program)) < 2


def test_every_engine_steps_on_the_stack_that_musl_gives_a_thread():
    program = """
import threading
def work():
    for rule in "B3/S23", "B2-a/S12", "B2/S/C200", "WireWorld", "LifeSuper", "Bosco":
        cells = soup(100, 100, seed=1).replace(rule=rule)
        worlds = [World(cells, topology=Torus(600, 600), engine="dense", threads=1)]
        for engine in ("tiles", "hash", "streams")[: 1 if rule == "Bosco" else 3]:
            worlds.append(World(cells, engine=engine, threads=1))
        for world in worlds:
            world.step(41)
        assert len({world.population for world in worlds}) == 1
    print("done")
threading.stack_size(128 << 10)
threading.Thread(target=work).start()
"""
    assert python(program).endswith("done\n")
