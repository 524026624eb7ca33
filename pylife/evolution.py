"""`evolve`: cells some generations on, in one call."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, overload

from pylife.arguments import whole_number
from pylife.batch import Batch, Rules, start_batch
from pylife.errors import ArgumentError
from pylife.values.arrays import as_numbers, refuse_cell_lists
from pylife.values.pattern import Pattern
from pylife.values.rule import Rule
from pylife.values.topology import Topology
from pylife.world import LIFE, World

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray


@overload
def evolve(
    cells: Pattern,
    generations: int = 1,
    *,
    rule: Rule | str | None = None,
    topology: Topology | None = None,
    threads: int | None = None,
) -> Pattern: ...


@overload
def evolve(
    cells: ArrayLike,
    generations: int = 1,
    *,
    rule: Rules | None = None,
    topology: Topology | None = None,
    threads: int | None = None,
) -> NDArray[Any]: ...


def evolve(
    cells: Any,
    generations: int = 1,
    *,
    rule: Any = None,
    topology: Topology | None = None,
    threads: int | None = None,
) -> Any:
    """The cells that many generations on. The input is never changed.

    A Pattern gives a Pattern, as a World would. An array [..., y, x] gives one of the same shape
    and type; its grids are tori by default, and `rule` may list one rule for each of them.
    """
    generations = whole_number(generations, "the number of generations", least=0)
    if isinstance(cells, Pattern):
        world = World(cells, rule, topology, threads=threads)
        world.step(generations)
        return world.cells
    if isinstance(cells, World | Batch):  # as arrays, they would lose their rule and grid
        raise ArgumentError(f"a {type(cells).__name__} advances by its own step()")
    refuse_cell_lists(cells)
    given = as_numbers(cells, "a Pattern, or an array [..., y, x]", 2)
    driver = start_batch(given, LIFE if rule is None else rule, topology, threads)
    if room := {"b1": 2, "i1": 128}.get(f"{given.dtype.kind}{given.itemsize}"):
        largest = max(driver.rules or [driver.settings.rule], key=lambda rule: rule.states)
        if largest.states > room:
            raise ArgumentError(
                f"an array of {given.dtype} cannot hold the {largest.states} states of {largest}: "
                "give one of uint8"
            )
    driver.step(generations)
    return driver.to_array(given.dtype).reshape(given.shape)
