"""Searching boxes for patterns that recur."""

from __future__ import annotations

from array import array
from collections.abc import Iterator, Sequence

from pylife._core.status import SLICE_SECONDS, check, ffi, lib, owned
from pylife._core.tree import Bounds, Tree

MAX_CELLS: int = lib.SEARCH_MAX_CELLS
MAX_PERIOD: int = lib.SEARCH_MAX_PERIOD
_HEADER_WORDS = 3

Matrix = tuple[int, int, int, int]


class Searcher:
    """Owns a C search. It gives each find once, in however many boxes and forms it comes."""

    def __init__(
        self,
        tables: Sequence[int],
        period: int,
        displacement: tuple[int, int],
        max_population: int,
        symmetries: Sequence[Matrix],
        threads: int,
        memory: int,
    ) -> None:
        packed = [table.to_bytes(64, "little") for table in tables]
        motion = period, *displacement, min(max_population, MAX_CELLS)
        goal = ffi.new("Goal *", (packed, len(tables) > 1, *motion, len(symmetries), symmetries))
        self._pointer = owned(lib.search_new(goal, threads, memory), lib.search_free)
        self.seen: set[int] = set()
        self.finished = True

    def begin(self, box: Bounds, symmetries: Sequence[Matrix], given: array[int]) -> None:
        """Starts on a box. `given` holds x, y and state for some cells of generation 0."""
        cells = ffi.from_buffer("int[]", given)
        room = ffi.new("Room *", (*box, len(symmetries), symmetries, len(given) // 3, cells))
        check(lib.search_begin(self._pointer, room))
        self.finished = False

    def advance(self) -> Iterator[Tree]:
        """Searches for a moment, and gives the new finds."""
        status = lib.search_run(self._pointer, SLICE_SECONDS)
        check(status)
        self.finished = status == lib.STATUS_OK
        count, words, end = ffi.new("size_t *"), array("q"), 0
        if finds := lib.search_take(self._pointer, count):
            words.frombytes(ffi.buffer(finds, count[0] * words.itemsize))
        while end < len(words):
            key, start = (words[end] << 64) + words[end + 1], end + _HEADER_WORDS
            end = start + 3 * words[end + 2]
            if key not in self.seen:
                self.seen.add(key)
                yield Tree.from_cells(words[start:end])

    @property
    def progress(self) -> float:
        """How far through the box's branches it is, from 0 to 1."""
        return float(lib.search_progress(self._pointer))
