"""Decision diagrams: the one form to which every state table is compiled."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import chain
from typing import Any, NamedTuple

from pylife.errors import RuleError
from pylife.values.geometry import Cell

MAX_ENTRIES = 3_000_000

CENTER = (0, 0)
# The order of Golly's rule trees, so that those are read and written as they stand.
ORDER = (-1, -1), (1, -1), (-1, 1), (1, 1), (0, -1), (-1, 0), (1, 0), (0, 1), CENTER

Node = tuple[int, ...]


def places_for(offsets: Iterable[Cell]) -> tuple[Cell, ...]:
    """The order in which a diagram asks for these neighbours and the cell itself."""
    return tuple(sorted({*offsets, CENTER}, key=ORDER.index))


class Diagram(NamedTuple):
    """A layer of nodes for each place. Starting from the first layer's one node, the state at the
    place picks an entry: the number of a node in the next layer or, at last, the next state.

    Diagrams of one function that ask in one order are equal: equal nodes are merged, places that
    never matter are left out, and nodes are numbered in the order of their first use.
    """

    places: tuple[Cell, ...]
    layers: tuple[tuple[Node, ...], ...]

    @property
    def states(self) -> int:
        """How many states a cell can have."""
        return len(self.layers[0][0])

    def next_state(self, state_at: Callable[[Cell], int]) -> int:
        """The next state of the cell at (0, 0)."""
        entry = 0
        for place, layer in zip(self.places, self.layers, strict=True):
            entry = layer[entry][state_at(place)]
        return entry

    def entries(self) -> Iterator[int]:
        """Every node in turn, with numbers that run on from layer to layer."""
        first = 0
        for depth, layer in enumerate(self.layers, 1):
            first = first + len(layer) if depth < len(self.layers) else 0
            yield from [first + entry for node in layer for entry in node]


class Builder:
    """Collects a diagram's nodes, each after those that it leads to."""

    def __init__(self, states: int, places: Sequence[Cell]) -> None:
        self.states, self.places = states, places
        self._layers: list[dict[Node, int]] = [{} for _ in places]
        self._room = MAX_ENTRIES // states

    def add(self, depth: int, node: Node) -> int:
        """The node's number in its layer."""
        layer = self._layers[depth]
        if (number := layer.get(node)) is None:
            number = layer[node] = len(layer)
            self._room -= 1
            if self._room < 0:
                raise RuleError(f"it is too large: it compiles to over {MAX_ENTRIES:,} entries")
        return number

    def explore(
        self, start: Hashable, follow: Callable[[Any, int], Sequence[Any]], depth: int = 0
    ) -> int:
        """Adds the nodes of a rule that keeps a summary of the states seen so far.

        `follow(summary, depth)` gives a new summary for each state that the place could have; at
        the last place it gives the next states.
        """
        last = len(self.places) - 1
        known: list[dict[Any, int]] = [{} for _ in self.places]

        def visit(summary: Any, depth: int) -> int:
            entries = follow(summary, depth)
            if depth < last:
                seen = known[depth]
                entries = [
                    number if (number := seen.get(entry)) is not None
                    else seen.setdefault(entry, visit(entry, depth + 1))
                    for entry in entries
                ]  # fmt: skip
            return self.add(depth, tuple(entries))

        try:
            return visit(start, depth)
        finally:
            known.clear()  # `visit` refers to itself, so it is freed late

    def finish(self, root: int) -> Diagram:
        """The diagram that starts at this node of the first layer."""
        places, layers, used = [], [], [root]
        for place, numbers in zip(self.places, self._layers, strict=True):
            nodes = list(map(list(numbers).__getitem__, used))
            if place != self.places[-1]:
                used = list(dict.fromkeys(chain.from_iterable(nodes)))
                if place != CENTER and all(node.count(node[0]) == self.states for node in nodes):
                    continue
                renumber = {old: new for new, old in enumerate(used)}.__getitem__
                nodes = [tuple(map(renumber, node)) for node in nodes]
            places.append(place)
            layers.append(tuple(nodes))
        return Diagram(tuple(places), tuple(layers))
