"""Soups that last: telling which of them grow, and giving that growth its code."""

from __future__ import annotations

from hashlib import md5
from math import log2

from pylife._core.settle import Limits, Outcome, Settler, Shape
from pylife._core.tree import EMPTY, Tree

REPLICATOR = "zz_REPLICATOR"
FIRST_LIMITS = Limits(generations=32_768, cells=20_000, stop_at_replicators=True)
LAST_LIMITS = FIRST_LIMITS._replace(generations=131_072)
PERIOD_LIMIT, TRIES = 256, 3  # for the objects in the rest of the soup
ENGINE_REACH = 64  # what lies within this of an engine is run with it
ENGINE_WARM_UP, ENGINE_WATCH = 1024, 4096  # generations
MOST_ENGINES = 16

Placed = tuple[Shape, int, int]


def _differences(values: list[int], lag: int) -> list[int]:
    return [later - earlier for earlier, later in zip(values, values[lag:], strict=False)]


def _repeats(values: list[int], lag: int) -> bool:
    return values[lag:] == values[:-lag]


def linear_growth_code(populations: list[int]) -> str | None:
    """Catagolue's `yl` code, if the populations of successive generations show steady growth."""
    count = len(populations)
    for period in range(1, count // 4 + 1):
        if all(
            populations[at] + populations[at + 2 * period] == 2 * populations[at + period]
            for at in range(count - 2 * period)
        ):
            break
    else:
        return None
    gains = _differences(populations, period)
    if sum(gains[:period]) <= 0:
        return None
    debris = next(lag for lag in range(1, period + 1) if _repeats(gains, lag))
    changes = _differences(populations[: period + debris], debris)
    first, second, third = (sum(change**power for change in changes) for power in (1, 2, 3))
    digest = md5(f"{second}#{third}".encode(), usedforsecurity=False).hexdigest()
    return f"yl{period}_{debris}_{first}_{digest}"


def _is_quadratic(populations: list[int]) -> bool:
    """Whether, at some stride, the gain itself rises steadily."""
    return any(
        all(
            populations[at + 3 * lag] - populations[at]
            == 3 * (populations[at + 2 * lag] - populations[at + lag])
            for at in range(len(populations) - 3 * lag)
        )
        for lag in range(1, len(populations) // 6 + 1)
    )


def _engines(parts: list[Placed]) -> list[Tree]:
    """Each place where cells do not recur, with the objects about it."""
    active, engines = [part for part in parts if not part[0].period], []
    while active and len(engines) < MOST_ENGINES:
        shape, x, y = active[0]
        left, top, width, height = shape.tree().moved(x, y).bounds or (x, y, 0, 0)
        across = range(left - ENGINE_REACH, left + width + ENGINE_REACH)
        down = range(top - ENGINE_REACH, top + height + ENGINE_REACH)
        near = [part for part in parts if part[1] in across and part[2] in down]
        active = [part for part in active if part not in near]
        engines.append(EMPTY)
        for shape, x, y in near:
            engines[-1] = engines[-1].combined(shape.tree().moved(x, y), "OR")
    return [] if active else engines


def _linear_growth_codes(settler: Settler, parts: list[Placed]) -> list[str] | None:
    """The codes of the engines, if every place that does not recur is one, or its dying exhaust."""
    codes = []
    for engine in _engines(parts):
        settler.load(engine)
        outcome = settler.run(FIRST_LIMITS._replace(generations=ENGINE_WARM_UP))
        if outcome == Outcome.SETTLED:
            continue
        if outcome != Outcome.ACTIVE:
            return None
        if not (code := linear_growth_code(settler.populations(ENGINE_WATCH))):
            return None
        codes.append(code)
    return codes or None


def _order(settler: Settler, soup: Tree, generation: int) -> tuple[float, list[int]]:
    """The power of time that the population follows up to a generation, and its latest values."""
    settler.load(soup)
    populations = settler.populations(generation)
    # Sums even out the booms and busts of a replicator, and add 1 to the power.
    return log2(sum(populations) / sum(populations[: generation // 4])) / 2 - 1, populations


def count_lasting_soup(settler: Settler, soup: Tree) -> tuple[list[str], int | None] | None:
    """The apgcodes in a soup that passed FIRST_LIMITS, with its lifespan if it settled after all.

    It is None if the soup neither settled nor was seen to grow.
    """
    for limits in FIRST_LIMITS, LAST_LIMITS:
        settler.load(soup)
        outcome, generation = settler.run(limits), settler.generation
        if outcome in (Outcome.SETTLED, Outcome.REPLICATES):
            codes = [settler.apgcode(shape) for shape, _, _ in settler.objects() if shape.period]
            if outcome == Outcome.REPLICATES:
                return [*codes, REPLICATOR], None
            return codes, settler.lifespan()[0]
        present = settler.snapshot()
        if outcome == Outcome.CROWDED or limits == LAST_LIMITS:
            order, populations = _order(settler, soup, generation)
            if order > 1.4 and not _is_quadratic(populations[generation // 2 :]):
                return ["zz_EXPLOSIVE"], None
        else:
            order = 0
        settler.load(present)
        parts = settler.separate(PERIOD_LIMIT, TRIES)
        codes = [settler.apgcode(shape) for shape, _, _ in parts if shape.period]
        if order > 1.4:
            return [*codes, "zz_QUADRATIC"], None
        if growth := _linear_growth_codes(settler, parts):
            return codes + growth, None
        if order > 0.35:
            return [*codes, "zz_LINEAR" if order > 0.8 else REPLICATOR], None
        if outcome == Outcome.CROWDED:
            break
    return None
