"""What a still life, an oscillator, a spaceship, a gun or a puffer does over one period."""

from collections import Counter
from functools import reduce
from typing import NamedTuple

from pylife._core.tree import EMPTY, Tree, neighborhoods
from pylife.analysis.objects import FIRST_TRIES, count_apgcodes
from pylife.engines.settlers import borrow_settler
from pylife.geometry import Box, Cell, grown
from pylife.pattern import Pattern, from_tree, moved_to, tree_of
from pylife.rules.kinds import moved
from pylife.rules.notation import truth_tables
from pylife.rules.notation.birth_survival import spell_letters, with_turns_and_mirrors
from pylife.rules.rule import Rule
from pylife.topology import Infinite
from pylife.world import World

# Work is counted in 64x64 blocks over all phases, of which some 100,000 take a second.
MOST_WORK = 200_000
WORK_FOR_A_PHASE = 8
SHORT_PERIOD = 4  # any pattern can be followed for so long
TURNS_IN_A_PERIOD = 2, 3, 4, 6
FIRST_AGE, MOST_DOUBLINGS, MOST_CELLS_TO_TALLY = 1024, 6, 200_000
LONGEST_EMITTED = 128  # period
CUTS = 0, 8, 9, 10, 11  # margins that may part a source from a row of objects which touches it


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
    if not rule.hexagonal:
        return later.canonical() == first.canonical()
    images = (  # its turns shear the square grid
        Pattern({moved(cell, symmetry): state for cell, state in later.items()})
        for symmetry in rule.symmetries
    )
    return any(moved_to(image, box.x, box.y) == first for image in images)


def period_facts(cells: Pattern, period: int, moves: bool) -> PeriodFacts:
    """The facts of cells that recur. There are none if the period is too long to follow."""
    if (
        period > SHORT_PERIOD
        and period * (tree_of(cells).block_count + WORK_FOR_A_PHASE) > MOST_WORK
    ):
        return PeriodFacts()
    world, phase = World(cells), cells
    rule, background = world.rule, world.background
    on_plane = isinstance(world.topology, Infinite)
    table, seen = rule.table or 0, 0  # sets of 3x3 blocks
    is_isotropic = on_plane and rule.table is not None and spell_letters(table)
    mods = [period // turns for turns in TURNS_IN_A_PERIOD if on_plane and period % turns == 0]
    mod, changes, populations, boxes, rotor = period, 0, [], [], EMPTY
    for generation in range(period):
        if generation in mods and mod == period and world.background == background:
            mod = generation if _is_turned_copy(cells, phase, rule) else mod
        populations.append(phase.population)
        boxes.append(phase.bbox if moves else None)
        if is_isotropic:
            blocks = neighborhoods(tree_of(phase))
            seen |= truth_tables.of_complements(blocks) if world.background else blocks
        world.step()
        before, phase = phase, world.cells
        changed = tree_of(before).combined(tree_of(phase), "DIFFER")
        changes += changed.population
        rotor = rotor if moves else rotor.combined(occupied(changed), "OR")
    stator = tree_of(cells).combined(rotor, "MINUS")
    return PeriodFacts(
        mod if on_plane else None,
        changes / period,
        None if moves else rotor.population / (rotor.population + stator.population),
        min(populations),
        max(populations),
        reduce(Box.union, filter(None, [*boxes, cells.bbox, from_tree(rotor).bbox])),
        *(_rule_range(table, rule.states, seen) if is_isotropic else (None, None)),
    )


def _rule_range(table: int, states: int, seen: int) -> tuple[Rule, Rule]:
    """The least and the greatest isotropic rule that agree with a table on the blocks seen."""
    free = truth_tables.EVERY_BLOCK ^ with_turns_and_mirrors(seen)

    def rule_of(table: int) -> Rule:
        return Rule("B{}/S{}/C{}".format(*spell_letters(table) or (), states))

    return rule_of(table & ~free), rule_of(table | free)


def emitted(cells: Pattern, period: int, displacement: Cell) -> dict[str, int]:
    """What each period adds to a gun or a puffer; nothing, unless that is just so many objects.

    The source and its unsettled wake are the same one period later, so they cancel. Until the wake
    is whole that can mislead, so two ages must agree.
    """
    world, known, (dx, dy) = World(cells), None, displacement
    x, y, width, height = cells.bbox or (0, 0, 0, 0)

    def tally(whole: Pattern, margin: int) -> Counter[str]:
        """Under "" are the cells that do not recur. With a margin, the source is first cut out."""
        periods = (whole.epoch - cells.epoch) // period
        if margin:
            source = Box(x + periods * dx, y + periods * dy, width, height)
            whole -= whole.crop(grown(source, margin))
        found: Counter[str] = Counter()
        with borrow_settler(world.rule) as settler:
            settler.load(tree_of(whole))
            objects = settler.separate(LONGEST_EMITTED, FIRST_TRIES)
            for shape, count in Counter(shape for shape, _, _ in objects).items():
                code = settler.apgcode(shape) if shape.period else ""
                found[code] += count if code else count * shape.population
        return found

    periods, loose = -(-FIRST_AGE // period), list[int]()
    for _ in range(MOST_DOUBLINGS if world.rule.states == 2 else 0):
        world.step(cells.epoch + periods * period - world.epoch)
        if world.population > MOST_CELLS_TO_TALLY:
            break
        earlier = world.cells
        world.step(period)
        for margin in CUTS:
            old, new = tally(earlier, margin), tally(world.cells, margin)
            if new[""] == old[""]:
                break
        gain = new - old if new >= old and new[""] == old[""] else None
        if gain and gain == known:
            return count_apgcodes(list(gain.elements()))
        loose.append(new[""])
        if not gain and len(loose) > 2 and loose[-1] > 3 * loose[-3]:  # a wick, and not a wake
            break
        periods, known = 2 * periods + 1, gain
    return {}
