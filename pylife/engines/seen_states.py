"""The one recurrence detector: which states have been seen, and when."""

from __future__ import annotations

from typing import NamedTuple

from pylife._core.tree import Tree
from pylife.engines.base import Engine
from pylife.engines.settings import Settings
from pylife.values.geometry import Cell
from pylife.values.topology import Graph

MOST_SIGHTINGS = 1 << 14


class Sighting(NamedTuple):
    """An earlier state that looked like the present one. Only `has_recurred` makes it certain."""

    epoch: int
    displacement: Cell


def has_recurred(before: Tree, after: Tree, displacement: Cell) -> bool:
    """Whether `after` is exactly `before`, moved."""
    return before.moved(*displacement).same_cells(after)


class SeenStates:
    """Fingerprints of past states. When full it forgets every other one, and records half as often.

    Along an endless axis, a state that has only moved counts as the same. With `sliding`, so it
    does along any axis.
    """

    def __init__(self, settings: Settings, *, sliding: bool = False) -> None:
        topology = settings.topology
        self.flashes = settings.rule.flashes and not topology.box
        free = not isinstance(topology, Graph)
        self._free_x = free and (sliding or not topology.width)
        self._free_y = free and (sliding or not topology.height)
        self._seen: dict[object, tuple[int, int, int]] = {}
        self._count, self._stride = 0, 1

    @property
    def forgets(self) -> bool:
        """Whether some states that it was shown are not on record."""
        return self._stride > 1

    def note(self, engine: Engine) -> Sighting | None:
        """Records the present state, and returns the last time that it was seen, if any."""
        x = y = 0
        key: object
        if self._free_x or self._free_y:
            x, y, width, height = engine.bounds or (0, 0, 0, 0)
            fixed = None if self._free_x else x, None if self._free_y else y
            key = engine.fingerprint((x, y)), width, height, fixed
        else:
            key = engine.fingerprint(None)
        key = key, self.flashes and engine.epoch % 2  # the background is part of the state
        earlier = self._seen.get(key)
        if self._count % self._stride == 0:
            if len(self._seen) >= MOST_SIGHTINGS:
                self._seen = dict(list(self._seen.items())[::2])
                self._stride *= 2
            self._seen[key] = engine.epoch, x, y
        self._count += 1
        return Sighting(earlier[0], (x - earlier[1], y - earlier[2])) if earlier else None
