"""Stepping a batch: its grids are held in parts, which advance together in slices."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache, lru_cache, partial
from math import prod
from time import perf_counter
from typing import TYPE_CHECKING, Any

from pylife._core.batch import PackedGrids, can_pack
from pylife._core.flat import FlatEngine
from pylife._core.threads import side_by_side
from pylife._core.tree import EMPTY
from pylife.conversions import as_bytes, as_true_bools, first_bad_state, load_numpy, tree_from_array
from pylife.engines.auto import SMALL_SHARE
from pylife.engines.bulk import PasteMode, checked_paste, edits_for
from pylife.engines.driver import ENDLESS, Driver
from pylife.engines.settings import Settings
from pylife.errors import ArgumentError
from pylife.geometry import Box
from pylife.pattern import Pattern, tree_of
from pylife.progress import Clock, OutOfTimeError
from pylife.rules.rule import Rule
from pylife.topology import Torus

if TYPE_CHECKING:
    from numpy.typing import NDArray

    Stamps = Pattern | NDArray[Any]  # bytes [k, y, x]: one for all chosen grids, or one for each

Grids = slice | list[int]  # which of a batch's grids

_CHUNK_CELLS = 1 << 25  # go in or out between looks for Ctrl-C
_CONVERTED_CELLS = 1 << 18  # the same for arrays that pass through bytes, which stay in the cache
_COUNTED_CELLS_PER_GRID = 2048
_LEAST_CELLS = 1 << 17  # a generation of fewer takes about as long, with its frame
_SLICE_WORK = 1.5e9  # cell steps of Life between looks for Ctrl-C: some 30 ms
_FRAME_COST = 10  # of writing a cell to new memory, in steps of Life
_CYCLING_STEP = 1 << 16  # generations; in a longer step, grids may skip their cycles


class PackedPart(PackedGrids):
    """Small grids, many to a vector."""

    def __init__(self, settings: Settings, grids: Grids, count: int) -> None:
        stepper = settings.stepper
        super().__init__(stepper, settings.topology.edges, count, settings.threads)
        self.settings, self.grids = settings, grids
        self.cost: float = stepper.cost * max(count * _padded_area(settings), _LEAST_CELLS)

    def paste(self, chosen: NDArray[Any], stamps: NDArray[Any], area: Box, mode: PasteMode) -> None:
        edges = self.settings.topology.edges
        if edges.wraps:
            area = Box(*edges.near(area.x, area.y), area.width, area.height)
        elif not (-area.width < area.x < edges.width and -area.height < area.y < edges.height):
            return
        marks = bool(self.settings.rule.kind.base) and mode in ("or", "xor")
        if mode == "copy":
            self.paste_bytes(chosen, load_numpy().ones_like(stamps[:1]), area, "erase", marks=False)
        self.paste_bytes(chosen, stamps, area, "or" if mode == "copy" else mode, marks=marks)


class DensePart:
    """One grid on the dense engine: a large one, or one under a rule that reaches very far."""

    def __init__(self, settings: Settings, grids: Grids) -> None:
        engine = settings.make("dense", EMPTY, 0)
        assert isinstance(engine, FlatEngine) and settings.topology.box
        self._engine, self._box = engine, settings.topology.box
        self.settings, self.grids = settings, grids
        self.cost = settings.stepper.cost * max(_padded_area(settings), _LEAST_CELLS)

    @property
    def generation(self) -> int:
        return self._engine.epoch

    def load_bytes(self, top: int, rows: NDArray[Any]) -> bool:
        return self._engine.load_rows(top, rows, self.settings.rule.states)

    def store_bytes(self, top: int, rows: NDArray[Any]) -> None:
        self._engine.fill(rows, (0, top, self._box.width, len(rows)))

    def paste(self, chosen: NDArray[Any], stamps: NDArray[Any], area: Box, mode: PasteMode) -> None:
        cells = tree_from_array(stamps[0]).moved(area.x, area.y)
        self._engine.paste(edits_for(self._engine, self.settings, cells, area, mode))

    def run(self, every: int, frames: Any, *, long: bool) -> None:
        """As `PackedGrids.run`. The engine keeps to short slices by itself."""
        engine, done = self._engine, 0
        first, count = engine.epoch + every, 1 if frames is None else len(frames)
        while done < count:
            while left := first + done * every - engine.epoch:
                engine.advance(left)
            if frames is None:
                return
            done += engine.record(every, frames[done:], self._box if frames.ndim == 4 else None)


# A part's arrays hold only its own grids. Its `cost` is a generation's, in cell steps of Life.
Part = PackedPart | DensePart


def _chunks(part: Part, grids: NDArray[Any]) -> Iterator[tuple[int, NDArray[Any]]]:
    """Whole groups of its grids, or bands of its one grid's rows, and where they start."""
    array, multiple = (grids, part.group_size) if isinstance(part, PackedPart) else (grids[0], 64)
    plain = array.flags.c_contiguous and array.itemsize == 1
    cells = _CHUNK_CELLS if plain else _CONVERTED_CELLS
    length = max(cells * len(array) // array.size // multiple, 1) * multiple
    for first in range(0, len(array), length):
        yield first, array[first : first + length]


def _load(part: Part, grids: NDArray[Any]) -> bool:
    """False if a cell is in no state of the rule."""
    return all(
        (states := as_bytes(chunk)) is not None and part.load_bytes(first, states)
        for first, chunk in _chunks(part, grids)
    )


def _store(part: Part, grids: NDArray[Any]) -> None:
    for first, chunk in _chunks(part, grids):
        if chunk.itemsize == 1:
            part.store_bytes(first, chunk.view("uint8"))
        else:
            states = load_numpy().empty(chunk.shape, "uint8")
            part.store_bytes(first, states)
            chunk[...] = states


def life_like_bits(rule: Rule | str) -> int:
    """A two-state B/S rule as `PackedGrids.set_rules` takes it; 0 for any other."""
    birth, _, survive = (rule if isinstance(rule, str) else rule.spelling or "").partition("/")
    bits = _count_bits("B", birth), _count_bits("S", survive)
    plain = bits[0] >= 0 <= bits[1] and (isinstance(rule, str) or not rule.kind.needs_file)
    return bits[0] | bits[1] << 9 | 1 << 31 if plain else 0  # so that B/S is not 0


@lru_cache(maxsize=2048)
def _count_bits(letter: str, side: str) -> int:
    if not side.startswith(letter) or side[1:].strip("012345678"):
        return -1
    return sum(1 << int(count) for count in set(side[1:]))


def make_parts(
    settings: Settings, rules: Sequence[Rule | str] | None, shape: tuple[int, ...]
) -> list[Part]:
    """Empty parts for an array [n, y, x], under the settings' rule or one of `rules` each."""
    count = shape[0]
    if rules and _packing_pays(settings, count, shape):
        bits = list(map(life_like_bits, rules))
        if all(bits):
            part = PackedPart(settings, slice(0, count), count)
            if len(set(bits)) > 1:
                part.set_rules(bits)
                part.cost *= 2.5
            return [part]
    by_rule: dict[Rule, list[int]] = {}
    read = cache(Rule)
    for index, given in enumerate(rules or ()):
        by_rule.setdefault(read(given), []).append(index)
    parts: list[Part] = []
    shares: Iterable[tuple[Rule, Sequence[int]]] = by_rule.items() or [
        (settings.rule, range(count))
    ]
    for rule, indices in shares if count else ():
        own = Settings.checked(rule, *settings[1:])
        own.check_rows()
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


class BatchDriver:
    """Grids from an array [..., y, x], under the settings' rule or one of `rules` each."""

    def __init__(
        self, grids: NDArray[Any], settings: Settings, rules: Sequence[Rule | str] | None
    ) -> None:
        self.settings, self.rules = settings, rules
        self.shape: tuple[int, ...] = (prod(grids.shape[:-2]), *grids.shape[-2:])
        self.load(grids, 0)

    def _rule_of(self, grid: int) -> Rule:
        return Rule(self.rules[grid]) if self.rules else self.settings.rule

    def load(self, given: NDArray[Any], epoch: int) -> None:
        """Starts afresh, or refuses a state that a grid's rule lacks."""
        grids, parts = given.reshape(self.shape), make_parts(self.settings, self.rules, self.shape)
        for part in parts:
            own = grids[part.grids]
            if _load(part, own) or (own.dtype.kind == "b" and _load(part, as_true_bools(own))):
                continue
            indices = load_numpy().arange(len(grids))[part.grids]
            rule = self._rule_of(indices[0])
            index, y, x = first_bad_state(own, rule.states)
            grid = load_numpy().unravel_index(indices[index], given.shape[:-2])
            raise ArgumentError(
                f"{rule} has states 0 to {rule.states - 1}, "
                f"but {[*map(int, grid), y, x]} is {own[index, y, x]}"
            )
        self._cost = max(sum(part.cost for part in parts), 1)
        self._slice_generations = _SLICE_WORK / self._cost
        self._present = epoch, parts  # one value, so that Ctrl-C cannot part them

    @property
    def epoch(self) -> int:
        first, parts = self._present
        return first + max((part.generation for part in parts), default=0)

    def _parts(self) -> list[Part]:
        """The parts, once any that Ctrl-C left behind have caught up."""
        first, parts = self._present
        latest = self.epoch - first if len(parts) > 1 else 0
        for part in parts if latest else ():
            if part.generation < latest:
                part.run(latest - part.generation, None, long=False)
        return parts

    def to_array(self, dtype: Any = "uint8") -> NDArray[Any]:
        grids: NDArray[Any] = load_numpy().empty(self.shape, dtype)
        for part in self._parts():
            _fill(grids, (part.grids,), partial(_store, part))
        return grids

    def paste(self, chosen: NDArray[Any], cells: Stamps, area: Box | None, mode: PasteMode) -> None:
        """The area is by default a Pattern's box. A refusal leaves every grid as it was."""
        numpy, pastes = load_numpy(), []
        turns = numpy.full(self.shape[0], -1)
        turns[chosen] = in_order = numpy.arange(len(chosen))  # as in NumPy, the last turn counts
        for part in self._parts():
            if len(indices := numpy.flatnonzero(turns[part.grids] >= 0)):
                its, own = cells, turns[part.grids][indices]
                if not isinstance(cells, Pattern) and len(cells) > 1:
                    its = cells if numpy.array_equal(own, in_order) else cells[own]
                if stamps := _checked_stamps(part.settings, its, area, mode):
                    pastes.append(partial(part.paste, indices, *stamps, mode))
        for paste in pastes:
            paste()

    def step(self, generations: int) -> None:
        target, most = self.epoch + generations, max(int(self._slice_generations), 1)
        if not self.shape[0]:
            self._present = target, []
        elif generations > max(_CYCLING_STEP, 2 * most):
            started = perf_counter()
            self._run(most, None)
            pace = (perf_counter() - started) / most
            self._skip_cycles(target - self.epoch, SMALL_SHARE * pace * min(generations, ENDLESS))
        self._step_to(target)

    def _step_to(self, target: int) -> None:
        while (left := target - self.epoch) > 0:
            self._run(min(max(int(self._slice_generations), 1), left), None)

    def record(self, generations: int, every: int, frames: NDArray[Any]) -> None:
        """Advances, filling frames of states [t, n, y, x] or of populations [t, n]."""
        target = self.epoch + generations
        self._run(0, frames[:1])
        if every < _CYCLING_STEP and (most := int(self._slice_generations / _cost(every, frames))):
            for first in range(1, len(frames), most):
                self._run(every, frames[first : first + most])
        else:
            for first in range(1, len(frames)):
                self.step(every)
                self._run(0, frames[first : first + 1])
        self.step(target - self.epoch)

    def _run(self, every: int, frames: NDArray[Any] | None) -> None:
        """Steps `every` generations before each frame, or else once."""
        work = every if frames is None else len(frames) * _cost(every, frames)
        slices = work / self._slice_generations

        def run(parts: list[Part]) -> None:
            for part in parts:
                long = slices * part.cost / self._cost > 2
                if frames is None:
                    part.run(every, None, long=long)
                else:
                    _fill(frames, (slice(None), part.grids), partial(part.run, every, long=long))

        parts, threads = self._parts(), self.settings.threads
        if 1 < threads <= len(parts) and 0.1 < slices <= 4:
            side_by_side(run, [parts[first::threads] for first in range(threads)])
        else:
            run(parts)

    def _skip_cycles(self, generations: int, seconds: float) -> None:
        """Takes each grid alone for its share of those seconds, in case it finds a cycle to skip.

        If any does, the others are stepped together, and the whole step is done.
        """
        grids, started, others = self.to_array(), perf_counter(), []
        for index, grid in enumerate(grids):
            clock = Clock(max(started + seconds * (index + 1) / len(grids) - perf_counter(), 0))
            with suppress(OutOfTimeError):
                clock.tick()
                settings = self.settings._replace(rule=self._rule_of(index))
                alone = Driver(settings, tree_from_array(grid), 0)
                alone.step(generations, clock.tick)
                alone.engine.fill(grid, (0, 0, self.shape[2], self.shape[1]))
                started += seconds / SMALL_SHARE / len(grids) / 2  # of the time that it has saved
                continue
            others.append(index)
        if len(others) < len(grids):
            rules = self.rules and [self.rules[index] for index in others]
            settings = self.settings._replace(rule=Rule(rules[0])) if rules else self.settings
            rest = BatchDriver(grids[others], settings, rules)
            rest._step_to(generations if others else 0)
            grids[others] = rest.to_array()
            self.load(grids, self.epoch + generations)


def _checked_stamps(
    settings: Settings, cells: Stamps, area: Box | None, mode: PasteMode
) -> tuple[NDArray[Any], Box] | None:
    """Bytes [k, y, x] that a World would take, and their area. None if they would do nothing."""
    if isinstance(cells, Pattern):
        cells = Pattern(cells, rule=settings.rule)
        tree, area = tree_of(cells), area or cells.bbox
    else:
        tree = tree_from_array(cells.max(axis=0)).moved(*(area or (0, 0))[:2])
    checked_paste(settings, tree, area, mode)
    if not area or not area.width * area.height:
        return None
    stamps = cells.to_array(area)[None] if isinstance(cells, Pattern) else cells
    return (stamps.clip(max=1) if mode == "erase" else stamps), area


def step_few_cells(grids: NDArray[Any], generations: int, rule: Rule) -> NDArray[Any] | None:
    """A short step of a few small tori, in a packing that is kept. None for anything else."""
    if not 0 < grids.size * generations <= _LEAST_CELLS or grids.shape[-2] == 1:
        return None
    if not (stepper := rule.kind.square_stepper) or (states := as_bytes(grids)) is None:
        return None
    idle = _idle_packings(stepper, grids.shape)
    states = states.reshape(-1, *grids.shape[-2:])
    try:
        packed = idle.pop()
    except IndexError:
        packed = PackedGrids(stepper, Torus(*grids.shape[:-3:-1]).edges, len(states), 1)
    if not packed.load_bytes(0, states):
        return None
    later: NDArray[Any] = load_numpy().empty_like(states)
    packed.step_to(generations, later)
    idle.append(packed)
    return later.astype(grids.dtype, copy=False)


@lru_cache(maxsize=8)
def _idle_packings(*stepper_and_shape: object) -> list[PackedGrids]:
    return []


def _fill(
    array: NDArray[Any], index: tuple[Grids, ...], write: Callable[[NDArray[Any]], None]
) -> None:
    """Has `write` fill some of the grids, through a copy if they are not side by side."""
    if isinstance(index[-1], slice):
        write(array[index])
    else:
        write(own := array.take(index[-1], axis=len(index) - 1))
        array[index] = own


def _cost(every: int, frames: NDArray[Any]) -> int:
    """Of one frame, in generations."""
    return every + (_FRAME_COST if frames.ndim == 4 else 1)
