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
from pylife.engines.base import Engine
from pylife.engines.settings import Settings
from pylife.errors import LimitError

FIRST_REVIEW_SECONDS = 0.001
LARGEST_GRID_TO_THIN = 1 << 26  # beyond it, the snapshots of a review would double the memory
DENSE_SPEEDUP = 2  # over tiles, for each cell stepped
TILE_BYTES_PER_BLOCK = 2200
TILE_SECONDS_PER_BLOCK = 1e-7  # for a generation of Life, when there is no measurement
CONVERSION_SECONDS_PER_BLOCK = 6e-6
CHAOTIC_BYTES_PER_BLOCK = 600  # for each plane, in a tree whose leaves are nearly all different

TRIAL_SHARE = 0.2  # of the expected time, which may be lost on trying HashLife
TRIAL_SECONDS = 0.01  # which may be lost besides
HOPELESS = 10  # times the time of tiles: HashLife this far behind gets a quarter of its trial

LONGEST_RUN_TO_RETIME = 1 << 17  # generations; on a longer one, tiles seldom win back a pattern

LEAST_STREAM_SHARE = 0.4  # of HashLife's work, for parting streams to pay
PARTING_SECONDS_PER_BYTE = 1e-6  # of the pattern's tree, before parted streams run quickly
LEAST_PASSING_SHARE = 0.01  # below it, the streams have gone

_ENDLESS = 1 << 100  # as good as any larger count, and within a float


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
        self._tile_pace, self._tile_blocks = 0.0, 0  # as measured before a trial of HashLife
        self._allowance = review_after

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

    def review(self, engine: Engine, seconds: float, generations: int, left: int) -> Engine:
        """Records a slice of work, and returns the engine for the `left` generations to come."""
        self._spent += seconds
        self._seconds += seconds
        self._generations = min(self._generations + generations, _ENDLESS)
        if self._seconds < self._review_after:
            return engine
        with suppress(LimitError):  # there is no memory for a change, and no need of one
            if isinstance(engine, HashEngine):
                return self._review_hash(engine, min(left, _ENDLESS))
            if isinstance(engine, FlatEngine) and self._generations:
                return self._review_flat(engine, min(left, _ENDLESS))
        return engine

    def _review_flat(self, engine: FlatEngine, left: int) -> Engine:
        pace, earlier = self._seconds / self._generations, self._size
        self._begin(self._spent / 2)
        if engine.name == "dense":
            return self._review_dense(engine, left)
        if suits_dense(self._settings, DENSE_SPEEDUP * engine.activity):
            return self._switch(engine, "dense")
        # While a pattern is dying down, each generation is new, and the next ones will be cheaper.
        activity, population = self._size = engine.activity, engine.population
        if earlier and activity >= 0.93 * earlier[0] and population >= 0.99 * earlier[1]:
            return self._try_hash(engine, pace, left)
        return engine

    def _review_dense(self, engine: FlatEngine, left: int) -> Engine:
        """Moves to tiles once nearly all of the grid has settled."""
        area, settings = engine.activity, self._settings
        if settings.rule.kind.method == "counting" or settings.fills_the_grid:
            return engine
        if min(left, self._spent * 1e10 / area) < 2048 or "tiles" in self._failures:
            return engine
        if not 16 * SMALL_GRID <= area <= LARGEST_GRID_TO_THIN:
            return engine
        before, target = engine.snapshot(), engine.epoch + 2
        while engine.epoch < target:
            engine.advance(target - engine.epoch)
        after = engine.snapshot()
        settled = 16 * BLOCK_CELLS * after.combined(before, "DIFFER").block_count < area
        return self._switch(engine, "tiles", after) if settled else engine

    def _try_hash(self, engine: FlatEngine, pace: float, left: int) -> Engine:
        allowance = TRIAL_SHARE * (self._spent + pace * left) - self._lost
        conversion = CONVERSION_SECONDS_PER_BLOCK * engine.activity / BLOCK_CELLS
        least = max(4 * conversion, self._lost, FIRST_REVIEW_SECONDS)
        if allowance < least or pace * left < 3 * allowance or "hash" in self._failures:
            return engine
        if room_for_hash(self._settings, engine.bounds) < LEAST_ROOM:
            return engine
        started, cells = perf_counter(), engine.snapshot()
        blocks, planes = max(cells.block_count, 1), self._settings.stepper.planes
        chaotic = blocks > 64 and cells.stored_bytes > CHAOTIC_BYTES_PER_BLOCK * planes * blocks
        if chaotic and left < 1000 * engine.epoch:
            self._lost += allowance
            return engine
        trial = self._switch(engine, "hash", cells)
        self._begin(min(allowance / 4, 0.02))
        self._seconds = 2 * (perf_counter() - started)  # there and back
        self._allowance, self._tile_pace, self._tile_blocks = (
            allowance + TRIAL_SECONDS,
            pace,
            blocks,
        )
        return trial

    def _review_hash(self, engine: HashEngine, left: int) -> Engine:
        """HashLife stays while it is within its allowance of the time that tiles would take."""
        self._review_after = 2 * self._seconds
        if engine.name == "streams" and engine.passing_share() < LEAST_PASSING_SHARE:
            self._parting_cost *= 8
            return self._switch(engine, "hash")
        if self._streams_would_pay(engine, left):
            engine.part_streams()
            self._review_after = 4 * self._seconds + 0.5
            return engine
        return self._beside_tiles(engine, left)

    def _streams_would_pay(self, engine: HashEngine, left: int) -> bool:
        if not self._generations or "streams" in self._failures:
            return False
        remaining = self._seconds * (left / self._generations) ** 0.7  # its pace tends to improve
        cost = self._parting_cost * (PARTING_SECONDS_PER_BYTE * engine.first_bytes + self._seconds)
        if remaining < cost:
            return False
        share = engine.stream_share
        return share >= LEAST_STREAM_SHARE and remaining * share > cost

    def _time_tiles(self, engine: HashEngine, blocks: int) -> None:
        """Times tiles again on a copy: a pattern may grow all active, or only at its front."""
        cost = 10 * CONVERSION_SECONDS_PER_BLOCK * blocks
        if blocks <= 2 * self._tile_blocks or self._seconds < cost or is_vast(engine.bounds):
            return
        copy = self._settings.make("tiles", engine.snapshot(), engine.epoch)
        for _ in range(3):  # at first every tile is awake
            started, epoch = perf_counter(), copy.epoch
            copy.advance(16)
        self._tile_pace = (perf_counter() - started) / max(copy.epoch - epoch, 1)
        self._tile_blocks = blocks

    def _beside_tiles(self, engine: HashEngine, left: int) -> Engine:
        stepper, blocks = self._settings.stepper, min(engine.block_count, _ENDLESS)
        if blocks * TILE_BYTES_PER_BLOCK * stepper.planes > self._settings.max_memory // 2:
            return engine
        near_the_end = self._tile_blocks and left < LONGEST_RUN_TO_RETIME
        if near_the_end or self._settings.rule.kind.method == "states":
            self._time_tiles(engine, blocks)
        pace = blocks * self._tile_pace / max(self._tile_blocks, 1)
        if blocks > 4 * self._tile_blocks:  # that says little of a pattern so much larger
            pace = max(pace, blocks * TILE_SECONDS_PER_BLOCK * stepper.cost)
        growth = min(max(blocks / (self._tile_blocks or blocks or 1), 1), 4)  # which may go on
        allowance = max(self._allowance, TRIAL_SHARE * growth * pace * left)
        earned = pace * (self._generations or min(left, engine.first_stride))
        limit = min(allowance + 1.2 * earned, allowance / 4 + TRIAL_SECONDS + HOPELESS * earned)
        if self._seconds < limit:
            self._review_after = max(min(limit, self._review_after), 1.2 * self._seconds)
            return engine
        if is_vast(engine.bounds) or (tiles := self._switch(engine, "tiles")) is engine:
            return engine
        self._lost += allowance
        self._begin(self._spent)
        return tiles
