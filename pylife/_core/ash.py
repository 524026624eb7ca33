"""A tiled engine that can also wait for its cells to settle, and group them."""

from __future__ import annotations

from collections.abc import Callable

from pylife._core.flat import FlatEngine
from pylife._core.status import SLICE_SECONDS, check, ffi, lib

# A group's cells as 32-bit x, y and state in reading order, and the corner that they count from.
Cluster = tuple[bytes, int, int]


class SettlingEngine(FlatEngine):
    """For one run from generation 0, on the plane."""

    def await_steady(self, end: int, most_cells: int, between: Callable[[], object]) -> int:
        """Steps until the population seems periodic, and returns that period.

        Returns 0 at generation `end`, or with more than `most_cells`.
        """
        steadiness = ffi.new("Steadiness *")
        while status := lib.ash_await_steady(
            self._flat, steadiness, end, most_cells, SLICE_SECONDS
        ):
            check(status)
            between()
        return int(steadiness.period)

    def step_and_cluster(self, crowd: int) -> list[Cluster]:
        """Steps once, then splits the cells into groups that have not affected each other."""
        found = ffi.new("Clusters *")
        try:
            check(lib.ash_cluster(self._flat, crowd, found))
            ends = ffi.unpack(found.ends, found.count)
            corners = ffi.unpack(found.corners, 2 * found.count)
            cells = bytes(ffi.buffer(found.cells, ends[-1] if ends else 0))
        finally:
            lib.ash_free_clusters(found)
        return [
            (cells[start:end], x + self._x, y + self._y)
            for start, end, x, y in zip(
                [0, *ends], ends, corners[0::2], corners[1::2], strict=False
            )
            if start < end
        ]
