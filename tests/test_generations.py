"""`World.generations`, whose snapshots are put off until they are wanted."""

import pickle

import pytest

from pylife import Generation, Infinite, Torus, World, evolve, soup

START = soup(300, 170, seed=1)


@pytest.mark.parametrize("kept", [range(9), [0], [5], [3, 8], [300]])
@pytest.mark.parametrize("grid", [Torus(300, 170), Infinite()])
def test_kept_generations_outlive_their_world(grid, kept):
    generations = World(START, topology=grid).generations(max(kept) + 2)
    for generation in [each for each in generations if each.epoch in kept]:
        expected = evolve(START, generation.epoch, topology=grid)
        assert (generation.population, generation.cells) == (expected.population, expected)
        assert generation.cells.epoch == generation.epoch
        assert pickle.loads(pickle.dumps(generation)) == Generation(generation.epoch, expected)


@pytest.mark.parametrize("read_at_once", [False, True])
def test_edits_and_steps_within_the_loop(read_at_once):
    world, twin, kept = World(START), World(START), []
    for generation in world.generations(12):
        if generation.epoch % 5 == 4:
            kept.append((generation, twin.cells))
        for each in (world, twin):
            if generation.epoch % 3 == 1:
                each.paste([[1, 1, 1]], (-9 * generation.epoch, 0))
            if generation.epoch == 6:
                each.step(2)
        assert not read_at_once or generation.cells.population == generation.population
        twin.step()
    assert len(kept) == 3 and all(generation.cells == cells for generation, cells in kept)


def test_a_generation_is_a_value_before_its_cells_are_read():
    _, first = World(START).generations(1)
    second = Generation(1, evolve(START))
    assert repr(first) == f"Generation(epoch=1, cells={second.cells!r})"
    assert len({first, second}) == 1 and second.population == first.population
    assert not hasattr(first, "bbox")
    with pytest.raises(AttributeError):
        first.epoch = 2
