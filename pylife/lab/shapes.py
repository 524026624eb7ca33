"""The geometry of edits: lines, turns, and keeping things on a grid."""

from collections.abc import Iterator
from typing import Literal

from pylife.geometry import Box, Cell
from pylife.pattern import Pattern, moved_to
from pylife.rules.rule import Rule
from pylife.topology import Topology, clipped

Turn = Literal["rotate", "x", "y"]


def line(start: Cell, end: Cell) -> Iterator[Cell]:
    """The cells from one to the other, each touching the last."""
    (x, y), dx, dy = start, end[0] - start[0], end[1] - start[1]
    steps = max(abs(dx), abs(dy), 1)
    for at in range(steps + 1):
        yield x + (2 * at * dx + steps) // (2 * steps), y + (2 * at * dy + steps) // (2 * steps)


def box_between(corner: Cell, opposite: Cell) -> Box:
    return Box(*corner, 1, 1).union(Box(*opposite, 1, 1))


def on_grid(cells: Pattern, grid: Topology) -> Pattern:
    """Only the cells that are on the grid."""
    return cells.crop((cells.bbox and clipped(cells.bbox, grid)) or (0, 0, 0, 0))


def nudged(box: Box, grid: Topology) -> Box:
    """`box`, moved as little as puts it on the grid, or over all of a side that it exceeds."""

    def along(start: int, length: int, side: int | None) -> int:
        return start if side is None else sorted((0, start, side - length))[1]

    x, y, width, height = box
    return Box(along(x, width, grid.width), along(y, height, grid.height), width, height)


def held_at(shape: Pattern, cell: Cell, grid: Topology) -> Pattern:
    """Centred on a cell, as nearly as the grid's edges allow."""
    _, _, width, height = shape.bbox or (0, 0, 0, 0)
    box = nudged(Box(cell[0] - width // 2, cell[1] - height // 2, width, height), grid)
    return moved_to(shape, box.x, box.y)


def turned(shape: Pattern, turn: Turn) -> Pattern:
    return shape.rotate(90) if turn == "rotate" else shape.flip(turn)


def turned_box(box: Box, turn: Turn, grid: Topology) -> Box:
    """Where a selection lies after a turn about its centre."""
    if turn != "rotate":
        return box
    # Rounding toward zero, so that four turns end where they began.
    offset = abs(box.width - box.height) // 2 * (1 if box.width > box.height else -1)
    return nudged(Box(box.x + offset, box.y - offset, box.height, box.width), grid)


def _recentred(start: int, length: int, old_side: int | None, side: int | None) -> int:
    """Along one axis, where cells start once the old grid and the new share a centre."""
    if side is None:
        return start
    return start + side // 2 - old_side // 2 if old_side else (side - length) // 2


def carried_to(cells: Pattern, rule: Rule, grid: Topology) -> Pattern:
    """A world's cells under another rule and on another grid, less those that cannot be."""
    old, box = cells.topology, cells.bbox
    if box and old and old != grid:
        x = _recentred(box.x, box.width, old.width, grid.width)
        y = _recentred(box.y, box.height, old.height, grid.height)
        box = nudged(box._replace(x=x, y=y), grid)  # as far as keeps the most on the grid
        cells = on_grid(moved_to(cells, box.x, box.y), grid)
    has_all_states = cells.replace(rule=None).state_count <= rule.states
    return (cells if has_all_states else cells.live).replace(rule=rule, topology=grid)
