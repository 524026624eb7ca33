"""Replacing every copy of one pattern with another."""

from __future__ import annotations

from pylife.analysis.find_target import Target, check_count, searched_cells, wrapped
from pylife.analysis.inputs import PatternLike, as_pattern
from pylife.analysis.union import union
from pylife.values.geometry import Box
from pylife.values.orientations import TURNS
from pylife.values.pattern import Pattern

Way = tuple[bool, bool, bool]  # transpose, mirror x, mirror y

# A symmetric pattern fits in several ways, and the first is taken: unturned, else unmirrored.
_WAYS = (*TURNS, *((transpose, not x, y) for transpose, x, y in TURNS))


def _turned(cells: Pattern, way: Way) -> Pattern:
    """Turned about the origin, so that two patterns keep their places beside each other."""
    box, (transpose, mirror_x, mirror_y) = cells.bbox or Box(0, 0, 0, 0), way
    image = Box(box.y, box.x, box.height, box.width) if transpose else box
    x, y = -image.right if mirror_x else image.x, -image.bottom if mirror_y else image.y
    return cells._with(cells._tree.oriented(*way)).shift(x - box.x, y - box.y)


def _copies(cells: Pattern, shifts: Pattern) -> Pattern:
    """The cells at every shift. Moving the shifts to every cell is the same, and may be less."""
    if cells._tree.highest_state <= 1 and cells.population < shifts.population:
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
        x, y, _, _ = form.bbox or (0, 0, 0, 0)
        forms.setdefault(form.shift(-x, -y), (form, _turned(new, way)))
    removed, added = [], []
    for form, replacement in forms.values():
        shifts = Target(form, isolated).shifts_in(cells)
        removed.append(_copies(form, shifts))
        added.append(_copies(replacement, shifts))
    taken, put = (whole._with(wrapped(union(parts)._tree, whole)) for parts in (removed, added))
    if whole.topology:
        whole.topology.check_fits(put.bbox)
    return whole._with((put | (whole - taken))._tree)
