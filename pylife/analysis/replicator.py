"""Recognising a pattern that turns into copies of itself."""

from __future__ import annotations

from pylife.analysis.analyze_inquiry import Inquiry
from pylife.analysis.analyze_result import Analysis
from pylife.analysis.find_target import Target, union
from pylife.values.pattern import Pattern
from pylife.world import World

LONGEST_PERIOD = 512
LARGEST = 10_000  # cells
MOST_COPIES = 128
# Replicators count in base 2 or 3, and are a few copies again at each power. Failed ones stop.
LATER_PERIODS = (2, 4, 8, 16, 32), (3, 9, 27)
MOST_CELLS = 100_000  # in a generation that is watched, unless that is too few for the copies


def _is_copies(world: World, forms: list[Target]) -> bool:
    """Whether it is several copies and nothing else. They share no cell, and do not touch."""
    count, rest = divmod(world.population, forms[0].cells.population)
    if rest or not 2 <= count <= MOST_COPIES:
        return False
    cells = world.cells
    copies = [form.cells.shift(x, y) for form in forms for x, y in form.shifts_in(cells)]
    return len(copies) == count and union(copies) == cells


def _keeps_copying(inquiry: Inquiry, forms: list[Target], ages: list[int]) -> bool:
    start = forms[0].cells
    world = inquiry.world(start)
    for age in ages:
        world.step(start.epoch + age - world.epoch, inquiry.checkpoint)
        if not _is_copies(world, forms):
            return False
    return True


def as_replicator(inquiry: Inquiry, cells: Pattern) -> Analysis | None:
    """A replicator, if these cells are one. They are the pattern, or something that it makes."""
    if not 0 < cells.population <= LARGEST:
        return None
    world, forms = inquiry.world(cells), [Target(form, True) for form in cells.orientations()]
    for period in range(1, LONGEST_PERIOD + 1):
        world.step(1, inquiry.checkpoint)
        if world.population > max(MOST_CELLS, MOST_COPIES * cells.population):
            break
        for counts in LATER_PERIODS if _is_copies(world, forms) else ():
            ages = [count * period for count in counts]
            if _keeps_copying(inquiry, forms, ages):
                subject = "it is" if cells is inquiry.cells else "it makes a pattern that is"
                evidence = (
                    f"{subject} several copies of itself after {period} generations, "
                    f"and again after {ages[0]:,}, {ages[1]:,} and so on to {ages[-1]:,}"
                )
                return inquiry.found("replicator", evidence, period=period)
    return None
