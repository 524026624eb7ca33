"""Range-1 rules as truth tables: 512-bit ints.

Bit i is the next state of a 3x3 block i, where bit k of i is the cell at dx = k % 3 - 1,
dy = k // 3 - 1. A table is also a set of blocks, so & and | combine conditions.
"""

from collections.abc import Iterable

from pylife.geometry import Cell

EVERY_BLOCK = (1 << 512) - 1
OFFSETS = [(dx, dy) for dy in (-1, 0, 1) for dx in (-1, 0, 1)]  # by their bits in a block
COMPASS = dict(zip(("NW", "N", "NE", "W", "C", "E", "SW", "S", "SE"), OFFSETS, strict=True))


def block(live: Iterable[Cell]) -> int:
    """The index of the block in which just these offsets are alive."""
    return sum({1 << (3 * dy + dx + 4) for dx, dy in live})


def alive_at(offset: Cell) -> int:
    """The blocks in which the cell at `offset` is alive."""
    run = block([offset])
    # Dividing all ones by 2^run + 1 leaves alternating runs of ones and zeros.
    return EVERY_BLOCK // ((1 << run) + 1) << run


CENTER = block([(0, 0)])
CENTER_ALIVE = alive_at((0, 0))
CENTER_DEAD = EVERY_BLOCK ^ CENTER_ALIVE


def blocks_by_count(terms: Iterable[tuple[Cell, int]]) -> dict[int, int]:
    """For each count, the blocks in which the weights of the live offsets add up to it."""
    exactly = {0: EVERY_BLOCK}
    for offset, weight in terms:
        alive, before = alive_at(offset), exactly
        exactly = {count: blocks & ~alive for count, blocks in before.items() if blocks & ~alive}
        for count, blocks in before.items():
            if blocks & alive:
                exactly[count + weight] = exactly.get(count + weight, 0) | blocks & alive
    return exactly


def of_complements(table: int) -> int:
    """The table whose entry for each block is this one's for the block's complement."""
    return int(f"{table:0512b}"[::-1], 2)


def relative(table: int, background: int, next_background: int) -> int:
    """The table for the cells that differ from the background."""
    return (of_complements(table) if background else table) ^ EVERY_BLOCK * next_background


def offsets_that_matter(table: int) -> set[Cell]:
    """The neighbours that ever change the outcome."""
    alive = {offset: alive_at(offset) for offset in OFFSETS if any(offset)}
    return {at for at in alive if (table & alive[at]) >> block([at]) != table & ~alive[at]}
