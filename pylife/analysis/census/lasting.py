"""Soups that last: telling which of them grow, and giving that growth its code."""

from hashlib import md5
from operator import mul

from pylife._core.settle import Limits, Outcome, PlacedShape, Settler, placed_cells
from pylife._core.tree import Tree
from pylife.analysis.identify.growth import powers_of_time
from pylife.pattern import Pattern, from_tree, tree_of, union
from pylife.rules.rule import Rule
from pylife.world import World

REPLICATOR = "zz_REPLICATOR"
FIRST_LIMITS = Limits(generations=12_800, cells=20_000, stop_at_replicators=True)
DEBRIS_GENERATION = 32_000  # at which what an engine has left is counted, about as on Catagolue
LAST_GENERATION = 128_000
PERIOD_LIMIT, TRIES = 256, 3  # for the objects in the rest of the soup
ENGINE_REACH = 64  # what lies within this of an engine is run with it, and is not counted
ENGINE_WARM_UP, SHORT_PERIOD, PERIODS_WATCHED = 1024, 1024, 4
# If that shows no growth, a second look takes in gliders that come back from an engine's trail,
# and every period that Catagolue has codes for. It is too slow to spend on widespread chaos.
WIDE_REACH, LONGEST_PERIOD, MOST_ACTIVE_CELLS = 256, 4800, 1000
SAMPLE_STRIDE, QUADRATIC_WATCH = 128, 192  # generations
LEAST_SAMPLES = 4
SECOND_DIFFERENCE, THIRD_DIFFERENCE = (1, -2, 1), (1, -3, 3, -1)  # 0 for lines, and for parabolas
# Orders of growth. A replicator's population follows time to the power 0.58.
LEAST_GROWTH, LEAST_LINEAR, LEAST_QUADRATIC = 0.35, 0.8, 1.5


def _differences(values: list[int], lag: int) -> list[int]:
    return [later - earlier for earlier, later in zip(values, values[lag:], strict=False)]


def _steady_lag(values: list[int], weights: tuple[int, ...]) -> int | None:
    """The least lag at which such a difference is always 0, over twice the values that it spans."""
    order = len(weights) - 1
    for lag in range(1, len(values) // (2 * order) + 1):
        span = lag * order
        runs = (values[at : at + span + 1 : lag] for at in range(len(values) - span))
        if not any(sum(map(mul, weights, run)) for run in runs):
            return lag
    return None


def linear_growth_code(populations: list[int]) -> str | None:
    """Catagolue's `yl` code, if the populations of successive generations show steady growth."""
    if not (period := _steady_lag(populations, SECOND_DIFFERENCE)):
        return None
    gains = _differences(populations, period)
    if sum(gains[:period]) <= 0:
        return None
    debris = next(lag for lag in range(1, period + 1) if gains[lag:] == gains[:-lag])
    changes = _differences(populations[: period + debris], debris)
    first, second, third = (sum(change**power for change in changes) for power in (1, 2, 3))
    digest = md5(f"{second}#{third}".encode(), usedforsecurity=False).hexdigest()
    return f"yl{period}_{debris}_{first}_{digest}"


def _engines(
    parts: list[PlacedShape], reach: int = ENGINE_REACH
) -> tuple[list[Tree], list[PlacedShape]]:
    """Each place where cells do not recur, with the objects about it; and the other objects.

    Places that share such cells are one engine.
    """
    engines: list[set[PlacedShape]] = []
    others = parts
    while active := next((part for part in others if not part[0].period), None):
        left, top, width, height = placed_cells(active).bounds or (0, 0, 0, 0)
        across = range(left - reach, left + width + reach)
        down = range(top - reach, top + height + reach)
        near = {part for part in parts if part[1] in across and part[2] in down}
        others = [part for part in others if part not in near]
        joined = [each for each in engines if any(not part[0].period for part in each & near)]
        engines = [*(each for each in engines if each not in joined), near.union(*joined)]
    trees = [tree_of(union(from_tree(placed_cells(part)) for part in each)) for each in engines]
    return trees, others


def _linear_growth_codes(settler: Settler, engines: list[Tree], period: int) -> list[str] | None:
    """Their codes, if each grows steadily or is only exhaust that dies down."""
    codes = []
    for engine in engines:
        settler.load(engine)
        outcome = settler.run(FIRST_LIMITS._replace(generations=ENGINE_WARM_UP))
        if outcome == Outcome.SETTLED:
            continue
        if outcome != Outcome.ACTIVE:
            return None
        if not (code := linear_growth_code(settler.populations(PERIODS_WATCHED * period))):
            return None
        codes.append(code)
    return codes or None


def _order(populations: list[int]) -> float:
    """The power of time that they follow. Sums even out booms and busts, and add 1 to the power."""
    half = len(populations) // 2
    if half < LEAST_SAMPLES:  # it was crowded almost at once
        return 2
    ends = half // 2, 2 * (half // 2), 4 * (half // 2)
    return (
        powers_of_time([sum(populations[:end]) - populations[end - 1] / 2 for end in ends])[0] - 1
    )


def _apgcodes(settler: Settler, parts: list[PlacedShape]) -> list[str]:
    return [settler.apgcode(shape) for shape, _, _ in parts if shape.period]


def _with_linear_growth(settler: Settler) -> list[str] | None:
    """The codes in the present cells, if all that does not recur there is steady growth."""
    engines, rest = _engines(parts := settler.separate(PERIOD_LIMIT, TRIES))
    growth = _linear_growth_codes(settler, engines, SHORT_PERIOD)
    active_cells = sum(shape.population for shape, _, _ in parts if not shape.period)
    if not growth and active_cells <= MOST_ACTIVE_CELLS:
        growth = _linear_growth_codes(settler, _engines(parts, WIDE_REACH)[0], LONGEST_PERIOD)
    return growth and _apgcodes(settler, rest) + growth


def _with_other_growth(settler: Settler, populations: list[int]) -> list[str] | None:
    """The codes in the present cells, if the populations on the way there show growth."""
    order, present = _order(populations), settler.snapshot()
    if order > LEAST_QUADRATIC:
        if not _steady_lag(settler.populations(QUADRATIC_WATCH), THIRD_DIFFERENCE):
            return ["zz_EXPLOSIVE"]
        code = "zz_QUADRATIC"
    elif linear := _with_linear_growth(settler):
        return linear
    elif order > LEAST_GROWTH:
        only_rises = populations == sorted(populations)
        code = "zz_LINEAR" if order > LEAST_LINEAR or only_rises else REPLICATOR
    else:
        return None
    settler.load(present)
    return [*_apgcodes(settler, _engines(settler.separate(PERIOD_LIMIT, TRIES))[1]), code]


def count_lasting_soup(
    settler: Settler, rule: Rule, soup: Pattern
) -> tuple[list[str] | None, int | None]:
    """The codes in a soup that passed FIRST_LIMITS, and its lifespan if it settled after all.

    There are no codes if it neither settled nor was seen to grow.
    """
    settler.load(tree_of(soup))
    if settler.run(FIRST_LIMITS) == Outcome.ACTIVE and _with_linear_growth(settler):
        world = World(soup, rule, engine="hash", threads=1)
        world.step(DEBRIS_GENERATION, settler.checkpoint)
        settler.load(tree_of(world.cells))
        if codes := _with_linear_growth(settler):
            return codes, None

    # A long life also gains cells, so growth that is not steady is believed only in the end.
    settler.load(tree_of(soup))
    outcome, populations = Outcome.ACTIVE, []
    while outcome == Outcome.ACTIVE and settler.generation < LAST_GENERATION:
        outcome = settler.run(FIRST_LIMITS._replace(generations=settler.generation + SAMPLE_STRIDE))
        populations.append(settler.population)
    if outcome == Outcome.SETTLED:
        return _apgcodes(settler, settler.objects()), settler.lifespan()[0]
    if outcome == Outcome.REPLICATES:
        return [*_apgcodes(settler, settler.objects()), REPLICATOR], None
    return _with_other_growth(settler, populations), None
