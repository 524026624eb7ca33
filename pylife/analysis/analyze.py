"""What is this pattern?"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from math import inf, lcm

from pylife._core.settle import Limits, Outcome, Settler
from pylife.analysis.analyze_job import Job, OutOfTime
from pylife.analysis.analyze_result import Analysis
from pylife.analysis.fates import count_apgcodes
from pylife.analysis.growth_order import GrowthWatch
from pylife.analysis.growth_period import TIME_TO_MOVE, as_gun_or_puffer
from pylife.analysis.inputs import PatternLike, cells_and_rule
from pylife.analysis.period import with_period, within
from pylife.analysis.period_collection import as_collection
from pylife.analysis.period_groups import as_convoys
from pylife.analysis.replicator import as_replicator, common_parts
from pylife.arguments import whole_number
from pylife.values.pattern import Pattern
from pylife.values.rule import Rule
from pylife.values.topology import Graph
from pylife.world import World

USUAL_SECONDS = 10
SMALL_POPULATION = 200  # a larger pattern is first watched as a whole, as it is seldom a soup
QUICK_PERIOD_LIMIT, QUICK_COLLECTION_LIMIT = 256, 1024
# After so many generations, or on gaining so many cells, a pattern is first suspected of growing.
FIRST_HORIZON, FIRST_CROWD = 2048, 4000
REPLICATOR_SECONDS, QUICK_ENGINE_SECONDS, ENGINE_SECONDS = 1, 0.1, 1.5
NAMING_SECONDS = 0.3
LEAST_SHARE_KEPT = 1 / 6
MOST_CELLS_TO_SETTLE = 1_000_000
WIDEST_TO_SETTLE = 1 << 40


def _as_a_whole(job: Job) -> Analysis | None:
    world, start, growth = job.world(), job.cells.epoch, GrowthWatch(job)
    endless = not world.topology.box and not isinstance(world.topology, Graph)
    crowd, horizon = world.population + FIRST_CROWD, FIRST_HORIZON
    while not (cycle := world.watch(job.checkpoint)):
        if world.epoch - start >= job.generations:
            return None
        if endless and (world.epoch - start >= horizon or world.population > crowd):
            found = as_replicator(job, job.cells) if horizon == FIRST_HORIZON else None
            if found := found or growth.glance() or growth.look(world.population):
                return found
            crowd, horizon = 4 * crowd, 4 * horizon
        world.step(1, job.checkpoint)
    return job.in_cycle(cycle)


def _put_off(job: Job, found: Analysis | None) -> Analysis | None:
    """Makes a pattern that settles only the fallback, as a settler may yet name its objects."""
    if found and found.lifespan is not None:
        job.fallback = found
        return None
    return found


def _by_objects(job: Job) -> Analysis | None:
    if not job.box:
        return job.dead(0)
    job.checkpoint()
    population, found, growth = job.cells.population, None, GrowthWatch(job)
    if 1 in (job.rule.birth or ()):  # nothing settles, and a parity rule copies anything
        found = as_replicator(job, job.cells)
    elif population > SMALL_POPULATION:
        found = within(job, QUICK_PERIOD_LIMIT)
        found = _put_off(job, found or as_collection(job, QUICK_COLLECTION_LIMIT))
    can_settle = population <= MOST_CELLS_TO_SETTLE and max(job.box[2:]) <= WIDEST_TO_SETTLE
    if can_settle and not found:
        with job.settler() as settler:
            found = _by_settling(job, settler, growth)
    found = found or job.fallback or as_collection(job, job.generations)
    return found or within(job, job.generations)


def _replicating(job: Job, suspects: list[Pattern]) -> Analysis | None:
    """Uses up the suspects. If the pattern itself is one, so are the parts that it makes."""
    with job.at_most(REPLICATOR_SECONDS / (2 if job.fallback else 1)):
        while suspects:
            if found := as_replicator(job, suspect := suspects.pop(0)):
                return found
            if suspect is job.cells:
                suspects += common_parts(job)
    suspects.clear()
    return None


def _unsettled(
    job: Job, settler: Settler, growth: GrowthWatch, suspects: list[Pattern]
) -> Analysis | None:
    """Why it has not settled yet."""
    age = settler.generation
    grows = job.fallback = growth.glance()
    if growth.levelled_off and (found := as_convoys(job, growth.world.cells, 4 * age)):
        overdue = job.cells.population > SMALL_POPULATION and (found.lifespan or 0) < age
        return found if overdue else _put_off(job, found)

    def engine(seconds: float) -> Analysis | None:
        linear = grows and grows.order == 1
        return as_gun_or_puffer(job, growth.world, seconds) if linear else None

    if found := engine(QUICK_ENGINE_SECONDS):
        return found
    unlikely = suspects == [job.cells] and _is_mostly_ash(job, settler)
    if not unlikely and (found := _replicating(job, suspects)):
        return found
    grows = job.fallback = grows or growth.look(settler.population)
    if grows:
        return engine(ENGINE_SECONDS) or grows
    return _put_off(job, within(job, age // 2) or as_collection(job, age // 2))


def _is_mostly_ash(job: Job, settler: Settler) -> bool:
    """Whether most of its present cells, and many, stay put, as a replicator's would not."""
    now = job.cells._with(settler.snapshot())
    world, still = job.world(now), now
    for generations in 2, TIME_TO_MOVE:
        world.step(generations, job.checkpoint)
        still &= world.cells
    return still.population > max(now.population / 2, SMALL_POPULATION)


def _is_like_a_soup(cells: Pattern, settler: Settler) -> bool:
    """Whether it is small, and has kept next to none of its first cells, as a gun would have."""
    if cells.population > SMALL_POPULATION:
        return False
    kept = cells._tree.combined(settler.snapshot(), "AND").population
    return kept < LEAST_SHARE_KEPT * cells.population


def _by_settling(job: Job, settler: Settler, growth: GrowthWatch) -> Analysis | None:
    """Runs it to ever later horizons, and at each asks why it has not settled."""
    cells = job.cells
    crowd, horizon, suspects = cells.population * 5 // 4 + FIRST_CROWD, FIRST_HORIZON, [cells]
    trusts_doubling = True
    settler.load(cells._tree)
    while True:
        if job.fallback:
            return _with_objects(job, settler, job.fallback, crowd)
        end = min(horizon, job.generations)
        outcome = settler.run(Limits(end, crowd, stop_at_replicators=trusts_doubling))
        if outcome == Outcome.SETTLED:
            return _from_ash(job, settler)
        if outcome == Outcome.REPLICATES:
            shapes = {shape for shape, _, _ in settler.objects() if not shape.period}
            suspects += [cells._with(shape.tree()) for shape in shapes]
        early = end == FIRST_HORIZON and outcome == Outcome.ACTIVE
        waits = early and _is_like_a_soup(cells, settler)
        if not waits and (found := _unsettled(job, settler, growth, suspects)):
            return found
        if outcome == Outcome.ACTIVE and end < job.generations:
            horizon *= 4
            continue
        if outcome == Outcome.REPLICATES:  # but only for a while
            trusts_doubling = False
        elif outcome == Outcome.CROWDED and crowd < MOST_CELLS_TO_SETTLE:
            crowd = min(8 * crowd, MOST_CELLS_TO_SETTLE)
        else:
            return job.fallback or growth.look(settler.population, seconds=inf)
        settler.load(cells._tree)  # it does not go on from either outcome


def _with_objects(job: Job, settler: Settler, settled: Analysis, crowd: int) -> Analysis:
    """Adds the objects to a pattern that is known to settle, if they are soon told apart."""
    with job.at_most(NAMING_SECONDS):
        if settler.run(Limits(job.generations, crowd)) == Outcome.SETTLED:
            return replace(settled, objects=_from_ash(job, settler).objects)
    return settled


def _from_ash(job: Job, settler: Settler) -> Analysis:
    shapes = [shape for shape, _, _ in settler.objects()]
    lifespan, population = settler.lifespan()
    if not shapes:
        return job.dead(lifespan)
    if not lifespan:
        period = lcm(*{shape.period for shape in shapes})
        moves = {(dx * period // own, dy * period // own) for _, own, (dx, dy), _ in set(shapes)}
        if len(moves) == 1:
            alone = len(shapes) == 1 and job.rule.states == 2
            code = settler.apgcode(shapes[0]) if alone else None
            return job.recurring(period, moves.pop(), apgcode=code)
    codes = list(map(settler.apgcode, shapes)) if job.rule.states == 2 else []
    evidence = "it becomes objects that each recur, and no two of which can ever meet"
    return job.settled(lifespan, population, evidence, objects=count_apgcodes(codes))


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
    it needs unless `seconds` is given. Otherwise `seconds` is 10. A World's `engine`, `threads` and
    `max_memory` hold here too. `progress()` is called many times a second; raising from it cancels.
    """
    cells, rule = cells_and_rule(pattern, None if rule is None else Rule(rule))
    options = pattern._options if isinstance(pattern, World) else {}
    generations = whole_number(generations, "generations", least=1)
    period = None if period is None else whole_number(period, "the period", least=1)
    if seconds is None:
        seconds = inf if period else USUAL_SECONDS
    # A flashing background makes the epoch's parity part of the pattern.
    epoch = cells.epoch % 2 if rule.births_from_nothing else 0
    cells = Pattern._of(cells._tree, cells._metadata._replace(rule=rule, epoch=epoch))
    job, found = Job(cells, options, generations, seconds, progress), None
    with suppress(OutOfTime):
        if period:
            return with_period(job, period)
        found = _by_objects(job) if job.has_objects else _as_a_whole(job)
    evidence = "it did not recur, settle or grow steadily within the budget"
    return found or job.fallback or job.result("unknown", evidence)
