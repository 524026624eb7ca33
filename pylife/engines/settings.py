"""What a world is stepped by and on, and the making of engines for that."""

from __future__ import annotations

from typing import NamedTuple

from pylife._core.flat import dense_bytes
from pylife._core.stepper import Stepper
from pylife._core.tree import Tree
from pylife.arguments import whole_number
from pylife.engines.base import Engine
from pylife.engines.limits import usable_cores, usable_memory
from pylife.engines.table import ENGINE_KINDS, ENGINES
from pylife.errors import ArgumentError, GridError, LifeError, OutOfMemoryError, RuleError
from pylife.values.rule import Rule
from pylife.values.topology import Graph, Infinite, Topology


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
        settings._check_engine()
        return settings

    def _check_engine(self) -> None:
        rule, topology, engine = self.rule, self.topology, self.engine
        if engine not in ENGINES:
            raise ArgumentError(f"the engine is one of {', '.join(ENGINES)}, not {engine!r}")
        if self.fills_the_grid and not self.fits_densely:
            raise GridError(
                f"{rule} gives birth with no neighbours, so it would fill the whole {topology}: "
                "give a size that fits in memory, such as --size 200x200 or Torus(200, 200)"
            )
        if isinstance(topology, Graph) and (rule.birth is None or rule.weights):
            raise RuleError(f"a Graph has only counts of neighbours, but {rule} needs their places")
        if engine != "auto" and (objection := self.objection_to(engine)):
            raise objection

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
        return dense_bytes(self.stepper, self.topology.edges) if self.topology.box else float("inf")

    @property
    def fits_densely(self) -> bool:
        """Whether the grid is finite and, with its padding and buffers, within the memory."""
        return self.dense_bytes <= self.max_memory

    def check_cells(self, cells: Tree) -> None:
        """Refuses cells that the rule or the grid would lose."""
        self.check_state(cells.highest_state)
        if self.topology.width or self.topology.height:
            self.topology.check_fits(cells.bounds)

    def check_state(self, highest: int) -> None:
        """Refuses cells in a state that the rule lacks."""
        if highest >= self.rule.states:
            raise RuleError(
                f"the pattern has cells in state {highest}, "
                f"but {self.rule} has only {self.rule.states} states"
            )

    def make(self, name: str, cells: Tree, epoch: int) -> Engine:
        """A new engine of that name."""
        return ENGINE_KINDS[name].make(self, cells, epoch)
