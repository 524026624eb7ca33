"""Building decision diagrams in C."""

from __future__ import annotations

from array import array
from collections.abc import Iterable, Sequence

from pylife._core.status import check, ffi, lib, owned
from pylife.errors import RuleError

MAX_ENTRIES = 16_000_000
SLICE_WORK = 10_000_000


class DiagramBuilder:
    """Collects a diagram's nodes, each after those that it leads to."""

    def __init__(self, states: int, place_count: int, center_depth: int) -> None:
        pointer = lib.diagram_new(states, place_count, center_depth, MAX_ENTRIES)
        self._pointer = owned(pointer, lib.diagram_free)
        self._states, self._place_count = states, place_count

    def add(self, depth: int, entries: Iterable[int]) -> array[int]:
        """Takes the entries of some nodes, and gives each node's number in its layer."""
        given = ffi.from_buffer("uint32_t[]", array("I", entries))
        numbers = array("I", [0]) * (len(given) // self._states)
        found = ffi.from_buffer("uint32_t[]", numbers)
        _check(lib.diagram_add(self._pointer, depth, given, len(numbers), found))
        return numbers

    def add_transitions(
        self, rows: array[int], sets: Sequence[int], permute: bool, slices: int
    ) -> int | None:
        """The root for rows as C's `Transitions` has them, or None if the slices do not suffice."""
        bits = ffi.from_buffer("StateSet[]", b"".join(each.to_bytes(32, "little") for each in sets))
        numbers, count = ffi.from_buffer("uint32_t[]", rows), len(rows) // (self._place_count + 1)
        table = numbers, count, bits, sets.index((1 << self._states) - 1), permute
        root = ffi.new("uint32_t *")
        with owned(lib.table_compiler_new(self._pointer, table), lib.table_compiler_free) as job:
            for _ in range(slices):
                if (status := lib.table_compile(job, SLICE_WORK, root)) != lib.STATUS_PAUSED:
                    break
        if status in (lib.STATUS_PAUSED, lib.STATUS_OVER_BUDGET):
            return None
        check(status)
        return int(root[0])

    def finish(self, root: int) -> tuple[bytes, list[int]]:
        """The entries of the nodes in use, and how many nodes each layer has."""
        entries = ffi.new("uint32_t[]", lib.diagram_node_count(self._pointer) * self._states)
        sizes = ffi.new("uint32_t[]", self._place_count)
        check(lib.diagram_finish(self._pointer, root, entries, sizes))
        return bytes(ffi.buffer(entries, 4 * sum(sizes) * self._states)), list(sizes)


def _check(status: int) -> None:
    if status == lib.STATUS_OVER_BUDGET:
        raise RuleError(f"it is too large: it compiles to over {MAX_ENTRIES:,} entries")
    check(status)
