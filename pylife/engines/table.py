"""What each engine can do. A new engine is a new row."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from pylife._core.flat import FlatEngine
from pylife._core.hashlife import HashEngine
from pylife._core.tree import Tree
from pylife.engines.base import Engine
from pylife.values.topology import Graph

if TYPE_CHECKING:
    from pylife.engines.settings import Settings


class EngineKind(NamedTuple):
    """How to make an engine, and what it takes."""

    make: Callable[[Settings, Tree, int], Engine]
    edges: bool = True  # runs grids with edges, finite or not
    whole_grid: bool = False  # holds every cell, so the grid must be finite and fit in memory
    wide_rules: bool = True  # takes those that need the counting kernel
    skips_cycles: bool = False  # by itself, so nothing need look for them
    named_by_users: bool = True  # is a value of `engine=`


def _flat(name: str, settings: Settings, cells: Tree, epoch: int) -> Engine:
    stepper, edges = settings.stepper_from(epoch), settings.topology.edges
    return FlatEngine(name, cells, epoch, stepper, edges, settings.threads, settings.max_memory)


def _hash(settings: Settings, cells: Tree, epoch: int) -> HashEngine:
    stepper = settings.stepper_from(epoch)
    return HashEngine(cells, epoch, stepper, settings.threads, settings.max_memory)


def _streams(settings: Settings, cells: Tree, epoch: int) -> Engine:
    engine = _hash(settings, cells, epoch)
    engine.part_streams()
    return engine


def _graph(settings: Settings, cells: Tree, epoch: int) -> Engine:
    from pylife.engines.graph import GraphEngine

    assert isinstance(settings.topology, Graph)
    return GraphEngine(cells, epoch, settings.rule, settings.topology)


ENGINE_KINDS = {
    "dense": EngineKind(partial(_flat, "dense"), whole_grid=True),
    "tiles": EngineKind(partial(_flat, "tiles")),
    "hash": EngineKind(_hash, edges=False, wide_rules=False, skips_cycles=True),
    "streams": EngineKind(_streams, edges=False, wide_rules=False, skips_cycles=True),
    "graph": EngineKind(_graph, named_by_users=False),
}
ENGINES = ("auto", *(name for name, kind in ENGINE_KINDS.items() if kind.named_by_users))
