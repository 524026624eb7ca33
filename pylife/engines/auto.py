"""Choosing an engine from what is observed. No choice changes any result."""

from __future__ import annotations

from contextlib import suppress
from time import perf_counter

from pylife._core.flat import FlatEngine
from pylife._core.hashlife import HashEngine
from pylife._core.tree import Tree
from pylife.engines.auto_start import (
    BLOCK_CELLS,
    LEAST_ROOM,
    SMALL_GRID,
    can_hold,
    first_choice,
    is_vast,
    room_for_hash,
    suits_dense,
)
from pylife.engines.auto_trial import (
    CONVERSION_SECONDS_PER_BLOCK,
    ENDLESS,
    TRIAL_SECONDS,
    TRIAL_SHARE,
    Ahead,
    Trial,
)
from pylife.engines.base import Engine
from pylife.engines.settings import Settings
from pylife.errors import LimitError

FIRST_REVIEW_SECONDS = 0.001
LARGEST_GRID_TO_THIN = 1 << 26  # beyond it, the copy for a review would take too much of the memory
SECONDS_PER_CELL_TO_THIN = 5e-8  # on dense, before looking at its cells costs little
ASH_PERIOD = 12  # a multiple of every period at which tiles sleep
DENSE_SPEEDUP = 2  # over tiles, for each cell stepped
CHAOTIC_BYTES_PER_BLOCK = 520  # for each plane, in a tree whose leaves are mostly different
FEW_BLOCKS, MANY_BLOCKS = 64, 1000

LEAST_STREAM_SHARE = 0.4  # of HashLife's work, for parting streams to pay
PARTING_SECONDS = 0.5  # before parted streams can be judged
PARTING_SECONDS_PER_BYTE = 1e-6  # of the pattern's tree, before parted streams run quickly
LEAST_PASSING_SHARE = 0.01  # below it, the streams have gone


class Chooser:
    """Reviews one world's engine as it steps, at intervals that grow with the time spent."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._has_edges = bool(settings.topology.width or settings.topology.height)
        self._spent = self._lost = 0.0
        self._failures: dict[str, int] = {}  # the epoch at which each engine last met a limit
        self._parting_cost = 1  # grows whenever streams turn out not to pay
        self._begin(FIRST_REVIEW_SECONDS)

    def _begin(self, review_after: float) -> None:
        """Starts measuring afresh."""
        self._seconds, self._generations, self._review_after = 0.0, 0, review_after
        self._size: tuple[int, int] | None = None  # activity and population at the last review
        self._trial = Trial(self._settings, review_after)

    @property
    def seconds_to_review(self) -> float:
        return max(self._review_after - self._seconds, FIRST_REVIEW_SECONDS)

    def room(self, engine: Engine) -> float:
        """How many generations the engine may take before it would miss an edge."""
        if self._has_edges and isinstance(engine, HashEngine):
            return room_for_hash(self._settings, engine.bounds)
        return float("inf")

    def start(self, cells: Tree, epoch: int) -> Engine:
        """The cells on the likeliest engine, or on any that they fit."""
        self._failures.clear()
        self._begin(FIRST_REVIEW_SECONDS)
        name = first_choice(self._settings, cells)
        try:
            return self._settings.make(name, cells, epoch)
        except LimitError:
            if other := self._any_but(name, cells, epoch):
                return other
            raise

    def replacement(self, engine: Engine) -> Engine | None:
        """The cells on another engine, for one that can go no further, if any will take them."""
        name = "hash" if engine.name == "streams" and self._has_edges else engine.name
        with suppress(LimitError):
            return self._any_but(name, engine.snapshot(), engine.epoch)
        return None

    def at_edge(self, engine: Engine) -> Engine | None:
        """The same, for HashLife near an edge. That is no failure: it may go on beyond."""
        other = self.replacement(engine)
        self._failures.pop("hash", None)
        self._spent = self._lost = 0.0
        self._begin(FIRST_REVIEW_SECONDS)
        return other

    def _any_but(self, failed: str, cells: Tree, epoch: int) -> Engine | None:
        self._failures[failed] = epoch
        for name in ("tiles", "dense", "hash"):
            if self._failures.get(name) != epoch and can_hold(self._settings, name, cells):
                with suppress(LimitError):
                    engine = self._settings.make(name, cells, epoch)
                    self._begin(max(self._spent, FIRST_REVIEW_SECONDS))
                    return engine
                self._failures[name] = epoch
        return None

    def _switch(self, engine: Engine, name: str, cells: Tree | None = None) -> Engine:
        """The same cells on an engine that should be faster, unless that has run short before."""
        if name in self._failures:
            return engine
        self._failures[name] = engine.epoch
        faster = self._settings.make(name, cells or engine.snapshot(), engine.epoch)
        del self._failures[name]
        return faster

    def review(
        self, engine: Engine, seconds: float, generations: int, left: int, likely: int = 0
    ) -> Engine:
        """Records a slice of work, and returns the engine for the generations to come."""
        if isinstance(engine, HashEngine):
            seconds, engine.reading_seconds = seconds + engine.reading_seconds, 0
        self._spent += seconds
        self._seconds += seconds
        self._generations = min(self._generations + generations, ENDLESS)
        if self._seconds < self._review_after:
            return engine
        ahead = Ahead(min(left, ENDLESS), min(max(left, likely), ENDLESS))
        with suppress(LimitError):  # there is no memory for a change, and no need of one
            if isinstance(engine, HashEngine):
                return self._review_hash(engine, ahead)
            if isinstance(engine, FlatEngine) and self._generations:
                return self._review_flat(engine, ahead)
        return engine

    def _review_flat(self, engine: FlatEngine, ahead: Ahead) -> Engine:
        pace, earlier = self._seconds / self._generations, self._size
        self._begin(self._spent / 2)
        if engine.name == "dense":
            return self._review_dense(engine, ahead.likely)
        if suits_dense(self._settings, DENSE_SPEEDUP * engine.activity):
            return self._switch(engine, "dense")
        # While a pattern is dying down, each generation is new, and the next ones will be cheaper.
        activity, population = self._size = engine.activity, engine.population
        if earlier and activity >= 0.93 * earlier[0] and population >= 0.99 * earlier[1]:
            return self._try_hash(engine, pace, ahead)
        return engine

    def _review_dense(self, engine: FlatEngine, left: int) -> Engine:
        """Tries tiles once part of the grid has settled. Their first review may move it back."""
        area, settings = engine.activity, self._settings
        if settings.rule.kind.method != "circuit" or settings.fills_the_grid:
            return engine
        if left < 2048 or self._spent < SECONDS_PER_CELL_TO_THIN * area:
            return engine
        if not 4 * SMALL_GRID <= area <= LARGEST_GRID_TO_THIN or "tiles" in self._failures:
            return engine
        cells = engine.snapshot()
        copy = settings.make("dense", cells, 0)
        while copy.epoch < ASH_PERIOD:
            copy.advance(ASH_PERIOD - copy.epoch)
        if 2 * BLOCK_CELLS * copy.snapshot().combined(cells, "DIFFER").block_count > area:
            return engine
        self._begin(self._spent / 16)
        return self._switch(engine, "tiles", cells)

    def _try_hash(self, engine: FlatEngine, pace: float, ahead: Ahead) -> Engine:
        to_come = ahead.seconds(pace)
        allowance = TRIAL_SHARE * (self._spent + to_come) - self._lost
        if allowance < self._lost or "hash" in self._failures:
            return engine
        if ahead.likely > ahead.left:  # a loop has no end to be near
            allowance = min(allowance, to_come / 4)
        conversion = CONVERSION_SECONDS_PER_BLOCK * engine.activity / BLOCK_CELLS
        if not max(4 * conversion, FIRST_REVIEW_SECONDS) <= allowance <= to_come / 3:
            return engine
        if room_for_hash(self._settings, engine.bounds) < LEAST_ROOM:
            return engine
        started, cells = perf_counter(), engine.snapshot()
        blocks, planes = max(cells.block_count, 1), self._settings.stepper.planes
        chaotic = cells.stored_bytes > CHAOTIC_BYTES_PER_BLOCK * planes * blocks
        share = TRIAL_SHARE
        if chaotic and blocks > FEW_BLOCKS and ahead.left < 1000 * engine.epoch:
            if blocks > MANY_BLOCKS:
                self._lost += allowance
                return engine
            allowance, share = allowance / 4, share / 4  # a compact machine looks like that too
        trial = self._switch(engine, "hash", cells)
        self._begin(min(allowance / 4, 0.02))
        self._seconds = 2 * (perf_counter() - started)  # there and back
        self._trial = Trial(self._settings, allowance + TRIAL_SECONDS, share, pace, blocks)
        return trial

    def _review_hash(self, engine: HashEngine, ahead: Ahead) -> Engine:
        """HashLife stays while it is within its allowance of the time that tiles would take."""
        seconds = self._seconds
        limit = self._trial.limit(engine, seconds, self._generations, ahead)
        self._review_after = max(min(limit, 2 * seconds), 1.2 * seconds)
        if seconds >= limit and not is_vast(engine.bounds) and "tiles" not in self._failures:
            tiles = self._switch(engine, "tiles")
            self._lost += self._trial.allowance
            self._begin(self._spent)
            return tiles
        if engine.name == "streams" and engine.passing_share() < LEAST_PASSING_SHARE:
            self._parting_cost *= 8
            return self._switch(engine, "hash")
        up_to_speed = 4 * seconds + PARTING_SECONDS
        if (up_to_speed < limit or seconds >= limit) and self._streams_would_pay(engine, ahead):
            engine.part_streams()
            self._review_after = up_to_speed
        return engine

    def _streams_would_pay(self, engine: HashEngine, ahead: Ahead) -> bool:
        if not self._generations or "streams" in self._failures:
            return False
        # Its pace tends to improve.
        remaining = self._seconds * (ahead.likely / self._generations) ** 0.7
        parting = PARTING_SECONDS_PER_BYTE * engine.first_bytes / min(self._settings.threads, 2)
        cost = self._parting_cost * (parting + self._seconds)
        if remaining < cost:
            return False
        share = engine.stream_share
        return share >= LEAST_STREAM_SHARE and remaining * share > cost
