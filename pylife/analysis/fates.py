"""What becomes of each of many patterns."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import Future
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


def _analysed_fate(
    settler: Settler, rule: Rule, pattern: Pattern, tree: Tree, generations: int
) -> Fate:
    """An analysis soon sees a gun or a puffer grow, and never lists the cells of a vast pattern."""
    cells = from_tree(tree).replace(rule=rule)
    most = SPARE_CELLS + FATE_GROWTH * cells.population
    try:
        *_, found = findings(
            Subject(cells, rule, generations, settler.checkpoint, {}, 1, None, most)
        )
    except LimitError:
        return Fate(pattern, False, None, None, {})
    if found.lifespan is not None and found.lifespan <= generations:
        return Fate(pattern, True, found.lifespan, found.final_population, found.objects)
    if found.kind in PERIODIC_KINDS:
        return Fate(pattern, True, 0, found.population, {found.apgcode: 1} if found.apgcode else {})
    return Fate(pattern, False, None, None, {})


def _settle_batch(
    settler: Settler, rule: Rule, patterns: list[Pattern], trees: list[Tree], generations: int
) -> list[Fate]:
    limits = Limits(min(generations, FIRST_GENERATIONS), SPARE_CELLS)
    try:
        ends = settle_trees(settler, trees, limits, rule.states == 2)
    except LimitError:  # one of them is too large to take apart
        if len(trees) == 1:
            whole = _analysed_fate(settler, rule, patterns[0], trees[0], generations)
            return [whole._replace(objects={})]
        alone = zip(patterns, trees, strict=True)
        return [_settle_batch(settler, rule, [one], [tree], generations)[0] for one, tree in alone]
    found = []
    for pattern, tree, end in zip(patterns, trees, ends, strict=True):
        if isinstance(end, tuple):
            found.append(Fate(pattern, True, end[0], end[1], count_apgcodes(end[2])))
        elif end == Outcome.ACTIVE and generations > FIRST_GENERATIONS:
            found.append(_analysed_fate(settler, rule, pattern, tree, generations))
        else:
            found.append(Fate(pattern, False, None, None, {}))
    return found


def _batches(
    patterns: Iterator[PatternLike], rule: Rule | None
) -> Iterator[tuple[Rule, list[Pattern], list[Tree]]]:
    """Runs of patterns with one rule. They start short, so that the first fates come at once."""
    batch: tuple[Rule, list[Pattern], list[Tree]] | None = None
    taken = room = 0
    try:
        for given in patterns:
            cells, own = cells_and_rule(given, rule)
            check_has_objects(cells, own, "fates()")
            if batch and own is not batch[0] and own != batch[0]:
                yield batch
                batch = None
            if not batch:
                batch, room = (own, [], []), LARGEST_BATCH_BYTES
            batch[2].append(tree_of(cells))
            batch[1].append(given if isinstance(given, Pattern) else cells)
            taken, room = taken + 1, room - tree_of(cells).stored_bytes
            if len(batch[1]) >= min(taken // 4, LARGEST_BATCH) or room < 0:
                yield batch
                batch = None
    except Exception:
        if batch and batch[1]:
            yield batch
        raise
    if batch:
        yield batch


def _fates(
    patterns: Iterator[PatternLike], rule: Rule | None, generations: int, threads: int
) -> Iterator[Fate]:
    pending: deque[Future[list[Fate]]] = deque()
    batches, failure = _batches(patterns, rule), None
    with SettlingThreads(threads) as workers:
        while True:
            try:
                batch = next(batches, None)
            except Exception as error:  # it comes after the fates of the patterns before it
                batch, failure = None, error
            if batch:
                pending.append(workers.submit(_settle_batch, *batch, generations))
            while pending and (not batch or pending[0].done() or len(pending) > 4 * threads):
                yield from pending.popleft().result()
            if failure:
                raise failure
            if not batch:
                return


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
