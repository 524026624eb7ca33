"""Moving objects whose motion is known: back in time, or apart so that they never meet."""

from collections.abc import Iterable
from fractions import Fraction
from itertools import combinations
from math import isqrt

from pylife.analysis.identify.pipeline import analyze
from pylife.analysis.identify.result import PERIODIC_KINDS
from pylife.analysis.inputs import PatternLike, cells_and_rule
from pylife.analysis.objects import objects
from pylife.batch import evolve
from pylife.errors import ArgumentError, whole_number
from pylife.geometry import Box, Cell
from pylife.pattern import Pattern, from_tree, moved_to, tree_of, union
from pylife.rules.rule import Rule
from pylife.text import brief_number
from pylife.topology import Infinite, Topology, clipped
from pylife.world import World

Velocity = tuple[Fraction, Fraction]
GAP = 6  # empty cells between finds, for each cell of the rule's range


def earlier(pattern: Pattern, cells: Pattern, generations: int) -> Pattern:
    """These cells, under the pattern's rule and on its grid, that much before it."""
    epoch = pattern.epoch - generations
    if epoch < 0:  # a flashing background must still be in step
        epoch = epoch % 2 if pattern.rule and pattern.rule.flashes else 0
    bare = from_tree(tree_of(cells))
    return bare.replace(rule=pattern.rule, topology=pattern.topology, epoch=epoch)


def on_grid(cells: Pattern, grid: Topology) -> Pattern:
    """The cells that these stand for. Those beyond a dead edge are lost."""
    if not (box := cells.bbox) or grid.fits(box):
        return cells
    if grid.edges.wraps:
        return from_tree(grid.edges.folded(tree_of(cells)))
    return cells.crop(clipped(box, grid) or (0, 0, 0, 0))


def rewind(pattern: PatternLike, generations: int, *, rule: Rule | str | None = None) -> Pattern:
    """The pattern's ships, oscillators and still lifes, each that many generations earlier.

    It raises ArgumentError unless stepping those forward gives the pattern.
    """
    cells, rule = cells_and_rule(pattern, rule)
    generations = whole_number(generations, "the number of generations", least=0)
    cells, parts = cells.replace(rule=rule), []
    for part, period, (dx, dy) in _recurring_parts(cells, rule):
        periods, phase = divmod(-generations, period)
        parts.append((evolve(part, phase) if phase else part).shift(periods * dx, periods * dy))
    found = earlier(cells, on_grid(union(parts), cells.topology or Infinite()), generations)
    if evolve(found, generations) != cells:
        raise ArgumentError(
            f"the pattern cannot be rewound by {brief_number(generations)} generations: "
            "its objects would have collided"
        )
    return found


def _recurring_parts(cells: Pattern, rule: Rule) -> list[tuple[Pattern, int, Cell]]:
    """Each with its period and displacement. Under B0 no part stands alone."""
    if not cells:
        return []
    if rule.births_from_nothing:
        whole = analyze(cells)
        if whole.kind in PERIODIC_KINDS and whole.period:
            return [(cells, whole.period, whole.displacement or (0, 0))]
        raise ArgumentError(f"under {rule}, only a pattern that recurs as a whole can be rewound")
    try:
        parts = objects(cells.replace(topology=None))
    except ArgumentError as error:
        reason = str(error).partition(". ")[0]  # the rest is advice for going forward
        raise ArgumentError(f"only objects that recur can be rewound, and {reason}") from None
    return [(part.cells, part.period, part.displacement) for part in parts]


def laid_out(finds: Iterable[tuple[Pattern, int]], rule: Rule) -> Pattern:
    """Objects, each given with its period, side by side.

    Those of one velocity fill a square, and keep their places in it. The squares lie as if they
    had all set off from one point, so they only ever move apart.
    """
    fleets: dict[Velocity, list[Pattern]] = {}
    pitch = 0
    for cells, period in finds:
        velocity, room = _track(cells, period)
        fleets.setdefault(velocity, []).append(cells.shift(-room.x, -room.y))
        pitch = max(pitch, max(room[2:]) + GAP * rule.range)
    columns = {velocity: isqrt(len(fleet) - 1) + 1 for velocity, fleet in fleets.items()}
    age = max(
        (
            pitch * Fraction(columns[a] + columns[b], 2) / max(abs(a[0] - b[0]), abs(a[1] - b[1]))
            for a, b in combinations(fleets, 2)
        ),
        default=0,
    )
    placed = []
    for velocity, fleet in fleets.items():
        across = columns[velocity]
        x, y = (int(speed * age) - across * pitch // 2 for speed in velocity)
        placed += [
            cells.shift(x + at % across * pitch, y + at // across * pitch)
            for at, cells in enumerate(fleet)
        ]
    return moved_to(union(placed)).replace(rule=rule)


def _track(cells: Pattern, period: int) -> tuple[Velocity, Box]:
    """An object's velocity, and a box that always holds it while moving at that velocity."""
    world, boxes = World(cells, threads=1), []
    for _ in range(period + 1):
        boxes.append(world.bbox or Box(0, 0, 0, 0))
        world.step()
    room, dx, dy = boxes[0], boxes[-1].x - boxes[0].x, boxes[-1].y - boxes[0].y
    for age, (x, y, width, height) in enumerate(boxes):
        room = room.union(Box(x - dx * age // period, y - dy * age // period, width, height))
    return (Fraction(dx, period), Fraction(dy, period)), room
