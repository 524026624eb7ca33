"""What every engine offers."""

from collections.abc import Callable, Sequence
from typing import Any, Literal, TypeVar

from pylife._core.bitmap import bitmap_of
from pylife._core.status import SLICE_SECONDS
from pylife._core.tree import Bounds, Tree
from pylife.errors import LimitError
from pylife.geometry import View

Result = TypeVar("Result")
Edit = tuple[Tree, Literal["OR", "XOR", "ERASE"]]  # cells on the grid, in the rule's states

BLOCK_CELLS = 64 * 64


def edited(cells: Tree, edits: Sequence[Edit]) -> Tree:
    for other, how in edits:
        if how == "OR":
            cells = other.combined(cells, "OR")
        else:
            cells = cells.combined(other, "XOR" if how == "XOR" else "MINUS")
    return cells


class Engine:
    """Cells that can be read, edited and stepped. Coordinates given to an engine are on its grid.

    A change that raises `LimitError` leaves a whole generation, and no edit half made.

    By itself this class only parks cells in a tree while no engine holds them, and refuses every
    change. Each engine overrides the changes that it can make, and the readings that it has a
    quicker way to.
    """

    reading_seconds = 0.0  # spent on readings that a flat engine would answer at once

    def __init__(self, name: str, cells: Tree, epoch: int) -> None:
        self.name, self._parked = name, (epoch, cells)

    def close(self) -> None:
        """Gives its memory back, and must not be used again."""

    def become(self, name: str) -> bool:
        """Turns into the engine of that name, if it can do so in place."""
        return False

    def advance(self, generations: int, seconds: float = SLICE_SECONDS) -> None:
        """Works toward that many more generations for about that long; `epoch` says how far."""
        raise LimitError("no engine holds the cells")

    def set_state(self, x: int, y: int, state: int) -> None:
        raise LimitError("no engine holds the cells")

    def paste(self, edits: Sequence[Edit]) -> bool:
        """Makes all of the edits, or none if it cannot do so in place."""
        return False

    def skip(self, generations: int, dx: int, dy: int) -> bool:
        """Counts generations that do no more than move the cells, if it can do so in place."""
        return False

    def record(self, every: int, frames: Any, box: Bounds | None) -> int:
        """Fills the first frame with the present, and returns how many it filled.

        An engine may step on for a short while to fill more, `every` generations apart. A frame is
        the states in `box` or, without one, the population.
        """
        if box:
            self.fill(frames[0], box)
        elif (population := self.population) >> 63:
            raise LimitError("a population is past 2^63, which is more than the array can hold")
        else:
            frames[0] = population
        return 1

    def _read(self, reading: Callable[[Tree], Result]) -> Result:
        return reading(self.snapshot())

    @property
    def epoch(self) -> int:
        return self._parked[0]

    def snapshot(self) -> Tree:
        return self._parked[1]

    @property
    def population(self) -> int:
        return self._read(lambda cells: cells.population)

    @property
    def bounds(self) -> Bounds | None:
        return self._read(lambda cells: cells.bounds)

    @property
    def activity(self) -> int:
        """About how many cells a flat engine steps for each generation of these."""
        return BLOCK_CELLS * self._read(lambda cells: cells.block_count)

    @property
    def stored_bytes(self) -> int:
        """What it takes of `max_memory`."""
        return 0

    @property
    def stream_share(self) -> float:
        """The share of recent work that went on opposed streams that are not yet parted."""
        return 0

    @property
    def passing_share(self) -> float:
        """The length of parted streams that passed each other lately, for each node stepped."""
        return 0

    def fingerprint(self, corner: tuple[int, int] | None) -> int:
        """A hash of the cells: counted from their box's corner if given, else where they are."""
        return self._read(
            lambda cells: cells.fingerprint if corner else hash((cells.fingerprint, cells.bounds))
        )

    def state_at(self, x: int, y: int) -> int:
        return self._read(lambda cells: cells.state_at(x, y))

    def raster(self, view: View) -> bytearray:
        return self._read(lambda cells: cells.raster(view))

    def fill(self, states: Any, box: Bounds) -> None:
        """Writes the states in a box to a contiguous array."""
        self._read(lambda cells: bitmap_of(cells, box)).fill(states)
