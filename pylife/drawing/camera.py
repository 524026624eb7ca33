"""Following a pattern as it moves and grows."""

from __future__ import annotations

from pylife.values.drawable import Drawable
from pylife.values.geometry import Box
from pylife.values.view import View


class Camera:
    """Holds its view still while the pattern is well framed, so that motion shows as motion."""

    def __init__(self) -> None:
        self._view: View | None = None

    def show(self, cells: Drawable, width: int, height: int) -> View:
        """The whole grid in at most that many pixels; without a grid, it follows the cells."""
        if cells.shows_grid:
            return View.around(cells.scene, width, height)
        return self.follow(cells.scene, width, height)

    def follow(self, box: Box | None, width: int, height: int) -> View:
        """A view of that many pixels that holds all of `box`."""
        view = self._view
        if view and (view.width, view.height) == (width, height):
            if box is None:
                return view
            doubled = Box(box.x, box.y, 2 * box.width, 2 * box.height)
            if (
                view.box.union(box) == view.box
                and view.zoom <= View.fitting(doubled, width, height).zoom
            ):
                return view
        if box:  # leave room to grow, or a growing pattern would shake the view every frame
            dx, dy = box.width // 16, box.height // 16
            box = Box(box.x - dx, box.y - dy, box.width + 2 * dx, box.height + 2 * dy)
        self._view = View.fitting(box, width, height)
        return self._view
