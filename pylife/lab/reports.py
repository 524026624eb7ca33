"""Saying what the selection, or the object under the cursor, is."""

from typing import Any

from pylife.analysis.identify.pipeline import analyze
from pylife.analysis.identify.result import facts, leaves
from pylife.analysis.objects import group_at
from pylife.errors import ArgumentError
from pylife.geometry import Box, Cell
from pylife.lab.choices import Report
from pylife.pattern import Pattern
from pylife.progress import Progress
from pylife.text import brief_number
from pylife.world import World

NEAR = 2  # lines of the board, from the cursor to a cell that it points at
GENERATIONS_TO_MEET = 32
MOST_MEETINGS = 6


def identify(
    cells: Pattern,
    selection: Box | None,
    cursor: Cell | None,
    cells_per_line: int,
    world_options: dict[str, Any],
    progress: Progress,
) -> Report:
    """A part is run alone on the plane. With none selected or pointed at, it is the whole world."""
    subject, part = "The whole pattern", cells
    needs_grid = cells.rule and cells.rule.births_from_nothing
    loose = cells if needs_grid else cells.replace(topology=None)
    if selection:
        subject, part = "The selection", loose.crop(selection)
    elif cursor and (cell := _cell_near(cells, cursor, cells_per_line)):
        subject = "The object at ({}, {})".format(*map(brief_number, cell))
        part = _object_at(loose, cell, progress)
    if not part:
        raise ArgumentError("there are no cells to identify")
    if part != cells:
        part = part.replace(name=None, author=None, comments=())
    world = World(part, **world_options)
    found = analyze(world, progress=lambda: progress(0, 1))
    rows = list(facts(found, world))
    for at, (name, count, code) in enumerate(leaves(found)):
        rows.append(("" if at else "Leaves", f"{count:,} × {name or code}"))
    return Report(subject, rows)


def _cell_near(cells: Pattern, cursor: Cell, cells_per_line: int) -> Cell | None:
    for lines in range(NEAR + 1):
        reach, side = lines * cells_per_line, (2 * lines + 1) * cells_per_line
        if around := cells.crop((cursor[0] - reach, cursor[1] - reach, side, side)):
            return next(iter(around))
    return None


def _object_at(cells: Pattern, cell: Cell, progress: Progress) -> Pattern:
    """The cell's group and, unless that recurs by itself, the groups that it soon meets.

    A gun, and some phases of an oscillator, are several groups with gaps between them.
    """
    group = group_at(cells, cell)
    for _ in range(MOST_MEETINGS):
        alone, swept = World(group, threads=1), group
        while not (cycle := alone.watch()) and alone.epoch < group.epoch + GENERATIONS_TO_MEET:
            alone.step(1, progress)
            swept |= alone.cells
        if cycle and cycle.since == group.epoch:
            break
        met = cells - (cells - group_at(cells | swept, cell))
        if met == group:
            break
        group = met
    return group
