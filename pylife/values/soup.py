"""Random patterns."""

from __future__ import annotations

import os
from numbers import Real

from pylife._core.tree import Tree
from pylife.arguments import whole_number
from pylife.errors import ArgumentError, LimitError
from pylife.values.pattern import Pattern

MAX_SOUP_BLOCKS = 1 << 20  # of 64x64 cells: 65536x65536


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
    return Pattern._of(tree).replace(name="soup", comments=[recipe])
