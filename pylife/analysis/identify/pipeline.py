"""`analyze`: rounds of methods, the cheapest first, each round looking four times as far.

A method is a generator. It yields what it finds, and None to end its turn in a round; it goes on
from there in the next, unless it has returned.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from pylife.analysis.identify import ash, cycles, growth, replicators
from pylife.analysis.identify.result import Analysis
from pylife.analysis.identify.subject import Subject
from pylife.analysis.inputs import PatternLike, cells_and_rule
from pylife.errors import whole_number
from pylife.progress import Clock, OutOfTimeError
from pylife.rules.rule import Rule
from pylife.world import World

Method = Callable[[Subject], Iterator[Analysis | None]]

USUAL_SECONDS = 10
WHERE_OBJECTS_STAND_ALONE: tuple[Method, ...] = (
    replicators.under_b1,
    cycles.short_cycle,
    cycles.short_periods,
    ash.by_settling,
    growth.by_doubling,
    replicators.by_copying,
    cycles.long_cycle,
    cycles.long_periods,
)
AS_A_WHOLE: tuple[Method, ...] = (cycles.by_watching, replicators.by_copying, growth.by_doubling)


def findings(subject: Subject) -> Iterator[Analysis]:
    """Ever better answers, of which the last is the result."""
    if subject.has_objects and not subject.cells:
        yield subject.dead(0)
        return
    subject.checkpoint()
    methods = WHERE_OBJECTS_STAND_ALONE if subject.has_objects else AS_A_WHOLE
    searches, best = {method: method(subject) for method in methods}, None
    for _ in subject.horizons:
        for method, search in searches.items():
            if best and best.kind == "grows" and method is not replicators.by_copying:
                continue  # nothing else could explain it better
            for best in iter(partial(next, search, None), None):
                yield best
            if best and (best.proved or best.period):
                yield ash.with_objects(subject, best)
                return
        if best:
            return
    yield subject.unknown()


def analyze(
    pattern: PatternLike,
    rule: Rule | str | None = None,
    *,
    period: int | None = None,
    generations: int = 200_000,
    seconds: float | None = None,
    progress: Callable[[], object] | None = None,
) -> Analysis:
    """Finds what a pattern is by running it, for about so many generations and seconds at most.

    With a `period`, it only checks whether the cells are back after that long, and takes as long as
    it needs unless `seconds` is given. Otherwise `seconds` is 10. A World's `threads` and
    `max_memory` hold here too. `progress()` is called many times a second; raising from it cancels.
    """
    cells, rule = cells_and_rule(pattern, rule)
    generations = whole_number(generations, "generations", least=1)
    period = None if period is None else whole_number(period, "the period", least=1)
    seconds = USUAL_SECONDS if seconds is None and not period else seconds
    checkpoint = Clock(seconds, progress and (lambda done, total: progress())).tick
    # A flashing background makes the epoch's parity part of the pattern.
    epoch = cells.epoch % 2 if rule.births_from_nothing else 0
    if cells.rule is not rule or cells.epoch != epoch:
        cells = cells.replace(rule=rule, epoch=epoch)
    limits = (pattern.threads, pattern.max_memory) if isinstance(pattern, World) else ()
    subject, found = Subject(cells, rule, generations, checkpoint, {}, *limits), list[Analysis]()
    try:
        found += [cycles.with_period(subject, period)] if period else findings(subject)
    except OutOfTimeError:
        if not found:
            return subject.result("unknown", "the time ran out first")
        return replace(found[-1], evidence=f"{found[-1].evidence}; then the time ran out")
    return found[-1]
