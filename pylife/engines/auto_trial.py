"""How long `auto` lets HashLife run, for the time that tiles would take."""

from __future__ import annotations

from time import perf_counter
from typing import NamedTuple

from pylife._core.flat import tiles_bytes
from pylife._core.hashlife import HashEngine
from pylife._core.status import SLICE_SECONDS
from pylife.engines.auto_start import is_vast
from pylife.engines.settings import Settings

TILE_SECONDS_PER_BLOCK = 1e-7  # for a generation of Life, when there is no measurement
CONVERSION_SECONDS_PER_BLOCK = 6e-6
TILES_PER_BLOCK = 4  # when it is crowded
TRIAL_SHARE = 0.2  # of the expected time, which may be lost on trying HashLife
TRIAL_SECONDS = 0.01  # which may be lost besides
HOPELESS = 5  # times the time of tiles: HashLife this far behind gets a quarter of its allowance
LONGEST_RUN_TO_RETIME = 1 << 17  # generations; on a longer one, tiles seldom win back a pattern
TIMED_GENERATIONS = 16
ENDLESS = 1 << 100  # as good as any larger count, and within a float
LONGEST_GUESS = 0.5  # seconds; a trial holds up a loop's next frame, so it must stay short


class Ahead(NamedTuple):
    """The generations to come: those of this step, and as many as later steps may make them."""

    left: int
    likely: int

    def seconds(self, pace: float) -> float:
        return max(pace * self.left, min(pace * self.likely, LONGEST_GUESS))


class Trial:
    """HashLife starts slowly, so it has an allowance: seconds by which it may fall behind tiles."""

    def __init__(
        self,
        settings: Settings,
        allowance: float,
        share: float = TRIAL_SHARE,
        tile_pace: float = 0,
        tile_blocks: int = 0,
    ) -> None:
        self._settings, self._share = settings, share
        self.allowance = self._least_allowance = allowance
        # The seconds that a generation took on tiles, and how many blocks held cells then.
        self._tile_pace, self._tile_blocks = tile_pace, tile_blocks
        self._limit, self._timed_at = 0.0, TRIAL_SECONDS / 4

    def limit(self, engine: HashEngine, seconds: float, generations: int, ahead: Ahead) -> float:
        """The seconds in all that HashLife may take, having stepped that far in that long."""
        if 8 * seconds >= self._limit:  # else it is not worth measuring the pattern again
            self._limit = self._find_limit(engine, seconds, generations, ahead)
        return self._limit

    def _find_limit(
        self, engine: HashEngine, seconds: float, generations: int, ahead: Ahead
    ) -> float:
        settings, blocks = self._settings, min(engine.block_count, ENDLESS)
        if TILES_PER_BLOCK * tiles_bytes(settings.stepper, blocks) > settings.max_memory // 2:
            return 32 * seconds + 1  # tiles would not fit, but the pattern may yet shrink
        near_the_end = self._tile_blocks and ahead.likely < LONGEST_RUN_TO_RETIME
        worth_timing = near_the_end or settings.rule.kind.method == "states"
        outdated = blocks > 2 * self._tile_blocks or seconds > 8 * self._timed_at
        cost = CONVERSION_SECONDS_PER_BLOCK * blocks + 3 * TIMED_GENERATIONS * self._tile_pace
        if worth_timing and outdated and seconds > 10 * cost:
            self._time_tiles(engine, blocks)
            self._timed_at = seconds
        pace = blocks * self._tile_pace / max(self._tile_blocks, 1)
        if blocks > 4 * self._tile_blocks:  # that says little of a pattern so much larger
            pace = max(pace, blocks * TILE_SECONDS_PER_BLOCK * settings.stepper.cost)
        growth = min(max(blocks / (self._tile_blocks or blocks or 1), 1), 4)  # which may go on
        self.allowance = max(self._least_allowance, self._share * ahead.seconds(growth * pace))
        earned = pace * (generations or min(ahead.left, engine.first_stride))
        if_hopeless = self.allowance / 4 + TRIAL_SECONDS + HOPELESS * earned
        # Cells that have never been on tiles stay until moving them would have been as cheap.
        moving = 0 if self._tile_blocks else CONVERSION_SECONDS_PER_BLOCK * blocks
        return moving + min(self.allowance + 1.2 * earned, if_hopeless)

    def _time_tiles(self, engine: HashEngine, blocks: int) -> None:
        """Times tiles on a copy, as a pattern may settle, or grow only at its front."""
        if is_vast(engine.bounds):
            return
        copy = self._settings.make("tiles", engine.snapshot(), engine.epoch)
        for _ in range(3):  # at first every tile is awake
            started, epoch = perf_counter(), copy.epoch
            copy.advance(TIMED_GENERATIONS, 4 * SLICE_SECONDS)
        self._tile_pace = (perf_counter() - started) / max(copy.epoch - epoch, 1)
        self._tile_blocks, self._least_allowance = blocks, TRIAL_SECONDS
