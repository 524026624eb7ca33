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

from pylife import Pattern, World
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
