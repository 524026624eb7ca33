"""The result never depends on the engine, the threads, or how a run is cut into steps."""

import random

import pytest
from samples import GRID_KINDS, RULE_FAMILIES, engines_for, random_grid, random_rule, random_states

import pylife
from pylife import Bounded, Infinite, Klein, Pattern, Rule, Torus, World


def step_in_pieces(world, generations, rng):
    while generations:
        piece = min(generations, rng.choice([1, 1, 2, 3, 8, 9, 50, 700]))
        world.step(piece)
        generations -= piece


@pytest.mark.parametrize("kind", GRID_KINDS)
@pytest.mark.parametrize("family", RULE_FAMILIES)
def test_steps_and_edits_give_one_result(family, kind):
    rng = random.Random(f"{family} {kind}")
    for _ in range(6 if family == "life" else 1):
        grid, rule = random_grid(rng, kind), random_rule(rng, family)
        start = Pattern(random_states(rng, grid, rule.states, side=20))
        edits = [random_states(rng, grid, rule.states, side=3) for _ in range(3)]
        span = 1500 if family == "life" else 40 if rule.range == 1 else 8
        expected = start
        for edit in edits:  # a new world for each generation can carry no stale state
            for _ in range(10):
                expected = World(expected, rule, grid).next_generation().cells
            world = World(expected)
            world.step(span)
            expected = Pattern(edit) | world.cells.replace(rule=None)
        for engine in engines_for(rule, grid):
            world = World(start, rule, grid, engine=engine)
            for edit in edits:
                step_in_pieces(world, 10 + span, rng)
                for cell, state in edit.items():
                    world[cell] = state
            assert world.cells == expected, (rule, grid, engine)
            assert world.population == expected.population


@pytest.mark.parametrize(
    "rule", ["B3/S23", "B36/S125", "345/2/4", "B2-a/S12", "R3,C0,M1,S9..20,B9..14,NN"]
)
@pytest.mark.parametrize(
    "grid", [Torus(1500, 1111), Bounded(1025, 1300), Klein(1400, 1200), Infinite()]
)
def test_threads_and_engines_agree_on_large_soups(rule, grid):
    start = pylife.soup(grid.width or 900, grid.height or 800, seed=3)
    generations = 75 if Rule(rule).range == 1 else 5
    results = set()
    for engine in engines_for(Rule(rule), grid):
        for threads in (1, 3):
            world = World(start, rule, grid, engine=engine, threads=threads)
            world.step(generations)
            results.add(world.cells)
    assert len(results) == 1


@pytest.mark.parametrize("rule", ["Life", "HighLife", "B3/S2-i34q", "B3/S236"])
@pytest.mark.parametrize("seed", range(8))
def test_gliders_in_flight_still_meet_what_they_should(rule, seed):
    rng, things = random.Random(seed), Pattern()
    for _ in range(30):
        thing = World(pylife.lookup(rng.choice(["glider"] * 6 + ["block", "blinker", "lwss"])))
        thing.step(rng.randrange(4))
        spread = 100 * (1 + seed)
        place = rng.randint(-spread, spread), rng.randint(-spread, spread)
        things |= thing.cells.rotate(90 * rng.randrange(4)).shift(*place)
    tiled, hashed = (World(things, rule, engine=engine) for engine in ("tiles", "hash"))
    for _ in range(12):
        generations = rng.randrange(30 if rule == "B3/S236" else 400)
        step_in_pieces(tiled, generations, rng)
        hashed.step(generations)
        assert (tiled.cells, tiled.population, tiled.bbox) == (
            hashed.cells,
            hashed.population,
            hashed.bbox,
        )
        assert all(tiled[cell] for cell in hashed.cells)
        if rng.random() < 0.3:
            cell = rng.choice(list(hashed.cells))
            tiled[cell] = hashed[cell] = 0
