"""Sets of neighbour counts, held as inclusive ranges because a wide rule has a million counts."""

from __future__ import annotations

from collections.abc import Iterable

from pylife.errors import RuleError

Ranges = tuple[tuple[int, int], ...]


def merged(ranges: Iterable[tuple[int, int]]) -> Ranges:
    """The same counts as the fewest ranges, in order."""
    result: list[tuple[int, int]] = []
    for low, high in sorted(ranges):
        if result and low <= result[-1][1] + 1:
            result[-1] = result[-1][0], max(high, result[-1][1])
        elif low <= high:
            result.append((low, high))
    return tuple(result)


def as_ranges(counts: Iterable[int]) -> Ranges:
    """Single counts, joined into ranges."""
    return merged((count, count) for count in counts)


def members(ranges: Ranges) -> list[int]:
    """Every count, in order."""
    return [count for low, high in ranges for count in range(low, high + 1)]


def holds(ranges: Ranges, count: int) -> bool:
    """Whether the count is in any of the ranges."""
    return any(low <= count <= high for low, high in ranges)


def others(ranges: Ranges, lowest: int, highest: int) -> Ranges:
    """The counts from `lowest` to `highest` that are in none of the ranges."""
    starts = [lowest, *(high + 1 for _, high in ranges)]
    return merged(zip(starts, [*(low - 1 for low, _ in ranges), highest], strict=True))


def clipped(ranges: Ranges, highest: int, *, minus: int = 0) -> Ranges:
    """The counts, each lowered by `minus`, that lie from 0 to `highest`."""
    return merged((max(low - minus, 0), min(high - minus, highest)) for low, high in ranges)


def check(ranges: Ranges, highest: int) -> None:
    """Refuses a count that cannot occur."""
    for limits in ranges:
        for count in limits:
            if not 0 <= count <= highest:
                raise RuleError(
                    f"the neighbour count {count} cannot occur; here counts go from 0 to {highest}"
                )
