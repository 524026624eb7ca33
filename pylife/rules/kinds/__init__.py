"""The kinds of rule. Each knows its spelling, its symmetries, its transition and its compiling."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Hashable, Sequence
from functools import cached_property, lru_cache
from typing import Any, Literal, NamedTuple

from pylife._core.stepper import Stepper, kernel_in_use
from pylife.errors import GridError
from pylife.geometry import Cell

Color = tuple[int, int, int]


class Legend(NamedTuple):
    """`source` is the text of the rule's file. `by_name` says that its name alone found it, and
    `from_offsets` that it was made from a list of them."""

    name: str | None = None
    colors: tuple[Color, ...] | None = None
    state_names: tuple[str, ...] = ()
    source: str | None = None
    by_name: bool = False
    from_offsets: bool = False


Method = Literal["circuit", "counting", "states"]
Symmetry = tuple[int, int, int, int]

IDENTITY = (1, 0, 0, 1)
_SQUARE_TURNS = IDENTITY, (0, -1, 1, 0)
_HEXAGON_TURNS = IDENTITY, (1, -1, 1, 0), (0, -1, 1, -1)


class Kind(ABC):
    """A rule's behaviour, without its name or where it came from. It never changes."""

    states: int
    method: Method
    meaning: Hashable
    """Equal for rules that do the same."""
    offsets: tuple[Cell, ...]
    """The (dx, dy) of each neighbour, in reading order."""
    range = 1
    hexagonal = False
    births_from_nothing = False
    needs_file = False
    """Whether only a .rule file can say what it does."""
    base: Kind | None = None
    live_states = frozenset({1})
    colors: tuple[Color, ...] | None = None
    state_names: tuple[str, ...] = ("dead", "alive")

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, Kind) and self.meaning == other.meaning)

    @cached_property
    def _hash(self) -> int:
        return hash(self.meaning)

    def __hash__(self) -> int:
        return self._hash

    @abstractmethod
    def spelling(self, legend: Legend) -> str | None:
        """The rule string shared by all with this meaning, if there is one, or a table's name."""

    def rule_file(self, legend: Legend) -> str | None:
        """The text of a .rule file, if it needs one."""
        return None

    @abstractmethod
    def next_state(self, state: int, neighbors: Sequence[int]) -> int:
        """The transition, given the state at each of `offsets`."""

    @abstractmethod
    def compile(self, kernel: str, background: int, next_background: int) -> Stepper:
        """A new stepper of the cells that differ from the background, which only B0 makes live."""

    @abstractmethod
    def plain(self) -> tuple[Any, ...]:
        """The kind's name and fields, for pickles."""

    def stepper(self, plane_epoch: int | None = None) -> Stepper:
        """The rule for an engine. On the plane or a tube, give the epoch at which that starts."""
        if plane_epoch is None or not self.births_from_nothing:
            return _compiled(self, kernel_in_use(), 0, 0)
        if self.states > 2:
            raise GridError("a rule with B0 and more than two states needs a finite grid")
        now, following = self.background(plane_epoch), self.background(plane_epoch + 1)
        return _compiled(self, kernel_in_use(), now, following)

    @cached_property
    def square_stepper(self) -> Stepper | None:
        """The rule for a small pattern that steps without an engine, if it can."""
        plain = self.method == "circuit" and self.states == 2 and not self.births_from_nothing
        return self.stepper() if plain else None

    def background(self, epoch: int) -> int:
        """The state of the plane's background."""
        return 0

    def symmetries(self) -> tuple[Symmetry, ...]:
        """The turns and mirrors of its grid that leave the rule as it is."""
        turns = _HEXAGON_TURNS if self.hexagonal else _SQUARE_TURNS
        every = [*turns, *((-xx, -xy, -yx, -yy) for xx, xy, yx, yy in turns)]
        every += [(xy, xx, yy, yx) for xx, xy, yx, yy in every]
        return (IDENTITY, *filter(self.is_kept_by, every[1:]))

    def is_kept_by(self, symmetry: Symmetry) -> bool:
        """Whether the rule is known to have this symmetry."""
        return False


Parts = tuple[Kind, Legend]  # of a Rule


@lru_cache(maxsize=32)
def _compiled(kind: Kind, kernel: str, now: int, following: int) -> Stepper:
    stepper = kind.compile(kernel, now, following)
    if now != following:
        stepper.alternate_with(kind.compile(kernel, following, now))
    return stepper


def moved(offset: Cell, symmetry: Symmetry) -> Cell:
    """Where a symmetry takes an offset."""
    (x, y), (xx, xy, yx, yy) = offset, symmetry
    return xx * x + xy * y, yx * x + yy * y
