"""The parts of a batch: grids that are held and stepped together."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from math import prod
from typing import TYPE_CHECKING, Any, Protocol

from pylife._core.batch import PackedGrids, can_pack, frame_stride
from pylife._core.flat import FlatEngine
from pylife._core.tree import EMPTY
from pylife.engines.settings import Settings
from pylife.values.arrays import as_bytes, load_numpy
from pylife.values.rule import Rule

if TYPE_CHECKING:
    from numpy.typing import NDArray

Grids = slice | list[int]  # which of a batch's grids

_CHUNK_CELLS = 1 << 25  # go in or out between looks for Ctrl-C
_CONVERTED_CELLS = 1 << 18  # the same for arrays that pass through bytes, which stay in the cache
_COUNTED_CELLS_PER_GRID = 2048


class Part(Protocol):
    """Arrays given to a part hold only its own grids."""

    grids: Grids
    count: int
    cost: float  # of stepping a cell, where Life is 1

    @property
    def generation(self) -> int: ...

    def load(self, grids: NDArray[Any]) -> bool:
        """False if a cell is in no state of the rule."""

    def store(self, grids: NDArray[Any]) -> None: ...

    def run(self, every: int, frames: Any, *, long: bool) -> None:
        """Steps `every` generations before each frame of states or populations, or else once.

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

    cost: float

    def __init__(self, settings: Settings, grids: Grids, count: int) -> None:
        stepper = settings.stepper
        super().__init__(stepper, settings.topology.edges, count, settings.threads)
        self.grids, self.count = grids, count
        self.cost = stepper.cost * _padded_area(settings) / prod(settings.topology.edges[:2])

    def load(self, grids: NDArray[Any]) -> bool:
        return all(
            (states := as_bytes(chunk)) is not None and self.load_bytes(first, states)
            for first, chunk in _chunks(grids, self.group_size)
        )

    def store(self, grids: NDArray[Any]) -> None:
        for first, states in _chunks_to_fill(grids, self.group_size):
            self.store_bytes(first, states)


class DensePart:
    """One grid on the dense engine: a large one, or one under a rule that reaches very far."""

    cost: float
    count = 1

    def __init__(self, settings: Settings, grids: Grids) -> None:
        engine = settings.make("dense", EMPTY, 0)
        assert isinstance(engine, FlatEngine) and settings.topology.box
        self._engine, self._box, self._states = engine, settings.topology.box, settings.rule.states
        self.grids, self.cost = grids, settings.stepper.cost

    @property
    def generation(self) -> int:
        return self._engine.epoch

    def load(self, grids: NDArray[Any]) -> bool:
        return all(
            (states := as_bytes(chunk)) is not None
            and self._engine.load_rows(top, states, self._states)
            for top, chunk in _chunks(grids[0], 64)
        )

    def store(self, grids: NDArray[Any]) -> None:
        for top, states in _chunks_to_fill(grids[0], 64):
            self._engine.fill(states, (0, top, self._box.width, len(states)))

    def run(self, every: int, frames: Any, *, long: bool) -> None:
        first = self._engine.epoch + every
        if frames is None:
            while self._engine.epoch < first:
                self._engine.advance(first - self._engine.epoch)
            return
        box, done = self._box if frames.ndim == 4 else None, 0
        while done < len(frames):
            rest, stride = frames[done:], frame_stride(frames)
            done += self._engine.record(first + done * every, every, rest, box, stride)


@lru_cache(maxsize=1 << 14)
def life_like_bits(rule: Rule) -> int:
    """A two-state B/S rule as `PackedGrids.set_rules` takes it; 0 for any other."""
    if rule.states != 2 or rule.shape != "moore" or rule.birth is None or rule.survive is None:
        return 0
    counts = *rule.birth, *(9 + count for count in rule.survive), 31  # so that B/S is not 0
    return sum(1 << count for count in counts)


def make_parts(
    settings: Settings, rules: Sequence[Rule] | None, shape: tuple[int, ...]
) -> list[Part]:
    """Empty parts for an array [n, y, x], under the settings' rule or one of `rules` each."""
    count = shape[0]
    if rules and _packing_pays(settings, count, shape):
        bits = list(map(life_like_bits, rules))
        if all(bits):
            part = PackedPart(settings, slice(0, count), count)
            if len(set(bits)) > 1:
                part.set_rules(bits)
                part.cost = 2.5
            return [part]
    by_rule: dict[Rule, list[int]] = {}
    for index, rule in enumerate(rules or ()):
        by_rule.setdefault(rule, []).append(index)
    parts: list[Part] = []
    shares: Iterable[tuple[Rule, Sequence[int]]] = by_rule.items() or [
        (settings.rule, range(count))
    ]
    for rule, indices in shares if count else ():
        own = settings._replace(rule=rule)
        if _packing_pays(own, len(indices), shape):
            in_a_run = indices[-1] - indices[0] < len(indices)
            grids = slice(indices[0], indices[-1] + 1) if in_a_run else list(indices)
            parts.append(PackedPart(own, grids, len(indices)))
        else:
            own = own._replace(threads=max(settings.threads // count, 1))
            parts += (DensePart(own, slice(at, at + 1)) for at in indices)
    return parts


def _packing_pays(settings: Settings, count: int, shape: tuple[int, ...]) -> bool:
    """Packing wastes nothing on short rows, and the dense engine steps a large grid faster."""
    _, height, width = shape
    if settings.rule.kind.method == "counting":
        # Sixteen grids are stepped at once, however few there are.
        most_cells = _COUNTED_CELLS_PER_GRID * min(count, 16)
        return _padded_area(settings) <= most_cells and can_pack(settings.stepper)
    small = width <= 256 or (count * height >= 4096 and width * height <= 1 << 20)
    # Only packed grids step History and small tables on whole words.
    has_states = settings.rule.kind.method == "states" and count * height >= 256
    return (small or has_states) and width * height <= 1 << 28


def _padded_area(settings: Settings) -> int:
    """Of a grid and the margin that its cells see."""
    width, height = settings.topology.edges[:2]
    return (width + 2 * settings.rule.range) * (height + 2 * settings.rule.range)
