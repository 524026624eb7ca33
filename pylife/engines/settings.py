"""What a world is stepped by and on, and the making of engines for that."""

from __future__ import annotations

import os
from functools import lru_cache
from typing import NamedTuple

from pylife._core.flat import FlatEngine
from pylife._core.hashlife import HashEngine
from pylife._core.stepper import Stepper, kernels
from pylife._core.tree import Tree
from pylife.arguments import whole_number
from pylife.engines.base import Engine
from pylife.errors import ArgumentError, GridError, OutOfMemoryError, RuleError
from pylife.values.geometry import Box
from pylife.values.rule import Rule
from pylife.values.topology import Graph, Infinite, Topology

ENGINES = ("auto", "dense", "tiles", "hash")
ROW_PADDING, SPARE_ROWS = 1536, 35  # the most that the dense engine adds, in cells


def usable_cores() -> int:
    """The cores that this process may run on."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def kernel_in_use() -> str:
    """The fastest kernel, unless PYLIFE_KERNEL names another."""
    kernel = os.environ.get("PYLIFE_KERNEL") or kernels()[0]
    if kernel not in kernels():
        raise ArgumentError(f"PYLIFE_KERNEL is {kernel!r}; this machine has {', '.join(kernels())}")
    return kernel


@lru_cache(maxsize=64)
def compile_rule(rule: Rule, kernel: str) -> Stepper:
    """The rule as the C kernels take it."""
    if rule.table is not None:
        return Stepper.from_table(kernel, rule.states, rule.shape, rule.table)
    fates = bytearray(1 + sum(last - first + 1 for _, first, last in rule.spans))
    for low, high in rule.birth_ranges:
        fates[low : high + 1] = b"\1" * len(fates[low : high + 1])
    for low, high in rule.survive_ranges:
        fates[low : high + 1] = fates[low : high + 1].translate(bytes.maketrans(b"\0\1", b"\2\3"))
    return Stepper.from_spans(rule.states, rule.range, rule.spans, bytes(fates))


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
            max_memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") // 2
        threads = min(whole_number(threads, "threads", least=1), 1 << 16)
        max_memory = min(whole_number(max_memory, "max_memory", least=1), 1 << 62)
        settings = cls(rule, topology, engine, threads, max_memory)
        settings._check_engine()
        return settings

    def _check_engine(self) -> None:
        rule, topology, engine = self.rule, self.topology, self.engine
        if engine not in ENGINES:
            raise ArgumentError(f"the engine is one of {', '.join(ENGINES)}, not {engine!r}")
        if rule.births_from_nothing and not self.fits_densely:
            raise GridError(
                f"{rule} gives birth with no neighbours, so it would fill the whole {topology}: "
                "give a size that fits in memory, such as --size 200x200 or Torus(200, 200)"
            )
        if rule.births_from_nothing and engine not in ("auto", "dense"):
            raise GridError(f"{rule} gives birth with no neighbours, so it needs the dense engine")
        if isinstance(topology, Graph) and engine != "auto":
            raise GridError(f"the {engine} engine cannot step a Graph: leave the engine to auto")
        if isinstance(topology, Graph) and rule.birth is None:
            raise RuleError(f"a Graph has only counts of neighbours, but {rule} needs their places")
        if engine == "dense" and not topology.box:
            raise GridError(
                f"the dense engine needs a finite grid, not the {topology}: give a size"
            )
        if engine == "dense" and not self.fits_densely:
            raise OutOfMemoryError(
                f"a {topology} is too large for the dense engine in {self.max_memory / 2**20:,.0f} "
                "MiB: use the tiles engine, or a smaller size"
            )
        if engine == "hash" and not isinstance(topology, Infinite):
            raise GridError(f"the hash engine runs on the infinite plane, not on a {topology}")
        if engine == "hash" and rule.range > 1:
            raise RuleError(f"the hash engine takes rules of range 1, but this has {rule.range}")

    @property
    def fits_densely(self) -> bool:
        """Whether the grid is finite and, with its padding and buffers, within the memory."""
        if not (box := self.topology.box):
            return False
        planes = 1 + (self.rule.states - 2).bit_length()
        buffers = 2 if self.rule.range == 1 else 4
        padded_area = (box.width + ROW_PADDING) * (box.height + SPARE_ROWS)
        return padded_area * planes * buffers // 8 <= self.max_memory

    def check_cells(self, cells: Tree) -> None:
        """Refuses cells that the rule or the grid would lose."""
        if cells.highest_state >= self.rule.states:
            raise RuleError(
                f"the pattern has cells in state {cells.highest_state}, "
                f"but {self.rule} has only {self.rule.states} states"
            )
        if (self.topology.width or self.topology.height) and cells.bounds:
            box, contains = Box(*cells.bounds), self.topology.contains
            if not (contains(box.x, box.y) and contains(box.right - 1, box.bottom - 1)):
                raise GridError(
                    f"the pattern, {box.size} at ({box.x}, {box.y}), does not fit a {self.topology}"
                )

    def make(self, name: str, cells: Tree, epoch: int) -> Engine:
        """A new engine of that name."""
        if isinstance(self.topology, Graph):
            from pylife.engines.graph import GraphEngine

            return GraphEngine(cells, epoch, self.rule, self.topology)
        stepper = compile_rule(self.rule, kernel_in_use())
        if name == "hash":
            return HashEngine(cells, epoch, stepper, self.threads, self.max_memory)
        edges = self.topology.edges
        return FlatEngine(name, cells, epoch, stepper, edges, self.threads, self.max_memory)
