"""The objects that a settled pattern is made of, and their names in the library."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache

from pylife._core.settle import PlacedShape, Settler, Shape, placed_cells
from pylife.analysis.inputs import PatternLike, cells_and_rule, check_has_objects
from pylife.engines.settlers import borrow_settler
from pylife.errors import ArgumentError, LifeError
from pylife.geometry import Box, Cell, as_cell, grown
from pylife.old_pickles import public
from pylife.pattern import Pattern, from_tree, tree_of
from pylife.plugin_api.records import Seed
from pylife.plugin_api.registry import installed
from pylife.rules import names as rule_names
from pylife.rules.rule import Rule
from pylife.world import LIFE

# What a soup's switch engine becomes, by the code of its growth.
SWITCH_ENGINES = {
    "yl144_1_16_afb5f3db909e60548f086e22ee3353ac": "block-laying-switch-engine",
    "yl384_1_59_7aeb1999980c43b4945fb7fcdb023326": "glider-producing-switch-engine",
}


def _names_a_table(seed: Seed) -> bool:
    """Such a rule takes long to make, so it is made only if it might be the one in question."""
    record = rule_names.offered(seed.rule) if isinstance(seed.rule, str) else None
    return bool(record and callable(record.rule))


@lru_cache(maxsize=16)
def _library(rule: Rule) -> dict[int, list[tuple[Seed, Pattern]]]:
    """The fixed seeds for a rule, by population."""
    found: dict[int, list[tuple[Seed, Pattern]]] = {}
    for seed in installed().seeds:
        try:
            if callable(seed.cells) or (rule.table is not None and _names_a_table(seed)):
                continue
            pattern = seed.pattern()
        except LifeError:
            continue
        if pattern and (pattern.rule or LIFE) == rule:
            found.setdefault(pattern.population, []).append((seed, pattern))
    return found


@lru_cache(maxsize=256)
def _names_by_apgcode(rule: Rule, period: int) -> dict[str, str]:
    names: dict[str, str] = {}
    with borrow_settler(rule) as settler:
        for seeds in _library(rule).values():
            for seed, cells in seeds:
                if (seed.period or period) == period:
                    settler.load(tree_of(cells))
                    if shape := settler.whole_shape(period):
                        names.setdefault(settler.apgcode(shape), seed.name)
    return names


def period_of_apgcode(code: str) -> int:
    """For a code that starts with x."""
    return 1 if code.startswith("xs") else int(code[2 : code.index("_")])


def name_of_apgcode(code: str, rule: Rule) -> str | None:
    """The library's name for an object, in any phase and orientation.

    An object that the rule shares with Life has the name that it has there.
    """
    if not code.startswith("x"):
        return SWITCH_ENGINES.get(code)
    period = period_of_apgcode(code)
    name = _names_by_apgcode(rule, period).get(code)
    return name or (None if rule.hexagonal else _names_by_apgcode(LIFE, period).get(code))


def names_of_apgcodes(codes: Iterable[str], rule: Rule) -> dict[str, str]:
    """The names of those that have one."""
    return {code: name for code in codes if (name := name_of_apgcode(code, rule))}


def name_of_cells(pattern: Pattern, rule: Rule) -> str | None:
    """The library's name for these very cells, anywhere and in any orientation."""
    box = pattern.bbox
    for seed, cells in _library(rule).get(pattern.population, ()):
        same_size = box and cells.bbox and sorted(cells.bbox[2:]) == sorted(box[2:])
        if same_size and cells.canonical() == pattern.canonical():
            return seed.name
    return None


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
    cells, rule = cells_and_rule(pattern, rule)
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
            near = grown(Box(x, y, 1, 1), reach)
            settler.load(tree_of(pattern.crop(near)))
            trees = map(placed_cells, settler.groups())
            group = from_tree(next(tree for tree in trees if tree.state_at(x, y)), pattern)
            if group.crop(grown(near, -margin)) == group:
                break
            reach *= 4
    return group
