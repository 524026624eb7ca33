"""Phrases that several parts of the app use."""

from __future__ import annotations

from pylife.text import brief_number
from pylife.values.pattern import Pattern


def cell_count(count: int) -> str:
    return f"{brief_number(count)} cell{'s' * (count != 1)}"


def generation_of(cells: Pattern) -> str:
    """Like "generation 74, 6 cells"."""
    return f"generation {brief_number(cells.epoch)}, {cell_count(cells.population)}"
