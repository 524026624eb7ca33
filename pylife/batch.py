"""Batch, which steps many grids of one size together; and `evolve`, which steps in one call."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache, lru_cache
from math import prod
from threading import RLock
from typing import TYPE_CHECKING, Any, overload

from pylife.conversions import (
    Arrayed,
    as_numbers,
    as_states,
    as_true_bools,
    load_numpy,
    refuse_cell_lists,
)
from pylife.engines.batches import BatchDriver, life_like_bits, step_few_cells
from pylife.engines.bulk import PasteMode, checked_span, new_frames
from pylife.engines.settings import Settings
from pylife.errors import ArgumentError, GridError, whole_number
from pylife.geometry import Box, Cell, as_cell
from pylife.old_pickles import public
from pylife.pattern import Pattern, step_small
from pylife.rules.notation.truth_tables import offsets_that_matter
from pylife.rules.rule import Rule
from pylife.text import brief_number
from pylife.topology import Infinite, Topology, Torus, as_topology
from pylife.world import LIFE, World

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

    from pylife.conversions import Populations, States

    Chosen = ArrayLike | slice | None


Rules = Rule | str | Iterable[Rule | str]

_PLANE = Infinite()


@public
class Batch(Arrayed):
    """Grids from an array [n, y, x], kept packed between steps. Calls from threads take turns.

    `rule` is one rule, or a sequence with one for each grid. The grids are tori unless `topology`
    is another finite grid of their size.
    """

    def __init__(
        self,
        grids: ArrayLike,
        rule: Rules = LIFE,
        topology: Topology | None = None,
        threads: int | None = None,
    ) -> None:
        refuse_cell_lists(grids)
        given = as_numbers(grids, "a 3-D array [n, y, x]", 3, 3)
        self._driver = start_batch(given, rule, topology, threads)
        self._threads, self._lock = threads, RLock()

    @property
    def rule(self) -> Rule | tuple[Rule, ...]:
        """The rule, or each grid's."""
        rules = self._driver.rules
        return self._driver.settings.rule if rules is None else tuple(map(Rule, rules))

    @property
    def topology(self) -> Topology:
        return self._driver.settings.topology

    @property
    def shape(self) -> tuple[int, ...]:
        """(n, y, x)."""
        return self._driver.shape

    def __len__(self) -> int:
        return self.shape[0]

    @property
    def epoch(self) -> int:
        """The generation number."""
        with self._lock:
            return self._driver.epoch

    @property
    def population(self) -> Populations:
        """How many cells of each grid are not dead."""
        population: Populations = self.populations(0)[0]
        return population

    def to_array(self) -> States:
        """A uint8 copy of the grids, as [n, y, x]."""
        with self._lock:
            return self._driver.to_array()

    def step(self, generations: int = 1) -> None:
        """Advances every grid by exactly that many generations. Ctrl-C leaves them at `epoch`."""
        generations = whole_number(generations, "the number of generations", least=0)
        with self._lock:
            self._driver.step(generations)

    def history(self, generations: int, every: int = 1) -> States:
        """Advances, and returns the present grids and every `every`th after, as [t, n, y, x]."""
        return self._record(checked_span(generations, every), self.shape, "uint8")

    def populations(self, generations: int, every: int = 1) -> Populations:
        """As `history`, but only each grid's population, as [t, n]."""
        return self._record(checked_span(generations, every), self.shape[:1], "int64")

    def paste(
        self,
        cells: Pattern | ArrayLike,
        at: Cell = (0, 0),
        mode: PasteMode = "or",
        *,
        grids: Chosen = None,
    ) -> None:
        """As `World.paste`, in all grids or in those that an index, indices, slice or mask picks.

        A Pattern or an array [y, x] goes in each of them, and an array [k, y, x] has one for each.
        """
        chosen, (x, y) = _chosen(grids, len(self)), as_cell(at)
        stamps = cells.shift(x, y) if isinstance(cells, Pattern) else _stamps(cells, len(chosen))
        area = None if isinstance(stamps, Pattern) else Box(x, y, *stamps.shape[:0:-1])
        with self._lock:
            self._driver.paste(chosen, stamps, area, mode)

    def reset(self, cells: Pattern | ArrayLike, *, grids: Chosen = None) -> None:
        """As `paste`, but replaces the whole of each grid. The epoch stays."""
        chosen, (_, height, width) = _chosen(grids, len(self)), self.shape
        stamps = cells if isinstance(cells, Pattern) else _stamps(cells, len(chosen))
        if isinstance(stamps, Pattern):
            self.topology.check_fits(stamps.bbox)
        elif stamps.shape[1:] != (height, width):
            raise GridError(f"each grid has the shape {height, width}, not {stamps.shape[1:]}")
        with self._lock:
            self._driver.paste(chosen, stamps, Box(0, 0, width, height), "copy")

    def _record(self, span: tuple[int, int], shape: tuple[int, ...], dtype: str) -> NDArray[Any]:
        frames = new_frames(*span, shape, dtype)
        with self._lock:
            self._driver.record(*span, frames)
        return frames

    def __reduce__(self) -> tuple[Any, ...]:
        with self._lock:
            arguments = self.to_array(), self.rule, self.topology, self._threads
            return Batch, arguments, {"epoch": self.epoch}

    def __setstate__(self, state: dict[str, int]) -> None:
        self._driver.load(self.to_array(), state["epoch"])

    def __repr__(self) -> str:
        rule = self.rule if self._driver.rules is None else "a rule for each"
        return (
            f"<Batch: {len(self):,} grids, {rule}, {self.topology}, "
            f"generation {brief_number(self.epoch)}>"
        )


def _chosen(grids: Chosen, count: int) -> NDArray[Any]:
    """Their indices, counted from 0."""
    every = load_numpy().arange(count)
    try:  # a tuple would be taken for one index along each axis
        chosen: NDArray[Any] = every[list(grids) if isinstance(grids, tuple) else grids]
    except (IndexError, TypeError, ValueError) as error:
        raise ArgumentError(f"that does not choose among {count:,} grids: {error}") from None
    return chosen.ravel()


def _stamps(cells: ArrayLike, count: int) -> NDArray[Any]:
    """Bytes [k, y, x], with one stamp for all of so many grids, or one for each."""
    refuse_cell_lists(cells)
    given = as_numbers(cells, "a Pattern, or an array [y, x] or [k, y, x]", 2, 3)
    if given.ndim == 3 and len(given) not in (1, count):
        raise ArgumentError(
            f"there are {len(given):,} arrays for {count:,} grids: give one, or one for each"
        )
    states = as_states(as_true_bools(given) if given.dtype.kind == "b" else given)
    return states if states.ndim == 3 else states[None]


def start_batch(
    grids: NDArray[Any], rule: Rules, topology: Topology | None, threads: int | None
) -> BatchDriver:
    """Checks the arguments, and packs an array [..., y, x]."""
    if isinstance(rule, str | Rule):
        rules, first = None, _as_rule(rule)
    else:
        rules = _rule_for_each(rule, prod(grids.shape[:-2]))
        first = Rule(rules[0]) if rules else LIFE
    grid = _grid_of(topology, grids.shape[-1], grids.shape[-2])
    return BatchDriver(grids, Settings.checked(first, grid, "auto", threads, None), rules)


def _rule_for_each(rules: object, count: int) -> tuple[Rule | str, ...]:
    if not isinstance(rules, Iterable):
        raise ArgumentError(f"give a rule such as 'B3/S23', or one for each grid, not {rules!r}")
    read = cache(Rule)  # a long list repeats a few strings
    # A plain B/S string stays as it is, since packed grids take it without a Rule.
    each = tuple(
        [
            (rule if life_like_bits(rule) else read(rule))
            if isinstance(rule, str)
            else _as_rule(rule)
            for rule in rules
        ]
    )
    if len(each) != count:
        raise ArgumentError(
            f"there are {len(each):,} rules for {count:,} grids: give one rule, or one for each"
        )
    return each


def _as_rule(rule: Rule | str) -> Rule:
    return rule if isinstance(rule, Rule) else Rule(rule)


@lru_cache(maxsize=256)
def _keeps_to_rows(rule: Rule) -> bool:
    """Whether only the middle row of a 3x3 block decides."""
    table = rule.table
    return table is not None and not any(dy for _, dy in offsets_that_matter(table))


def _grid_of(topology: Topology | None, width: int, height: int) -> Topology:
    if topology is None:
        return Torus(width, height)
    if as_topology(topology).box != (0, 0, width, height):
        raise GridError(
            f"the array's grids are {width} wide and {height} high, and do not fill the {topology}"
            + ("" if topology.box else ": for that, evolve Pattern.from_array(grid)")
        )
    return topology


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
    and type; its grids are tori by default, and `rule` may list one rule for each of them. A 1-D
    array is one row, as `Rule.elementary` takes.
    """
    generations = whole_number(generations, "the number of generations", least=0)
    if isinstance(cells, Pattern):
        grid, own = (
            (cells.topology or _PLANE) if topology is None else topology,
            (cells.rule or LIFE) if rule is None else rule,
        )
        on_plane = threads is None and grid.__class__ is Infinite
        if on_plane and (later := step_small(cells, generations, _as_rule(own), grid)) is not None:
            return later
        world = World(cells, rule, topology, threads=threads)
        world.step(generations)
        return world.cells
    if isinstance(cells, (World, Batch)):  # as arrays, they would lose their rule and grid
        raise ArgumentError(f"a {type(cells).__name__} advances by its own step()")
    refuse_cell_lists(cells)
    given = as_numbers(cells, "a Pattern, or an array [..., y, x]", 1)
    if given.ndim == 1 and not (isinstance(rule, Rule | str) and _keeps_to_rows(_as_rule(rule))):
        raise ArgumentError("a 1-D array needs a Rule.elementary; other rules take [..., y, x]")
    grids = given if given.ndim > 1 else given[None]
    if topology is None and threads is None and (rule is None or isinstance(rule, (Rule, str))):
        few = step_few_cells(grids, generations, LIFE if rule is None else _as_rule(rule))
        if few is not None:
            return few.reshape(given.shape)
    driver = start_batch(grids, LIFE if rule is None else rule, topology, threads)
    if room := {"b1": 2, "i1": 128}.get(f"{given.dtype.kind}{given.itemsize}"):
        tables = (each for each in driver.rules or () if isinstance(each, Rule))
        largest = max([driver.settings.rule, *tables], key=lambda rule: rule.states)
        if largest.states > room:
            raise ArgumentError(
                f"an array of {given.dtype} cannot hold the {largest.states} states of {largest}: "
                "give one of uint8"
            )
    driver.step(generations)
    return driver.to_array(given.dtype).reshape(given.shape)
