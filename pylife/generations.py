"""A world's generations, one after another, each of which stays valid if it is kept."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, NoReturn
from weakref import ref

from pylife.arguments import public
from pylife.values.pattern import Pattern

if TYPE_CHECKING:
    from pylife.world import World

_FEW_CELLS = 2000  # whose snapshot costs about as little as putting it off
_LONGEST_REPLAY = 256  # generations


@public
class Generation:
    """A world as it was at one epoch."""

    __match_args__ = "epoch", "cells"
    epoch: int
    population: int
    _find_cells: Callable[[], Pattern]

    def __init__(self, epoch: int, cells: Pattern) -> None:
        self.__dict__.update(epoch=epoch, cells=cells, population=cells.population)

    @classmethod
    def _deferred(cls, epoch: int, population: int, find: Callable[[], Pattern]) -> Generation:
        generation = cls.__new__(cls)
        generation.__dict__.update(epoch=epoch, population=population, _find_cells=find)
        return generation

    @cached_property
    def cells(self) -> Pattern:
        return self._find_cells()

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("a Generation is immutable")

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Generation):
            return NotImplemented
        return self.epoch == other.epoch and self.cells == other.cells

    def __hash__(self) -> int:
        return hash((self.epoch, self.cells))

    def __reduce__(self) -> tuple[Any, ...]:
        return Generation, (self.epoch, self.cells)

    def __setstate__(self, state: dict[str, Any]) -> None:
        """The first release pickled its fields."""
        Generation.__init__(self, **state)

    def __repr__(self) -> str:
        return f"Generation(epoch={self.epoch!r}, cells={self.cells!r})"


def generations_of(world: World, left: int | None, until_settled: bool) -> Iterator[Generation]:
    """A snapshot costs several steps, and most loops read only the population. So it is put off,
    and if it is wanted once the world has moved on, a copy is stepped from an earlier one."""
    earlier, edits = Pattern(), -1
    resume = partial(type(world), **world._options)
    recent: list[ref[Generation]] = []
    while True:
        with world._lock:
            epoch, population = world.epoch, world.population
            # The caller's loop holds the latest generation, but one before that has been kept.
            kept = len(recent) == 2 and recent[0]() is not None
            stale = edits != world._edits or epoch - earlier.epoch > _LONGEST_REPLAY
            if kept or stale or population <= _FEW_CELLS:
                earlier, edits = world.cells, world._edits
            find = partial(_cells_at, ref(world), edits, epoch, earlier, resume)
        generation = Generation._deferred(epoch, population, find)
        recent = [*recent[-1:], ref(generation)]
        yield generation
        if left == 0 or (until_settled and world.watch()):
            return
        earlier = vars(generation).get("cells", earlier)
        world.step()
        left = left and left - 1


def _cells_at(
    source: ref[World], edits: int, epoch: int, earlier: Pattern, resume: Callable[[Pattern], World]
) -> Pattern:
    if earlier.epoch == epoch:
        return earlier
    if world := source():
        with world._lock:
            if (world._edits, world.epoch) == (edits, epoch):
                return world.cells
    copy = resume(earlier)
    copy.step(epoch - earlier.epoch)
    return copy.cells
