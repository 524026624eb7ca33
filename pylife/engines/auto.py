"""Which engine should hold the cells, judged from measurements alone. No choice changes a result.

A flat engine keeps a steady pace, so it is known how long it would need for the whole step.
HashLife starts slowly, and may then speed up without limit. So it takes the cells on trial, and
keeps them until it has fallen a seventh of the whole time behind. It is tried again only when that
allowance has doubled. Measuring takes a thirty-second of the time at most, so a step takes at most
a quarter longer than the flat engine was expected to. HashLife is missed only where its slow start
alone costs more than the seventh.
"""

from __future__ import annotations

from collections.abc import Callable
from math import inf, sqrt
from typing import TYPE_CHECKING

from pylife._core.engine import BLOCK_CELLS

if TYPE_CHECKING:
    from pylife.engines.driver import Gauges

TRIAL_SHARE = 1 / 7
SMALL_SHARE = 1 / 32  # for measuring, and for a trial on cells that look like chaos
GRACE_SECONDS = 0.01  # which nobody notices, and which may be lost besides
LONGEST_GUESS = 0.5  # seconds that a loop of steps is expected to go on: a trial holds up a frame
MOVING_SECONDS = 3e-6  # roughly, to take a 64x64 block from one engine to another
# A tree takes about 800 bytes for each block and plane if no two of its leaves are alike.
REPETITIVE_BYTES, CHAOTIC_BYTES = 128, 520
DENSE_SPEEDUP = 2  # over tiles, for each cell stepped
SMALL_GRID = 1 << 16  # cells; dense whatever is on it
LEAST_PASSING_SHARE = 0.01  # below it, the streams have gone


def first_choice(area: float, blocks: int, tree_bytes: Callable[[], int]) -> str:
    """The engine to start on. `area` is the grid's, or infinite if dense does not suit it."""
    if area <= max(SMALL_GRID, DENSE_SPEEDUP * blocks * BLOCK_CELLS):
        return "dense"
    slow_to_load = blocks > GRACE_SECONDS / MOVING_SECONDS
    return "hash" if slow_to_load and tree_bytes() < REPETITIVE_BYTES * blocks else "tiles"


class Policy:
    """Reviews one world's engine whenever the time spent has grown by half."""

    def __init__(self, area: float) -> None:
        self._area = area
        self._spent = self._lost = self._measuring = 0.0  # in all; on trials; on gauges
        self._due = TRIAL_SHARE * GRACE_SECONDS
        self._seconds, self._generations = 0.0, 0  # not yet in the pace, or in the trial's account
        self._pace, self._activity = 0.0, 0.0  # of the flat engine, when it was last measured
        self._dense_pace, self._left, self._looped = 0.0, 0, 0
        self._size = inf, inf  # activity and population, at its last review
        self._share, self._behind, self._stepped = TRIAL_SHARE, 0.0, 0  # of the present trial

    @property
    def seconds_to_review(self) -> float:
        return self._due - self._spent

    def note(self, seconds: float, generations: int) -> None:
        """Records work that the engine has done."""
        self._spent += seconds
        self._seconds += seconds
        self._generations += generations

    def review(self, gauges: Gauges, left: int, looped: int = 0) -> str | None:
        """The engine to change to, if any. Counts must fit a float.

        `left` generations remain of this step, and earlier steps have taken `looped`.
        """
        self._due, self._left, self._looped = 1.5 * self._spent, left, looped
        if gauges.name in ("hash", "streams"):
            return self._review_streams(gauges) or self._review_trial(gauges)
        if not self._generations:
            return None
        earlier = self._size
        self._size = gauges.activity, gauges.population
        self._pace, self._activity = self._seconds / self._generations, self._size[0]
        self._seconds, self._generations = 0, 0
        if gauges.name == "dense":
            self._dense_pace = self._pace
            pace = self._area > SMALL_GRID and self._timed(gauges, "tiles", self._area)
            return "tiles" if pace and pace < (1 - TRIAL_SHARE) * self._pace else None
        crowded = DENSE_SPEEDUP * self._activity >= self._area
        if crowded and self._dense_pace < self._pace and gauges.may_use("dense"):
            return "dense"
        steady = all(
            now >= (1 - SMALL_SHARE) * was for now, was in zip(self._size, earlier, strict=True)
        )
        return "hash" if self._begin_trial(gauges, steady) else None

    @property
    def _to_come(self) -> float:
        """The flat engine's seconds for the rest. A loop may go on for as long again."""
        return max(self._pace * self._left, min(self._pace * self._looped, LONGEST_GUESS))

    def _allowance(self, share: float) -> float:
        return share * (self._spent + self._to_come) - self._lost

    def _begin_trial(self, gauges: Gauges, steady: bool) -> bool:
        moving, whole = MOVING_SECONDS * self._activity / BLOCK_CELLS, self._spent + self._to_come
        least = self._lost + moving / TRIAL_SHARE  # a first stride costs a few times the move
        # Chaos, and whatever is dying down, may be over long before the end.
        doubtful = SMALL_SHARE * sqrt(self._spent / whole)
        self._share = TRIAL_SHARE if steady else doubtful
        if self._to_come < max(GRACE_SECONDS, self._lost / TRIAL_SHARE):
            return False
        if self._allowance(self._share) < max(least, SMALL_SHARE * GRACE_SECONDS):
            return False
        if self._measuring + moving > SMALL_SHARE * whole or not gauges.may_use("hash"):
            return False
        self._measuring += moving
        if gauges.bytes_per_block() > CHAOTIC_BYTES:
            self._share = doubtful
        if self._allowance(self._share) < least:
            return False
        self._behind, self._stepped = moving, 0  # it must also move back
        self._due, self._activity = self._spent, 0
        return True

    def _review_trial(self, gauges: Gauges) -> str | None:
        def spare() -> float:
            earned = self._pace * self._generations
            allowance = self._allowance(self._share) + GRACE_SECONDS
            if self._looped > self._left:
                allowance = min(allowance, TRIAL_SHARE * LONGEST_GUESS)
            return allowance + earned - self._behind - self._seconds

        self._activity = self._activity or gauges.activity
        if spare() < 0:  # but the flat engine too may have slowed since, if the pattern has grown
            activity = gauges.activity
            pace = self._timed(gauges, "tiles", activity)
            # Failing that, it is taken to have grown only at its edge.
            if not (pace := pace or self._pace * sqrt(activity / max(self._activity, 1))):
                return None
            self._behind += self._seconds - self._generations * (pace + (self._pace or pace)) / 2
            self._stepped += self._generations
            self._pace, self._activity, self._seconds, self._generations = pace, activity, 0, 0
            if spare() < 0 and gauges.may_use("tiles"):
                self._lost, self._size = self._lost + max(self._behind, 0), (inf, inf)
                return "tiles"
        self._due = min(self._due, self._spent + max(spare(), SMALL_SHARE * self._spent))
        return None

    def _review_streams(self, gauges: Gauges) -> str | None:
        """Parting streams forgets all results, and finding them again takes thrice as long."""
        if gauges.name == "streams" and gauges.passing_share < LEAST_PASSING_SHARE:
            self._lost += self._spent
            return "hash"
        done, to_come = self._stepped + self._generations, max(self._left, self._looped)
        if not 0 < 3 * done < to_come or self._lost > TRIAL_SHARE * self._spent + GRACE_SECONDS:
            return None
        if self._spent < GRACE_SECONDS or (share := gauges.stream_share) < 1 / 2:
            return None
        if share * to_come < 3 * done or not gauges.may_use("streams"):
            return None
        self._due = 4 * self._spent
        return "streams"

    def _timed(self, gauges: Gauges, name: str, cells: float) -> float | None:
        """The pace of a copy, if that can be afforded. Each look is twice as long as the last."""
        seconds = SMALL_SHARE * self._spent - self._measuring
        if seconds < max(MOVING_SECONDS * cells / BLOCK_CELLS, self._measuring):
            return None
        self._measuring += seconds
        return gauges.pace_on(name, seconds) if gauges.may_use(name) else None
