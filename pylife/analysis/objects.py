"""Objects: still lifes, oscillators and spaceships, by themselves on the plane."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, reduce

from pylife.engines.recurrence import Cycle, first_return
from pylife.formats import apgcode
from pylife.values.geometry import Box, Cell
from pylife.values.pattern import Pattern
from pylife.world import World

Checkpoint = Callable[..., object]  # called often during long work; raising from it cancels

MOST_CELLS_TO_ENCODE = 2_000_000  # over all phases
WIDEST_TO_ENCODE = 2000


@dataclass(frozen=True)
class Periodic:
    """Cells that recur from the start. They carry their rule."""

    cells: Pattern
    period: int
    displacement: Cell

    @classmethod
    def of(cls, cells: Pattern, limit: int, checkpoint: Checkpoint) -> Periodic | None:
        """The object, if the cells come back within `limit` generations."""
        cycle = first_return(World(cells, threads=1)._driver, limit, checkpoint)
        return cls(cells, cycle.period, cycle.displacement) if cycle else None

    @property
    def moves(self) -> bool:
        return self.displacement != (0, 0)

    @property
    def kind(self) -> str:
        return "spaceship" if self.moves else "oscillator" if self.period > 1 else "still life"

    @cached_property
    def phases(self) -> list[Pattern]:
        if self.period == 1:
            return [self.cells]
        return [phase.cells for phase in World(self.cells, threads=1).generations(self.period - 1)]

    def at(self, generation: int) -> Pattern:
        """The cells that many generations on, or before."""
        cycles, phase = divmod(generation, self.period)
        return self.phases[phase].shift(
            cycles * self.displacement[0], cycles * self.displacement[1]
        )

    @cached_property
    def envelope(self) -> Box:
        """A box that holds it at all times, if the box glides at its mean speed."""
        box = reduce(Box.union, filter(None, (phase.bbox for phase in self.phases)))
        return box.union(
            box._replace(x=box.x - self.displacement[0], y=box.y - self.displacement[1])
        )

    @cached_property
    def apgcode(self) -> str | None:
        """Its name in Catagolue, if it has two states and a sane size."""
        box, rule = self.cells.bbox, self.cells.rule
        if not box or (rule and rule.states > 2) or max(box[2:]) > WIDEST_TO_ENCODE:
            return None
        if self.period * self.cells.population > MOST_CELLS_TO_ENCODE:
            return None
        prefix = apgcode.prefix(Cycle(self.period, 0, self.displacement), self.cells.population)
        return f"{prefix}_{apgcode.encode(self.phases)}"
