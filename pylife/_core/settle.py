"""The settling engine, which runs a pattern until it is only objects that will never meet."""

from __future__ import annotations

from array import array
from collections.abc import Callable, Iterable, Sequence
from enum import IntEnum
from itertools import accumulate, chain
from math import inf
from typing import Any, NamedTuple

from pylife._core.status import SLICE_SECONDS, check, ffi, lib, owned
from pylife._core.stepper import Stepper
from pylife._core.threads import Call, is_long
from pylife._core.tree import Tree
from pylife.errors import LimitError

Checkpoint = Callable[[], object]  # called many times a second; raising from it cancels

WIDEST_LEVEL = 60
FATE_GROWTH: int = lib.FATE_GROWTH
SAMPLES_KEPT: int = lib.CENSUS_SAMPLES
LONGEST_KEPT: int = lib.CENSUS_LONGEST
MOST_CELLS_IN_ALL_PHASES: int = lib.MOST_CELLS_IN_ALL_PHASES
# Catagolue spells no phase past either of these, and an object with no other has an `ov_` code.
MOST_AREA_TO_SPELL = 40_000  # of its box, with a border of one cell
LONGEST_SPELLING = 1280


class Shape(NamedTuple):
    """Cells that a settler has met, wherever they were. It is valid for that settler alone."""

    address: int
    period: int  # 0 if they were not seen to recur
    displacement: tuple[int, int]
    population: int

    @property
    def pointer(self) -> Any:
        return ffi.cast("AshShape *", self.address)

    def tree(self) -> Tree:
        """The cells, with the first of them in reading order at (0, 0)."""
        cells, facts = array("q"), lib.ash_shape_facts(self.pointer)
        cells.frombytes(ffi.buffer(facts.cells, 3 * cells.itemsize * facts.population))
        return Tree.from_cells(cells)


PlacedShape = tuple[Shape, int, int]  # with the x and y of its first cell


def placed_cells(placed: PlacedShape) -> Tree:
    shape, x, y = placed
    return shape.tree().moved(x, y)


def address_of(pointer: Any) -> int:
    return int(ffi.cast("uintptr_t", pointer))


def code_family(period: int, displacement: tuple[int, int], population: int) -> str:
    """What follows the `x` or `ov_` of an apgcode: q4 for a glider, and s4 for a block."""
    return f"q{period}" if any(displacement) else f"p{period}" if period > 1 else f"s{population}"


def oversize_code(period: int, displacement: tuple[int, int], population: int) -> str:
    """The apgcode of an object that is too large to spell."""
    return f"ov_{code_family(period, displacement, population)}"


class Outcome(IntEnum):
    ACTIVE = lib.SETTLE_ACTIVE
    SETTLED = lib.SETTLE_SETTLED
    REPLICATES = lib.SETTLE_REPLICATES  # a replicator has left, and all else recurs
    CROWDED = lib.SETTLE_CROWDED  # it passed the limit on cells


class Limits(NamedTuple):
    generations: int
    cells: int
    stop_at_replicators: bool = False
    trials: int = 0  # generations of groups that are run alone and do not recur; 0 for no limit
    last_look: bool = False


class Interrupted(Exception):
    """Another thread has interrupted this settler."""


def narrowed(cells: Tree) -> Tree:
    """The same cells in a tree that a settler takes."""
    if cells.level > WIDEST_LEVEL and (cells := cells.tight()).level > WIDEST_LEVEL:
        raise LimitError(
            f"objects are found only in patterns at most 2^{WIDEST_LEVEL} cells across"
        )
    return cells


class Settler:
    """For one rule and one thread at a time. It remembers the shapes that it has met."""

    def __init__(self, stepper: Stepper, symmetries: Sequence[Sequence[int]]) -> None:
        maps = list(chain.from_iterable(symmetries))
        self.stepper = stepper  # C borrows it
        self._settler = owned(
            lib.settler_new(stepper.pointer, maps, len(symmetries)), lib.settler_free
        )
        self._report = lib.settler_report(self._settler)
        self._shapes: dict[int, Shape] = {}
        self._codes: dict[int, str] = {}
        self._x = self._y = 0
        self._heavy = False
        self.interrupted = False
        self.allow(1, 1 << 62, None)

    def allow(self, threads: int, max_memory: int, progress: Checkpoint | None) -> None:
        """Without `progress`, a long call ends early only if another thread interrupts it."""
        self._resources, self._progress = (threads, max_memory), progress

    def interrupt(self) -> None:
        """Makes the present call and all later ones raise `Interrupted`. Any thread may call it."""
        self.interrupted = True
        lib.settler_interrupt(self._settler)

    def checkpoint(self, *_: object) -> None:
        """A `progress` for other work, which ends it if this settler is interrupted."""
        if self.interrupted:
            raise Interrupted

    @property
    def stored_bytes(self) -> int:
        return int(lib.settler_bytes(self._settler))

    def call(self, function: Any, *arguments: Any) -> None:
        """Calls `function` of the C settler and the rest, until it has finished."""

        def attempt(seconds: float) -> Any:
            lib.settler_begin(self._settler, *self._resources, seconds)
            return function(self._settler, *arguments)

        if not (progress := self._progress):
            status = attempt(0)
        elif self._heavy or (status := attempt(SLICE_SECONDS)) == lib.STATUS_PAUSED:
            # Some long calls cannot go on from a pause, so they are left to finish on a thread.
            progress()
            try:
                status = Call(attempt, 0).start().result(progress)
            except BaseException:
                self.interrupt()
                raise
        self.checkpoint()
        check(status)

    def _shape(self, address: int) -> Shape:
        shape = self._shapes.get(address)
        if not shape or not shape.period:  # a longer run may since have found one
            facts = lib.ash_shape_facts(ffi.cast("AshShape *", address))
            shape = Shape(address, facts.period, (facts.dx, facts.dy), facts.population)
            self._shapes[address] = shape
        return shape

    def spell(self, shape: Shape, widest: int, most_area: float = inf) -> str | None:
        """The apgcode of a shape that recurs, over those of its phases that fit in `most_area`.

        It is None if there are none, or if one is more than `widest` a side.
        """
        text = ffi.new("char **")
        self.call(lib.settler_spell, shape.pointer, widest, most_area, text)
        return f"x{code_family(*shape[1:])}_{ffi.string(text[0]).decode()}" if text[0] else None

    def apgcode(self, shape: Shape) -> str:
        """The code that a census gives to a shape that recurs."""
        if not (code := self._codes.get(shape.address)):
            code = self.spell(shape, MOST_AREA_TO_SPELL, MOST_AREA_TO_SPELL)
            if not code or len(code.partition("_")[2]) > LONGEST_SPELLING:
                code = oversize_code(*shape[1:])
            self._codes[shape.address] = code
        return code

    def apgcodes_at(self, addresses: Iterable[int]) -> list[str]:
        """The same, for shapes that are known only by their addresses."""
        known = self._codes.get
        return [known(address) or self.apgcode(self._shape(address)) for address in addresses]

    def load(self, cells: Tree) -> None:
        """Starts on a pattern, at generation 0."""
        cells = narrowed(cells)
        self._x, self._y = cells.x, cells.y
        self._heavy = is_long(32 * cells.stored_bytes)  # just to list its cells
        self.call(lib.settler_load, cells.pointer)

    def run(self, limits: Limits) -> Outcome:
        """Runs it on until it has an outcome, or to about `limits.generations`."""
        self.call(lib.settler_run, (min(limits.generations, 1 << 60), *limits[1:]))
        return Outcome(self._report.outcome)

    @property
    def generation(self) -> int:
        """Where `run` stopped."""
        return int(self._report.generation)

    @property
    def population(self) -> int:
        """Where `run` stopped."""
        return int(self._report.population)

    def objects(self) -> list[PlacedShape]:
        """After a `run` that settled, or `separate`: shapes, and where their first cells are."""
        count, shape = self._report.object_count, self._shape
        words = ffi.unpack(ffi.cast("int64_t *", self._report.objects), 3 * count) if count else []
        triples = zip(words[0::3], words[1::3], words[2::3], strict=True)
        return [(shape(address % 2**64), x + self._x, y + self._y) for address, x, y in triples]

    def lifespan(self) -> tuple[int, int]:
        """After a `run` that settled: when it first was its objects, and its population then."""
        self.call(lib.settler_find_lifespan)
        return self._report.lifespan, self._report.final_population

    def separate(self, period: int, tries: int) -> list[PlacedShape]:
        """The present objects, even if they will meet, and with period 0 the groups that are not.

        A group that does not recur within `period` is tried with its neighbours, `tries` times.
        """
        self.call(lib.settler_separate, period, tries)
        return [
            (shape if shape.period <= period else shape._replace(period=0), x, y)
            for shape, x, y in self.objects()
        ]

    def groups(self) -> list[PlacedShape]:
        """The present cells, in groups that are too far apart to affect each other at once."""
        return self.separate(0, 1)

    def whole_shape(self, period: int) -> Shape | None:
        """The present cells as one shape, if they come back within `period`."""
        found = ffi.new("AshShape **")
        self.call(lib.settler_whole_shape, min(period, MOST_CELLS_IN_ALL_PHASES), found)
        shape = self._shape(address_of(found[0])) if found[0] else None
        return shape if shape and 0 < shape.period <= period else None

    def populations(self, generations: int) -> list[int]:
        """Steps on, and gives the population after each generation."""
        populations = ffi.new("uint64_t[]", generations)
        self.call(lib.settler_populations, populations, generations, ffi.new("size_t *"))
        return list(populations)

    def snapshot(self) -> Tree:
        """The present cells."""
        tree, origin = ffi.new("Tree **"), ffi.new("int64_t[2]")
        self.call(lib.settler_snapshot, tree, origin)
        return Tree.adopt(tree[0], origin[0] + self._x, origin[1] + self._y)


class SoupCounts(NamedTuple):
    """What a batch of soups left. Soups are numbered from 0 within it."""

    counts: list[tuple[str | None, int, list[int]]]  # a code or None for replicators; samples
    unsettled: list[int]
    longest: list[tuple[int, int]]  # soup and lifespan


def settle_trees(
    settler: Settler, trees: Sequence[Tree], limits: Limits, spell: bool
) -> list[tuple[int, int, list[str]] | Outcome]:
    """For each that settles: its lifespan, its population then, and its objects' apgcodes.

    Each may have `FATE_GROWTH` times the cells that it starts with, and the limit on cells besides.
    """
    trees = list(map(narrowed, trees))
    fates, shapes = ffi.new("SettleReport[]", len(trees)), ffi.new("AshShape ***")
    pointers = [tree.pointer for tree in trees]
    settler.call(lib.settler_fates, pointers, len(trees), limits, fates, shapes)
    ends = list(accumulate(fate.object_count for fate in fates))
    addresses = ffi.unpack(ffi.cast("uintptr_t *", shapes[0]), ends[-1]) if ends[-1] else []
    codes = settler.apgcodes_at(addresses) if spell else []
    return [
        (fate.lifespan, fate.final_population, codes[start:end])
        if fate.outcome == lib.SETTLE_SETTLED
        else Outcome(fate.outcome)
        for fate, start, end in zip(fates, [0, *ends], ends, strict=False)
    ]


def numbered_soups(first_seed: int, count: int) -> bytes:
    """The bits of `soup(16, 16, seed=...)` for successive seeds."""
    bits = ffi.new("uint8_t[]", count * lib.SOUP_BYTES)
    lib.numbered_soups(first_seed % 2**64, count, bits)
    return bytes(ffi.buffer(bits))


def settle_soups(
    settler: Settler,
    bits: bytes,
    layout: Sequence[Sequence[int]],
    least_lifespan: int,
    limits: Limits,
) -> SoupCounts:
    """Soups are 256 bits each. `layout` has a bit, and the x and y of a cell for it."""
    found, places = ffi.new("SoupCounts *"), array("h", chain.from_iterable(layout))
    soups = ffi.from_buffer("uint8_t[]", bits), len(bits) // lib.SOUP_BYTES
    batch = *soups, ffi.from_buffer("int16_t[]", places), len(layout), least_lifespan
    settler.call(lib.settler_census, batch, limits, found)
    counts = [
        (
            settler.apgcodes_at([address_of(count.shape)])[0] if count.shape else None,
            count.count,
            ffi.unpack(count.samples, count.sample_count),
        )
        for count in map(found.counts.__getitem__, range(found.count_count))
    ]
    return SoupCounts(
        counts,
        [found.unsettled[at] for at in range(found.unsettled_count)],
        [(one.soup, one.lifespan) for one in found.longest[0 : found.longest_count]],
    )
