"""What becomes of each of many patterns."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import Future
from contextlib import suppress
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from pylife._core.settle import FATE_GROWTH, Limits, Outcome, Settler, settle_trees
from pylife._core.tree import Tree
from pylife.analysis.identify.pipeline import findings
from pylife.analysis.identify.result import PERIODIC_KINDS
from pylife.analysis.identify.subject import Subject
from pylife.analysis.inputs import PatternLike, cells_and_rule, check_has_objects
from pylife.analysis.objects import count_apgcodes
from pylife.engines.settlers import SettlingThreads
from pylife.errors import ArgumentError, LimitError, whole_number
from pylife.old_pickles import public
from pylife.pattern import Pattern, from_tree, tree_of
from pylife.rules.rule import Rule
from pylife.system import usable_cores
from pylife.world import World

FIRST_GENERATIONS = 8192
SPARE_CELLS = 100_000  # that a pattern may have beyond its share, which follows its size
LARGEST_BATCH = 256
LARGEST_BATCH_BYTES = 1 << 20


@public
class Fate(NamedTuple):
    """What became of `pattern`. If it has not `settled`, nothing else is known.

    `lifespan` is the first generation at which it was already its final objects, which is 0 for a
    pattern that starts so. `objects` maps their apgcodes to their counts, commonest first.
    """

    pattern: Pattern
    settled: bool
    lifespan: int | None
    final_population: int | None
    objects: Mapping[str, int]


Job = tuple[Rule, Pattern, Tree]  # a pattern as it was given, and the cells that are to be run


def _analysed_fate(settler: Settler, job: Job, generations: int) -> Fate:
    """An analysis soon sees a gun or a puffer grow, and never lists the cells of a vast pattern."""
    rule, pattern, tree = job
    cells = from_tree(tree).replace(rule=rule)
    most = SPARE_CELLS + FATE_GROWTH * cells.population
    subject = Subject(cells, rule, generations, settler.checkpoint, {}, 1, None, most)
    with suppress(LimitError):
        *_, found = findings(subject)
        if found.lifespan is not None and found.lifespan <= generations:
            return Fate(pattern, True, found.lifespan, found.final_population, found.objects)
        if found.kind in PERIODIC_KINDS:
            objects = {found.apgcode: 1} if found.apgcode else {}
            return Fate(pattern, True, 0, found.population, objects)
    return Fate(pattern, False, None, None, {})


def _settle_batch(settler: Settler, rule: Rule, jobs: list[Job], generations: int) -> list[Fate]:
    is_last = generations <= FIRST_GENERATIONS
    limits = Limits(min(generations, FIRST_GENERATIONS), SPARE_CELLS, last_look=is_last)
    try:
        ends = settle_trees(settler, [tree for _, _, tree in jobs], limits, rule.states == 2)
    except LimitError:  # one of them is too large to take apart
        if len(jobs) == 1:
            return [_analysed_fate(settler, jobs[0], generations)._replace(objects={})]
        return [_settle_batch(settler, rule, [job], generations)[0] for job in jobs]
    found = []
    for job, end in zip(jobs, ends, strict=True):
        if isinstance(end, tuple):
            found.append(Fate(job[1], True, end[0], end[1], count_apgcodes(end[2])))
        elif end == Outcome.ACTIVE and generations > FIRST_GENERATIONS:
            found.append(_analysed_fate(settler, job, generations))
        else:
            found.append(Fate(job[1], False, None, None, {}))
    return found


def _batches(jobs: Iterator[Job]) -> Iterator[tuple[Rule, list[Job]]]:
    """Runs of jobs with one rule. They start short, so that the first fates come at once."""
    taken = 0
    for rule, run in groupby(jobs, itemgetter(0)):
        batch, size = [], 0
        for job in run:
            batch.append(job)
            taken, size = taken + 1, size + job[2].stored_bytes
            if len(batch) >= min(taken // 4, LARGEST_BATCH) or size > LARGEST_BATCH_BYTES:
                yield rule, batch
                batch, size = [], 0
        if batch:
            yield rule, batch


def _fates(
    patterns: Iterator[PatternLike], rule: Rule | None, generations: int, threads: int
) -> Iterator[Fate]:
    pending: deque[Future[list[Fate]]] = deque()
    failures: list[Exception] = []

    def jobs() -> Iterator[Job]:
        try:
            for given in patterns:
                cells, own = cells_and_rule(given, rule)
                check_has_objects(cells, own, "fates()")
                yield own, given if isinstance(given, Pattern) else cells, tree_of(cells)
        except Exception as error:  # it comes after the fates of the patterns before it
            failures.append(error)

    with SettlingThreads(threads) as workers:
        for batch in _batches(jobs()):
            pending.append(workers.submit(_settle_batch, *batch, generations))
            while pending and (pending[0].done() or len(pending) > 4 * threads):
                yield from pending.popleft().result()
        for future in pending:
            yield from future.result()
    if failures:
        raise failures[0]


def fates(
    patterns: Iterable[PatternLike],
    rule: Rule | str | None = None,
    *,
    generations: int = 200_000,
    threads: int | None = None,
) -> Iterator[Fate]:
    """Runs each pattern on the plane until it settles, and yields their fates in order.

    It reads a little ahead, so `patterns` may be endless. A pattern that is still active after
    about so many `generations`, or that grows, has not settled.
    """
    if isinstance(patterns, Pattern | World | str) or not isinstance(patterns, Iterable):
        raise ArgumentError("fates() takes many patterns, such as a list: for one, use analyze()")
    generations = whole_number(generations, "generations", least=1)
    threads = usable_cores() if threads is None else whole_number(threads, "threads", least=1)
    return _fates(iter(patterns), None if rule is None else Rule(rule), generations, threads)
