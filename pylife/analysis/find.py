"""Finding, and replacing, the copies of one pattern in another."""

from functools import lru_cache
from itertools import product
from operator import itemgetter

from pylife._core.tree import MIN_LEVEL, WIDEST_TO_MATCH, Tree, matching_shifts
from pylife.analysis.inputs import PatternLike, as_pattern
from pylife.errors import ArgumentError, GridError, LimitError
from pylife.geometry import Box
from pylife.pattern import TURNS, Pattern, from_tree, moved_to, tree_of, union
from pylife.rules.rule import Rule
from pylife.text import brief_number
from pylife.topology import Infinite, Torus
from pylife.world import LIFE, World

MOST_FOUND = 5_000_000


class Target:
    """Cells to look for, as they lie. If `isolated`, no other cell may touch them."""

    def __init__(self, cells: Pattern, isolated: bool) -> None:
        if not (box := cells.bbox):
            raise ArgumentError("the pattern to look for has no cells")
        self.cells, self.box = cells, box
        mask = tree_of(cells)
        for dx, dy in ((1, 0), (-1, 0), (0, 1), (0, -1)) if isolated else ():
            mask = mask.combined(mask.moved(dx, dy), "OR")
        self._mask = mask
        # C matches one window. Of a larger pattern, that is the one under its first cell.
        self._fits = max(box[2:]) + 2 <= WIDEST_TO_MATCH
        top_row = cells.crop((box.x, box.y, box.width, 1)).bbox or box
        left = box.x - 1 if self._fits else max(top_row.x - WIDEST_TO_MATCH // 2, box.x - 1)
        self._windows = [tree.window(left, box.y - 1, MIN_LEVEL) for tree in (tree_of(cells), mask)]

    def shifts_in(self, whole: Pattern) -> Pattern:
        """A cell (dx, dy) for each shift that takes these cells to a copy of them."""
        grid = whole.topology
        if grid is None or not grid.edges.wraps:
            return self._shifts_on_plane(tree_of(whole))
        if not isinstance(grid, Torus):
            raise GridError(
                f"copies are found across the edges of a torus, but not of a {grid}: if the edges "
                "do not matter, give it pattern.replace(topology=None)"
            )
        if not (seen := whole.bbox):
            return Pattern()
        # A copy counts where the corner of its box is on the grid.
        _, _, width, height = self.box
        x, across = (0, grid.width) if grid.width else (seen.x - width, seen.width + width)
        y, down = (0, grid.height) if grid.height else (seen.y - height, seen.height + height)
        if width > across or height > down:
            return Pattern()
        tiled = union(whole.shift(dx, dy) for dx, dy in _images(grid))
        near = tiled.crop((x - 1, y - 1, across + width + 1, down + height + 1))
        shifts = self._shifts_on_plane(tree_of(near))
        return shifts.crop((x - self.box.x, y - self.box.y, across, down))

    def _shifts_on_plane(self, whole: Tree) -> Pattern:
        shifts = from_tree(matching_shifts(whole, *self._windows))
        if self._fits:
            return shifts
        check_count(shifts.population)
        return Pattern(
            shift
            for shift in shifts
            if whole.combined(self._mask.moved(*shift), "AND").same_cells(
                tree_of(self.cells).moved(*shift)
            )
        )


def _images(torus: Torus) -> set[tuple[int, int]]:
    """The shifts to the copies of a torus that lie around it."""
    width, height = torus.width or 0, torus.height or 0
    shifts = set()
    for x, y in product((-1, 0, width, 2 * width), (-1, 0, height, 2 * height)):
        u, v = torus.locate(x, y) or (x, y)
        shifts.add((x - u, y - v))
    return shifts


def check_count(count: int) -> None:
    """Refuses more places than can be taken one by one."""
    if count > MOST_FOUND:
        raise LimitError(
            f"there are {brief_number(count)} places to list, and the limit is {MOST_FOUND:,}: "
            "crop the pattern first"
        )


def searched_cells(whole: Pattern, part: Pattern) -> Pattern:
    """Under History and Super, a part without marks is looked for among the live cells."""
    marked = whole.rule and whole.rule.base != whole.rule
    return whole.live if marked and tree_of(part).highest_state <= 1 else whole


def wrapped(cells: Tree, whole: Pattern) -> Tree:
    """The cells, brought round the edges of the whole's grid if those are joined."""
    grid = whole.topology
    return (
        grid.edges.folded(cells)
        if grid and grid.edges.wraps and not grid.fits(cells.bounds)
        else cells
    )


MOST_PHASES = 4096
MOST_CELLS_IN_PHASES = 20_000_000
LARGEST_REMEMBERED = 1000  # cells in a part whose forms are kept for the next search


def _phases(part: Pattern, rule: Rule, part_epoch: int, background: int) -> list[Pattern]:
    """Those that are seen against that background, for only B0 has two."""
    plain = rule.base if tree_of(part).highest_state <= 1 else rule
    world, phases = World(part.replace(epoch=part_epoch), plain, Infinite()), list[Pattern]()
    for generation in world.generations(MOST_PHASES, until_settled=True):
        if world.background == background:
            phases.append(moved_to(generation.cells))
        if len(phases) * generation.population > MOST_CELLS_IN_PHASES:
            break
    if (cycle := world.watch()) and not cycle.dead and cycle.since == part_epoch:
        return phases
    raise ArgumentError(
        "phases=True needs a still life, an oscillator or a spaceship, but under "
        f"{rule} this part has not come back by generation {world.epoch - part_epoch:,}"
    )


def _targets(
    part: Pattern, run: tuple[Rule, int, int] | None, orientations: bool, isolated: bool
) -> list[Target]:
    """Each distinct form of a part at the origin. With `run`, those of every phase."""
    forms = _phases(part, *run) if run else [part]
    if orientations:
        forms = [turned for form in forms for turned in form.orientations()]
    return [Target(form, isolated) for form in dict.fromkeys(forms)]


_remembered_targets = lru_cache(maxsize=16)(_targets)


def find(
    pattern: PatternLike,
    part: PatternLike,
    *,
    orientations: bool = False,
    phases: bool = False,
    isolated: bool = True,
) -> list[Pattern]:
    """Each copy of `part` in `pattern`, where it lies, in the reading order of their boxes.

    With `orientations` a copy may be turned or mirrored, and with `phases` it may be any phase of
    the part, under the pattern's rule. An `isolated` copy has no other cell touching it.
    """
    whole, part = as_pattern(pattern), moved_to(as_pattern(part, "the part"))
    rule = whole.rule or part.rule or LIFE
    run = (rule, part.epoch % 2, rule.background(whole.epoch)) if phases and part else None
    make = _remembered_targets if part.population <= LARGEST_REMEMBERED else _targets
    cells = searched_cells(whole, part)
    found = [(one, one.shifts_in(cells)) for one in make(part, run, orientations, isolated)]
    check_count(sum(shifts.population for _, shifts in found))
    places = [
        (y, x, tree_of(target.cells)) for target, shifts in found if shifts for x, y in shifts
    ]
    places.sort(key=itemgetter(0, 1))
    model = part.replace(rule=whole.rule or part.rule, topology=whole.topology, epoch=whole.epoch)
    return [from_tree(wrapped(tree.moved(x, y), whole), model) for y, x, tree in places]


Way = tuple[bool, bool, bool]  # transpose, mirror x, mirror y

# A symmetric pattern fits in several ways, and the first is taken: unturned, else unmirrored.
_WAYS = (*TURNS, *((transpose, not x, y) for transpose, x, y in TURNS))


def _turned(cells: Pattern, way: Way) -> Pattern:
    """Turned about the origin, so that two patterns keep their places beside each other."""
    box, (transpose, mirror_x, mirror_y) = cells.bbox or Box(0, 0, 0, 0), way
    image = Box(box.y, box.x, box.height, box.width) if transpose else box
    x, y = -image.right if mirror_x else image.x, -image.bottom if mirror_y else image.y
    return from_tree(tree_of(cells).oriented(*way), cells).shift(x - box.x, y - box.y)


def _copies(cells: Pattern, shifts: Pattern) -> Pattern:
    """The cells at every shift. Moving the shifts to every cell is the same, and may be less."""
    if tree_of(cells).highest_state <= 1 and cells.population < shifts.population:
        cells, shifts = shifts, cells
    check_count(shifts.population)
    return union(cells.shift(x, y) for x, y in shifts)


def substitute(
    pattern: PatternLike,
    old: PatternLike,
    new: PatternLike,
    *,
    orientations: bool = False,
    isolated: bool = True,
) -> Pattern:
    """The pattern with every copy of `old` that `find` finds taken out, and `new` put in.

    `new` is moved and turned just as `old` was, so it lies beside each copy's place as it lies
    beside `old`. An empty `new` deletes.
    """
    whole, old = as_pattern(pattern), as_pattern(old, "the old part")
    new, cells = as_pattern(new, "the new part"), searched_cells(whole, old)
    forms: dict[Pattern, tuple[Pattern, Pattern]] = {}
    for way in _WAYS if orientations else _WAYS[:1]:
        form = _turned(old, way)
        forms.setdefault(moved_to(form), (form, _turned(new, way)))
    removed, added = [], []
    for form, replacement in forms.values():
        shifts = Target(form, isolated).shifts_in(cells)
        removed.append(_copies(form, shifts))
        added.append(_copies(replacement, shifts))
    taken, put = (
        from_tree(wrapped(tree_of(union(parts)), whole), whole) for parts in (removed, added)
    )
    if whole.topology:
        whole.topology.check_fits(put.bbox)
    return from_tree(tree_of(put | (whole - taken)), whole)
