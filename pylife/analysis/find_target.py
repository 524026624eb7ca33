"""Where one pattern, as it lies, occurs in another. `find` and `substitute` are built on it."""

from __future__ import annotations

from itertools import product

from pylife._core.find import WIDEST_TO_MATCH, matching_shifts
from pylife._core.tree import MIN_LEVEL, Tree
from pylife.analysis.union import union
from pylife.errors import ArgumentError, GridError, LimitError
from pylife.text import brief_number
from pylife.values.pattern import Pattern
from pylife.values.topology import Torus

MOST_FOUND = 5_000_000


class Target:
    """Cells to look for, as they lie. If `isolated`, no other cell may touch them."""

    def __init__(self, cells: Pattern, isolated: bool) -> None:
        if not (box := cells.bbox):
            raise ArgumentError("the pattern to look for has no cells")
        self.cells, self.box = cells, box
        mask = cells._tree
        for dx, dy in ((1, 0), (-1, 0), (0, 1), (0, -1)) if isolated else ():
            mask = mask.combined(mask.moved(dx, dy), "OR")
        self._mask = mask
        # C matches one window. Of a larger pattern, that is the one under its first cell.
        self._fits = max(box[2:]) + 2 <= WIDEST_TO_MATCH
        top_row = cells.crop((box.x, box.y, box.width, 1)).bbox or box
        left = box.x - 1 if self._fits else max(top_row.x - WIDEST_TO_MATCH // 2, box.x - 1)
        self._windows = [tree.window(left, box.y - 1, MIN_LEVEL) for tree in (cells._tree, mask)]

    def shifts_in(self, whole: Pattern) -> Pattern:
        """A cell (dx, dy) for each shift that takes these cells to a copy of them."""
        grid = whole.topology
        if grid is None or not grid.edges.wraps:
            return self._shifts_on_plane(whole._tree)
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
        shifts = self._shifts_on_plane(near._tree)
        return shifts.crop((x - self.box.x, y - self.box.y, across, down))

    def _shifts_on_plane(self, whole: Tree) -> Pattern:
        shifts = Pattern._of(matching_shifts(whole, *self._windows))
        if self._fits:
            return shifts
        check_count(shifts.population)
        return Pattern(
            shift
            for shift in shifts
            if whole.combined(self._mask.moved(*shift), "AND").same_cells(
                self.cells._tree.moved(*shift)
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
    return whole.live if marked and part._tree.highest_state <= 1 else whole


def wrapped(cells: Tree, whole: Pattern) -> Tree:
    """The cells, brought round the edges of the whole's grid if those are joined."""
    grid = whole.topology
    return (
        grid.edges.folded(cells)
        if grid and grid.edges.wraps and not grid.fits(cells.bounds)
        else cells
    )
