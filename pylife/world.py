"""World: cells under a rule on a grid, stepped in place; and its generations, one after another."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from threading import RLock
from typing import TYPE_CHECKING, Any
from weakref import ref

from pylife.conversions import Arrayed, as_state, new_array, refuse_cell_lists, tree_from_array
from pylife.drawable import Drawable
from pylife.engines.bulk import PasteMode, box_of_run, checked_span, edits_for, new_frames
from pylife.engines.driver import Driver
from pylife.engines.graph import related_cells
from pylife.engines.recurrence import Cycle, Recurrence
from pylife.engines.settings import Settings, check_state
from pylife.errors import ArgumentError, GridError, RuleError, whole_number
from pylife.geometry import Box, Cell, Raster, View, as_cell
from pylife.old_pickles import public
from pylife.pattern import Pattern, tree_of
from pylife.progress import Progress
from pylife.rules.rule import Rule
from pylife.text import brief_number
from pylife.topology import Graph, Infinite, Topology, as_topology

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from pylife.conversions import Populations, States


LIFE = Rule("B3/S23")


@public
class World(Drawable, Arrayed):
    """A pattern being stepped. Calls from several threads take turns.

    The rule, topology and epoch come from the arguments, else from the pattern, else they are Life
    on the infinite plane. `engine`, `threads` and `max_memory` (bytes) never change a result.
    """

    def __init__(
        self,
        pattern: Pattern | Iterable[Cell] = (),
        rule: Rule | str | None = None,
        topology: Topology | None = None,
        engine: str = "auto",
        threads: int | None = None,
        max_memory: int | None = None,
    ) -> None:
        stored = rule is None and topology is None
        pattern = Pattern(pattern) if rule is None else Pattern(pattern, rule=rule)
        rule = pattern.rule or LIFE
        topology = as_topology((pattern.topology or Infinite()) if topology is None else topology)
        settings = Settings.checked(rule, topology, engine, threads, max_memory)
        if not stored:
            settings.check_rows()
        check_state(rule, tree_of(pattern).highest_state)
        if topology.width or topology.height:  # the plane needs no look at the bounds
            topology.check_fits(pattern.bbox)
        self._driver = Driver(settings, tree_of(pattern), pattern.epoch)
        self._options: dict[str, Any]
        self._options = {"engine": engine, "threads": threads, "max_memory": max_memory}
        self._metadata = pattern._metadata._replace(rule=rule, topology=topology)
        self._lock, self._edits = RLock(), 0
        self._recurrence: Recurrence | None = None

    @property
    def rule(self) -> Rule:
        return self._driver.settings.rule

    @property
    def topology(self) -> Topology:
        return self._driver.settings.topology

    @property
    def engine(self) -> str:
        """The engine that holds the cells now: dense, tiles, hash, streams or graph."""
        return self._driver.engine.name

    @property
    def threads(self) -> int:
        """The most threads that a step may use."""
        return self._driver.settings.threads

    @property
    def max_memory(self) -> int:
        """The most bytes that its engines may take together."""
        return self._driver.settings.max_memory

    @property
    def epoch(self) -> int:
        """The generation number."""
        with self._lock:
            return self._driver.engine.epoch

    @property
    def population(self) -> int:
        """How many cells are not dead."""
        with self._lock:
            return self._driver.engine.population

    @property
    def background(self) -> int:
        """1 while a B0 rule has an endless grid's background alive. Cells differ from it."""
        return 0 if self.topology.box else self.rule.background(self.epoch)

    @property
    def bbox(self) -> Box | None:
        """(x, y, width, height) of the cells, or None if there are none."""
        with self._lock:
            bounds = self._driver.engine.bounds
        return Box(*bounds) if bounds else None

    @property
    def cells(self) -> Pattern:
        """A snapshot, with the metadata that `World(cells)` needs to resume."""
        with self._lock:
            engine = self._driver.engine
            return Pattern._of(engine.snapshot(), self._metadata._replace(epoch=engine.epoch))

    def raster(self, view: View) -> Raster:
        """The pixels of a view, straight from the engine."""
        with self._lock:
            return Raster(view, self._driver.engine.raster(view))

    def to_array(self, box: tuple[int, int, int, int] | None = None) -> States:
        """A uint8 copy of `box`, else the whole finite grid, else the bounding box, as [y, x]."""
        with self._lock:
            states, area = new_array((self.topology.box or self.bbox) if box is None else box)
            self._driver.engine.fill(states, area)
            return states

    def step(self, generations: int = 1, progress: Progress | None = None) -> None:
        """Advances by exactly that many generations.

        `progress(done, total)` is called many times a second, and may read this world. Raising from
        it cancels, like Ctrl-C, and leaves the world whole at its `epoch`.
        """
        if generations.__class__ is not int or generations < 0:
            generations = whole_number(generations, "the number of generations", least=0)
        with self._lock:
            self._driver.step(generations, progress)

    def history(
        self, generations: int, every: int = 1, box: tuple[int, int, int, int] | None = None
    ) -> States:
        """Advances, and returns the present cells and every `every`th after, as [t, y, x].

        It shows `box`, else the whole finite grid, else the least box that holds every frame.
        """
        with self._lock:
            span = checked_span(generations, every)
            area = self.topology.box if box is None else Box.of(box)
            area = area or box_of_run(self._driver, *span)
            frames = new_frames(*span, (area.height, area.width), "uint8")
            self._driver.record(*span, frames, area)
            return frames

    def populations(self, generations: int, every: int = 1) -> Populations:
        """Advances, and returns the present population and every `every`th after."""
        with self._lock:
            span = checked_span(generations, every)
            self._driver.record(*span, frames := new_frames(*span, (), "int64"), None)
            return frames

    def paste(self, cells: Pattern | ArrayLike, at: Cell = (0, 0), mode: PasteMode = "or") -> None:
        """Edits in bulk, with a pattern moved by `at`, or an array [y, x] whose [0, 0] is there.

        `or` sets those cells, `xor` toggles them, `erase` clears them, and `copy` replaces the
        array's whole rectangle, or the pattern's box. Cells wrap as the grid does.
        """
        x, y = as_cell(at)
        if isinstance(cells, Pattern):
            tree = tree_of(Pattern(cells, rule=self.rule)).moved(x, y)
            area = Box(*tree.bounds) if tree.bounds else None
        else:
            refuse_cell_lists(cells)
            grid = tree_from_array(cells)
            tree, area = grid.moved(x, y), Box(x, y, grid.width, grid.height)
        with self._lock:
            driver = self._driver
            edits = edits_for(driver.engine, driver.settings, tree, area, mode)
            self._note_edit()
            driver.paste(edits)

    def watch(self, progress: Progress | None = None) -> Cycle | None:
        """Looks for a repeat of a state that an earlier call saw; returns the cycle once known.

        Call it after each step of any length. Editing a cell makes it start afresh. Confirming a
        cycle steps a copy of the world, which `progress` can follow or cancel as in `step`.
        """
        with self._lock:
            self._recurrence = self._recurrence or Recurrence(self._driver)
            return self._recurrence.observe(progress)

    def generations(
        self, limit: int | None = None, until_settled: bool = False
    ) -> Iterator[Generation]:
        """Yields the present generation, then steps this world and yields up to `limit` more.

        With `until_settled`, the last one is the first that is empty or repeats an earlier one.
        """
        if limit is not None:
            limit = whole_number(limit, "the number of generations", least=0)
        if until_settled:
            self._recurrence = None
        return generations_of(self, limit, until_settled)

    def replace(self, **changes: Any) -> World:
        """A new world with these cells and epoch, and any other of the constructor's arguments."""
        if unknown := changes.keys() - {"rule", "topology", *self._options}:
            raise ArgumentError(f"a world has no {unknown.pop()} to replace")
        return World(self.cells, **self._options | changes)

    def next_generation(self) -> World:
        """A new world, one generation on. This one is untouched."""
        following = self.replace()
        following.step()
        return following

    def __getitem__(self, cell: Cell) -> int:
        """A cell's state. Coordinates wrap as the grid does; beyond a dead edge all is 0."""
        place = self.topology.locate(*as_cell(cell))
        with self._lock:
            return self._driver.engine.state_at(*place) if place else 0

    def __setitem__(self, cell: Cell, state: int) -> None:
        place, state = self.topology.locate(*as_cell(cell)), as_state(state)
        if not place:
            raise GridError(f"{cell} is outside the {self.topology}")
        if state >= self.rule.states:
            raise RuleError(f"{self.rule} has states 0 to {self.rule.states - 1}, not {state}")
        with self._lock:
            self._note_edit()
            self._driver.set_state(*place, state)

    def _note_edit(self) -> None:
        self._recurrence, self._edits = None, self._edits + 1

    __iter__ = None  # __getitem__ would otherwise make a world look like a sequence

    def alive_at(self, x: int, y: int) -> bool:
        """Whether the cell is in state 1, or under History and Super in any odd state."""
        return self[x, y] in self.rule.live_states

    def set_value_at(self, x: int, y: int, value: int) -> None:
        """Sets a cell to True, False or a state."""
        self[x, y] = value

    def neighbors_of(self, x: int, y: int) -> list[bool]:
        """Whether each neighbour is alive, in reading order or in the order that a Graph gives."""
        return [state in self.rule.live_states for state in self._neighbor_states(x, y)]

    def _neighbor_states(self, x: int, y: int) -> list[int]:
        x, y = as_cell((x, y))
        if isinstance(self.topology, Graph):
            places = related_cells(self.topology.neighbors, (x, y))
        else:
            x, y = self.topology.locate(x, y) or (x, y)
            places = [(x + dx, y + dy) for dx, dy in self.rule.neighborhood]
        with self._lock:
            return [self[place] for place in places]

    def count_alive_neighbors(self, x: int, y: int) -> int:
        """How many of the cell's neighbours are alive."""
        return sum(self.neighbors_of(x, y))

    def alive_in_next_generation(self, x: int, y: int) -> bool:
        """Whether the cell will be alive after one step."""
        if not self.topology.locate(*as_cell((x, y))):
            return False
        with self._lock:
            rule, flip = self.rule, self.background
            around = [state ^ flip for state in self._neighbor_states(x, y)]
            later = 0 if self.topology.box else rule.background(self.epoch + 1)
            return rule.next_state(self[x, y] ^ flip, around) ^ later in rule.live_states

    def __reduce__(self) -> tuple[Any, ...]:
        return World, (self.cells, None, None, *self._options.values())

    def __repr__(self) -> str:
        return (
            f"<World: {self.rule}, {self.topology}, generation {brief_number(self.epoch)}, "
            f"{brief_number(self.population)} cells>"
        )


_FEW_CELLS = 2000  # whose snapshot costs about as little as putting it off
_LONGEST_REPLAY = 256  # generations


@public
@dataclass(frozen=True)
class Generation:
    """A world as it was at one epoch."""

    epoch: int
    cells: Pattern

    @cached_property
    def population(self) -> int:
        return self.cells.population

    if not TYPE_CHECKING:  # which would take any name for an attribute

        def __getattr__(self, name: str) -> Pattern:
            """One from `generations_of` has no cells until they are wanted."""
            if name == "cells":
                vars(self)[name] = self._find_cells()
            return object.__getattribute__(self, name)

    def __reduce__(self) -> tuple[Any, ...]:
        return Generation, (self.epoch, self.cells)


def generations_of(world: World, left: int | None, until_settled: bool) -> Iterator[Generation]:
    """A snapshot costs several steps, and most loops read only the population. So it is put off,
    and if it is wanted once the world has moved on, a copy is stepped from an earlier one."""
    earlier, edits = Pattern(), -1
    resume = partial(type(world), **world._options)
    recent: list[ref[Generation]] = []
    while True:
        with world._lock:
            epoch, population = world.epoch, world.population
            # The caller's loop holds the latest generation, but one before that has been kept.
            kept = len(recent) == 2 and recent[0]() is not None
            stale = edits != world._edits or epoch - earlier.epoch > _LONGEST_REPLAY
            if kept or stale or population <= _FEW_CELLS:
                earlier, edits = world.cells, world._edits
            find = partial(_cells_at, ref(world), edits, epoch, earlier, resume)
        generation = object.__new__(Generation)
        vars(generation).update(epoch=epoch, population=population, _find_cells=find)
        recent = [*recent[-1:], ref(generation)]
        yield generation
        if left == 0 or (until_settled and world.watch()):
            return
        earlier = vars(generation).get("cells", earlier)
        world.step()
        left = left and left - 1


def _cells_at(
    source: ref[World], edits: int, epoch: int, earlier: Pattern, resume: Callable[[Pattern], World]
) -> Pattern:
    if earlier.epoch == epoch:
        return earlier
    if world := source():
        with world._lock:
            if (world._edits, world.epoch) == (edits, epoch):
                return world.cells
    copy = resume(earlier)
    copy.step(epoch - earlier.epoch)
    return copy.cells
