"""Following a pattern as it moves and grows."""

from collections.abc import Sequence

from pylife.drawable import Drawable
from pylife.geometry import Box, View
from pylife.old_pickles import public

Size = tuple[int, int]


def _distance(width: int, height: int, sizes: Sequence[Size]) -> int:
    """The number of the first size that holds so many cells; past the last, each more is a zoom."""
    for number, size in enumerate(sizes):
        if width <= size[0] and height <= size[1]:
            return number
    return len(sizes) - 1 + View.fitting(Box(0, 0, width, height), *sizes[-1]).zoom


def _start(start: int, length: int, room: int, earlier: int | None) -> int:
    """Where a view begins along one axis. What ran out of it gets the whole way to run again."""
    spare = room - length
    if earlier is not None and length <= room // 2:
        if start < earlier:
            return start - spare + spare // 8
        if start + length > earlier + room:
            return start - spare // 8
    return start - spare // 2


@public
class Camera:
    """Holds its view still while the pattern is well framed, so that motion shows as motion."""

    def __init__(self) -> None:
        self._view: View | None = None
        self._sizes: Sequence[Size] = ()
        self._distance = 0

    def show(self, cells: Drawable, width: int, height: int) -> View:
        """The whole grid in at most that many pixels; without a grid, it follows the cells."""
        return self.choose(cells.scene, [(width, height)], fixed=cells.shows_grid)[1]

    def follow(self, box: Box | None, width: int, height: int) -> View:
        """A view of that many pixels that holds all of `box`."""
        return self.choose(box, [(width, height)])[1]

    def choose(
        self, box: Box | None, sizes: Sequence[Size], *, fixed: bool = False
    ) -> tuple[int, View]:
        """For cells that can be drawn in several sizes: which one suits `box`, and its view.

        `sizes` has how many cells fit across and down for each, the fewest first. Only the last
        zooms out. The view of a `fixed` box has no more pixels than the box needs.
        """
        sizes = [(max(width, 1), max(height, 1)) for width, height in sizes]
        last = len(sizes) - 1
        if fixed and box:
            number = min(_distance(box.width, box.height, sizes), last)
            return number, View.around(box, *sizes[number])
        if sizes != self._sizes:
            self._sizes, self._view = sizes, None
        if box or not self._view:
            self._view = self._moved(Box.of(box or (0, 0, 1, 1)))
        return min(self._distance, last), self._view

    def _moved(self, box: Box) -> View:
        view, sizes = self._view, self._sizes
        # Come closer only when there is real room, or a pulsing pattern would flip to and fro.
        if view and self._distance > _distance(2 * box.width + 2, 2 * box.height + 2, sizes):
            view = None
        if view and view.box.union(box) == view.box:
            return view
        # Leave room to grow, or a growing pattern would shake the view every frame.
        needed = _distance(box.width + box.width // 8, box.height + box.height // 8, sizes)
        if not view or needed > self._distance:
            view, self._distance = None, needed
        zoom = max(self._distance - len(sizes) + 1, 0)
        width, height = sizes[self._distance - zoom]
        x = _start(box.x, box.width, width << zoom, view.x if view else None)
        y = _start(box.y, box.height, height << zoom, view.y if view else None)
        # Whole pixels from the box's corner, so that what stands still there looks the same.
        x, y = box.x - (box.x - x >> zoom << zoom), box.y - (box.y - y >> zoom << zoom)
        return View(x, y, width, height, zoom)
