"""Joining many patterns."""

from __future__ import annotations

from collections.abc import Iterable

from pylife.values.pattern import Pattern


def union(patterns: Iterable[Pattern]) -> Pattern:
    """All their cells. Joining them in pairs keeps the cost near their total size."""
    parts = list(patterns) or [Pattern()]
    while len(parts) > 1:
        odd_one = parts[len(parts) // 2 * 2 :]
        parts = [a | b for a, b in zip(parts[::2], parts[1::2], strict=False)] + odd_one
    return parts[0]
