"""`pylife census`."""

from __future__ import annotations

import os
import time
from contextlib import nullcontext, suppress
from typing import Any

import click

import pylife
from pylife import formats
from pylife.analysis.census import new_root
from pylife.analysis.census.result import from_json, to_haul, to_json
from pylife.analysis.objects import period_of_apgcode
from pylife.cli.options import count_option, json_option, rule_option
from pylife.cli.output import ProgressBar, mid_run, print_table, say
from pylife.errors import reporting
from pylife.formats.files import check_writable, replacing
from pylife.soups import as_symmetry
from pylife.system import command_line

CONNECT_SECONDS = 10
SAVE_SECONDS = 1
SEEDS_SHOWN = 3
STANDARD_OUTPUT = "-"


@click.command()
@count_option("-n", "--soups", default="10000")
@click.option("--seed", type=int, help="For the same soups again.")
@click.option("--root", metavar="TEXT", help="For Catagolue's hashed soups with this root.")
@click.option("--symmetry", metavar="NAME", help="Of hashed soups, such as D8_1.  [default: C1]")
@rule_option
@click.option("--resume", metavar="FILE", help="Save here every second, and go on from there.")
@click.option("--haul", metavar="FILE", help="Write the result here as Catagolue's text.")
@click.option("-o", "--output", metavar="FILE", help="Save one of each object, side by side.")
@click.option("--threads", type=click.IntRange(1, 4096), metavar="N", help="[default: all cores]")
@click.option("--scheduler", metavar="ADDRESS", help="Run on this dask.distributed cluster.")
@json_option
def census(
    soups: int,
    seed: int | None,
    root: str | None,
    symmetry: str | None,
    rule: str | None,
    resume: str | None,
    haul: str | None,
    output: str | None,
    threads: int | None,
    scheduler: str | None,
    as_json: bool,
) -> None:
    """Run random 16x16 soups until they settle, and count what they leave.

    Ctrl-C prints what is done so far. With --resume, -n is the total to reach.

    \b
    Examples:
      pylife census -n 100000 --seed 1
      pylife census -n 1000 --rule HighLife --json
      pylife census -n 1e7 --root k_abc --symmetry D2_+1 --resume census.json
    """
    if earlier := _saved_census(resume):
        law, form = rule and pylife.Rule(rule).base, symmetry and as_symmetry(symmetry)
        _check_same_search(earlier, str(resume), rule=law, seed=seed, root=root, symmetry=form)
    else:
        root = new_root() if haul and root is None and seed is None else root
        earlier = pylife.census(0, seed, rule=rule or "Life", root=root, symmetry=symmetry or "C1")
    if haul:
        to_haul(earlier)  # refuses now what it would refuse at the end
        if haul != STANDARD_OUTPUT:
            check_writable(haul)
    if output:
        formats.check_holds(output, earlier.rule)
    paths = [os.path.realpath(path) for path in (haul, resume, output) if path]
    if len(set(paths)) < len(paths):
        raise pylife.ArgumentError("--haul, --resume and -o need different files")
    added, save_due = None, 0.0

    def keep(so_far: pylife.Census) -> None:
        nonlocal added, save_due
        added = so_far
        if client and client.status != "running":  # dask can then leave futures waiting for ever
            raise pylife.LifeError(f"the census lost its workers or their scheduler ({scheduler})")
        bar(earlier.soups + so_far.soups, soups)
        if resume and time.monotonic() >= save_due:
            _write(resume, to_json(earlier + so_far, versioned=True) + "\n")
            save_due = time.monotonic() + SAVE_SECONDS

    if resume:
        check_writable(resume)
    client, workers = (None, None) if scheduler is None else _cluster(scheduler)
    with client or nullcontext(), mid_run():
        try:
            with ProgressBar("soups") as bar:
                pylife.census(
                    max(soups - earlier.soups, 0),
                    earlier.seed,
                    client.get_executor(pure=False) if client else None,
                    rule=earlier.rule,
                    root=earlier.root,
                    symmetry=earlier.symmetry,
                    start=earlier.start + earlier.soups,
                    workers=threads or workers,
                    progress=keep,
                )
        finally:
            total = earlier + added if added else earlier
            try:
                if resume:
                    _write(resume, to_json(total, versioned=True) + "\n")
                if haul and haul != STANDARD_OUTPUT:
                    _write(haul, to_haul(total))
                if output:
                    _save_objects(total, output)
            finally:
                if haul == STANDARD_OUTPUT:
                    print(to_haul(total), end="")
                elif as_json:
                    print(to_json(total))
                else:
                    _print_report(total)


def _write(path: str, text: str) -> None:
    with replacing(path) as file:
        file.write(text.encode())


def _object(code: str, rule: pylife.Rule) -> tuple[pylife.Pattern, int]:
    """The cells and period of a code that starts with x."""
    return pylife.parse(code, "apgcode").replace(rule=rule), period_of_apgcode(code)


def _speed(code: str, rule: pylife.Rule) -> str | None:
    if not code.startswith("xq"):
        return None
    cells, period = _object(code, rule)
    return pylife.analyze(cells, period=period).speed


def _save_objects(result: pylife.Census, path: str) -> None:
    from pylife.searching.moving import laid_out

    finds = [_object(code, result.rule) for code in result.objects if code.startswith("x")]
    pylife.write(laid_out(finds, result.rule), path)
    if others := [code for code in result.objects if not code.startswith("x")]:
        say(f"{path} lacks what grows or is too large to have its cells in a code:", *others)


def _saved_census(path: str | None) -> pylife.Census | None:
    """None if there is no such file yet, or it is empty."""
    if path is None:
        return None
    if path == STANDARD_OUTPUT or (os.path.exists(path) and not os.path.isfile(path)):
        raise pylife.ArgumentError(f"--resume needs an ordinary file, and {path} is not one")
    text = b""
    with reporting("read", path), suppress(FileNotFoundError), open(path, "rb") as file:
        text = file.read()
    return from_json(text, path) if text else None


def _check_same_search(saved: pylife.Census, path: str, **options: object) -> None:
    """An option that is left out is taken from the file."""
    for what, given in options.items():
        if given not in (None, getattr(saved, what)):
            raise pylife.ArgumentError(
                f"{path} is a census of {_search(saved)}, not of {what} {given}: "
                f"leave out --{what} to go on with it, or use another file"
            )


def _cluster(scheduler: str) -> tuple[Any, int]:
    """A dask client, and how many batches to keep it busy with."""
    import logging

    try:
        from distributed import Client
    except ImportError:
        message = '--scheduler needs the cluster extra: pip install ".[cluster]"'
        raise pylife.LifeError(message) from None
    logging.disable()  # dask would report a lost scheduler too, at length
    try:
        client = Client(scheduler, timeout=CONNECT_SECONDS)  # type: ignore[no-untyped-call]
        cores = sum(client.nthreads().values())  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise pylife.LifeError(f"cannot reach a dask scheduler at {scheduler}: {error}") from None
    return client, 2 * cores + 8  # more workers may join, so some are spare


def _search(result: pylife.Census) -> str:
    if result.root is None:
        return f"{result.rule}, seed {result.seed}"
    return f"{result.rule}, root {result.root}, symmetry {result.symmetry}"


def _print_report(result: pylife.Census) -> None:
    total, names, samples = sum(result.objects.values()), result.names, result.samples
    print(f"{result.soups:,} soups of {_search(result)}: {total:,} objects", end="")
    print(f"; {result.unsettled:,} soups did not settle\n" if result.unsettled else "\n")
    if total:
        rule = result.rule
        rows = (
            (names.get(code), f"{n:,}", f"{n / total:.2%}", samples[code], code, _speed(code, rule))
            for code, n in result.objects.items()
        )
        print_table(("Name", ">Count", ">Share", ">Sample", "apgcode", "Speed"), rows)
        print()
    if lives := result.longest_lived[:SEEDS_SHOWN]:
        print("Longest lived:", ", ".join(f"{seed} ({age:,} generations)" for seed, age in lives))
    if seeds := result.unsettled_samples[:SEEDS_SHOWN]:
        print("Did not settle:", ", ".join(map(str, seeds)))
    if result.soups:
        words = "soup --size 16x16 --topology infinite" if result.root is None else "hashed-soup"
        words += "" if result.symmetry == "C1" else f" --option symmetry={result.symmetry}"
        if result.rule != pylife.Rule("Life"):
            words += f" --rule {command_line([str(result.rule)])}"
        print(f"Replay one: pylife run {words} --seed SAMPLE")
