"""The order in which `analyze` tries its methods on the plane, the cheapest first."""

from __future__ import annotations

from functools import cached_property
from math import inf

from pylife._core.settle import Limits, Outcome, Settler
from pylife.analysis.analyze_ash import from_settler, with_objects
from pylife.analysis.analyze_job import MOST_CELLS_TO_SETTLE, Job, fits_a_settler
from pylife.analysis.analyze_result import Analysis
from pylife.analysis.growth_order import LEAST_WORK, GrowthWatch
from pylife.analysis.growth_period import TIME_TO_MOVE, GunOrPufferSearch
from pylife.analysis.period import as_cycle
from pylife.analysis.period_collection import CollectionSearch
from pylife.analysis.period_groups import as_groups
from pylife.analysis.replicator import as_replicator
from pylife.text import brief_number
from pylife.values.pattern import Pattern

SMALL_POPULATION = 200  # a larger pattern is first watched as a whole, as it is seldom a soup
QUICK_PERIOD_LIMIT, QUICK_COLLECTION_LIMIT, QUICK_GUN_AGE = 256, 64, 2048
# After so many generations, or on gaining so many cells, a pattern is first suspected of growing.
FIRST_HORIZON, FIRST_CROWD = 2048, 4000
LEAST_SHARE_KEPT = 1 / 6
# Growth is followed with a unit of work for so many cells that the settler has stepped.
SETTLING_PER_WORK, MOST_WORK = 10, 4_000_000
WORK_IF_VAST = 24_000_000


def on_the_plane(job: Job, most_gain: float = inf) -> Analysis | None:
    """What a pattern is, if objects can stand alone. It gives up on a gain of so many cells."""
    if not job.box:
        return job.dead(0)
    job.checkpoint()
    search = _Search(job, most_gain)
    main_search = search.by_settling if fits_a_settler(job.cells) else search.by_hashlife
    found = search.quickly() or main_search() or search.at_length()
    return found and with_objects(job, found)


class _Search:
    """Each method goes on from where its last turn ended."""

    def __init__(self, job: Job, most_gain: float) -> None:
        self._job, self._most_cells = job, job.cells.population + most_gain
        self._may_replicate = [job.cells]

    @cached_property
    def _growth(self) -> GrowthWatch:
        return GrowthWatch(self._job)

    @cached_property
    def _collection(self) -> CollectionSearch:
        return CollectionSearch(self._job)

    def quickly(self) -> Analysis | None:
        """What can be seen without waiting for it to settle."""
        job = self._job
        if 1 in (job.rule.birth or ()):  # nothing settles, and a parity rule copies anything
            return self._as_replicator()
        if job.cells.population > SMALL_POPULATION:
            found = as_cycle(job, QUICK_PERIOD_LIMIT)
            return found or self._collection.up_to(QUICK_COLLECTION_LIMIT)
        return None

    def by_settling(self) -> Analysis | None:
        """Runs it to ever later horizons, and at each asks why it has not settled."""
        job, cells = self._job, self._job.cells
        crowd, horizon = cells.population * 5 // 4 + FIRST_CROWD, FIRST_HORIZON
        stop_at_replicators = True
        with job.settler() as settler:
            settler.load(cells._tree)
            while True:
                end = min(horizon, job.generations)
                outcome = settler.run(
                    Limits(end, int(min(crowd, self._most_cells)), stop_at_replicators)
                )
                if outcome == Outcome.SETTLED:
                    return from_settler(job, settler)
                if settler.population > self._most_cells:
                    return job.unknown()
                if outcome == Outcome.REPLICATES:
                    shapes = dict.fromkeys(shape for shape, _, _ in settler.objects())
                    copies = (cells._with(shape.tree()) for shape in shapes if not shape.period)
                    self._may_replicate.extend(copies)
                early = end == FIRST_HORIZON and outcome == Outcome.ACTIVE
                waits = early and _is_like_a_soup(cells, settler)
                if not waits and (found := self._why_unsettled(settler)):
                    return found
                if outcome == Outcome.ACTIVE and end < job.generations:
                    horizon *= 4
                    continue
                if outcome == Outcome.REPLICATES:  # but only for a while, or it would be known
                    stop_at_replicators = False
                elif outcome == Outcome.CROWDED and crowd < MOST_CELLS_TO_SETTLE:
                    crowd = min(8 * crowd, MOST_CELLS_TO_SETTLE)
                else:
                    return self._growth.follow_gain(settler.population, least_work=inf)
                settler.load(cells._tree)  # it does not go on from either outcome

    def by_hashlife(self) -> Analysis | None:
        """For what is too large for a settler."""
        job, growth = self._job, self._growth
        grows = growth.follow(WORK_IF_VAST)
        return as_groups(job, growth.latest(), job.generations) if growth.levelled_off else grows

    def at_length(self) -> Analysis | None:
        """Looks for the longest periods that the budget allows."""
        job = self._job
        found = self._collection.up_to(job.generations) or as_cycle(job, job.generations)
        if found or not self._growth.levelled_off:
            return found
        age, population = map(brief_number, (self._growth.age, self._growth.latest().population))
        return job.unknown(f", but at age {age} its population is only {population}")

    def _why_unsettled(self, settler: Settler) -> Analysis | None:
        job, growth, age = self._job, self._growth, settler.generation
        work = min(max(age * settler.population // SETTLING_PER_WORK, LEAST_WORK), MOST_WORK)
        grows = job.fallback = growth.follow(work)
        if growth.levelled_off and (found := as_groups(job, growth.latest(), 4 * age)):
            return found
        guns = GunOrPufferSearch(job, growth.latest()) if grows and grows.order == 1 else None
        if guns and (found := guns.up_to(QUICK_GUN_AGE)):
            return found
        unlikely = self._may_replicate == [job.cells] and _is_mostly_ash(job, settler)
        if not unlikely and (found := self._as_replicator()):
            return found
        if grows := grows or growth.follow_gain(settler.population):
            job.fallback = grows
            guns = guns or (GunOrPufferSearch(job, growth.latest()) if grows.order == 1 else None)
            return (guns and guns.up_to(job.generations)) or grows
        found = None if growth.levelled_off else as_cycle(job, age // 2)
        return found or self._collection.up_to(age // 2)

    def _as_replicator(self) -> Analysis | None:
        candidates, self._may_replicate = self._may_replicate, []
        return as_replicator(self._job, candidates)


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
