"""Arrays with an entry for every so many generations, for `history` and `populations`."""

from __future__ import annotations

from math import prod
from typing import TYPE_CHECKING, Any

from pylife.arguments import whole_number
from pylife.engines.driver import Driver
from pylife.errors import OutOfMemoryError
from pylife.system import usable_memory
from pylife.text import brief_number
from pylife.values.arrays import load_numpy
from pylife.values.geometry import Box

if TYPE_CHECKING:
    from numpy.typing import NDArray


def checked_span(generations: int, every: int) -> tuple[int, int]:
    """How far to step, and how far apart the frames are."""
    generations = whole_number(generations, "the number of generations", least=0)
    return generations, whole_number(every, "every", least=1)


def check_room(frames: int, frame_bytes: int) -> None:
    """Refuses more than there is memory for."""
    size, room = frames * max(frame_bytes, 1), usable_memory()
    if size > room:
        raise OutOfMemoryError(
            f"{brief_number(frames)} frames would take {brief_number(size >> 20)} MiB, and there "
            f"are {room >> 20:,} MiB of memory: take fewer generations, or a larger every="
        )


def new_frames(generations: int, every: int, shape: tuple[int, ...], dtype: str) -> NDArray[Any]:
    """Room for the present and the frames after it, or a refusal before any work."""
    numpy, count = load_numpy(), generations // every + 1
    check_room(count, prod(shape) * numpy.dtype(dtype).itemsize)
    frames: NDArray[Any] = numpy.empty((count, *shape), dtype)
    return frames


def box_of_run(driver: Driver, generations: int, every: int) -> Box:
    """The least box that holds every frame, which a copy of the world runs ahead to find."""
    ahead, box = driver.copy(driver.engine.snapshot(), driver.engine.epoch), None
    for frame in range(generations // every + 1):
        ahead.step(every if frame else 0)
        if not (bounds := ahead.engine.bounds):
            break
        if (wider := Box(*bounds).union(box or Box(*bounds))) != box:
            box = wider
            check_room(generations // every + 1, box.width * box.height)
    return box or Box(0, 0, 0, 0)
