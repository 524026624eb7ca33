"""The engine for `Graph`, the only one written in Python: its neighbours come from Python."""

from collections.abc import Callable, Iterable
from functools import cache

from pylife._core.engine import Engine
from pylife._core.tree import Tree
from pylife.errors import GridError
from pylife.geometry import Cell, as_cell
from pylife.pattern import Pattern, from_tree, tree_of
from pylife.rules.rule import Rule
from pylife.topology import Graph


def related_cells(relation: Callable[[Cell], Iterable[Cell]], cell: Cell) -> list[Cell]:
    """What one of a Graph's functions gives for a cell, checked."""
    cells = relation(cell)
    if not isinstance(cells, Iterable):
        raise GridError(f"a Graph's function must return cells, but for {cell} it gave {cells!r}")
    return list(map(as_cell, cells))


class GraphEngine(Engine):
    """A dict of the cells that are not dead."""

    name = "graph"

    def __init__(self, cells: Tree, epoch: int, rule: Rule, graph: Graph) -> None:
        self._rule, self._graph = rule, graph
        # One value, so that Ctrl-C cannot part the cells from their epoch.
        self._present = epoch, dict(from_tree(cells).items())

    @property
    def epoch(self) -> int:
        return self._present[0]

    @property
    def _states(self) -> dict[Cell, int]:
        return self._present[1]

    def advance(self, generations: int, seconds: float = 0) -> None:
        if not generations:
            return
        epoch, states = self._present
        neighbors = cache(lambda cell: related_cells(self._graph.neighbors, cell))
        live = {cell for cell, state in states.items() if state == 1}
        candidates = set(states).union(*(self._influenced(cell, neighbors) for cell in live))
        following = {}
        for cell in candidates:
            alive = [neighbor in live for neighbor in neighbors(cell)]
            if state := self._rule.next_state(states.get(cell, 0), alive):
                following[cell] = state
        self._present = epoch + 1, following

    def _influenced(self, cell: Cell, neighbors: Callable[[Cell], list[Cell]]) -> list[Cell]:
        if self._graph.influenced:
            return related_cells(self._graph.influenced, cell)
        for other in neighbors(cell):
            if cell not in neighbors(other):
                raise GridError(
                    f"{cell} counts {other}, but {other} does not count {cell}: "
                    "an asymmetric Graph needs influenced=, the inverse of its neighbours"
                )
        return neighbors(cell)

    @property
    def population(self) -> int:
        return len(self._states)

    def state_at(self, x: int, y: int) -> int:
        return self._states.get((x, y), 0)

    def set_state(self, x: int, y: int, state: int) -> None:
        if state:
            self._states[x, y] = state
        else:
            self._states.pop((x, y), None)

    def snapshot(self) -> Tree:
        return tree_of(Pattern(self._states))
