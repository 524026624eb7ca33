"""Recognising a pattern that turns into copies of itself."""

from __future__ import annotations

from collections import Counter
from itertools import islice

from pylife._core.settle import Limits, Outcome
from pylife.analysis.analyze_job import Job
from pylife.analysis.analyze_result import Analysis
from pylife.analysis.analyze_work import Allowance
from pylife.analysis.find_target import Target
from pylife.analysis.inputs import is_on_plane
from pylife.values.pattern import Pattern

LONGEST_PERIOD = 512
LARGEST = 10_000  # cells
LARGEST_UNTIDY = 200  # cells; a larger pattern must make copies and nothing else
# Cells in a generation that is watched, unless that is too few for the copies. B1 makes many.
MOST_CELLS, MOST_CELLS_UNDER_B1, MOST_COPIES = 1000, 100_000, 128
# Regular replicators count in base 2 or 3, and are a few copies again at each power.
LATER_PERIODS = (4, 8, 16, 32, 64), (3, 9, 27, 81)
LARGEST_LATER = 2_000_000  # cells
LEAST_SHARE = 0.5  # of the cells; chaos too has copies of a small pattern, but few
MOST_TRIES = 3  # periods, since a first copy may be chance
SAMPLE_AGES = 150, 161, 172, 183  # at which a pattern's commonest parts are taken
MOST_PARTS_SEEN, MOST_PARTS = 64, 2
# Work, as analyze_work.py counts it. Less is spent on a pattern that is known to grow.
MOST_WORK, MOST_WORK_IF_GROWING = 10_000_000, 2_000_000
WORK_FOR_A_SEARCH, WORK_FOR_A_FORM, CELLS_PER_WORK = 100, 500, 30
TUBE_FACTOR = 16  # a search across its edges takes so many times the work


def _forms(cells: Pattern, allowance: Allowance) -> list[Target]:
    allowance.spend(8 * (WORK_FOR_A_FORM + cells.population / 4))
    return [Target(form, isolated=True) for form in cells.orientations()]


def _copies(whole: Pattern, forms: list[Target], allowance: Allowance) -> int:
    factor = 1 if is_on_plane(whole) else TUBE_FACTOR
    allowance.spend(factor * len(forms) * (WORK_FOR_A_SEARCH + whole.population / CELLS_PER_WORK))
    return sum(form.shifts_in(whole).population for form in forms)


def _keeps_copying(job: Job, phases: list[Pattern], ages: list[int], allowance: Allowance) -> bool:
    """Whether at each age it has spread further, and is largely copies of its phases."""
    start, span = phases[0], 0
    world, forms = job.world(start), dict[int, list[Target]]()
    for age in ages:
        world.step(start.epoch + age - world.epoch, job.checkpoint)
        cells, copied = world.cells, 0
        if not (box := cells.bbox) or max(box[2:]) <= span or cells.population > LARGEST_LATER:
            return False
        for at, phase in enumerate(phases):
            job.checkpoint()
            forms[at] = forms.get(at) or _forms(phase, allowance)
            copied += _copies(cells, forms[at], allowance) * phase.population
            if copied >= max(LEAST_SHARE * cells.population, 2 * start.population):
                break
        else:
            return False
        span = max(box[2:])
    return True


def _replicates(job: Job, cells: Pattern, allowance: Allowance) -> Analysis | None:
    """A replicator, if these cells are one. They are the pattern, or something that it makes."""
    if not 0 < cells.population <= LARGEST:
        return None
    world, forms, phases = job.world(cells), _forms(cells, allowance), [cells]
    most = MOST_CELLS_UNDER_B1 if 1 in (job.rule.birth or ()) else MOST_CELLS
    made, tries, tidy = 0, 0, cells.population > LARGEST_UNTIDY
    for period in range(1, LONGEST_PERIOD + 1):
        world.step(1, job.checkpoint)
        if not 0 < world.population <= max(most, MOST_COPIES * cells.population):
            break
        if tidy and world.population % cells.population:
            continue
        now = world.cells
        copies = _copies(now, forms, allowance)
        made += copies  # they need not be made at once
        if copies and made >= 2:
            for counts in LATER_PERIODS:
                if _keeps_copying(job, phases, [count * period for count in counts], allowance):
                    subject = "it" if cells is job.cells else "it makes a pattern that"
                    evidence = (
                        f"{subject} has made copies of itself after {period} generations, and is "
                        f"largely such copies as it spreads, up to age {counts[-1] * period:,}"
                    )
                    return job.result("replicator", evidence, period=period)
            if (tries := tries + 1) == MOST_TRIES:
                break
        if not tidy:
            phases.append(now)
    return None


def _common_parts(job: Job) -> list[Pattern]:
    """The groups of cells that a small pattern makes most of, and that do not settle alone."""
    world, counts = job.world(), Counter[Pattern]()
    with job.settler() as settler:
        for age in SAMPLE_AGES if job.cells.population <= LARGEST_UNTIDY else ():
            world.step(age - world.epoch, job.checkpoint)
            if world.population > LARGEST:
                break
            settler.load(world.cells._tree)
            for shape, count in Counter(shape for shape, _, _ in settler.groups()).items():
                if count > 1:
                    part = job.cells._with(shape.tree()).canonical()
                    counts[part] += count * shape.population

        def lasts(part: Pattern) -> bool:
            settler.load(part._tree)
            return settler.run(Limits(LONGEST_PERIOD, MOST_CELLS)) != Outcome.SETTLED

        return list(islice(filter(lasts, dict(counts.most_common(MOST_PARTS_SEEN))), MOST_PARTS))


def as_replicator(job: Job, candidates: list[Pattern]) -> Analysis | None:
    """A replicator, if a candidate is one. The pattern itself stands for its common parts too."""
    with (allowance := Allowance(MOST_WORK_IF_GROWING if job.fallback else MOST_WORK)):
        while candidates:
            if found := _replicates(job, cells := candidates.pop(0), allowance):
                return found
            if cells is job.cells and job.has_objects:
                candidates += _common_parts(job)
    return None
