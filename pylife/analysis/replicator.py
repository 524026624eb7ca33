"""Recognising a pattern that turns into copies of itself."""

from __future__ import annotations

from pylife.analysis.analyze_inquiry import Inquiry
from pylife.analysis.analyze_result import Analysis
from pylife.analysis.find_target import Target, union
from pylife.values.pattern import Pattern

LONGEST_PERIOD = 512
LARGEST = 10_000  # cells
MOST_COPIES = 128
MOST_CELLS = 100_000  # in a generation that is watched, unless that is too few for the copies


def _is_copies(cells: Pattern, forms: list[Target]) -> bool:
    """Whether the cells are nothing but copies, which share no cell."""
    copies: list[Pattern] = []
    left = cells
    for form in forms:
        shifts = form.shifts_in(left)
        if len(copies) + shifts.population > MOST_COPIES:
            return False
        copies += [form.cells.shift(x, y) for x, y in shifts]
        left = cells - union(copies)
    return not left and sum(copy.population for copy in copies) == cells.population


def _replication_period(inquiry: Inquiry, start: Pattern) -> int | None:
    """The first generation at which it is several copies of itself, as it is at twice that."""
    world, forms = inquiry.world(start), [Target(form, True) for form in start.orientations()]
    copied: set[int] = set()
    for generation in range(1, 2 * LONGEST_PERIOD + 1):
        world.step(1, inquiry.checkpoint)
        count, rest = divmod(world.population, start.population)
        if world.population > max(MOST_CELLS, MOST_COPIES * start.population):
            return None
        first_time = generation <= LONGEST_PERIOD
        again = generation % 2 == 0 and generation // 2 in copied
        if not rest and 2 <= count <= MOST_COPIES and (first_time or again):
            if not _is_copies(world.cells, forms):
                continue
            if again:
                return generation // 2
            copied.add(generation)
    return None


def as_replicator(inquiry: Inquiry, cells: Pattern) -> Analysis | None:
    """A replicator, if these cells are one. They are the pattern, or something that it makes."""
    if cells.population > LARGEST or not (period := _replication_period(inquiry, cells)):
        return None
    subject = "it is" if cells is inquiry.cells else "it makes a pattern that is"
    evidence = f"{subject} several copies of itself after {period} and {2 * period} generations"
    return inquiry.found("replicator", evidence, period=period)
