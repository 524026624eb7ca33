"""The soup census."""

import os
import time
from collections import Counter, deque
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from contextlib import contextmanager
from functools import partial
from hashlib import sha256

from pylife._core.settle import LONGEST_KEPT, Settler, numbered_soups, settle_soups
from pylife.analysis.census.lasting import FIRST_LIMITS, REPLICATOR, count_lasting_soup
from pylife.analysis.census.result import Census, LongLife, RunningTotal, SoupRange
from pylife.engines.settlers import SettlingThreads, borrow_settler
from pylife.errors import ArgumentError, LifeError, RuleError, whole_number
from pylife.rules.rule import Rule
from pylife.soups import as_symmetry, hashed_bits, hashed_soup, soup, soup_layout
from pylife.system import usable_cores

SOUP_SIDE = 16
BATCH_SECONDS = 0.2
POLL_SECONDS = 1  # nothing wakes those who wait for a batch that its executor cancels
FIRST_BATCH = 16
MOST_BATCHES_AHEAD = 64  # for each worker, behind a batch that is slow
PROGRESS_SHARE = 0.02  # of the time, at most, goes on making censuses for `progress`

Batch = Future[tuple[Census, float]]


def _count_batch(
    settler: Settler, rule: Rule, symmetry: str, soups: SoupRange, least_lifespan: int
) -> tuple[Census, float]:
    """One worker's share, and the seconds that it took."""
    started, (source, start, stop) = time.perf_counter(), soups
    if isinstance(source, str):
        root = source.encode()
        bits = b"".join([sha256(b"%b%d" % (root, n)).digest() for n in range(start, stop)])
    else:
        bits = numbered_soups(int(soups.seed(start)), stop - start)
    layout = soup_layout(symmetry, str(soups.seed(start)))
    found = settle_soups(settler, bits, layout, least_lifespan, FIRST_LIMITS)

    counts, longest, unsettled = found.counts, found.longest, []
    for soup_number in found.unsettled:
        seed = soups.seed(start + soup_number)
        cells = (
            hashed_soup(seed, symmetry)
            if isinstance(seed, str)
            else soup(SOUP_SIDE, SOUP_SIDE, seed=seed)
        )
        codes, lifespan = count_lasting_soup(settler, rule, cells)
        if codes is not None:
            counts += [(code, count, [soup_number]) for code, count in Counter(codes).items()]
            longest += [(soup_number, lifespan)] if lifespan else []
        else:
            unsettled.append(seed)

    lives = [LongLife(soups.seed(start + number), lifespan) for number, lifespan in longest]
    batch = RunningTotal(Census(rule, symmetry, (soups,), {}, {}, len(unsettled), unsettled, lives))
    for code, count, numbers in counts:
        batch.count(code or REPLICATOR, count, [soups.seed(start + number) for number in numbers])
    return batch.census(), time.perf_counter() - started


def count_batch(
    rule: Rule, symmetry: str, soups: SoupRange, least_lifespan: int
) -> tuple[Census, float]:
    """The job that an executor is given."""
    with borrow_settler(rule, progress=None) as settler:
        return _count_batch(settler, rule, symmetry, soups, least_lifespan)


@contextmanager
def _reporting_lost_workers() -> Iterator[None]:
    """Each kind of executor fails with errors of its own."""
    try:
        yield
    except LifeError:
        raise
    except Exception as error:
        cause = str(error).strip().partition("\n")[0] or type(error).__name__
        raise LifeError(f"the census lost its workers or their scheduler ({cause})") from error


def _gather(
    empty: Census,
    soups: int,
    submit: Callable[[Rule, str, SoupRange, int], Batch],
    workers: int,
    progress: Callable[[Census], object] | None,
) -> Census:
    """Keeps the workers supplied with batches, and adds them up in order."""
    total, (source, first, _) = RunningTotal(empty), empty.ranges[0]
    pending: deque[Batch] = deque()
    begun = done = 0
    seconds = progress_due = 0.0
    try:
        while done < soups:
            running = [batch for batch in pending if not batch.done()]
            most = min(2 * workers - len(running), MOST_BATCHES_AHEAD * workers - len(pending))
            for _ in range(most):
                size = min(int(BATCH_SECONDS * done / seconds), begun) if seconds else 0
                size = max(min(size, (soups - begun) // (2 * workers)), FIRST_BATCH)
                if size := min(size, soups - begun):
                    lives = total.rest.longest_lived
                    least = lives[-1].lifespan if len(lives) == LONGEST_KEPT else 0
                    numbers = SoupRange(source, first + begun, first + begun + size)
                    with _reporting_lost_workers():
                        pending.append(submit(empty.rule, empty.symmetry, numbers, least))
                    running.append(pending[-1])
                    begun += size
            if not pending[0].done():
                wait(running, POLL_SECONDS, FIRST_COMPLETED)
            while pending and pending[0].done():
                with _reporting_lost_workers():
                    batch, taken = pending.popleft().result()
                total.add(batch)
                done, seconds = done + batch.soups, seconds + taken
            if progress and (done == soups or time.monotonic() >= progress_due):
                now, so_far = time.monotonic(), total.census()
                progress_due = now + (time.monotonic() - now) / PROGRESS_SHARE
                progress(so_far)
    finally:
        for batch_left in pending:
            batch_left.cancel()
    return total.census()


def census(
    soups: int,
    seed: int | None = None,
    executor: Executor | None = None,
    *,
    rule: Rule | str = "B3/S23",
    root: str | None = None,
    symmetry: str = "C1",
    start: int = 0,
    workers: int | None = None,
    progress: Callable[[Census], object] | None = None,
) -> Census:
    """Runs soups on the plane until they settle, and counts the objects that they leave.

    With a `root` they are Catagolue's hashed soups, in any `symmetry`. They are numbered from
    `start`. The result never depends on `workers`, which is how many threads to start (one for each
    core), or how many the given `executor` has. `progress` gets the census so far.
    """
    soups, rule = whole_number(soups, "the number of soups", least=0), Rule(rule).base
    if rule.states > 2 or rule.range > 1 or rule.births_from_nothing:
        raise RuleError(f"a census needs a two-state rule of range 1 without B0, not {rule}")
    symmetry, start = as_symmetry(symmetry), whole_number(start, "the start", least=0)
    empty = Census(rule, symmetry, (SoupRange(_source(seed, root, symmetry), start, start),))
    workers = usable_cores() if workers is None else whole_number(workers, "workers", least=1)
    if executor is None:
        with SettlingThreads(workers) as threads:
            return _gather(empty, soups, partial(threads.submit, _count_batch), workers, progress)
    return _gather(empty, soups, lambda *job: executor.submit(count_batch, *job), workers, progress)


def new_root() -> str:
    """A root that no other search has used."""
    return f"pylife_{os.urandom(6).hex()}_"


def _source(seed: int | None, root: str | None, symmetry: str) -> int | str:
    """The seed or the root; a new one if there is neither."""
    if seed is None and root is None:
        number = int.from_bytes(os.urandom(3), "little")
        return number if symmetry == "C1" else new_root()
    if root is None:
        if symmetry != "C1":
            raise ArgumentError(f"soups in symmetry {symmetry} need a root, not a numeric seed")
        return whole_number(seed, "the seed")
    if seed is not None:
        raise ArgumentError("a census takes a seed or a root, not both")
    hashed_bits(root)  # refuses what is not text
    return root
