"""What each engine can do, and what a world is stepped by and on."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial
from math import inf
from typing import NamedTuple

from pylife._core.engine import Engine
from pylife._core.flat import FLAT_REACH, FlatEngine, dense_bytes
from pylife._core.hashlife import HashEngine
from pylife._core.stepper import Stepper
from pylife._core.tree import Bounds, Tree
from pylife.engines.graph import GraphEngine
from pylife.errors import (
    ArgumentError,
    GridError,
    LifeError,
    OutOfMemoryError,
    RuleError,
    whole_number,
)
from pylife.rules.rule import Rule
from pylife.system import usable_cores, usable_memory
from pylife.topology import Graph, Infinite, Topology

LEAST_ROOM = 1 << 12  # cells between a pattern and the edges, for HashLife to be worth it
_MOST_PADDING = 8 << 20  # bytes


class EngineKind(NamedTuple):
    """How to make an engine, and what it takes."""

    make: Callable[[Settings, Tree, int], Engine]
    edges: bool = True  # runs grids with edges, finite or not
    whole_grid: bool = False  # holds every cell, so the grid must be finite and fit in memory
    wide_rules: bool = True  # takes those that need the counting kernel
    skips_cycles: bool = False  # by itself, so nothing need look for them
    reach: float = inf  # the widest pattern that `auto` gives it


def _flat(name: str, settings: Settings, cells: Tree, epoch: int) -> Engine:
    stepper, edges = settings.stepper_from(epoch), settings.topology.edges
    return FlatEngine(name, cells, epoch, stepper, edges, settings.threads, settings.max_memory)


def _hash(name: str, settings: Settings, cells: Tree, epoch: int) -> Engine:
    stepper = settings.stepper_from(epoch)
    engine = HashEngine(cells, epoch, stepper, settings.threads, settings.max_memory)
    engine.become(name)
    return engine


def _graph(settings: Settings, cells: Tree, epoch: int) -> Engine:
    assert isinstance(settings.topology, Graph)
    return GraphEngine(cells, epoch, settings.rule, settings.topology)


_HASHED = partial(EngineKind, edges=False, wide_rules=False, skips_cycles=True)
ENGINE_KINDS = {
    "dense": EngineKind(partial(_flat, "dense"), whole_grid=True),
    "tiles": EngineKind(partial(_flat, "tiles"), reach=FLAT_REACH),
    "hash": _HASHED(partial(_hash, "hash")),
    "streams": _HASHED(partial(_hash, "streams")),
    "graph": EngineKind(_graph),
}
ENGINES = "auto", *(name for name in ENGINE_KINDS if name != "graph")  # the values of `engine=`


class Settings(NamedTuple):
    """Everything about a world but its cells and epoch."""

    rule: Rule
    topology: Topology
    engine: str
    threads: int
    max_memory: int

    @classmethod
    def checked(
        cls,
        rule: Rule,
        topology: Topology,
        engine: str,
        threads: int | None,
        max_memory: int | None,
    ) -> Settings:
        """Fills in defaults, and refuses what cannot go together."""
        if threads is None:
            threads = usable_cores()
        if max_memory is None:
            max_memory = max(usable_memory() // 2, 1)
        threads = min(whole_number(threads, "threads", least=1), 1 << 16)
        max_memory = min(whole_number(max_memory, "max_memory", least=1), 1 << 62)
        settings = cls(rule, topology, engine, threads, max_memory)
        if engine not in ENGINES:
            raise ArgumentError(f"the engine is one of {', '.join(ENGINES)}, not {engine!r}")
        if settings.fills_the_grid and not settings.fits_densely:
            raise GridError(
                f"{rule} gives birth with no neighbours, so it would fill the whole {topology}: "
                "give a size that fits in memory, such as --size 200x200 or Torus(200, 200)"
            )
        if isinstance(topology, Graph) and (rule.birth is None or rule.weights):
            raise RuleError(f"a Graph has only counts of neighbours, but {rule} needs their places")
        if engine != "auto" and (objection := settings.objection_to(engine)):
            raise objection
        return settings

    def check_rows(self) -> None:
        """A world that an earlier release stored may break this, so it opens but cannot step."""
        rule, topology = self.rule, self.topology
        if topology.height == 1 and rule.base.table and re.fullmatch("W[0-9]+", str(rule.base)):
            raise GridError(
                f"{rule} draws each generation in the row below the last, "
                f"so it needs a grid more than one cell high, not the {topology}"
            )

    def objection_to(self, name: str) -> LifeError | None:
        """Why that engine cannot run this rule on this grid, if it cannot."""
        kind, rule, topology = ENGINE_KINDS[name], self.rule, self.topology
        if isinstance(topology, Graph):
            return GridError(f"the {name} engine cannot step a Graph: leave the engine to auto")
        if self.fills_the_grid and not kind.whole_grid:
            return GridError(f"{rule} gives birth with no neighbours, so it needs the dense engine")
        if kind.whole_grid and not topology.box:
            return GridError(
                f"the {name} engine needs a finite grid, not the {topology}: give a size"
            )
        if kind.whole_grid and not self.fits_densely:
            return OutOfMemoryError(
                f"a {topology} is too large for the {name} engine in "
                f"{self.max_memory / 2**20:,.0f} MiB: use the tiles engine, or a smaller size"
            )
        if not kind.edges and not isinstance(topology, Infinite):
            return GridError(f"the {name} engine runs on the infinite plane, not on a {topology}")
        if not kind.wide_rules and rule.kind.method == "counting":
            why = f"has {rule.range}" if rule.range > 1 else "weighs its neighbours"
            return RuleError(f"the {name} engine takes rules of range 1, but this {why}")
        return None

    def may_use(self, name: str, bounds: Bounds | None) -> bool:
        """Whether `auto` may put cells with those bounds on that engine, memory allowing."""
        kind = ENGINE_KINDS[name]
        if bounds and max(bounds[2:]) > kind.reach:
            return False
        if not kind.edges and not self.fills_the_grid and self._room(bounds) >= LEAST_ROOM:
            return not self._replace(topology=Infinite()).objection_to(name)
        return not self.objection_to(name)

    def room_on(self, engine: Engine) -> float:
        """How many generations the engine may take before it would miss an edge."""
        endless = not self.topology.width and not self.topology.height
        return inf if endless or ENGINE_KINDS[engine.name].edges else self._room(engine.bounds)

    def _room(self, bounds: Bounds | None) -> float:
        if bounds is None:
            return inf
        x, y, width, height = bounds
        axes = (x, width, self.topology.width), (y, height, self.topology.height)
        gaps = (min(start, side - start - length) for start, length, side in axes if side)
        return min(gaps, default=inf)

    def beside(self, engine: Engine) -> Settings:
        """The same, with only the memory that the engine leaves."""
        return self._replace(max_memory=max(self.max_memory - engine.stored_bytes, 1))

    @property
    def fills_the_grid(self) -> bool:
        """Whether a B0 rule runs on true states. Endless grids hold what differs from the rest."""
        rule, topology = self.rule, self.topology
        return rule.births_from_nothing and bool(
            topology.box or isinstance(topology, Graph) or not rule.runs_on_plane
        )

    @property
    def stepper(self) -> Stepper:
        """The rule, compiled for a finite grid."""
        return self.rule.kind.stepper()

    def stepper_from(self, epoch: int) -> Stepper:
        """The rule, compiled for an engine that starts at that epoch."""
        return self.stepper if self.topology.box else self.rule.kind.stepper(epoch)

    @property
    def dense_bytes(self) -> float:
        """The memory that the dense engine would take; infinite on an endless grid."""
        return dense_bytes(self.stepper, self.topology.edges) if self.topology.box else inf

    @property
    def dense_area(self) -> float:
        """The grid's cells; infinite unless the dense engine fits, and holds little but cells."""
        if not (grid := self.topology.box):
            return inf
        area = grid.width * grid.height
        most = min(self.max_memory, _MOST_PADDING + area * self.stepper.planes)
        return area if self.dense_bytes <= most else inf

    @property
    def fits_densely(self) -> bool:
        """Whether the grid is finite and, with its padding and buffers, within the memory."""
        return self.dense_bytes <= self.max_memory

    def make(self, name: str, cells: Tree, epoch: int) -> Engine:
        """A new engine of that name."""
        self.check_rows()
        return ENGINE_KINDS[name].make(self, cells, epoch)


def check_state(rule: Rule, highest: int) -> None:
    """Refuses cells in a state that the rule lacks."""
    if highest >= rule.states:
        raise RuleError(
            f"the pattern has cells in state {highest}, but {rule} has only {rule.states} states"
        )
