"""Every engine and kernel, for every rule family and grid, against the reference stepper."""

import random
from collections import Counter
from itertools import product, repeat

import pytest
import reference
from samples import (
    GRID_KINDS,
    RULE_FAMILIES,
    engines_for,
    random_grid,
    random_rule,
    random_states,
)

from pylife import Pattern, Rule, Torus, World, soup
from pylife._core.stepper import kernels


@pytest.mark.parametrize("kind", GRID_KINDS)
@pytest.mark.parametrize("family", RULE_FAMILIES)
def test_engines_and_kernels_match_the_reference(family, kind, monkeypatch):
    for seed in range(3):
        rng = random.Random(f"{family} {kind} {seed}")
        grid = random_grid(rng, kind)
        small = bool(grid.box) and grid.width * grid.height < 2000
        rule = random_rule(rng, family, allow_b0=small or not grid.box)
        if not (grid.box or rule.runs_on_plane):
            rule = random_rule(rng, family)
        if family == "wolfram" and grid.height == 1:  # which has no row to draw in
            continue
        start = random_states(rng, grid, rule.states, side=6)
        generations, epoch = rng.randint(1, 11 if rule.range == 1 else 3), rng.randrange(2)
        expected = reference.step(start, rule, grid, generations, epoch)
        for kernel in kernels():
            monkeypatch.setenv("PYLIFE_KERNEL", kernel)
            for engine in engines_for(rule, grid):
                world = World(Pattern(start, epoch=epoch), rule, grid, engine=engine)
                world.step(first := rng.randrange(generations))
                world.step(generations - first)
                context = rule, grid, engine, kernel, generations
                assert dict(world.cells.items()) == expected, context
                assert world.population == len(expected), context
                assert world.bbox == Pattern(expected).bbox, context


@pytest.mark.parametrize(
    ("shape", "reach"),
    [*product(["NM", "NN", "NC"], [63, 140]), ("NH", 40), ("NB", 41), ("N*", 140)],
)
def test_very_wide_rules_count_exactly(shape, reach):
    start, grid = soup(300, 290, seed=reach), Torus(300, 290)
    half = len(Rule(f"R{reach},C0,M0,S1..1,B1..1,{shape}").neighborhood) // 2
    rule = Rule(f"R{reach},C0,M0,S{half - 30}..{half + 40},B{half}..{half + 500},{shape}")
    world, cells = World(start, rule, grid), set(start)
    world.step()
    for x, y in [(at * 37 % 300, at * 101 % 290) for at in range(25)]:
        seen = [((x + dx) % 300, (y + dy) % 290) in cells for dx, dy in rule.neighborhood]
        assert world[x, y] == rule.next_state((x, y) in cells, seen)
    assert 0 < world.population < 300 * 290


@pytest.mark.parametrize(
    "rule", ["R40,C2,S1-6,B1-2,NC", "R30,C3,S2-900,B2-3,N2", "R20,C2,S,B1-99,NG"]
)
def test_a_few_cells_under_a_wide_rule_count_exactly(rule):
    rule, cells = Rule(rule), [(0, 0), (1, 0), (-33, 9), (150, -70), (151, 200)]
    seen = Counter()
    for (dx, dy), weight in zip(rule.neighborhood, rule.weights or repeat(1), strict=False):
        for x, y in cells:
            seen[x - dx, y - dy] += weight
    world = World(cells, rule)
    world.step()
    live = {cell for cell, state in world.cells.items() if state == 1}
    assert live == {at for at in seen if seen[at] in (rule.survive if at in cells else rule.birth)}
