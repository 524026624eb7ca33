"""Rules compiled for the C kernels, and the building of decision diagrams for them."""

from __future__ import annotations

import os
from array import array
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import chain, count, takewhile
from typing import Any

from pylife._core.status import check, ffi, lib, owned
from pylife._core.threads import aside_if
from pylife.errors import ArgumentError, RuleError


@cache
def kernels() -> tuple[str, ...]:
    """The kernels that this processor can run, fastest first."""
    return tuple(
        ffi.string(name).decode() for name in takewhile(bool, map(lib.kernel_name, count()))
    )


def kernel_in_use() -> str:
    """The fastest kernel, unless PYLIFE_KERNEL names another."""
    kernel = os.environ.get("PYLIFE_KERNEL") or kernels()[0]
    if kernel not in kernels():
        raise ArgumentError(f"PYLIFE_KERNEL is {kernel!r}; this machine has {', '.join(kernels())}")
    return kernel


class Stepper:
    """Owns a compiled rule."""

    def __init__(self, pointer: Any) -> None:
        self.pointer = owned(pointer, lib.stepper_free)
        self._borrowed: Stepper | None = None
        self.planes: int = lib.stepper_planes(pointer)
        self.cost: int = lib.stepper_cost(pointer)

    @classmethod
    def from_table(cls, kernel: str, states: int, shape: str | None, table: int) -> Stepper:
        shape_code = getattr(lib, f"SHAPE_{(shape or 'other').upper()}")
        packed = table.to_bytes(64, "little")
        pointer = lib.stepper_from_table(kernels().index(kernel), states, shape_code, packed)
        return cls(pointer)

    def with_marks(self, states: int, shape: str, table: int) -> Stepper:
        """History or Super over this stepper, which was made from `table`."""
        shape_code, packed = getattr(lib, f"SHAPE_{shape.upper()}"), table.to_bytes(64, "little")
        marked = Stepper(lib.stepper_from_marked(self.pointer, states, shape_code, packed))
        marked._borrowed = self
        return marked

    @classmethod
    def from_weights(
        cls,
        states: int,
        reach: int,
        weights: array[int],
        state_weights: Sequence[int],
        *sides: Iterable[tuple[int, int]],
    ) -> Stepper:
        """`sides` are the ranges of counts for birth, then for survival."""
        limits = [ffi.new("int32_t[]", list(chain.from_iterable(side))) for side in sides]
        counts = [(side, len(side) // 2) for side in limits]
        packed, by_state = ffi.from_buffer("int16_t[]", weights), bytes(state_weights) or ffi.NULL
        return cls(lib.stepper_from_weights(states, reach, packed, by_state, *counts))

    @classmethod
    def from_diagram(cls, kernel: str, states: int, places: bytes, entries: bytes) -> Stepper:
        packed = ffi.from_buffer("uint32_t[]", entries)
        pointer = lib.stepper_from_diagram(
            kernels().index(kernel), states, places, len(places), packed, len(packed) // states
        )
        return cls(pointer)

    @classmethod
    def from_list(
        cls, kernel: str, states: int, places: bytes, sets: bytes, outcomes: bytes
    ) -> Stepper:
        packed, words = ffi.from_buffer("uint64_t[]", sets), len(outcomes) // 64
        pointer = lib.stepper_from_list(
            kernels().index(kernel), states, places, len(places), packed, words, outcomes
        )
        return cls(pointer)

    def alternate_with(self, other: Stepper) -> None:
        """Leaves every other generation to `other`, which must not be used alone afterwards."""
        lib.stepper_alternate(self.pointer, other.pointer)
        self._borrowed = other


MAX_ENTRIES = 16_000_000
SLICE_WORK = 10_000_000  # some 10 ms
_QUICK_WORK = 5 * SLICE_WORK  # ends too soon to hold up Ctrl-C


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
        root, work = ffi.new("uint32_t *"), slices * SLICE_WORK
        status = aside_if(
            work > _QUICK_WORK, lib.diagram_add_table, self._pointer, table, work, root
        )
        if status == lib.STATUS_OVER_BUDGET:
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
