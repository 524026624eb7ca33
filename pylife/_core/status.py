"""The raw bindings, and the turning of their statuses into exceptions."""

from typing import Any

from pylife._core._native import ffi, lib
from pylife.errors import LimitError, OutOfMemoryError

__all__ = ["MAX_LEVEL", "SLICE_SECONDS", "address", "big", "check", "ffi", "lib", "owned"]

MAX_LEVEL: int = lib.MAX_LEVEL
SLICE_SECONDS = 0.015  # how long C steps before Python may handle a signal


def check(status: int) -> None:
    """Raises for any status but success or a pause."""
    if status == lib.STATUS_NO_MEMORY:
        raise OutOfMemoryError("out of memory")
    if status == lib.STATUS_OVER_BUDGET:
        raise OutOfMemoryError("the pattern does not fit in the memory allowed: raise max_memory")
    if status == lib.STATUS_TOO_FAR:
        raise LimitError(
            "the cells reach further than this engine can hold: "
            f"2^61 from the origin for tiles, 2^{MAX_LEVEL} across for hash"
        )


def owned(pointer: Any, free: Any) -> Any:
    """A pointer from a C maker, freed when Python drops it."""
    if not pointer:
        check(lib.STATUS_NO_MEMORY)
    return ffi.gc(pointer, free)


def big(number: int) -> tuple[Any, int]:
    """An int as the fields of a `Big`."""
    size = number.bit_length() // 8 + 1
    return ffi.from_buffer("uint8_t[]", number.to_bytes(size, "little", signed=True)), size


def address(kind: str, array: Any) -> Any:
    """A pointer to the start of a NumPy array, which the caller keeps; NULL for None."""
    return ffi.NULL if array is None else ffi.cast(kind, array.ctypes.data)
