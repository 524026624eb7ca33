"""What plugins see of each generation."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from pylife.text import brief_number
from pylife.values.drawable import Drawable
from pylife.values.geometry import Box
from pylife.values.pattern import Pattern
from pylife.values.view import Raster, View
from pylife.world import World

if TYPE_CHECKING:
    from pylife.engines.recurrence import Cycle
    from pylife.plugin_api.loop import Run
    from pylife.values.rule import Rule
    from pylife.values.topology import Topology


class Frame(Drawable):
    """One generation of a run. It reads from the world on demand, and stays valid if kept."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self.epoch = run.world.epoch
        self._source: World | Pattern = run.world

    @property
    def rule(self) -> Rule:
        assert self._source.rule
        return self._source.rule

    @property
    def topology(self) -> Topology:
        assert self._source.topology
        return self._source.topology

    @cached_property
    def population(self) -> int:
        return self._source.population

    @cached_property
    def bbox(self) -> Box | None:
        return self._source.bbox

    @property
    def shows_grid(self) -> bool:
        """Whether the scene is fixed: the run's view, or a whole grid."""
        return self.run.view is not None or super().shows_grid

    @property
    def scene(self) -> Box | None:
        """What a picture shows: the run's view, else the whole grid, else the cells."""
        return self.run.view or super().scene

    @cached_property
    def cells(self) -> Pattern:
        """A snapshot. `raster` is much cheaper for drawing."""
        return self._source.cells if isinstance(self._source, World) else self._source

    @cached_property
    def cycle(self) -> Cycle | None:
        """The cycle that the world has settled into, as far as the frames that asked have shown."""
        return self._source.watch() if isinstance(self._source, World) else None

    @property
    def caption(self) -> str:
        """Like "generation 1,103, population 116"."""
        return f"generation {brief_number(self.epoch)}, population {brief_number(self.population)}"

    def raster(self, view: View) -> Raster:
        return self._source.raster(view)

    def _detach(self) -> None:
        self._source = self.cells
