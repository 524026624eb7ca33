"""Arrays with an entry for every so many generations, for `history` and `populations`."""

from __future__ import annotations

from math import prod
from typing import Any

from pylife.arguments import whole_number
from pylife.engines.limits import usable_memory
from pylife.errors import OutOfMemoryError
from pylife.text import brief_number
from pylife.values.arrays import load_numpy


def checked_span(generations: int, every: int) -> tuple[int, int]:
    """How far to step, and how far apart the frames are."""
    generations = whole_number(generations, "the number of generations", least=0)
    return generations, whole_number(every, "every", least=1)


def new_frames(generations: int, every: int, shape: tuple[int, ...], dtype: str) -> Any:
    """Room for the present and the frames after it, or a refusal before any work."""
    numpy, count = load_numpy(), generations // every + 1
    size, room = count * max(prod(shape), 1) * numpy.dtype(dtype).itemsize, usable_memory()
    try:
        if size <= room:
            return numpy.empty((count, *shape), dtype)
    except MemoryError:
        pass
    raise OutOfMemoryError(
        f"{brief_number(count)} frames would take {brief_number(size >> 20)} MiB, which is more "
        f"than is free of the {room >> 20:,} MiB here: take fewer generations, or a larger every="
    )
