"""Every engine and kernel, for every rule family and grid, against the reference stepper."""

import random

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
        rule = random_rule(rng, family, allow_b0=small)
        start = random_states(rng, grid, rule.states, side=6)
        generations = rng.randint(1, 11 if rule.range == 1 else 3)
        expected = reference.step(start, rule, grid, generations)
        for kernel in kernels():
            monkeypatch.setenv("PYLIFE_KERNEL", kernel)
            for engine in engines_for(rule, grid):
                world = World(Pattern(start), rule, grid, engine=engine)
                world.step(generations)
                context = rule, grid, engine, kernel, generations
                assert dict(world.cells.items()) == expected, context
                assert world.population == len(expected), context
                assert world.bbox == Pattern(expected).bbox, context


@pytest.mark.parametrize("shape", ["NM", "NN", "NC"])
@pytest.mark.parametrize("reach", [63, 140])
def test_very_wide_rules_count_exactly(shape, reach):
    start, grid = soup(300, 290, seed=reach), Torus(300, 290)
    half = len(Rule(f"R{reach},C0,M0,S1..1,B1..1,{shape}").neighborhood) // 2
    rule = Rule(f"R{reach},C0,M0,S{half - 30}..{half + 40},B{half}..{half + 900},{shape}")
    world, cells = World(start, rule, grid), set(start)
    world.step()
    for x, y in [(at * 37 % 300, at * 101 % 290) for at in range(25)]:
        seen = [((x + dx) % 300, (y + dy) % 290) in cells for dx, dy in rule.neighborhood]
        assert world[x, y] == rule.next_state((x, y) in cells, seen)
    assert 0 < world.population < 300 * 290
