"""Moving the view to keep up with the cells."""

from __future__ import annotations

from dataclasses import replace
from typing import Literal

from pylife.app.viewport import Viewport
from pylife.drawing.camera import Camera
from pylife.values.geometry import Box
from pylife.world import World

# "leaving" goes after a pattern only as it moves off the board; "all" keeps every cell in view.
Follow = Literal["off", "leaving", "all"]


class Follower:
    """Starts from a viewport that the user chose."""

    def __init__(self, viewport: Viewport, follow: Follow) -> None:
        self.viewport, self._follow = viewport, follow
        self._closest = min(viewport.level, 0)
        self._camera, self._epoch = Camera(), -1
        self._had_all = False  # a user who looks at one part of a pattern is left to it

    def viewport_for(self, world: World) -> Viewport:
        shows_grid = world.topology.box and self.viewport.shows(world.topology.box)
        wanted = self._follow == "all" or (self._follow == "leaving" and not shows_grid)
        if wanted and (box := world.bbox):
            self.viewport = self._around(box) if self._follow == "all" else self._after(box, world)
        self._epoch = world.epoch
        return self.viewport

    def _around(self, box: Box) -> Viewport:
        view = self._camera.follow(box, *replace(self.viewport, level=self._closest).squares)
        return self.viewport.centered(view.box, self._closest + view.zoom)

    def _after(self, box: Box, world: World) -> Viewport:
        """A gun stays put as its gliders leave, since its box still covers the board's middle."""
        viewport, stepped = self.viewport, world.epoch != self._epoch
        if viewport.shows(box):
            self._had_all = True
        elif self._had_all and stepped:
            centered = viewport.centered(box, viewport.level)
            if not box.intersection(Box(viewport.x, viewport.y, 1, 1)) and centered.shows(box):
                return centered
            if not world.raster(viewport.view).pixels.strip(b"\0"):
                return viewport.fitting(box)
        return viewport
