"""The parts of a batch: runs of grids that are held and stepped together."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from typing import TYPE_CHECKING, Any, Protocol

from pylife._core.batch import PackedGrids, frame_stride
from pylife._core.bitmap import LazyTree
from pylife._core.flat import FlatEngine
from pylife._core.tree import EMPTY
from pylife.engines.settings import Settings
from pylife.values.arrays import as_bytes, load_numpy
from pylife.values.rule import Rule

if TYPE_CHECKING:
    from numpy.typing import NDArray

_CHUNK_CELLS = 1 << 25  # go in or out between looks for Ctrl-C
_CONVERTED_CELLS = 1 << 18  # the same for arrays that pass through bytes, which stay in the cache


class Part(Protocol):
    """Arrays given to a part hold only its own grids."""

    grids: slice  # of the batch
    cost: float  # of stepping a cell, where Life is 1

    @property
    def generation(self) -> int: ...

    def load(self, grids: NDArray[Any]) -> bool:
        """False if a cell is in no state of the rule."""

    def store(self, grids: NDArray[Any]) -> None: ...

    def run(self, every: int, states: Any = None, populations: Any = None, *, long: bool) -> None:
        """Steps `every` generations before each frame of the one array given, or else once.

        `long` says that it may take too long to keep Ctrl-C waiting.
        """


def _chunks(array: NDArray[Any], multiple: int) -> Iterator[tuple[int, NDArray[Any]]]:
    """Slices along the first axis, whose lengths are multiples of that, and where they start."""
    plain = array.flags.c_contiguous and array.itemsize == 1
    cells = _CHUNK_CELLS if plain else _CONVERTED_CELLS
    length = max(cells * len(array) // array.size // multiple, 1) * multiple
    for first in range(0, len(array), length):
        yield first, array[first : first + length]


def _chunks_to_fill(array: NDArray[Any], multiple: int) -> Iterator[tuple[int, NDArray[Any]]]:
    """As `_chunks`, for the caller to write bytes to, whatever the array's type."""
    for first, chunk in _chunks(array, multiple):
        if chunk.itemsize == 1:
            yield first, chunk.view("uint8")
        else:
            states = load_numpy().empty(chunk.shape, "uint8")
            yield first, states
            chunk[...] = states


class PackedPart(PackedGrids):
    """Small grids, many to a vector."""

    def __init__(self, settings: Settings, grids: slice) -> None:
        count = grids.stop - grids.start
        super().__init__(settings.stepper, settings.topology.edges, count, settings.threads)
        self.grids, self.cost = grids, settings.stepper.cost

    def load(self, grids: NDArray[Any]) -> bool:
        return all(
            (states := as_bytes(chunk)) is not None and self.load_bytes(first, states)
            for first, chunk in _chunks(grids, self.group_size)
        )

    def store(self, grids: NDArray[Any]) -> None:
        for first, states in _chunks_to_fill(grids, self.group_size):
            self.store_bytes(first, states)


class DensePart:
    """One grid on the dense engine: a large one, or one under a rule that reaches far."""

    def __init__(self, settings: Settings, grids: slice) -> None:
        engine = settings.make("dense", EMPTY, 0)
        assert isinstance(engine, FlatEngine) and settings.topology.box
        self._engine, self._box, self._states = engine, settings.topology.box, settings.rule.states
        self.grids, self.cost = grids, settings.stepper.cost

    @property
    def generation(self) -> int:
        return self._engine.epoch

    def load(self, grids: NDArray[Any]) -> bool:
        for top, chunk in _chunks(grids[0], 64):
            if (states := as_bytes(chunk)) is None:
                return False
            cells = LazyTree.from_states(states, self._box.width, len(states))
            if cells.highest_state >= self._states:
                return False
            self._engine.paste(cells.moved(0, top), "OR")
        return True

    def store(self, grids: NDArray[Any]) -> None:
        for top, states in _chunks_to_fill(grids[0], 64):
            self._engine.bitmap((0, top, self._box.width, len(states))).fill(states)

    def run(self, every: int, states: Any = None, populations: Any = None, *, long: bool) -> None:
        frames = states if populations is None else populations
        first = self._engine.epoch + every
        if frames is None:
            while self._engine.epoch < first:
                self._engine.advance(first - self._engine.epoch)
            return
        box, done = None if states is None else self._box, 0
        while done < len(frames):
            rest, stride = frames[done:], frame_stride(frames)
            done += self._engine.record(first + done * every, every, rest, box, stride)


@lru_cache(maxsize=1 << 14)
def life_like_bits(rule: Rule) -> int | None:
    """A two-state B/S rule as `PackedGrids.set_rules` takes it; None for any other."""
    if rule.states != 2 or rule.shape != "moore" or rule.birth is None or rule.survive is None:
        return None
    return sum(1 << count for count in rule.birth) + sum(1 << 9 + count for count in rule.survive)


def make_parts(settings: Settings, rules: Sequence[Rule] | None, count: int, brief: bool) -> list[Part]:
    """Empty parts for so many grids, under the settings' rule or one of `rules` each.

    Packing is the quicker way in and out, and the dense engine steps a large grid faster. So it
    matters whether the grids will be stepped only for a `brief` while.
    """
    assert settings.topology.box
    _, _, width, height = settings.topology.box
    narrow = width <= 256 or (count * height >= 4096 and width * height <= 1 << 20)
    packs = width * height <= (1 << 28 if narrow else _CHUNK_CELLS if brief and height >= 128 else 0)
    if rules and packs and None not in (bits := list(map(life_like_bits, rules))):
        part = PackedPart(settings, slice(0, count))
        if len(set(bits)) > 1:
            part.set_rules(filter(lambda rule: rule is not None, bits))  # type: ignore[arg-type]
            part.cost = 2.5
        return [part]
    runs = [(settings.rule, count)]
    if rules:
        runs = [(rule, len(list(same))) for rule, same in groupby(rules)]
    parts: list[Part] = []
    first = 0
    for rule, length in runs if count else ():
        own, end = settings._replace(rule=rule), first + length
        if packs and rule._method != "counting":
            parts.append(PackedPart(own, slice(first, end)))
        else:
            own = own._replace(threads=max(settings.threads // count, 1))
            parts += (DensePart(own, slice(at, at + 1)) for at in range(first, end))
        first = end
    return parts
