"""Finding patterns in the library."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache

from pylife.engines.settling import borrow_settler
from pylife.errors import LifeError
from pylife.plugin_api.records import Seed
from pylife.plugin_api.registry import installed
from pylife.values import rule_names
from pylife.values.pattern import Pattern, tree_of
from pylife.values.rule import Rule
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


def name_of_apgcode(code: str, rule: Rule) -> str | None:
    """The library's name for an object, in any phase and orientation.

    An object that the rule shares with Life has the name that it has there.
    """
    if not code.startswith("x"):
        return SWITCH_ENGINES.get(code)
    period = 1 if code.startswith("xs") else int(code[2 : code.index("_")])
    name = _names_by_apgcode(rule, period).get(code)
    return name or (None if rule.hexagonal else _names_by_apgcode(LIFE, period).get(code))


def names_of_apgcodes(codes: Iterable[str], rule: Rule) -> dict[str, str]:
    """The names of those that have one."""
    return {code: name for code in codes if (name := name_of_apgcode(code, rule))}


def name_of_cells(pattern: Pattern, rule: Rule) -> str | None:
    """The library's name for these very cells, anywhere and in any orientation."""
    box = pattern.bbox
    for seed, cells in _library(rule).get(pattern.population, ()):
        if box and cells.bbox and sorted(cells.bbox[2:]) == sorted(box[2:]):
            moved = cells.shift(box.x - cells.bbox.x, box.y - cells.bbox.y)
            if pattern in moved.orientations():
                return seed.name
    return None
