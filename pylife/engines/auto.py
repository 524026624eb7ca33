"""Choosing an engine from what is observed. No choice changes any result."""

from __future__ import annotations

from time import perf_counter

from pylife._core.flat import FLAT_REACH, FlatEngine
from pylife._core.hashlife import HashEngine
from pylife._core.tree import Bounds, Tree
from pylife.engines.base import Engine
from pylife.engines.settings import Settings
from pylife.values.topology import Graph

BLOCK_CELLS = 64 * 64
SMALL_GRID = 1 << 16  # cells; dense whatever is on it
LARGEST_GRID_TO_THIN = 1 << 26  # beyond it, the snapshots of a review would double the memory
TILE_BYTES_PER_BLOCK = 4000
TILE_SECONDS_PER_BLOCK = 1e-7  # for a generation, when there is no measurement
CONVERSION_SECONDS_PER_BLOCK = 6e-6
TRIAL_SHARE = 0.15  # of the expected time, which may be lost on trying HashLife
LEAST_ROOM = 1 << 12  # cells between a pattern and the edges, for HashLife to be worth it
FIRST_REVIEW_SECONDS = 0.001


def room_for_hash(settings: Settings, bounds: Bounds | None) -> float:
    """For how many generations the cells cannot tell their grid from the plane."""
    if settings.rule.range > 1 or settings.rule.births_from_nothing:
        return 0
    if bounds is None:
        return float("inf")
    x, y, width, height = bounds
    axes = (x, width, settings.topology.width), (y, height, settings.topology.height)
    gaps = [min(start, side - start - length) for start, length, side in axes if side]
    return min(gaps, default=float("inf"))


def first_choice(settings: Settings, cells: Tree) -> str:
    """The engine to start on."""
    if isinstance(settings.topology, Graph):
        return "graph"
    grid = settings.topology.box
    if grid and settings.fits_densely:
        area = grid.width * grid.height
        crowded = area <= SMALL_GRID or area <= 8 * BLOCK_CELLS * cells.block_count
        if crowded or settings.rule.births_from_nothing:
            return "dense"
    if cells.level < 12:
        return "tiles"
    repetitive = cells.block_count > max(cells.stored_bytes // 64, 1 << 12)
    vast = cells.bounds is not None and max(cells.bounds[2:]) > FLAT_REACH // 4
    if (repetitive or vast) and room_for_hash(settings, cells.bounds) >= LEAST_ROOM:
        return "hash"
    return "tiles"


class Chooser:
    """Reviews one world's engine as it steps, at intervals that grow with the time spent."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._has_edges = bool(settings.topology.width or settings.topology.height)
        self._spent = self._lost = 0.0
        self._begin(FIRST_REVIEW_SECONDS)

    def _begin(self, review_after: float) -> None:
        """Starts measuring afresh."""
        self._seconds, self._generations, self._review_after = 0.0, 0, review_after
        self._size: tuple[int, int] | None = None  # activity and population at the last review
        self._seconds_per_block = TILE_SECONDS_PER_BLOCK
        self._allowance = review_after

    @property
    def seconds_to_review(self) -> float:
        return max(self._review_after - self._seconds, FIRST_REVIEW_SECONDS)

    def room(self, engine: Engine) -> float:
        """How many generations the engine may take before it would miss an edge."""
        if self._has_edges and isinstance(engine, HashEngine):
            return room_for_hash(self._settings, engine.bounds)
        return float("inf")

    def switch(self, engine: Engine, name: str, cells: Tree | None = None) -> Engine:
        """The same cells on another engine."""
        cells = engine.snapshot() if cells is None else cells
        return self._settings.make(name, cells, engine.epoch)

    def review(self, engine: Engine, seconds: float, generations: int, left: int) -> Engine:
        """Records a slice of work, and returns the engine for the `left` generations to come."""
        self._spent += seconds
        self._seconds += seconds
        self._generations += generations
        if self._seconds < self._review_after:
            return engine
        left = min(left, 1 << 100)  # within a float
        if isinstance(engine, HashEngine):
            return self._review_hash(engine, left)
        if not isinstance(engine, FlatEngine) or not self._generations:
            return engine
        pace, earlier = self._seconds / self._generations, self._size
        self._begin(self._spent / 2)
        if engine.name == "dense":
            return self._review_dense(engine, left)
        grid = self._settings.topology.box
        if grid and self._settings.fits_densely and 4 * engine.activity > grid.width * grid.height:
            return self.switch(engine, "dense")
        # While a pattern is dying down, each generation is new, and the next ones will be cheaper.
        activity, population = self._size = engine.activity, engine.population
        if earlier and activity >= 0.93 * earlier[0] and population >= 0.99 * earlier[1]:
            return self._try_hash(engine, pace, left)
        return engine

    def _review_dense(self, engine: FlatEngine, left: int) -> Engine:
        """Moves to tiles once nearly all of the grid has settled."""
        area, rule = engine.activity, self._settings.rule
        if (
            rule.range > 1
            or rule.births_from_nothing
            or min(left, self._spent * 1e10 / area) < 2048
        ):
            return engine
        if not 16 * SMALL_GRID <= area <= LARGEST_GRID_TO_THIN:
            return engine
        before, target = engine.snapshot(), engine.epoch + 2
        while engine.epoch < target:
            engine.advance(target - engine.epoch)
        after = engine.snapshot()
        settled = 16 * BLOCK_CELLS * after.combined(before, "DIFFER").block_count < area
        return self.switch(engine, "tiles", after) if settled else engine

    def _try_hash(self, engine: FlatEngine, pace: float, left: int) -> Engine:
        allowance = TRIAL_SHARE * (self._spent + pace * left) - self._lost
        conversion = CONVERSION_SECONDS_PER_BLOCK * engine.activity / BLOCK_CELLS
        least = max(2 * conversion, self._lost, FIRST_REVIEW_SECONDS)
        if allowance < least or pace * left < 4 * allowance:
            return engine
        if room_for_hash(self._settings, engine.bounds) < LEAST_ROOM:
            return engine
        started, cells = perf_counter(), engine.snapshot()
        trial = self.switch(engine, "hash", cells)
        self._begin(allowance)
        self._seconds = 2 * (perf_counter() - started)  # there and back
        self._seconds_per_block = pace / max(cells.block_count, 1)
        return trial

    def _review_hash(self, engine: HashEngine, left: int) -> Engine:
        """HashLife stays while it is within its allowance of the time that tiles would take."""
        blocks = min(engine.block_count, 1 << 100)
        pace = self._seconds_per_block * blocks
        allowance = max(self._allowance, TRIAL_SHARE * pace * left)
        earned = allowance + pace * min(self._generations, 1 << 100)
        fits_tiles = blocks * TILE_BYTES_PER_BLOCK < self._settings.max_memory // 2
        if self._seconds < earned or not fits_tiles:
            self._review_after = max(min(earned, 4 * self._seconds), 1.2 * self._seconds)
            return engine
        cells = engine.snapshot()
        if cells.bounds and max(cells.bounds[2:]) > FLAT_REACH // 4:
            self._review_after = 2 * self._seconds
            return engine
        self._lost += allowance
        self._begin(self._spent)
        return self.switch(engine, "tiles", cells)
