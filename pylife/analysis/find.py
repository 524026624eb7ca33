"""Finding the copies of one pattern in another."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from operator import itemgetter

from pylife.analysis.find_target import Target, check_count, searched_cells, wrapped
from pylife.analysis.inputs import PatternLike, as_pattern
from pylife.errors import ArgumentError
from pylife.values.pattern import Pattern
from pylife.values.rule import Rule
from pylife.values.topology import Infinite
from pylife.world import LIFE, World

MOST_PHASES = 4096
MOST_CELLS_IN_PHASES = 20_000_000
LARGEST_REMEMBERED = 1000  # cells in a part whose forms are kept for the next search


def _at_origin(cells: Pattern) -> Pattern:
    x, y, _, _ = cells.bbox or (0, 0, 0, 0)
    return cells.shift(-x, -y)


def _phases(part: Pattern, rule: Rule, part_epoch: int, background: int) -> Iterator[Pattern]:
    """Those that are seen against that background, for only B0 has two."""
    plain = rule.base if part._tree.highest_state <= 1 else rule
    world, cells_seen = World(part.replace(epoch=part_epoch), plain, Infinite()), 0
    for generation in world.generations(MOST_PHASES):
        phase = _at_origin(generation.cells)
        if cells_seen and phase == part and world.background == rule.background(part_epoch):
            return
        cells_seen += phase.population
        if not phase or cells_seen > MOST_CELLS_IN_PHASES:
            break
        if world.background == background:
            yield phase
    raise ArgumentError(
        "phases=True needs a still life, an oscillator or a spaceship, but under "
        f"{rule} this part has not come back by generation {world.epoch - part_epoch:,}"
    )


def _targets(
    part: Pattern, run: tuple[Rule, int, int] | None, orientations: bool, isolated: bool
) -> list[Target]:
    """Each distinct form of a part at the origin. With `run`, those of every phase."""
    forms = list(_phases(part, *run)) if run else [part]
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
    whole, part = as_pattern(pattern), _at_origin(as_pattern(part, "the part"))
    rule = whole.rule or part.rule or LIFE
    run = (rule, part.epoch % 2, rule.background(whole.epoch)) if phases and part else None
    make = _remembered_targets if part.population <= LARGEST_REMEMBERED else _targets
    cells = searched_cells(whole, part)
    found = [(one, one.shifts_in(cells)) for one in make(part, run, orientations, isolated)]
    check_count(sum(shifts.population for _, shifts in found))
    places = [(y, x, target.cells._tree) for target, shifts in found if shifts for x, y in shifts]
    places.sort(key=itemgetter(0, 1))
    model = part.replace(rule=whole.rule or part.rule, topology=whole.topology, epoch=whole.epoch)
    return [model._with(wrapped(tree.moved(x, y), whole)) for y, x, tree in places]
