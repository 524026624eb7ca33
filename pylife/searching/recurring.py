"""`search`: the still lifes, oscillators and spaceships that fit in a box."""

from __future__ import annotations

from array import array
from collections.abc import Iterable, Iterator
from itertools import product

from pylife._core.search import MAX_CELLS, MAX_PERIOD, Matrix, Searcher
from pylife.batch import evolve
from pylife.engines.settings import Settings
from pylife.errors import ArgumentError, LimitError, OutOfMemoryError, whole_number
from pylife.geometry import Box, Cell
from pylife.pattern import Pattern, from_tree, union
from pylife.progress import Clock, Progress
from pylife.rules.kinds import moved
from pylife.rules.rule import Rule
from pylife.searching import table_of
from pylife.topology import Infinite
from pylife.world import LIFE

Group = tuple[Matrix, ...]  # without the identity
Room = tuple[Box, Group]  # a box, and the symmetry that patterns have about its centre

STEPS_PER_BOX = 1000  # of progress
BYTES_PER_FIND = 200  # to remember it, while the set of them grows

_HALF_TURN, _QUARTER_TURNS = (-1, 0, 0, -1), ((0, -1, 1, 0), (0, 1, -1, 0))
_MIRRORS, _DIAGONALS = ((-1, 0, 0, 1), (1, 0, 0, -1)), ((0, 1, 1, 0), (0, -1, -1, 0))
# Catagolue's names: the ways that each symmetry can lie, and the endings that place its centre.
_FAMILIES: dict[str, tuple[list[Group], tuple[str, ...]]] = {
    "C1": ([()], ()),
    "C2": ([(_HALF_TURN,)], ("_1", "_2", "_4")),
    "C4": ([(_HALF_TURN, *_QUARTER_TURNS)], ("_1", "_4")),
    "D2_+": ([(mirror,) for mirror in _MIRRORS], ("1", "2")),
    "D2_x": ([(mirror,) for mirror in _DIAGONALS], ()),
    "D4_+": ([(_HALF_TURN, *_MIRRORS)], ("1", "2", "4")),
    "D4_x": ([(_HALF_TURN, *_DIAGONALS)], ("1", "4")),
    "D8": ([(_HALF_TURN, *_QUARTER_TURNS, *_MIRRORS, *_DIAGONALS)], ("_1", "_4")),
}
# With each name, how many cells meet at its centre, or 0 for any number.
SYMMETRIES = {
    family + ending: (groups, int(ending[-1:] or 0))
    for family, (groups, endings) in _FAMILIES.items()
    for ending in ("", *endings)
}


def search(
    size: tuple[int, int],
    period: int = 1,
    displacement: Cell = (0, 0),
    *,
    rule: Rule | str | None = None,
    symmetry: str = "C1",
    max_population: int | None = None,
    alive: Iterable[Cell] = (),
    dead: Iterable[Cell] = (),
    threads: int | None = None,
    seconds: float | None = None,
    progress: Progress | None = None,
) -> Iterator[Pattern]:
    """Every pattern of that least period and displacement, lazily and from small boxes to large.

    Its generations 0 to `period` all fit in `size`, from (0, 0). Each comes once, whatever its
    place, phase and orientation, in an order that does not depend on `threads`. `alive`, `dead`
    and `max_population` are about generation 0. It raises LimitError when `seconds` run out.
    """
    clock, rule = Clock(seconds, progress), LIFE if rule is None else Rule(rule).base
    tables = [table_of(rule, epoch) for epoch in range(1 + rule.flashes)]
    whole = Box(0, 0, *_pair(size, "the size", "(width, height)", least=1))
    period = whole_number(period, "the period", least=1)
    dx, dy = _pair(displacement, "the displacement", "(dx, dy)")
    if period > MAX_PERIOD or (whole.width + 2) * (whole.height + 2) * period > MAX_CELLS:
        raise LimitError(
            f"the search is too large: the period may be {MAX_PERIOD:,} at most, and "
            f"(width + 2) * (height + 2) * period may be {MAX_CELLS:,}"
        )
    if period % len(tables):
        raise ArgumentError(f"the background of {rule} flashes, so every period is even")
    most = MAX_CELLS if max_population is None else max_population
    most = whole_number(most, "max_population", least=0)
    settings = Settings.checked(rule, Infinite(), "auto", threads, None)
    living, given = _given_cells(whole, alive, dead)
    groups, centre = _symmetry(symmetry, rule, (dx, dy))
    rooms = _rooms_around(living, whole, groups) if given else _free_rooms(whole, groups)
    rooms = [room for room in dict.fromkeys(rooms) if _suits(room, centre)]
    if given and not rooms:
        raise ArgumentError(
            f"with given cells, the symmetry is about the centre of the box, and a {whole.size} "
            f"box has no {symmetry} symmetry: change its size"
        )
    rooms = [room for room in rooms if room[0].width > abs(dx) and room[0].height > abs(dy)]

    def finds() -> Iterator[Pattern]:
        memory, goal = settings.max_memory // 2, (period, (dx, dy), most, rule.symmetries)
        searcher, blank = Searcher(tables, *goal, settings.threads, memory), Pattern(rule=rule)
        for number, (box, group) in enumerate(rooms):
            searcher.begin(box, group, given)
            while not searcher.finished:
                done = int((number + searcher.progress) * STEPS_PER_BOX)
                clock.tick(done, len(rooms) * STEPS_PER_BOX)
                if len(searcher.seen) * BYTES_PER_FIND > memory:
                    raise OutOfMemoryError("there are too many finds to remember them all")
                new = [from_tree(tree, blank) for tree in searcher.advance()]
                _check(new, period, (dx, dy), box.width)
                yield from new

    return finds() if rooms else iter(())


def _check(finds: list[Pattern], period: int, displacement: Cell, width: int) -> None:
    """Steps them all at once, too far apart to meet."""
    pitch = width + 2 * period + 2
    row = union(found.shift(at * pitch, 0) for at, found in enumerate(finds))
    if finds and evolve(row, period, threads=1) != row.shift(*displacement):
        raise AssertionError(f"the search found cells that do not recur, among {list(row)}")


def _pair(value: tuple[int, int], what: str, form: str, least: int | None = None) -> Cell:
    try:
        first, second = value
    except (TypeError, ValueError):
        raise ArgumentError(f"{what} is {form}, not {value!r}") from None
    return whole_number(first, what, least=least), whole_number(second, what, least=least)


def _given_cells(
    whole: Box, alive: Iterable[Cell], dead: Iterable[Cell]
) -> tuple[Pattern, array[int]]:
    """The live ones, and x, y and state for all of them."""
    living, empty = Pattern(alive).live, Pattern(dead).live.crop(whole)
    for wrong, why in (
        (living - living.crop(whole), f"is outside the {whole.size} box, which starts at (0, 0)"),
        (living & empty, "is also given as dead"),
    ):
        if wrong:
            raise ArgumentError(f"the live cell {next(iter(wrong))} {why}")
    triples = ((*cell, state) for state, cells in enumerate((empty, living)) for cell in cells)
    return living, array("i", (number for triple in triples for number in triple))


def _symmetry(name: str, rule: Rule, displacement: Cell) -> tuple[list[Group], int]:
    """The ways that it can lie under this rule and motion, and its kind of centre."""
    known = next((each for each in SYMMETRIES if each.lower() == str(name).lower()), None)
    if not known:
        raise ArgumentError(f"the symmetry is one of {', '.join(SYMMETRIES)}, not {name!r}")
    groups, centre = SYMMETRIES[known]
    groups = [group for group in groups if set(group) <= set(rule.symmetries)]
    if not groups:
        raise ArgumentError(f"the rule {rule} does not keep {known} symmetry")
    keeping = {by for by in rule.symmetries if moved(displacement, by) == displacement}
    groups = [group for group in groups if set(group) <= keeping]
    if not groups:
        raise ArgumentError(f"nothing with {known} symmetry can move by {displacement}")
    return groups, centre


def _folds(group: Group) -> tuple[bool, bool]:
    """Whether it matters that the width is even, and that the height is."""
    return any(by[0] < 0 for by in group), any(by[3] < 0 for by in group)


def _needs_square(group: Group) -> bool:
    return any(by[1] for by in group)


def _suits(room: Room, centre: int) -> bool:
    (_, _, width, height), group = room
    across, down = _folds(group)
    meeting = (2 - width % 2 if across else 1) * (2 - height % 2 if down else 1)
    return centre in (0, meeting) and (width == height or not _needs_square(group))


def _steps_up_to(last: int) -> list[int]:
    """From 0. Long steps keep the sum of all the work near that of the last box."""
    steps = [last]
    while steps[-1]:
        steps.append(steps[-1] - max(steps[-1] // 5, 1))
    return steps[::-1]


def _free_rooms(whole: Box, groups: list[Group]) -> list[Room]:
    """Ever larger boxes of the whole's shape. A symmetry needs both even and odd ones."""
    rooms, short = [], min(whole.width, whole.height)
    for step, group in product(_steps_up_to(short)[1:], groups):
        sides = [step if _needs_square(group) else side * step // short for side in whole[2:]]
        choices = (
            range(max(side - folds, 1), side + 1)
            for side, folds in zip(sides, _folds(group), strict=True)
        )
        rooms += [(Box(0, 0, width, height), group) for width, height in product(*choices)]
    return rooms


def _rooms_around(living: Pattern, whole: Box, groups: list[Group]) -> list[Room]:
    """Ever wider margins around the live cells. For a symmetry, they share the whole's centre."""
    x, y, width, height = living.bbox or ((whole.width - 1) // 2, (whole.height - 1) // 2, 1, 1)
    gaps = [x, y, whole.width - x - width, whole.height - y - height]
    if any(groups):
        gaps = [min(gaps)] * 4
    rooms = []
    for step, group in product(_steps_up_to(max(gaps)), groups):
        left, top, right, bottom = (max(gap - step, 0) for gap in gaps)
        box = Box(left, top, whole.width - left - right, whole.height - top - bottom)
        rooms.append((box, group))
    return rooms
