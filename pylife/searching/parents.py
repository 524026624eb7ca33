"""`parent`: a pattern that becomes a given one, found by a SAT solver.

One formula holds every parent that there could be, so only it can prove that there is none. It
takes turns with attempts that allow cells only near the pattern's own. Those are often far quicker,
and what they find is sparse.
"""

from collections.abc import Iterator, Sequence

from pylife.analysis.inputs import PatternLike, cells_and_rule
from pylife.errors import GridError, LimitError, whole_number
from pylife.geometry import Box
from pylife.pattern import Pattern, from_tree, tree_of
from pylife.progress import Clock, Progress
from pylife.rules.rule import Rule
from pylife.searching import table_of
from pylife.searching.formula import TRUE, Formula, Layer, solver_class, transition_of
from pylife.searching.moving import earlier, on_grid
from pylife.soups import soup
from pylife.text import brief_number
from pylife.topology import Graph, Topology
from pylife.world import World

Reaches = tuple[int, ...]  # how far cells may be from the goal's, in each generation before it
Stage = list[Reaches]  # ways to go back by the same number of generations, the sparsest first

MOST_GENERATIONS, MOST_CELLS = 1000, 250_000
FORMULAS_AT_ONCE = 3  # the whole one, an attempt, and one that is being freed
FIRST_CONFLICTS, CONFLICTS_PER_CELL = 2000, 4  # a formula's first budget, for each generation
WHOLE_SHARE = 4  # budgets in each round, for the formula that never starts afresh
CONFLICTS_AT_ONCE = 10_000  # what a solver goes on with after Ctrl-C


def usual_margin(generations: int) -> int:
    return 2 * generations + 1


def parent(
    pattern: PatternLike,
    generations: int = 1,
    *,
    rule: Rule | str | None = None,
    topology: Topology | None = None,
    margin: int | None = None,
    exact: bool = True,
    seconds: float | None = None,
    progress: Progress | None = None,
) -> Pattern | None:
    """A pattern that becomes this one after so many generations; None if there is provably none.

    On the plane it lies within `margin` cells of the pattern's box, 2 * generations + 1 unless
    given. With `exact=False` only the cells in that box must match, so None for one generation
    proves a Garden of Eden. It raises LimitError when `seconds` run out.
    """
    clock = Clock(seconds, progress)
    cells, rule = cells_and_rule(pattern, rule)
    generations = whole_number(generations, "the number of generations", least=0)
    margin = usual_margin(generations) if margin is None else margin
    margin = whole_number(margin, "the margin", least=0)
    memory = pattern.max_memory if isinstance(pattern, World) else None
    world = World(cells, rule, topology, max_memory=memory)
    if isinstance(world.topology, Graph):
        raise GridError("a parent can be found on the plane or on a grid, but not on a Graph")
    table_of(rule)  # refuses a rule that has none
    solver_class()
    if not generations:
        return world.cells
    task = _Task(world, generations, margin, exact, clock)
    if (found := task.solve()) is None:
        return None
    found = earlier(world.cells, found, generations)
    check = World(found)
    check.step(generations)
    if (check.cells if exact else check.cells.crop(task.box)) != cells:
        raise AssertionError(f"the solver found {list(found)}, which is wrong")
    return found


def _grown(cells: Pattern, reach: int) -> Pattern:
    for _ in range(reach):
        cells |= cells.shift(1, 0) | cells.shift(-1, 0)
        cells |= cells.shift(0, 1) | cells.shift(0, -1)
    return cells


def _attempts(generations: int) -> Iterator[list[Stage]]:
    """Each goes back in stages, from the pattern. A sparse parent is likelier to have a parent.

    What is spare must die, which it does from the outside in, so earlier generations reach further.
    """

    def cone(length: int, last: int, slope: int) -> Stage:
        return [tuple(last + slope * left for left in reversed(range(length)))]

    sparse: Stage = [(1,), (2,)]
    final: Stage = [(1,), (2,), (3,)]
    yield [sparse] * (generations - 1) + [final]
    if generations > 2:
        yield [cone(generations - 1, 1, 1), final]
        yield [sparse] * (generations - 2) + [cone(2, 2, 2)]
        yield [cone(generations - 1, 2, 1), final]
    if generations > 1:
        yield [cone(generations, 2, 2)]


class _Task:
    """Generation 0 is the parent, and the last is the pattern."""

    def __init__(
        self, world: World, generations: int, margin: int, exact: bool, clock: Clock
    ) -> None:
        self._goal = from_tree(tree_of(world.cells))
        self._rule, self._grid = world.rule, world.topology
        self._generations, self._exact, self._clock = generations, exact, clock
        self._spent = self._allowed = 0  # conflicts
        self.box = self._goal.bbox or Box(0, 0, 0, 0)
        if generations > MOST_GENERATIONS:
            raise LimitError(
                f"a parent can be sought {MOST_GENERATIONS:,} generations back at most"
            )
        # A parent's cells may spread before they die, but only those near the box can affect it.
        self._boxes = [
            self._around(margin + age if exact else min(margin + age, generations - age))
            for age in range(generations)
        ]
        start = None if self._grid.box else world.epoch - generations
        self._transitions = [
            transition_of(table_of(self._rule, None if start is None else (start + age) % 2))
            for age in range(generations)
        ]
        cells = sum((box.width + 2) * (box.height + 2) for box in self._boxes)
        cost = FORMULAS_AT_ONCE * max(each.bytes_per_cell for each in self._transitions)
        if cells > (most := min(MOST_CELLS, world.max_memory // cost)):
            why = "is the limit" if most == MOST_CELLS else "fit in the memory allowed"
            raise LimitError(
                f"the search is too large: it has {brief_number(cells)} unknown cells over all its "
                f"generations, and {most:,} {why}"
            )

    def _around(self, margin: int) -> Box:
        """The goal's box and a margin; across a finite side, the whole grid."""
        box, grid = self.box, self._grid
        x, width = (0, grid.width) if grid.width else (box.x - margin, box.width + 2 * margin)
        y, height = (0, grid.height) if grid.height else (box.y - margin, box.height + 2 * margin)
        return Box(x, y, width, height)

    def _tick(self) -> None:
        self._clock.tick(self._spent, max(self._allowed, 1))

    def solve(self) -> Pattern | None:
        """The budget of each round's attempts is half as large again as the last's."""
        whole, attempts = None, list(_attempts(self._generations))
        budget = FIRST_CONFLICTS + CONFLICTS_PER_CELL * self._goal.population
        budget *= self._generations
        afterwards = None
        if not self._exact and self._generations == 1:  # a proof is likely, so that comes first
            afterwards = attempts.pop()
        seed = 0
        while True:
            self._allowed = self._spent + budget * (
                WHOLE_SHARE + sum(len(stage) for each in attempts for stage in each)
            )
            for stages in attempts[:]:
                solved, found = self._attempt(stages, budget, seed)
                if solved:
                    return found
                if solved is False:
                    attempts.remove(stages)
            zones = map(_filled, self._boxes)
            whole = whole or self._formula(self._goal, self._generations, list(zones), None)
            solved, found = self._run(*whole, budget * WHOLE_SHARE)
            if solved and afterwards:
                sparser, other = self._attempt(afterwards, budget, seed)
                found = min(found, other, key=len) if sparser else found
            if solved is not None:
                return found if solved else None
            budget, seed = budget + budget // 2, seed + 1

    def _attempt(self, stages: list[Stage], budget: int, seed: int) -> tuple[bool | None, Pattern]:
        """Whether it works, or None if another seed or budget may tell; and what it found."""
        goal, end, hopeless = self._goal, self._generations, True
        for stage in stages:
            boxes = self._boxes[end - len(stage[0]) : end]
            for reaches in stage:
                pairs = zip(reaches, boxes, strict=True)
                zones = [self._near(goal, reach).crop(box) for reach, box in pairs]
                solved, found = self._run(*self._formula(goal, end, zones, seed), budget)
                hopeless &= solved is False
                if solved:
                    break
            else:
                return False if hopeless else None, goal
            goal, end = found, end - len(boxes)
        return True, goal

    def _near(self, cells: Pattern, reach: int) -> Pattern:
        """The cells of the grid that are within reach of these."""
        return on_grid(_grown(cells, reach), self._grid)

    def _formula(
        self, goal: Pattern, end: int, zones: Sequence[Pattern], seed: int | None
    ) -> tuple[Formula, Layer]:
        """Makes the zones' cells become `goal` at generation `end`; with their first layer."""
        formula, grid = Formula(self._tick, len(zones[0]), seed), self._grid
        layers = [*map(formula.layer, zones), dict.fromkeys(goal, TRUE)]
        for at, (zone, following) in enumerate(zip(zones, [*zones[1:], goal], strict=True)):
            age, before = end - len(zones) + at, dict(layers[at])
            checked = self._near(zone, 1) | following
            if grid.box and self._rule.births_from_nothing:
                checked = _filled(grid.box)
            if not self._exact:
                left = self._generations - age - 1
                checked = checked.crop(self._around(left) if left else self.box)
            if grid.edges.wraps:
                outside = _grown(checked, 1) - checked
                homes = ((cell, grid.locate(*cell)) for cell in outside)
                before |= {cell: before[home] for cell, home in homes if home and home in before}
            formula.step(self._transitions[age], before, layers[at + 1], checked)
        return formula, layers[0]

    def _run(self, formula: Formula, first: Layer, budget: int) -> tuple[bool | None, Pattern]:
        solved = None
        while solved is None and budget:
            conflicts = min(budget, CONFLICTS_AT_ONCE)
            solved = formula.solve(conflicts)
            budget, self._spent = budget - conflicts, self._spent + conflicts
        return solved, Pattern(formula.live_cells(first) if solved else ())


def _filled(box: Box) -> Pattern:
    return soup(box.width, box.height, 1, 0).shift(box.x, box.y) if all(box[2:]) else Pattern()
