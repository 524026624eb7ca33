"""Finding patterns in the library."""

from __future__ import annotations

from functools import cache

from pylife.analysis.objects import Periodic
from pylife.errors import LifeError
from pylife.plugin_api.records import Seed
from pylife.plugin_api.registry import installed
from pylife.values.pattern import Pattern
from pylife.values.rule import Rule


@cache
def _library(rule: Rule) -> list[tuple[Seed, Pattern]]:
    """The fixed seeds for a rule."""
    found = []
    for _, seed in installed().seeds.offers:
        try:
            pattern = None if callable(seed.cells) else seed.pattern()
        except LifeError:
            continue
        if pattern and (pattern.rule or Rule("Life")) == rule:
            found.append((seed, pattern.replace(rule=rule)))
    return found


@cache
def _names_by_apgcode(rule: Rule, period: int) -> dict[str | None, str]:
    seeds = [(seed, cells) for seed, cells in _library(rule) if (seed.period or period) == period]
    objects = [(seed, Periodic.of(cells, period, lambda *_: None)) for seed, cells in seeds]
    return {found.apgcode: seed.name for seed, found in reversed(objects) if found}


def name_of_apgcode(code: str, rule: Rule) -> str | None:
    """The library's name for an object, in any phase and orientation."""
    if not code.startswith("x"):
        return None
    period = 1 if code.startswith("xs") else int(code[2 : code.index("_")])
    return _names_by_apgcode(rule, period).get(code)


def name_of_cells(pattern: Pattern, rule: Rule) -> str | None:
    """The library's name for these very cells, anywhere and in any orientation."""
    for seed, cells in _library(rule):
        if cells.population == pattern.population and cells.bbox and pattern.bbox:
            moved = cells.shift(pattern.bbox.x - cells.bbox.x, pattern.bbox.y - cells.bbox.y)
            sides = moved, moved.flip()
            if any(side.rotate(angle) == pattern for side in sides for angle in (0, 90, 180, 270)):
                return seed.name
    return None
