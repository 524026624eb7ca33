"""Rules compiled for the C kernels."""

from __future__ import annotations

import os
from array import array
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import chain, count, takewhile
from typing import Any

from pylife._core.status import ffi, lib, owned
from pylife.errors import ArgumentError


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
