"""What the widgets are told of the world. They never read it, so they never wait for it."""

from __future__ import annotations

from collections import deque
from dataclasses import dataclass, replace
from typing import NamedTuple

from pylife.app.colors import palette_of
from pylife.app.document import Document
from pylife.app.following import Follow, Follower
from pylife.app.forecast import Forecast, forecast
from pylife.app.viewport import Viewport
from pylife.drawing.ages import Ages
from pylife.drawing.shading import ColorRaster, Densities
from pylife.engines.recurrence import Cycle
from pylife.values.geometry import Cell
from pylife.values.rule import Rule
from pylife.values.topology import Topology
from pylife.world import World

POPULATIONS_KEPT = 128


class ViewSettings(NamedTuple):
    """How the user wants to look. `explain` shows only when zoomed in past 1:1."""

    viewport: Viewport
    follow: Follow = "leaving"
    by_age: bool = False
    explain: bool = True


@dataclass(frozen=True)
class BoardFrame:
    """The world at one moment, as `settings` asked. Following may have moved the viewport."""

    settings: ViewSettings
    viewport: Viewport
    picture: ColorRaster
    states: bytes | bytearray
    forecast: Forecast | None
    epoch: int
    population: int
    populations: tuple[int, ...]
    cycle: Cycle | None
    rule: Rule
    topology: Topology
    title: str
    has_comments: bool
    unsaved: bool
    goal: int | None  # the generation that a jump is heading for

    def state_at(self, cell: Cell) -> int:
        """The state of the pixel that shows a cell, or 0 if none does."""
        view = self.viewport.view
        x, y = cell[0] - view.x >> view.zoom, cell[1] - view.y >> view.zoom
        inside = 0 <= x < view.width and 0 <= y < view.height
        return self.states[y * view.width + x] if inside else 0


class FrameMaker:
    """Keeps what each frame needs from those before it."""

    def __init__(self) -> None:
        self._ages = Ages()
        self._settings: ViewSettings | None = None
        self._populations: deque[tuple[int, int]] = deque(maxlen=POPULATIONS_KEPT)

    def frame(
        self, document: Document, settings: ViewSettings, cycle: Cycle | None, goal: int | None
    ) -> BoardFrame:
        world = document.world
        viewport = self._viewport_for(world, settings)
        epoch, population = world.epoch, world.population
        measured = Densities.of(world, viewport.view, viewport.style)
        picture = measured.colored(palette_of(world.rule))
        by_age = self._ages.colored(picture, epoch)  # always, so that ages are ready when asked for
        while self._populations and self._populations[-1][0] >= epoch:
            self._populations.pop()
        self._populations.append((epoch, population))
        return BoardFrame(
            settings,
            viewport,
            by_age if settings.by_age else picture,
            measured.states,
            forecast(world, viewport.view) if settings.explain and viewport.level < 0 else None,
            epoch,
            population,
            tuple(count for _, count in self._populations),
            cycle,
            world.rule,
            world.topology,
            document.title,
            document.has_comments,
            document.has_unsaved,
            goal,
        )

    def _viewport_for(self, world: World, settings: ViewSettings) -> Viewport:
        if settings is not self._settings:
            self._settings, self._follower = settings, Follower(settings.viewport, settings.follow)
        if (viewport := self._follower.viewport).hexagonal != world.rule.hexagonal:
            self._follower.viewport = replace(viewport, hexagonal=world.rule.hexagonal)
        return self._follower.viewport_for(world)
