"""Some generations of a rule as clauses, for the SAT solver.

Variables are numbered from 1, and a negative number is a variable's opposite. A count is written
in unary: its nth variable says that it is at least n.
"""

from array import array
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import count, islice, product
from operator import itemgetter
from typing import Any

from pylife._core.threads import Call
from pylife.errors import LifeError
from pylife.geometry import Cell
from pylife.rules.notation import truth_tables
from pylife.searching import BLOCKS

Count = tuple[int, ...]
Layer = Mapping[Cell, int]  # each cell's variable in one generation; other cells are dead
Template = Callable[[Sequence[int]], tuple[int, ...]]

TRUE, FALSE = 1, -1
CENTRE = 4
BYTES_PER_LITERAL = 24  # in the solver, with its watches and lists of occurrences
LITERALS_AT_ONCE = 1 << 18  # what the solver takes in within some 20 ms
# Keep to one order of guessing, and to the values of the best try so far: both suit a formula in
# which each cell matters only to those around it.
SOLVER_OPTIONS = {"branchstr": "vsids", "target": "2"}
# In a large formula most regions are solved at any moment, and starting again would undo them all.
LARGE_CELLS, LARGE_OPTIONS = 4000, {"restart": "0", "rephase": "0", "schedsimp": "0", "sls": "0"}


def solver_class() -> Any:
    try:
        from pycryptosat import Solver
    except ImportError:
        raise LifeError(
            'finding a parent needs the search extra: pip install ".[search]", '
            "on Python 3.13 or older"
        ) from None
    return Solver


def _template(sizes: Sequence[int], function: Callable[..., int], outputs: int) -> Template:
    """Clauses that make a count equal a function of counts which go up to `sizes`.

    There is one for each largest box of inputs in which an output is settled, so the solver sees
    whatever follows without a guess. They are picked from 0, the inputs, the outputs, and then the
    opposites of those backwards. Each ends in 0.
    """
    points = list(product(*(range(size + 1) for size in sizes)))
    boxes: dict[tuple[Cell, ...], int] = {(): (1 << len(points)) - 1}  # with their points, as bits
    for axis, size in enumerate(sizes):
        spans = {
            (low, high): sum((low <= point[axis] <= high) << at for at, point in enumerate(points))
            for high in range(size + 1)
            for low in range(high + 1)
        }
        boxes = {(*box, span): bits & spans[span] for box, bits in boxes.items() for span in spans}
    results, picks = [function(*point) for point in points], []
    for level, sign in product(range(1, outputs + 1), (1, -1)):
        wrong = sum(((result >= level) != (sign > 0)) << at for at, result in enumerate(results))
        settled = {box: None for box, bits in boxes.items() if not bits & wrong}
        for box in settled:
            wider = (
                (*box[:axis], span, *box[axis + 1 :])
                for axis, (low, high) in enumerate(box)
                for span in ((low - 1, high), (low, high + 1))
            )
            if settled.keys().isdisjoint(wider):
                before = 0
                for (low, high), size in zip(box, sizes, strict=True):
                    picks += [-before - low] * (low > 0) + [before + high + 1] * (high < size)
                    before += size
                picks += sign * (before + level), 0
    return itemgetter(*picks)


@lru_cache(maxsize=64)
def _adder(sizes: tuple[int, ...], outputs: int) -> Template:
    return _template(sizes, lambda *parts: sum(parts), outputs)


class Transition:
    """A table as clauses. If counts alone decide, cells share the counts of rows and their sums."""

    def __init__(self, table: int) -> None:
        lives = [table >> block & 1 for block in range(BLOCKS)]
        used = {(0, 0), *truth_tables.offsets_that_matter(table)}
        mask = truth_tables.block(used)
        keys = [(at >> CENTRE & 1, (at & mask).bit_count()) for at in range(BLOCKS)]
        by_total = dict(zip(keys, lives, strict=True))  # a total includes the centre
        self.counts = [by_total[key] for key in keys] == lives
        self.rows = [[dx for dx in (-1, 0, 1) if (dx, dy) in used] for dy in (-1, 0, 1)]
        if self.counts:

            def next_state(pair: int, row: int, centre: int) -> int:
                return by_total[centre, min(max(pair + row, centre), len(used) - 1 + centre)]

            changes = (
                total
                for total, centre in product(range(1, 10), (0, 1))
                if next_state(total, 0, centre) != next_state(total - 1, 0, centre)
            )
            self.most = min(max(changes, default=1), 6)  # two rows' larger totals are all alike
            self.template = _template((self.most, 3, 1), next_state, 1)
        else:
            self.template = _template(
                [1] * 9, lambda *cells: lives[sum(cell << at for at, cell in enumerate(cells))], 1
            )
        literals = len(self.template(range(32))) + 150 * self.counts
        self.bytes_per_cell = literals * BYTES_PER_LITERAL


transition_of = lru_cache(maxsize=8)(Transition)


class Formula:
    """A solver and its clauses. `tick` is called many times a second, and may raise."""

    def __init__(self, tick: Callable[[], None], cells: int, seed: int | None) -> None:
        """A seed is for local search, which finds sparse solutions but is no help in a proof."""
        options = SOLVER_OPTIONS | (LARGE_OPTIONS if cells > LARGE_CELLS else {})
        options |= {"sls": "0"} if seed is None else {"seed": str(seed)}
        self._solver = solver_class()(options=options)
        self._tick = tick
        self._variables = count(-2, -1)  # the solver guesses true first, so this makes that dead
        self._literals = array("i", [TRUE, 0])
        self._sums: dict[tuple[Count, ...], Count] = {}
        self._model: Sequence[bool | None] = ()

    def layer(self, cells: Iterable[Cell]) -> dict[Cell, int]:
        """A new variable for each cell."""
        return dict(zip(cells, self._variables, strict=False))

    def add(self, literals: Iterable[int]) -> None:
        """Clauses, each ended by 0."""
        self._literals.extend(literals)
        if len(self._literals) > LITERALS_AT_ONCE:
            self._flush()

    def _flush(self) -> None:
        if self._literals:
            self._solver.add_clauses(self._literals)
        self._literals = array("i")
        self._tick()

    def _apply(self, template: Template, *variables: int) -> None:
        self.add(template((0, *variables, *[-each for each in variables[::-1]])))

    def _sum(self, parts: tuple[Count, ...], most: int) -> Count:
        if len(parts) < 2:
            return parts[0][:most] if parts else ()
        if not (total := self._sums.get(parts)):
            inputs = sum(parts, ())
            total = self._sums[parts] = tuple(islice(self._variables, min(len(inputs), most)))
            self._apply(_adder(tuple(map(len, parts)), len(total)), *inputs, *total)
        return total

    def step(self, rule: Transition, before: Layer, after: Layer, cells: Iterable[Cell]) -> None:
        """Makes these cells of `after` follow from `before`."""
        self._sums.clear()
        for x, y in cells:
            following = after.get((x, y), FALSE)
            if not rule.counts:
                block = [before.get((x + dx, y + dy), FALSE) for dx, dy in truth_tables.OFFSETS]
                self._apply(rule.template, *block, following)
                continue
            rows = [
                self._sum(tuple([(v,) for dx in row if (v := before.get((x + dx, y + dy)))]), 3)
                for dy, row in enumerate(rule.rows, -1)
            ]
            alone = rows.pop(2 if y % 2 else 0)  # so that the next row has the same two left
            pair = self._sum(tuple(filter(None, rows)), rule.most)
            pair, alone = (*pair, *[FALSE] * 6)[: rule.most], (*alone, FALSE, FALSE, FALSE)[:3]
            self._apply(rule.template, *pair, *alone, before.get((x, y), FALSE), following)

    def solve(self, conflicts: int) -> bool | None:
        """Whether there is a solution; None if it cannot tell within so many conflicts."""
        self.add([next(self._variables), 0])  # so that the model has those in no clause too
        self._flush()
        call = Call(lambda: self._solver.solve(confl_limit=conflicts)).start()
        solved, self._model = call.result(self._tick)
        return None if solved is None else bool(solved)

    def live_cells(self, layer: Layer) -> list[Cell]:
        """In the solution that was just found."""
        return [cell for cell, variable in layer.items() if not self._model[-variable]]
