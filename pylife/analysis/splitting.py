"""Splitting an object that is really several, as Catagolue does: two blocks side by side are two
blocks, but the halves of a beacon need each other."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations, product

from pylife.analysis.objects import Periodic
from pylife.values.geometry import Cell
from pylife.values.pattern import Pattern
from pylife.world import World

MOST_CELLS_TO_SPLIT = 50_000  # over all phases
MOST_GROUPS_TO_TRY = 4096
MOST_ISLANDS = 200

Island = list[dict[Cell, int]]  # its cells in each phase


def _islands(whole: Periodic) -> list[Island]:
    """The parts that never touch: neither in one generation nor from one to the next."""
    unvisited = [dict(phase.items()) for phase in whole.phases]
    assert whole.cells.rule
    near = range(-whole.cells.rule.range, whole.cells.rule.range + 1)
    steps, islands = list(product(near, near)), []
    while any(unvisited):
        phase = next(phase for phase, cells in enumerate(unvisited) if cells)
        cell, state = unvisited[phase].popitem()
        island: Island = [{} for _ in unvisited]
        island[phase][cell], frontier = state, [(phase, cell)]
        while frontier:
            phase, (x, y) = frontier.pop()
            for cycles, other in {divmod(phase + way, whole.period) for way in (-1, 0, 1)}:
                left, top = x - cycles * whole.displacement[0], y - cycles * whole.displacement[1]
                for cell in unvisited[other].keys() & [(left + dx, top + dy) for dx, dy in steps]:
                    island[other][cell] = unvisited[other].pop(cell)
                    frontier.append((other, cell))
        islands.append(island)
    return islands


def _phase(islands: tuple[Island, ...], phase: int) -> dict[Cell, int]:
    return {cell: state for island in islands for cell, state in island[phase].items()}


def _stands_alone(whole: Periodic, group: tuple[Island, ...]) -> bool:
    """Whether these islands, with the others gone, do just what they did."""
    start = Pattern(_phase(group, 0))
    world = World(start, whole.cells.rule, threads=1)
    for phase in range(1, whole.period + 1):
        world.step()
        last = phase == whole.period
        expected = dict(start.shift(*whole.displacement).items()) if last else _phase(group, phase)
        if world.population != len(expected) or dict(world.cells.items()) != expected:
            return False
    return bool(start)


def _partition(
    whole: Periodic, islands: list[Island], tries: Iterator[int]
) -> list[tuple[Island, ...]] | None:
    """Groups that each stand alone, smallest first; None if there are none."""
    if not islands:
        return []
    first, *others = islands
    for size in range(len(islands)):
        for company, _ in zip(combinations(others, size), tries, strict=False):
            if _stands_alone(whole, (first, *company)):
                left = [island for island in others if island not in company]
                if (rest := _partition(whole, left, tries)) is not None:
                    return [(first, *company), *rest]
    return None


def split(whole: Periodic) -> list[Pattern]:
    """The cells of each object within `whole`."""
    if whole.period * whole.cells.population > MOST_CELLS_TO_SPLIT:
        return [whole.cells]
    islands = _islands(whole)
    tries = iter(range(MOST_GROUPS_TO_TRY))
    groups = _partition(whole, islands, tries) if 1 < len(islands) <= MOST_ISLANDS else None
    if not groups or len(groups) == 1:
        return [whole.cells]
    return [Pattern(_phase(group, 0), rule=whole.cells.rule) for group in groups]
