"""`pylife census`."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

import pylife
from pylife.cli.exits import mid_run
from pylife.cli.options import count, json_option, rule_option
from pylife.cli.progress import ProgressBar
from pylife.cli.tables import print_table

if TYPE_CHECKING:
    from concurrent.futures import Executor

CONNECT_SECONDS = 10


@click.command()
@click.option("-n", "--soups", type=count, default="10000", metavar="N", help="[default: 10000]")
@click.option("--seed", type=int, help="For the same soups again.")
@rule_option
@click.option("--threads", type=click.IntRange(1, 4096), metavar="N", help="[default: all cores]")
@click.option("--scheduler", metavar="ADDRESS", help="Run on this dask.distributed cluster.")
@json_option
def census(
    soups: int,
    seed: int | None,
    rule: str | None,
    threads: int | None,
    scheduler: str | None,
    as_json: bool,
) -> None:
    """Run random 16x16 soups until they settle, and count what they leave.

    Ctrl-C prints what is done so far.

    \b
    Examples:
      pylife census -n 100000 --seed 1
      pylife census -n 1000 --rule HighLife --json
    """
    latest = pylife.census(0, seed, rule=rule or "Life")  # refuses a bad rule, and picks the seed

    def keep(so_far: pylife.Census) -> None:
        nonlocal latest
        latest = so_far
        bar(so_far.soups, soups)

    with _workers(scheduler, threads) as (executor, workers):
        try:
            with mid_run(), ProgressBar("soups") as bar:
                pylife.census(
                    soups, latest.seed, executor, rule=latest.rule, workers=workers, progress=keep
                )
        finally:
            (_print_json if as_json else _print_report)(latest)


@contextmanager
def _workers(
    scheduler: str | None, threads: int | None
) -> Iterator[tuple[Executor | None, int | None]]:
    if scheduler is None:
        yield None, threads
        return
    try:
        from distributed import Client
    except ImportError:
        raise pylife.LifeError(
            '--scheduler needs the cluster extra: pip install ".[cluster]"'
        ) from None
    try:
        client = Client(scheduler, timeout=CONNECT_SECONDS)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise pylife.LifeError(f"cannot reach a dask scheduler at {scheduler}: {error}") from None
    with client:
        cores = sum(client.nthreads().values())  # type: ignore[no-untyped-call]
        # More workers may join, so keep some batches spare.
        yield client.get_executor(pure=False), threads or 2 * cores + 8  # type: ignore[no-untyped-call]


def _print_json(result: pylife.Census) -> None:
    import json

    facts = {
        key: getattr(result, key)
        for key in ("seed", "soups", "unsettled", "objects", "samples", "names")
    } | {"rule": str(result.rule)}
    print(json.dumps(facts))


def _print_report(result: pylife.Census) -> None:
    total, names = sum(result.objects.values()), result.names
    print(f"{result.soups:,} soups of {result.rule}, seed {result.seed}: {total:,} objects", end="")
    print(f"; {result.unsettled:,} soups did not settle\n" if result.unsettled else "\n")
    if not total:
        return
    rows = (
        (names.get(code), f"{number:,}", f"{number / total:.2%}", result.samples[code], code)
        for code, number in result.objects.items()
    )
    print_table(("Name", ">Count", ">Share", ">Sample", "apgcode"), rows)
    rule = "" if result.rule == pylife.Rule("Life") else f" --rule {result.rule}"
    print(f"\nReplay one: pylife run soup --size 16x16 --topology infinite{rule} --seed SAMPLE")
