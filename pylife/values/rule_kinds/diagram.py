"""Decision diagrams: the one form to which every state table is compiled."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from itertools import compress
from typing import NamedTuple

from pylife._core.state_tables import DiagramBuilder
from pylife.values.geometry import Cell

CENTER = (0, 0)
# The order of Golly's rule trees, so that those are read and written as they stand.
ORDER = (-1, -1), (1, -1), (-1, 1), (1, 1), (0, -1), (-1, 0), (1, 0), (0, 1), CENTER


def places_for(offsets: Iterable[Cell]) -> tuple[Cell, ...]:
    """The order in which a diagram asks for these neighbours and the cell itself."""
    return tuple(sorted({*offsets, CENTER}, key=ORDER.index))


class Diagram(NamedTuple):
    """A layer of nodes for each place, and in each node an entry of four bytes for each state.

    Starting from node 0, the state at each place picks an entry: the number of a node in the next
    layer or, at last, the next state. Diagrams of one function that ask in one order are equal.
    """

    states: int
    places: tuple[Cell, ...]
    sizes: tuple[int, ...]
    entries: bytes

    @classmethod
    def of(cls, builder: DiagramBuilder, root: int, places: Sequence[Cell]) -> Diagram:
        """What has been built, less the places that never matter."""
        entries, sizes = builder.finish(root)
        states = len(entries) // (4 * sum(sizes))
        return cls(states, tuple(compress(places, sizes)), tuple(filter(None, sizes)), entries)

    @property
    def numbers(self) -> Sequence[int]:
        """The entries of every node in turn."""
        return memoryview(self.entries).cast("I")

    def next_state(self, state_at: Callable[[Cell], int]) -> int:
        """The next state of the cell at (0, 0)."""
        entry, numbers = 0, self.numbers
        for place in self.places:
            entry = numbers[entry * self.states + state_at(place)]
        return entry
