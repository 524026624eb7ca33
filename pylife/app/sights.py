"""What the widgets are told of the world. They never read it, so they never wait for it."""

from __future__ import annotations

from collections import deque
from dataclasses import dataclass
from typing import NamedTuple

from pylife.app.ages import Ages
from pylife.app.lab import Lab
from pylife.app.painting import shades_of_states
from pylife.app.viewport import Viewport
from pylife.drawing.camera import Camera
from pylife.engines.recurrence import Cycle
from pylife.values.geometry import Box, Cell
from pylife.values.rule import Rule
from pylife.values.topology import Topology

POPULATIONS_KEPT = 128


class Lens(NamedTuple):
    """How the user wants to look. While following, only the viewport's size counts."""

    viewport: Viewport
    follow: bool = False
    by_age: bool = False


@dataclass(frozen=True)
class Sight:
    """One frame. `shades` has a byte for each pixel of the viewport."""

    viewport: Viewport
    shades: bytes
    by_age: bool
    epoch: int
    population: int
    populations: tuple[int, ...]
    cycle: Cycle | None
    rule: Rule
    topology: Topology
    title: str
    unsaved: bool
    goal: int | None  # the generation that a jump is heading for

    def is_lit(self, cell: Cell) -> bool:
        view = self.viewport.view
        x, y = cell[0] - view.x >> view.zoom, cell[1] - view.y >> view.zoom
        return 0 <= x < view.width and 0 <= y < view.height and self.shades[y * view.width + x] > 0


class Lookout:
    """Makes sights, and keeps what one needs from those before it."""

    def __init__(self) -> None:
        self._camera, self._ages = Camera(), Ages()
        self._lens: Lens | None = None
        self._populations: deque[tuple[int, int]] = deque(maxlen=POPULATIONS_KEPT)

    def sight(self, lab: Lab, lens: Lens, cycle: Cycle | None, goal: int | None) -> Sight:
        world = lab.world
        if lens is not self._lens:  # whatever the user changed, following starts from a fresh fit
            self._lens, self._camera = lens, Camera()
        viewport = self._followed(lens.viewport, world.bbox) if lens.follow else lens.viewport
        raster, epoch, population = world.raster(viewport.view), world.epoch, world.population
        aged = self._ages.shades(raster, epoch)  # kept up, so that the colours are ready when asked
        while self._populations and self._populations[-1][0] >= epoch:
            self._populations.pop()
        self._populations.append((epoch, population))
        return Sight(
            viewport,
            aged
            if lens.by_age
            else bytes(raster.pixels).translate(shades_of_states(world.rule.states)),
            lens.by_age,
            epoch,
            population,
            tuple(count for _, count in self._populations),
            cycle,
            world.rule,
            world.topology,
            lab.title,
            lab.unsaved is not None,
            goal,
        )

    def _followed(self, viewport: Viewport, cells: Box | None) -> Viewport:
        if cells is None:
            return viewport
        view = self._camera.follow(cells, *viewport.squares)
        return viewport.centered(view.box, view.zoom)
