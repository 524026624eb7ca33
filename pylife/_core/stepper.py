"""Rules compiled for the C kernels."""

from __future__ import annotations

from array import array
from collections.abc import Iterable
from functools import cache
from itertools import chain, count, takewhile
from typing import Any

from pylife._core.status import ffi, lib, owned


@cache
def kernels() -> tuple[str, ...]:
    """The kernels that this processor can run, fastest first."""
    return tuple(
        ffi.string(name).decode() for name in takewhile(bool, map(lib.kernel_name, count()))
    )


class Stepper:
    """Owns a compiled rule."""

    def __init__(self, pointer: Any) -> None:
        self.pointer = owned(pointer, lib.stepper_free)

    @classmethod
    def from_table(cls, kernel: str, states: int, shape: str | None, table: int) -> Stepper:
        shape_code = getattr(lib, f"SHAPE_{(shape or 'other').upper()}")
        packed = table.to_bytes(64, "little")
        return cls(lib.stepper_from_table(kernels().index(kernel), states, shape_code, packed))

    @classmethod
    def from_spans(
        cls, states: int, reach: int, spans: Iterable[tuple[int, int, int]], fates: bytes
    ) -> Stepper:
        numbers = array("i", chain.from_iterable(spans))
        packed = ffi.from_buffer("int32_t[]", numbers)
        return cls(
            lib.stepper_from_spans(states, reach, packed, len(numbers) // 3, fates, len(fates))
        )
