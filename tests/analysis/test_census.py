import json
import math
import os
import signal
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
from command import pylife_command

import pylife
from pylife import LifeError, census


def test_counts_do_not_depend_on_workers_or_batches():
    alone = census(400, seed=7, workers=1)
    assert alone.soups == 400
    assert census(400, seed=7, workers=3) == alone
    with ThreadPoolExecutor(4) as threads:
        assert census(400, seed=7, executor=threads) == alone
    assert census(400, seed=8).objects != alone.objects


def test_counts_and_samples_are_those_of_the_soups_themselves():
    result, counts, samples = census(40, seed=2), Counter(), {}
    for seed in range(2 * 10**10, 2 * 10**10 + 40):
        objects = pylife.analyze(pylife.soup(16, 16, seed=seed)).objects
        counts.update(objects)
        samples = dict.fromkeys(objects, seed) | samples
    assert (result.objects, result.samples) == (counts, samples)


def test_shares_match_the_published_census():
    result = census(5000, seed=1)
    counts = {name: result.objects[code] for code, name in result.names.items()}
    total = sum(result.objects.values())
    published = {
        "block": 0.3089,
        "blinker": 0.2869,
        "beehive": 0.1637,
        "glider": 0.0879,
        "ship": 0.0308,
    }
    for name, share in published.items():
        assert abs(counts[name] / total - share) < 4 * math.sqrt(
            2.3 * share * (1 - share) / total
        ), name


def test_an_explosive_rule_ends():
    result = census(10, seed=1, rule="Seeds")
    assert (result.soups, result.unsettled, result.objects) == (10, 10, {})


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
                os.kill(victims.pop(), signal.SIGKILL)

        result = census(2500, 3, client.get_executor(), progress=kill_a_worker)
        done = pylife_command(
            "census", "-n", 100, "--seed", 3, "--json", "--scheduler", cluster.scheduler_address
        )
    assert not victims
    assert result == census(2500, 3)
    assert json.loads(done.stdout)["objects"] == census(100, 3).objects
