"""What a still life, an oscillator or a spaceship does over one period."""

from __future__ import annotations

from functools import reduce
from itertools import product
from typing import NamedTuple

from pylife._core.tree import EMPTY, Tree
from pylife.analysis.rule_range import RuleRange
from pylife.values.geometry import Box
from pylife.values.pattern import Pattern
from pylife.values.rule import Rule
from pylife.values.rule_kinds.base import moved
from pylife.values.topology import Infinite
from pylife.world import World

# Work is counted in 64x64 blocks over all phases, of which some 100,000 take a second.
MOST_WORK = 200_000
WORK_FOR_A_PHASE = 8
SHORT_PERIOD = 4  # any pattern can be followed for so long
TURNS_IN_A_PERIOD = 2, 3, 4, 6


class PeriodFacts(NamedTuple):
    """As `Analysis` describes them."""

    mod: int | None = None
    heat: float | None = None
    volatility: float | None = None
    min_population: int | None = None
    max_population: int | None = None
    envelope: Box | None = None
    min_rule: Rule | None = None
    max_rule: Rule | None = None


def occupied(cells: Tree) -> Tree:
    """The cells that are not dead, all in state 1."""
    return cells.selected(range(1, 256)) if cells.highest_state > 1 else cells


def _is_turned_copy(first: Pattern, later: Pattern, rule: Rule) -> bool:
    if later.population != first.population or not (box := first.bbox):
        return False
    if rule.hexagonal:  # its turns shear the square grid
        images = (
            Pattern({moved(cell, symmetry): state for cell, state in later.items()})
            for symmetry in rule.symmetries
        )
    else:
        ways = product((False, True), repeat=3)
        images = (later._with(later._tree.oriented(*way)) for way in ways)
    return any(
        image.shift(box.x - its.x, box.y - its.y) == first
        for image in images
        if (its := image.bbox)
    )


def period_facts(cells: Pattern, period: int, moves: bool) -> PeriodFacts:
    """The facts of cells that recur. There are none if the period is too long to follow."""
    if period > SHORT_PERIOD and period * (cells._tree.block_count + WORK_FOR_A_PHASE) > MOST_WORK:
        return PeriodFacts()
    world, phase = World(cells), cells
    rule, background = world.rule, world.background
    on_plane = isinstance(world.topology, Infinite)
    rules = RuleRange(rule) if on_plane else None
    mods = [period // turns for turns in TURNS_IN_A_PERIOD if on_plane and period % turns == 0]
    mod, changes, populations, boxes, rotor = period, 0, [], [], EMPTY
    for generation in range(period):
        if generation in mods and mod == period and world.background == background:
            mod = generation if _is_turned_copy(cells, phase, rule) else mod
        populations.append(phase.population)
        boxes.append(phase.bbox)
        if rules:
            rules.note(phase)
        world.step()
        before, phase = phase, world.cells
        changed = before._tree.combined(phase._tree, "DIFFER")
        changes += changed.population
        rotor = rotor if moves else rotor.combined(occupied(changed), "OR")
    stator = cells._tree.combined(rotor, "MINUS")
    return PeriodFacts(
        mod if on_plane else None,
        changes / period,
        None if moves else rotor.population / (rotor.population + stator.population),
        min(populations),
        max(populations),
        reduce(Box.union, filter(None, boxes)),
        *(rules.bounds() if rules else (None, None)),
    )
