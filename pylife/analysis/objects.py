"""The objects that a settled pattern is made of."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, replace

from pylife._core.settle import PlacedShape, Settler, Shape, placed_cells
from pylife.analysis.inputs import PatternLike, cells_and_rule, check_has_objects
from pylife.analysis.names import name_of_apgcode
from pylife.arguments import public
from pylife.engines.settling import borrow_settler
from pylife.errors import ArgumentError
from pylife.values.geometry import Box, Cell, as_cell
from pylife.values.pattern import Pattern, from_tree, tree_of
from pylife.values.rule import Rule
from pylife.world import LIFE

PERIOD_LIMITS = 64, 512, 4096, 32768  # each is tried if the one before left something out
FIRST_TRIES = 6
# Effort is the cells that do not recur, times the generations that they were run for.
LEAST_EFFORT, EFFORT_PER_CELL = 1 << 24, 64
FIRST_REACH = 32


@public
@dataclass(frozen=True)
class AshObject:
    """A still life, an oscillator or a spaceship, where it lies in a pattern.

    `displacement` is how far it moves in one `period`. Only two-state objects have apgcodes.
    """

    cells: Pattern
    apgcode: str | None
    name: str | None
    period: int
    displacement: Cell


def count_apgcodes(codes: list[str]) -> dict[str, int]:
    """Commonest first, and then in alphabetical order."""
    if len(codes) < 2:
        return dict.fromkeys(codes, 1)
    return dict(Counter(sorted(codes)).most_common())


def _separate(settler: Settler, population: int) -> list[PlacedShape]:
    for attempt, limit in enumerate(PERIOD_LIMITS, 1):
        parts = settler.separate(limit, FIRST_TRIES * attempt)
        active = {shape for shape, _, _ in parts if not shape.period}  # copies are run only once
        if not active:
            return parts
        effort = limit * sum(shape.population for shape in active)
        if effort > LEAST_EFFORT + EFFORT_PER_CELL * population:
            break
    x, y = next((x, y) for shape, x, y in parts if shape in active)
    raise ArgumentError(
        f"the pattern has not settled, or has a period above {limit:,}: the cells at ({x}, {y}) "
        "do not recur in that time. Step it on first; analyze() gives its lifespan"
    )


def objects(pattern: PatternLike, rule: Rule | str | None = None) -> list[AshObject]:
    """The smallest parts of a settled pattern that each recur alone, in reading order.

    Their cells add up to the pattern. Ships count even if they will hit something later.
    """
    cells, rule = cells_and_rule(pattern, None if rule is None else Rule(rule))
    check_has_objects(cells, rule, "objects()")
    known: dict[Shape, AshObject] = {}
    with borrow_settler(rule) as settler:
        settler.load(tree_of(cells))
        parts = sorted(_separate(settler, cells.population), key=lambda part: (part[2], part[1]))
        for shape in {shape for shape, _, _ in parts}:
            own = from_tree(shape.tree()).replace(rule=rule, epoch=cells.epoch)
            code = settler.apgcode(shape) if rule.states == 2 else None
            name = code and name_of_apgcode(code, rule)
            known[shape] = AshObject(own, code, name, shape.period, shape.displacement)
    return [replace(known[shape], cells=known[shape].cells.shift(x, y)) for shape, x, y in parts]


def group_at(pattern: Pattern, cell: Cell) -> Pattern:
    """The cells that are linked to `cell` by being near enough to affect each other.

    The pattern need not have settled. It costs what the group's surroundings cost.
    """
    (x, y), rule = as_cell(cell), pattern.rule or LIFE
    reach, margin = FIRST_REACH * rule.range, 2 * rule.range
    group = pattern.crop((x, y, 1, 1))
    with borrow_settler(rule) as settler:
        while group:
            near = Box(x - reach, y - reach, 2 * reach + 1, 2 * reach + 1)
            settler.load(tree_of(pattern.crop(near)))
            trees = map(placed_cells, settler.groups())
            group = from_tree(next(tree for tree in trees if tree.state_at(x, y)), pattern)
            inner = near.x + margin, near.y + margin, *(side - 2 * margin for side in near[2:])
            if group.crop(Box(*inner)) == group:
                break
            reach *= 4
    return group
