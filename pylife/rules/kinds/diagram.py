"""What a state table is compiled to: a decision diagram or, if that is too large, a list."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from itertools import compress
from typing import NamedTuple

from pylife._core.stepper import DiagramBuilder
from pylife.geometry import Cell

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


class TransitionList(NamedTuple):
    """For each place and then each state, `entries` has a bit for each transition that allows it.

    The first transition that every place allows gives its byte of `outcomes`, and with none the
    cell stays. They are padded to a multiple of 64 with ones that allow nothing.
    """

    states: int
    places: tuple[Cell, ...]
    outcomes: bytes
    entries: bytes

    @classmethod
    def of(
        cls, states: int, places: tuple[Cell, ...], rows: Sequence[int], sets: Sequence[int]
    ) -> TransitionList:
        """Each row has the number of a set of states for each place, and then the new state."""
        width, set_size = len(places) + 1, (states + 7) // 8
        outcomes = bytes(iter(rows[width - 1 :: width]))
        outcomes += bytes(64 - len(outcomes) % 64)
        packed = [each.to_bytes(set_size, "little") for each in sets]
        digit_of_bit = [bytes(b"01"[byte >> bit & 1] for byte in range(256)) for bit in range(8)]
        entries = []
        for at in range(len(places)):
            column = b"".join(map(packed.__getitem__, reversed(rows[at::width])))
            for state in range(states):
                digits = column[state // 8 :: set_size].translate(digit_of_bit[state % 8])
                entries.append(int(digits or b"0", 2).to_bytes(len(outcomes) // 8, "little"))
        return cls(states, places, outcomes, b"".join(entries))

    def next_state(self, state_at: Callable[[Cell], int]) -> int:
        """The next state of the cell at (0, 0)."""
        matching, size = -1, len(self.outcomes) // 8
        for at, place in enumerate(self.places):
            start = (at * self.states + state_at(place)) * size
            matching &= int.from_bytes(self.entries[start : start + size], "little")
        first = (matching & -matching).bit_length() - 1
        return self.outcomes[first] if matching else state_at(CENTER)


Compiled = Diagram | TransitionList
