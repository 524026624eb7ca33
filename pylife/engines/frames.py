"""Arrays with an entry for every so many generations, for `history` and `populations`."""

from __future__ import annotations

from math import prod
from time import perf_counter
from typing import TYPE_CHECKING, Any

from pylife._core.flat import FlatEngine
from pylife.arguments import whole_number
from pylife.engines.base import Engine
from pylife.engines.driver import SHORT_STEP, Driver
from pylife.engines.limits import usable_memory
from pylife.errors import LimitError, OutOfMemoryError
from pylife.text import brief_number
from pylife.values.arrays import load_numpy
from pylife.values.geometry import Box
from pylife.values.view import View

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from pylife.values.arrays import Populations, States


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


def states_in(engine: Engine, box: Box) -> States:
    """The present states, as [y, x]."""
    states: States = load_numpy().empty((box.height, box.width), "uint8")
    if isinstance(engine, FlatEngine):
        engine.fill(states, box)
    else:
        states.reshape(-1)[:] = engine.raster(View(*box))
    return states


def history(driver: Driver, generations: int, every: int, box: Box | None) -> States:
    """Without a box, a copy of the world runs ahead to find one."""
    box = box or _box_of_run(driver, generations, every)
    frames: States = new_frames(generations, every, (box.height, box.width), "uint8")
    _record(driver, generations, every, frames, box)
    return frames


def populations(driver: Driver, generations: int, every: int) -> Populations:
    frames: Populations = new_frames(generations, every, (), "int64")
    _record(driver, generations, every, frames, None)
    return frames


def _box_of_run(driver: Driver, generations: int, every: int) -> Box:
    ahead, box = Driver(driver.settings, driver.engine.snapshot(), driver.engine.epoch), None
    for frame in range(generations // every + 1):
        ahead.step(every if frame else 0)
        if not (bounds := ahead.engine.bounds):
            break
        if (wider := Box(*bounds).union(box or Box(*bounds))) != box:
            box = wider
            check_room(generations // every + 1, box.width * box.height)
    return box or Box(0, 0, 0, 0)


def _record(driver: Driver, generations: int, every: int, frames: Any, box: Box | None) -> None:
    first, done = driver.engine.epoch, 0
    while done < len(frames):
        engine, epoch = driver.engine, first + done * every
        if isinstance(engine, FlatEngine) and every < SHORT_STEP and engine.epoch == epoch:
            started = perf_counter()
            done += engine.record(epoch, every, frames[done:], box)
            driver.review(
                perf_counter() - started, engine.epoch - epoch, (len(frames) - done) * every
            )
            continue
        driver.step(epoch - engine.epoch)
        if isinstance(driver.engine, FlatEngine) and every < SHORT_STEP:
            continue
        if not box and driver.engine.population >> 63:
            raise LimitError("a population is past 2^63, which is more than the array can hold")
        frames[done] = states_in(driver.engine, box) if box else driver.engine.population
        done += 1
    driver.step(first + generations - driver.engine.epoch)
