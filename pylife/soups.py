"""Random patterns: soups from a number, and Catagolue's from the hash of a text."""

import os
from collections.abc import Callable
from functools import cache
from numbers import Real

from pylife._core.tree import Tree
from pylife.errors import ArgumentError, LimitError, whole_number
from pylife.geometry import Cell
from pylife.pattern import Pattern, from_tree

MAX_SOUP_BLOCKS = 1 << 20  # of 64x64 cells: 65536x65536

HASHED_BITS = 256
_WIDTHS = {"C1": 16, "8x32": 32, "4x64": 64, "2x128": 128, "1x256": 256}


def _mirrored(x: int, y: int, a: int, b: int) -> list[Cell]:
    return [(x, y), (a - x, y), (x, b - y), (a - x, b - y)]


def _turned(x: int, y: int, a: int) -> list[Cell]:
    return [(x, y), (y, a - x), (a - x, a - y), (a - y, x)]


def _with_diagonals(x: int, y: int, a: int) -> list[Cell]:
    """One triangle of the block fills two opposite quarters, and the other the rest."""
    rising = [(x, y), (y, x), (a - x, a - y), (a - y, a - x)]
    return (rising if x >= y else []) + ([(u, a - v) for u, v in rising] if x <= y else [])


def _with_all(x: int, y: int, a: int) -> list[Cell]:
    return _mirrored(x, y, a, a) + _mirrored(y, x, a, a) if x >= y else []


# Where each symmetry puts a cell of the 16x16 block. A mirror at 0 runs through the block's first
# column or row, and one at -1 runs beside it.
_IMAGES: dict[str, Callable[[int, int], list[Cell]]] = {
    "C2_1": lambda x, y: [(x, y), (-x, -y)],
    "C2_2": lambda x, y: [(x, y), (-1 - x, -y)],
    "C2_4": lambda x, y: [(x, y), (-1 - x, -1 - y)],
    "C4_1": lambda x, y: _turned(x, y, 0),
    "C4_4": lambda x, y: _turned(x, y, -1),
    "D2_+1": lambda x, y: [(x, y), (x, -y)],
    "D2_+2": lambda x, y: [(x, y), (x, -1 - y)],
    "D2_x": lambda x, y: [(x, y), (y, x)] if x >= y else [],
    "D4_+1": lambda x, y: _mirrored(x, y, 0, 0),
    "D4_+2": lambda x, y: _mirrored(x, y, -1, 0),
    "D4_+4": lambda x, y: _mirrored(x, y, -1, -1),
    "D4_x1": lambda x, y: _with_diagonals(x, y, 0),
    "D4_x4": lambda x, y: _with_diagonals(x, y, -1),
    "D8_1": lambda x, y: _with_all(x, y, 0),
    "D8_4": lambda x, y: _with_all(x, y, -1),
}
SYMMETRIES = (*_WIDTHS, *_IMAGES)


def soup(width: int, height: int, density: float = 0.5, seed: int | None = None) -> Pattern:
    """Random cells from (0, 0). A seed gives the same cells on every machine and release.

    The density is rounded to a multiple of 1/65536, and the seed is taken modulo 2^64.
    """
    width = whole_number(width, "a soup's width", least=1)
    height = whole_number(height, "a soup's height", least=1)
    if not isinstance(density, Real) or not 0 <= float(density) <= 1:
        raise ArgumentError(f"the density must be from 0 to 1, not {density!r}")
    if -(-width // 64) * -(-height // 64) > MAX_SOUP_BLOCKS:
        raise LimitError(f"a {width}x{height} soup is past the limit, which is 65536x65536 in area")
    seed = (
        int.from_bytes(os.urandom(4), "little") if seed is None else whole_number(seed, "the seed")
    )
    tree = Tree.from_soup(width, height, density, seed)
    recipe = f"{width}x{height} at density {density}, seed {seed}"
    return from_tree(tree).replace(name="soup", comments=[recipe])


def hashed_soup(seed: str, symmetry: str = "C1") -> Pattern:
    """Catagolue's soup for a seed, which is a census's root followed by the soup's number."""
    symmetry, bits = as_symmetry(symmetry), int.from_bytes(hashed_bits(seed), "big")
    layout = soup_layout(symmetry, seed)
    cells = [(x, y) for bit, x, y in layout if bits >> (HASHED_BITS - 1 - bit) & 1]
    return Pattern(cells, name="hashed-soup", comments=[f"symmetry {symmetry}, seed {seed}"])


def hashed_bits(seed: str) -> bytes:
    """The bits of a hashed soup, from the highest of each byte."""
    from hashlib import sha256

    if not isinstance(seed, str) or not seed.isprintable():
        raise ArgumentError(
            f"a hashed soup's seed is one line of text such as 'k_abc1', not {seed!r}"
        )
    return sha256(seed.encode()).digest()


def as_symmetry(name: str) -> str:
    """A symmetry's name as Catagolue spells it, from that name in either case."""
    for symmetry in SYMMETRIES:
        if isinstance(name, str) and name.lower() == symmetry.lower():
            return symmetry
    raise ArgumentError(f"a soup's symmetry is one of {', '.join(SYMMETRIES)}, not {name!r}")


def soup_layout(symmetry: str, seed: str) -> list[tuple[int, int, int]]:
    """Each bit's number, with the x and y of a cell that it brings to life."""
    return _layout(symmetry, transposed=symmetry == "C2_2" and not seed.startswith("l_"))


@cache
def _layout(symmetry: str, transposed: bool) -> list[tuple[int, int, int]]:
    if width := _WIDTHS.get(symmetry):
        return [(bit, bit % width, bit // width) for bit in range(HASHED_BITS)]
    block = [(bit, y, x) if transposed else (bit, x, y) for bit, x, y in _layout("C1", False)]
    return [(bit, *cell) for bit, x, y in block for cell in _IMAGES[symmetry](x, y)]
