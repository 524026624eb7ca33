"""find and substitute, against a search of every place."""

import random

import pytest
from samples import GLIDER, picture

import pylife
from pylife import Pattern, Torus, World, evolve, find, lookup, substitute

BLOCK, EMPTY = lookup("block"), Pattern()


def plain_find(whole, forms, isolated, locate=lambda x, y: (x, y)):
    states, found = dict(whole.items()), set()
    for form in forms:
        wanted = dict(form.items())
        first_x, first_y = next(iter(wanted))
        if isolated:
            around = {(x + i, y + j) for x, y in wanted for i in (-1, 0, 1) for j in (-1, 0, 1)}
            wanted = dict.fromkeys(around, 0) | wanted
        for at_x, at_y in states:
            placed = [
                (locate(x + at_x - first_x, y + at_y - first_y), state)
                for (x, y), state in wanted.items()
            ]
            if all(states.get(cell, 0) == state for cell, state in placed):
                found.add(Pattern({cell: state for cell, state in placed if state}))
    return found


def scattered(generator, count, width, height, states):
    return Pattern(
        {
            (generator.randrange(width), generator.randrange(height)): generator.randint(1, states)
            for _ in range(count)
        }
    )


@pytest.mark.parametrize("seed", range(24))
def test_against_a_plain_search(seed):
    generator = random.Random(seed)
    states, side = generator.choice([1, 1, 3, 200]), generator.choice([2, 3, 61, 62, 63, 150])
    part = scattered(generator, 3, side, 3, states) | Pattern([(0, 0), (side - 1, 1)])
    whole = scattered(generator, 200, 140, 70, states)
    for _ in range(12):
        form = generator.choice(part.orientations())
        whole = form.shift(generator.randrange(-70, 200), generator.randrange(-70, 140)) | whole
    whole, isolated = whole.shift(generator.choice([0, -(10**30)]), 7), seed % 2 == 0
    found = find(whole, part.shift(5, -9), orientations=True, isolated=isolated)
    expected = plain_find(whole, part.orientations(), isolated)
    assert len(found) == len(expected) > 0
    assert set(found) == expected
    corners = [(copy.bbox.y, copy.bbox.x) for copy in found]
    assert corners == sorted(corners)
    assert set(find(whole, part, isolated=isolated)) == plain_find(whole, [part], isolated)


@pytest.mark.parametrize(
    "grid", [Torus(9, 7), Torus(9, 7, shift_x=4), Torus(9, 7, shift_y=6), Torus(9, None)], ids=repr
)
def test_copies_cross_the_edges_of_a_torus(grid):
    part = picture("*. .*")
    for seed in range(6):
        whole = pylife.soup(9, 7, density=0.3, seed=seed).replace(topology=grid)
        for isolated in (False, True):
            found = find(whole, part, orientations=True, isolated=isolated)
            expected = plain_find(whole, part.orientations(), isolated, grid.locate)
            assert (set(found), len(found)) == (expected, len(expected))


def test_a_glider_is_followed_round_a_torus():
    world = World(GLIDER, topology=Torus(8, 8))
    for generation in world.generations(32):
        assert find(world, GLIDER, phases=True) == [generation.cells]
    world.step(24)
    assert substitute(world, GLIDER, BLOCK).population == 4


def test_the_gliders_of_acorn_at_a_billion():
    ash = evolve(lookup("acorn"), 10**9)
    gliders = find(ash, GLIDER, orientations=True, phases=True)
    assert len(gliders) == 13
    assert all(glider <= ash and glider.epoch == 10**9 for glider in gliders)
    for glider in gliders:
        ash -= glider
    assert (ash.population, max(ash.bbox[2:]) < 300) == (633 - 65, True)


def test_a_vast_pattern_costs_what_its_tree_costs():
    gun = lookup("gosper-glider-gun")
    vast = evolve(gun, 30 * 10**30)
    assert find(vast, BLOCK) == find(evolve(gun, 300), BLOCK) != []
    with pytest.raises(pylife.LimitError, match="crop"):
        find(vast, GLIDER, orientations=True, phases=True)
    for phase in range(2):
        vast = substitute(vast, evolve(GLIDER, phase), EMPTY, orientations=True)
    assert vast == gun


def test_touching_cells_spoil_isolation():
    beacon = BLOCK | BLOCK.shift(2, 2)
    assert find(beacon, BLOCK) == []
    assert find(beacon, BLOCK, isolated=False) == [BLOCK, BLOCK.shift(2, 2)]
    assert find(EMPTY, BLOCK) == []


def test_phases_follow_the_rule():
    ring = pylife.parse("x = 0, y = 0, rule = /2/3\n2.A$A2B$.2BA$.A!")
    later = evolve(ring.shift(40, 3), 2)
    assert find(later, ring) == []
    assert find(later, ring, phases=True) == [later]
    trail = evolve(GLIDER, 41, rule="LifeHistory")
    assert find(trail, GLIDER, phases=True) == [trail.live]
    assert substitute(trail, trail.live, EMPTY) == trail - trail.live


def test_phases_under_a_table():
    clock = lookup("wireworld-clock")
    later = evolve(clock.rotate(90), 3)
    assert find(later, clock, orientations=True, phases=True) == [later]


def test_phases_against_a_flashing_background():
    cells = BLOCK.replace(rule="B013468/S02")
    for epoch in range(5):
        later = evolve(cells, epoch)
        assert find(later, cells, phases=True) == [later]


def test_refusals():
    with pytest.raises(pylife.ArgumentError, match="no cells"):
        find(BLOCK, EMPTY, phases=True)
    with pytest.raises(pylife.ArgumentError, match="not come back"):
        find(BLOCK, lookup("diehard"), phases=True)
    with pytest.raises(pylife.ArgumentError, match="lookup"):
        find(BLOCK, "block")
    with pytest.raises(pylife.GridError, match="Klein"):
        find(BLOCK.replace(topology=pylife.Klein(8, 8)), BLOCK)
    with pytest.raises(pylife.GridError, match="does not fit"):
        substitute(BLOCK.replace(topology=pylife.Bounded(8, 8)), BLOCK, GLIDER.shift(7, 0))


@pytest.mark.parametrize("state", [1, 5])
def test_the_new_part_is_moved_and_turned_as_the_old_was(state):
    old, new = GLIDER.shift(3, 1), Pattern(dict.fromkeys(lookup("eater").shift(9, -4), state))
    marked = Pattern(dict.fromkeys(old, 9)) | new
    whole = expected = BLOCK.shift(-50, 0)
    for place, both in enumerate(marked.orientations() * 9):
        items = list(both.shift(30 * place, 7 * place).items())
        whole |= Pattern(cell for cell, mark in items if mark == 9)
        expected |= Pattern({cell: mark for cell, mark in items if mark != 9})
    result = substitute(whole.replace(name="field"), old, new, orientations=True)
    assert (result, result.name) == (expected, "field")
    assert substitute(whole, old, new).population == whole.population + 9 * 2


def test_a_symmetric_part_is_replaced_once_and_unturned():
    assert substitute(BLOCK.shift(5, 5), BLOCK, GLIDER, orientations=True) == GLIDER.shift(5, 5)
