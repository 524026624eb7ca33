"""The soup census."""

from __future__ import annotations

import os
import signal
import time
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, wait
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache

from pylife._core.tree import Tree
from pylife.analysis.ash import Separator
from pylife.analysis.names import name_of_apgcode
from pylife.arguments import whole_number
from pylife.engines.settings import usable_cores
from pylife.errors import LifeError, RuleError
from pylife.values.rule import Rule

SOUP_SIDE = 16
SOUPS_PER_SEED = 10**10  # soup i of a census is soup(16, 16, seed=seed * SOUPS_PER_SEED + i)
MOST_GENERATIONS = 50_000
MOST_CELLS = 20_000
BATCH_SECONDS = 0.1
FIRST_BATCH = 8


@dataclass(frozen=True)
class Census:
    """The objects that some soups left, by apgcode, commonest first.

    `samples` gives each one's first soup, as a seed for `soup(16, 16, seed=...)`. `unsettled` of
    the `soups` were still active at the budget, and add no objects.
    """

    rule: Rule
    seed: int
    soups: int = 0
    unsettled: int = 0
    objects: Mapping[str, int] = field(default_factory=dict)
    samples: Mapping[str, int] = field(default_factory=dict)

    @property
    def names(self) -> dict[str, str]:
        """The library's names for those of `objects` that it has."""
        return {code: name for code in self.objects if (name := name_of_apgcode(code, self.rule))}

    def _plus(self, other: Census) -> Census:
        counts, samples = Counter(self.objects), dict(self.samples)
        counts.update(other.objects)
        for code, sample in other.samples.items():
            samples[code] = min(sample, samples.get(code, sample))
        codes = sorted(counts, key=lambda code: (-counts[code], code))
        return Census(
            self.rule,
            self.seed,
            self.soups + other.soups,
            self.unsettled + other.unsettled,
            {code: counts[code] for code in codes},
            {code: samples[code] for code in codes},
        )


_separator = lru_cache(maxsize=4)(Separator)


def count_batch(rule: Rule, seed: int, numbers: range) -> tuple[Census, float]:
    """One worker's share, and the seconds that it took."""
    started, separator = time.perf_counter(), _separator(rule)
    counts: Counter[str] = Counter()
    samples: dict[str, int] = {}
    unsettled = 0
    for number in numbers:
        soup_seed = seed * SOUPS_PER_SEED + number
        engine = separator.start(Tree.from_soup(SOUP_SIDE, SOUP_SIDE, 0.5, soup_seed))
        if ash := separator.settle(engine, MOST_GENERATIONS, MOST_CELLS):
            counts.update(ash.apgcodes)
            if len(counts) > len(samples):
                samples = dict.fromkeys(counts, soup_seed) | samples
        else:
            unsettled += 1
    batch = Census(rule, seed, len(numbers), unsettled, dict(counts), samples)
    return batch, time.perf_counter() - started


@contextmanager
def _local_workers(count: int) -> Iterator[Executor]:
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    # Forked, because other start methods run the caller's script again. Ctrl-C is the parent's.
    pool = ProcessPoolExecutor(
        count, get_context("fork"), signal.signal, (signal.SIGINT, signal.SIG_IGN)
    )
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)


def _gather(
    total: Census,
    soups: int,
    executor: Executor,
    workers: int,
    progress: Callable[[Census], object] | None,
) -> Census:
    """Keeps the workers supplied with batches that each take about BATCH_SECONDS."""
    pending: set[Future[tuple[Census, float]]] = set()
    begun, seconds = 0, 0.0
    try:
        while total.soups < soups:
            while begun < soups and len(pending) < 2 * workers:
                size = (
                    min(int(BATCH_SECONDS * total.soups / seconds), 2 * begun)
                    if seconds
                    else FIRST_BATCH
                )
                size = max(min(size, (soups - begun) // (2 * workers)), 1, min(size, FIRST_BATCH))
                numbers = range(begun, min(begun + size, soups))
                pending.add(executor.submit(count_batch, total.rule, total.seed, numbers))
                begun = numbers.stop
            done, pending = wait(pending, return_when=FIRST_COMPLETED)
            for batch, taken in (future.result() for future in done):
                total, seconds = total._plus(batch), seconds + taken
            if progress:
                progress(total)
    except BrokenExecutor as error:
        raise LifeError(f"the census lost its workers: {error}") from error
    finally:
        for future in pending:
            future.cancel()
    return total


def census(
    soups: int,
    seed: int | None = None,
    executor: Executor | None = None,
    *,
    rule: Rule | str = "B3/S23",
    workers: int | None = None,
    progress: Callable[[Census], object] | None = None,
) -> Census:
    """Runs 16x16 soups on the plane until they settle, and counts the objects that they leave.

    The counts depend only on `soups`, `seed` and `rule`. `workers` is how many processes to start
    (one for each core), or how many the given `executor` has. `progress` gets the census so far.
    """
    soups, rule = whole_number(soups, "the number of soups", least=0), Rule(rule)
    if rule.states > 2 or rule.range > 1 or rule.births_from_nothing:
        raise RuleError(f"a census needs a two-state rule of range 1 without B0, not {rule}")
    seed = (
        int.from_bytes(os.urandom(3), "little") if seed is None else whole_number(seed, "the seed")
    )
    workers = usable_cores() if workers is None else whole_number(workers, "workers", least=1)
    if executor is not None:
        return _gather(Census(rule, seed), soups, executor, workers, progress)
    with _local_workers(workers) as pool:
        return _gather(Census(rule, seed), soups, pool, workers, progress)
