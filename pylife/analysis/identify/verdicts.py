"""Wording what a method has found as an Analysis."""

from __future__ import annotations

from typing import Any

from pylife._core.settle import MOST_AREA_TO_SPELL, oversize_code
from pylife.analysis.identify.result import Analysis
from pylife.analysis.identify.subject import Subject
from pylife.analysis.names import name_of_apgcode, name_of_cells
from pylife.engines.recurrence import Cycle
from pylife.text import brief_number
from pylife.values.geometry import Cell
from pylife.values.pattern import tree_of

LEAST_METHUSELAH = 100  # generations
BACK = "the cells come back exactly"


def result(
    subject: Subject, kind: str, evidence: str, name: str | None = None, **fields: Any
) -> Analysis:
    cells, rule = subject.cells, subject.rule
    name = name or name_of_cells(cells, rule)
    basics = rule, cells.population, cells.bbox
    return Analysis(kind, *basics, name=name, evidence=evidence, _cells=cells, **fields)


def unknown(subject: Subject, more: str = "") -> Analysis:
    span = brief_number(subject.generations)
    evidence = f"it does not recur, settle or grow steadily in {span} generations{more}"
    return result(subject, "unknown", evidence)


def dead(subject: Subject, lifespan: int | None) -> Analysis:
    return result(subject, "dies", "no cell is left", lifespan=lifespan, final_population=0)


def settled(
    subject: Subject, lifespan: int, evidence: str, population: int = 0, **fields: Any
) -> Analysis:
    population = population or subject.at(lifespan).population
    kind = "methuselah" if lifespan >= LEAST_METHUSELAH else "settles"
    return result(subject, kind, evidence, lifespan=lifespan, final_population=population, **fields)


def in_cycle(subject: Subject, cycle: Cycle, evidence: str = BACK) -> Analysis:
    """For a cycle that the whole is in, or falls into."""
    lifespan = cycle.since - subject.cells.epoch
    if cycle.dead:
        return dead(subject, lifespan)
    if not lifespan:
        return recurring(subject, cycle.period, cycle.displacement, evidence)
    moves = cycle.displacement if any(cycle.displacement) else None
    evidence = "the whole falls into a cycle"
    return settled(subject, lifespan, evidence, period=cycle.period, displacement=moves)


def recurring(
    subject: Subject, period: int, moves: Cell, evidence: str = BACK, code: str | None = None
) -> Analysis:
    kind = "spaceship" if any(moves) else "oscillator" if period > 1 else "still life"
    code = code or _apgcode(subject, period, moves)
    name = code and name_of_apgcode(code, subject.rule)
    return result(subject, kind, evidence, name, period=period, displacement=moves, apgcode=code)


def _apgcode(subject: Subject, period: int, moves: Cell) -> str | None:
    cells, box = subject.cells, subject.cells.bbox
    if not subject.has_objects or subject.rule.states > 2 or not box:
        return None
    # One that is much too large now is not worth running again for a phase that might fit.
    if box.width * box.height <= 4 * MOST_AREA_TO_SPELL:
        with subject.settler() as settler:
            settler.load(tree_of(cells))
            if shape := settler.whole_shape(period):
                return settler.apgcode(shape)
    return oversize_code(period, moves, cells.population)
