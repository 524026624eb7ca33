"""The objects that a pattern settles into, as part of its analysis."""

from __future__ import annotations

from dataclasses import replace
from math import lcm

from pylife._core.settle import Limits, Outcome, Settler
from pylife.analysis.analyze_job import MOST_CELLS_TO_SETTLE, Job, fits_a_settler
from pylife.analysis.analyze_result import Analysis
from pylife.analysis.analyze_work import work_per_generation
from pylife.analysis.objects import count_apgcodes

BECOMES_OBJECTS = "it becomes objects that each recur, and no two of which can ever meet"
# A pattern that is known to settle is run on for its objects, within each of these.
MOST_GENERATIONS, MOST_WORK, MOST_TRIALS = 40_000, 1_000_000, 400_000


def from_settler(job: Job, settler: Settler) -> Analysis:
    """The result for a pattern that has settled there."""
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
    return job.settled(lifespan, BECOMES_OBJECTS, population, objects=count_apgcodes(codes))


def with_objects(job: Job, found: Analysis) -> Analysis:
    """Adds them to a pattern that was shown to settle in another way, if they are soon known."""
    if not found.final_population or found.objects or job.rule.states > 2:
        return found
    job.fallback, ash = found, job.snapshots.at(found.lifespan or 0)
    if not fits_a_settler(ash):
        return found
    generations = min(MOST_GENERATIONS, int(MOST_WORK / work_per_generation(job, ash)))
    limits = Limits(generations, MOST_CELLS_TO_SETTLE, trials=MOST_TRIALS)
    with job.settler() as settler:
        settler.load(ash._tree)
        if settler.run(limits) != Outcome.SETTLED:
            return found
        codes = [settler.apgcode(shape) for shape, _, _ in settler.objects()]
    evidence = found.evidence if found.period else BECOMES_OBJECTS
    return replace(found, evidence=evidence, objects=count_apgcodes(codes))
