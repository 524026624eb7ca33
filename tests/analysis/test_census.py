import json
import multiprocessing
import os
import signal
import socket
import subprocess
import sys
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
from command import PYLIFE, in_process, pylife_command
from systems import WINDOWS

import pylife
from pylife import LifeError, census, fates, hashed_soup
from pylife.analysis.census.lasting import count_lasting_soup
from pylife.analysis.census.result import to_json
from pylife.engines.settlers import borrow_settler

BLOCK_LAYING = "yl144_1_16_afb5f3db909e60548f086e22ee3353ac"
GLIDER_PRODUCING = "yl384_1_59_7aeb1999980c43b4945fb7fcdb023326"


def test_the_result_does_not_depend_on_workers_or_batches():
    alone = census(900, seed=7, workers=1)
    assert alone.soups == 900
    assert census(900, seed=7, workers=3) == alone
    with ThreadPoolExecutor(4) as threads:
        assert census(900, seed=7, executor=threads) == alone
    assert census(900, seed=8).objects != alone.objects


def test_a_numeric_seed_gives_what_it_always_has():
    counts = census(1000, seed=1).objects
    assert (sum(counts.values()), counts["xs4_33"], counts["xq4_153"]) == (21302, 6614, 1852)


@pytest.mark.parametrize("symmetry", [None, "C1", "C2_2", "C4_1", "D4_x1", "D8_4", "1x256"])
def test_everything_in_a_census_is_that_of_the_soups_themselves(symmetry):
    if symmetry:
        result = census(60, root="k_é", symmetry=symmetry, start=95)
        soups = {f"k_é{n}": hashed_soup(f"k_é{n}", symmetry) for n in range(95, 155)}
    else:
        result = census(60, seed=2)
        soups = {n: pylife.soup(16, 16, seed=n) for n in range(2 * 10**10, 2 * 10**10 + 60)}
    counts, samples, lives = Counter(), {}, []
    for seed, fate in zip(soups, fates(soups.values()), strict=True):
        counts.update(fate.objects)
        lives.append((seed, fate.lifespan))
        for code in fate.objects:
            samples.setdefault(code, []).append(seed)
    assert result.objects == counts
    assert result.sample_lists == {code: seeds[:10] for code, seeds in samples.items()}
    assert result.samples == {code: seeds[0] for code, seeds in samples.items()}
    assert result.longest_lived == sorted(lives, key=lambda life: -life[1])[:10]


def test_a_soup_of_catagolues_own():
    expected = {"xp2_7": 30, "xs4_33": 19, "xs6_696": 14, "xq4_153": 8, "xs5_253": 4}
    assert census(1, root="benchseed").objects == expected | {"xs7_2596": 4, "xs6_356": 1}


@pytest.mark.parametrize(
    ("number", "code", "name"),
    [(194768, GLIDER_PRODUCING, "glider-producing"), (218425, BLOCK_LAYING, "block-laying")],
)
def test_a_switch_engine_is_counted_with_the_rest_of_its_soup(number, code, name):
    result = census(1, root="benchseed", start=number)
    assert (result.unsettled, result.objects[code], result.longest_lived) == (0, 1, [])
    assert result.names[code] == f"{name}-switch-engine"
    assert result.objects["xs4_33"] > 200


def test_a_switch_engines_debris_is_what_it_has_left_behind_by_generation_32000():
    start = hashed_soup("benchseed194768")
    earlier, then, later = (pylife.evolve(start, age) for age in (30_000, 32_000, 40_000))

    def lasting(code, cells):
        copies = pylife.find(cells, pylife.lookup(code), orientations=True, phases=True)
        return sum(copy <= later for copy in copies)

    counts = census(1, root="benchseed", start=194768).objects
    for code in counts.keys() - {GLIDER_PRODUCING, "xq4_153"}:
        assert lasting(code, earlier) <= counts[code] <= lasting(code, then), code


@pytest.mark.parametrize("age", [0, 500])
def test_growth_with_a_long_period_has_catagolues_code(age):
    noahs_ark = pylife.parse("10bobo$9bo$10bo2bo$12b3o6$bo$obo2$o2bo$2b2o$3bo!")
    with borrow_settler(life := pylife.Rule("Life")) as settler:
        codes, _ = count_lasting_soup(settler, life, pylife.evolve(noahs_ark, age))
    growth = [code for code in codes if not code.startswith("x")]
    assert growth == ["yl1344_2_1118_c2aaaf958f8f412c06554ab3e40b8749"]


def test_a_soup_that_outlasts_the_first_look_is_not_taken_for_growth():
    result = census(1, root="benchseed", start=66846)
    assert result.longest_lived == [("benchseed66846", 17617)]
    assert result.objects == pylife.analyze(hashed_soup("benchseed66846")).objects


def test_replicators_and_explosions_are_counted():
    highlife = census(1500, root="x", rule="HighLife")
    assert highlife.names["xq4_153"] == "glider"
    for seed in highlife.sample_lists["zz_REPLICATOR"]:
        far = pylife.evolve(hashed_soup(seed), 10_000, rule="HighLife")
        assert max(far.bbox[2:]) > 1600
        assert pylife.evolve(far, 12).population != far.population
    assert census(5, seed=1, rule="Seeds").objects == {"zz_EXPLOSIVE": 5}


def test_soups_that_neither_settle_nor_grow_are_kept(monkeypatch):
    from pylife.analysis import census as module

    monkeypatch.setattr(module, "count_lasting_soup", lambda *_: (None, None))
    result = census(3, root="benchseed", start=66845)
    assert (result.unsettled, result.unsettled_samples) == (1, ["benchseed66846"])
    assert (result + census(1, root="benchseed")).unsettled_samples == ["benchseed66846"]


def test_censuses_add():
    parts = [census(100, root="a", start=start) for start in (200, 0, 100)]
    assert sum(parts) == parts[0] + parts[1] + parts[2] == census(300, root="a")
    mixed = parts[1] + census(50, seed=3)
    assert (mixed.soups, mixed.root, mixed.seed) == (150, None, None)
    with pytest.raises(LifeError, match="both censuses counted the soup a50"):
        parts[1] + census(100, root="a", start=50)
    with pytest.raises(LifeError, match="cannot be added"):
        parts[1] + census(1, root="b", rule="HighLife")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"seed": 1, "root": "a"}, "not both"),
        ({"seed": 1, "symmetry": "D8_1"}, "need a root"),
        ({"root": "a", "symmetry": "D6"}, "D8_4"),
        ({"root": "a\n@RULE"}, "one line"),
        ({"root": 5}, "text"),
    ],
)
def test_bad_arguments(options, message):
    with pytest.raises(LifeError, match=message):
        census(1, **options)


def test_history_counts_as_its_base_rule():
    assert census(20, seed=1, rule="LifeHistory") == census(20, seed=1)


def test_cancelling_is_prompt_and_leaves_no_threads():
    def cancel(so_far):
        raise KeyboardInterrupt

    threads = threading.active_count()
    with pytest.raises(KeyboardInterrupt):
        census(10**9, progress=cancel)
    assert threading.active_count() == threads


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_inside_a_pool_of_processes():
    expected = census(50, 4)
    with multiprocessing.get_context("spawn" if WINDOWS else "fork").Pool(1) as pool:
        assert pool.apply_async(census, (50, 4)).get(60) == expected


def test_a_killed_census_goes_on_to_the_same_result(tmp_path):
    saved = tmp_path / "census.json"
    words = "census", "--root", "k", "--symmetry", "C2_4", "--resume", str(saved)
    with subprocess.Popen([PYLIFE, *words, "-n", "1e9"]) as running:
        while not saved.exists() and running.poll() is None:
            time.sleep(0.01)
        running.kill()
    total = json.loads(saved.read_text())["soups"] + 300
    resumed = in_process("census", "--resume", saved, "-n", total, "--json").stdout
    assert resumed.strip() == to_json(census(total, root="k", symmetry="C2_4"))
    assert json.loads(saved.read_text()) == {"version": 1, **json.loads(resumed)}
    assert in_process(*words, "-n", 5, "--json").stdout == resumed


@pytest.mark.parametrize(
    "option", [("--rule", "HighLife"), ("--root", "b"), ("--symmetry", "C4_1"), ("--seed", 1)]
)
def test_the_file_of_another_search_is_refused_and_left_alone(tmp_path, option):
    saved = tmp_path / "census.json"
    in_process("census", "--root", "a", "-n", 20, "--resume", saved)
    before = saved.read_bytes()
    done = in_process("census", "--resume", saved, *option, status=2)
    assert "root a, symmetry C1" in done.stderr
    assert saved.read_bytes() == before


def test_a_damaged_file_is_refused_and_left_alone(tmp_path):
    saved = tmp_path / "census.json"
    in_process("census", "--seed", 1, "-n", 20, "--resume", saved)
    good = json.loads(saved.read_text())
    needed = good.keys() - {"names", "samples"}
    damaged = [json.dumps(good | {key: bad}) for key in needed for bad in ([[-1]], 2.5, {"": 1})]
    for text in "x = 3", "[]", "{}", json.dumps(good)[:-9], *damaged:
        saved.write_text(text)
        assert str(saved) in in_process("census", "--resume", saved, status=2).stderr
        assert saved.read_text() == text


def test_a_haul(tmp_path):
    haul = tmp_path / "haul.txt"
    in_process("census", "--root", "benchseed", "-n", 10, "--haul", haul)
    lines = haul.read_text().splitlines()
    assert lines[2:12] == [
        "@MD5 a89c6e2e11cdfc3eb74930633a224388",
        *("@ROOT benchseed", "@RULE b3s23", "@SYMMETRY C1", "@NUM_SOUPS 10", "@NUM_OBJECTS 242"),
        *("", "@CENSUS TABLE", "xs4_33 75", "xp2_7 73"),
    ]
    assert lines[lines.index("@SAMPLE_SOUPIDS") + 1] == "xs4_33 0 1 2 3 5 6 7 8 9"
    printed = in_process("census", "--root", "benchseed", "-n", 10, "--haul", "-").stdout
    assert printed.splitlines() == lines
    assert "root" in in_process("census", "--seed", 1, "--haul", haul, status=2).stderr
    assert haul.read_text().splitlines() == lines


@pytest.mark.parametrize(
    ("rule", "symmetry", "status", "words"),
    [
        ("B2/S34H", "D4_x1", 0, "@RULE b2s34h\n"),
        ("B2-a/S12", "D8_1", 0, "@RULE b2-as12\n"),
        ("B4/SV", "C1", 0, "@RULE b4e5c6cn7c8s\n"),
        ("B2/S34H", "D8_1", 2, "no symmetry D8_1 for a hexagonal rule"),
    ],
)
def test_a_haul_has_only_names_that_catagolue_takes(rule, symmetry, status, words):
    options = "--rule", rule, "--symmetry", symmetry, "--haul", "-"
    done = in_process("census", "--root", "a", "-n", 1, *options, status=status)
    assert words in done.stdout + done.stderr


@pytest.mark.parametrize("rule", ["B03/S23", "/2/3", "R2,C0,M0,S3..5,B4..5,NM"])
def test_other_rule_families_are_refused(rule):
    with pytest.raises(LifeError, match="two-state"):
        census(1, rule=rule)


def test_on_a_cluster_that_loses_a_worker(tmp_path):
    from distributed import Client, LocalCluster

    options = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": str(tmp_path)}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster,
        Client(cluster) as client,
    ):
        victims = list(client.run(os.getpid).values())[:1]

        def kill_a_worker(so_far):
            if victims and so_far.soups > 200:
                os.kill(victims.pop(), signal.SIGTERM if WINDOWS else signal.SIGKILL)

        result = census(2500, 3, client.get_executor(), progress=kill_a_worker)
        done = pylife_command(
            "census", "-n", 100, "--seed", 3, "--json", "--scheduler", cluster.scheduler_address
        )
    assert not victims
    assert result == census(2500, 3)
    assert json.loads(done.stdout)["objects"] == census(100, 3).objects


def test_a_lost_scheduler_is_one_line(tmp_path):
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    cluster = (
        "import time, distributed; "
        f"cluster = distributed.LocalCluster(n_workers=1, host='127.0.0.1', scheduler_port={port}, "
        "processes=False, protocol='tcp', dashboard_address=None); time.sleep(100)"
    )
    saved = tmp_path / "census.json"
    words = "census", "-n", "1e9", "--resume", saved, "--scheduler", f"tcp://127.0.0.1:{port}"
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True, "cwd": tmp_path}
    with (
        subprocess.Popen([sys.executable, "-c", cluster], **quiet) as scheduler,
        subprocess.Popen([PYLIFE, *words], **quiet) as running,
    ):
        try:
            while not saved.exists() and running.poll() is None:
                time.sleep(0.05)
            scheduler.kill()
            (line,) = running.communicate(timeout=40)[1].splitlines()
        finally:
            running.kill()
    assert line.startswith("pylife: the census lost its workers or their scheduler")
    assert running.returncode == 1
