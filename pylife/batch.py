"""Batch: many grids of one size, stepped together. And `evolve`, which does it in one call."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from math import prod
from threading import RLock
from typing import TYPE_CHECKING, Any, TypeVar

from pylife.arguments import public, whole_number
from pylife.engines.batch_parts import Part, make_parts
from pylife.engines.frames import checked_span, new_frames
from pylife.engines.settings import Settings
from pylife.errors import ArgumentError, GridError
from pylife.text import brief_number
from pylife.values.arrays import Arrayed, as_numbers, as_true_bools, first_bad_state, load_numpy
from pylife.values.pattern import Pattern
from pylife.values.rule import Rule
from pylife.values.topology import Topology, Torus, as_topology
from pylife.world import LIFE, World

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

    from pylife.values.arrays import Populations, States

Rules = Rule | str | Iterable[Rule | str]
Frames = TypeVar("Frames", bound="NDArray[Any]")

_SLICE_WORK = 1.5e9  # cell steps of Life on each thread between looks for Ctrl-C: some 30 ms
_FRAME_COST = 10  # of writing a cell to new memory, in steps of Life
_CYCLING_STEP = 1 << 20  # generations; longer steps go through worlds, which skip cycles


@public
class Batch(Arrayed):
    """Grids from an array [n, y, x], kept packed between steps. Calls from threads take turns.

    `rule` is one rule, or a sequence with one for each grid. The grids are tori unless `topology`
    is another finite grid of their size.
    """

    _shape: tuple[int, ...]

    def __init__(
        self,
        grids: ArrayLike,
        rule: Rules = LIFE,
        topology: Topology | None = None,
        threads: int | None = None,
    ) -> None:
        given = as_numbers(grids, "a 3-D array [n, y, x]", 3, 3)
        self._start(given, rule, topology, threads, given)

    def _start(
        self,
        grids: NDArray[Any],
        rule: Rules,
        topology: Topology | None,
        threads: int | None,
        as_given: NDArray[Any],
    ) -> None:
        count, height, width = self._shape = grids.shape
        self._rules = None if isinstance(rule, str | Rule) else _rule_for_each(rule, count)
        first = self._rules[0] if self._rules else Rule(rule) if isinstance(rule, str) else rule
        first = first if isinstance(first, Rule) else LIFE  # no grids, so no rules
        grid = _grid_of(topology, width, height)
        self._settings = Settings.checked(first, grid, "auto", threads, None)
        self._threads, self._lock = threads, RLock()
        self._load(grids, 0, as_given)

    def _load(self, grids: NDArray[Any], epoch: int, as_given: NDArray[Any]) -> None:
        parts = make_parts(self._settings, self._rules, len(grids))
        for part in parts:
            own = grids[part.grids]
            if not (part.load(own) or (own.dtype.kind == "b" and part.load(as_true_bools(own)))):
                raise self._refusal(as_given, part)
        # One value, so that Ctrl-C cannot part the grids from their epoch.
        self._present = epoch, parts

    def _refusal(self, as_given: NDArray[Any], part: Part) -> ArgumentError:
        rule, grids = self._settings.rule, as_given
        if self._rules:  # only this part's grids are held to this part's rule
            rule, grids = (
                self._rules[part.grids.start],
                load_numpy().zeros_like(as_given, order="C"),
            )
            grids.reshape(self._shape)[part.grids] = as_given.reshape(self._shape)[part.grids]
        bad = first_bad_state(grids, rule.states)
        return ArgumentError(f"{rule} has states 0 to {rule.states - 1}, but {bad}")

    @property
    def rule(self) -> Rule | tuple[Rule, ...]:
        """The rule, or each grid's."""
        return self._settings.rule if self._rules is None else self._rules

    @property
    def topology(self) -> Topology:
        return self._settings.topology

    @property
    def shape(self) -> tuple[int, ...]:
        """(n, y, x)."""
        return self._shape

    def __len__(self) -> int:
        return self._shape[0]

    @property
    def epoch(self) -> int:
        """The generation number."""
        with self._lock:
            first, parts = self._present
            return first + max((part.generation for part in parts), default=0)

    @property
    def population(self) -> Populations:
        """How many cells of each grid are not dead."""
        population: Populations = self.populations(0)[0]
        return population

    def to_array(self) -> States:
        """A uint8 copy of the grids, as [n, y, x]."""
        grids: States = load_numpy().empty(self._shape, "uint8")
        return self._store(grids)

    def _store(self, grids: Frames) -> Frames:
        with self._lock:
            for part in self._level_parts():
                part.store(grids[part.grids])
        return grids

    def step(self, generations: int = 1) -> None:
        """Advances every grid by exactly that many generations. Ctrl-C leaves them at `epoch`."""
        left = whole_number(generations, "the number of generations", least=0)
        with self._lock:
            if left > _CYCLING_STEP or not len(self):
                self._step_worlds(left)
                return
            most = max(int(self._generations_per_slice()), 1)
            for done in range(0, left, most):
                self._run(min(most, left - done))

    def history(self, generations: int, every: int = 1) -> States:
        """Advances, and returns the present grids and every `every`th after, as [t, n, y, x]."""
        span = checked_span(generations, every)
        frames: States = new_frames(*span, self._shape, "uint8")
        return self._record(*span, frames)

    def populations(self, generations: int, every: int = 1) -> Populations:
        """As `history`, but only each grid's population, as [t, n]."""
        span = checked_span(generations, every)
        frames: Populations = new_frames(*span, self._shape[:1], "int64")
        return self._record(*span, frames)

    def _record(self, generations: int, every: int, frames: Frames) -> Frames:
        with self._lock:
            target = self.epoch + generations
            self._run(0, frames[:1])
            cost = min(every, _CYCLING_STEP) + (_FRAME_COST if frames.ndim == 4 else 1)
            most = int(self._generations_per_slice() / cost) if every < _CYCLING_STEP else 0
            for first in range(1, len(frames), most or 1):
                if not most:
                    self.step(every)
                self._run(every if most else 0, frames[first : first + (most or 1)])
            self.step(target - self.epoch)
        return frames

    def _generations_per_slice(self) -> float:
        cost = max((part.cost for part in self._present[1]), default=1)
        return _SLICE_WORK / max(prod(self._shape) * cost, 1)

    def _level_parts(self) -> list[Part]:
        """The parts, once any that Ctrl-C left behind have caught up."""
        first, parts = self._present
        if len(parts) > 1:
            latest = self.epoch - first
            for part in parts:
                if part.generation < latest:
                    part.run(latest - part.generation, long=False)
        return parts

    def _run(self, every: int, frames: NDArray[Any] | None = None) -> None:
        """Steps `every` generations before each frame, or else once."""
        cost = every + (0 if frames is None else _FRAME_COST if frames.ndim == 4 else 1)
        slices = cost * (1 if frames is None else len(frames)) / self._generations_per_slice()

        def run(part: Part) -> None:
            own = None if frames is None else frames[:, part.grids]
            arrays = (own, None) if frames is None or frames.ndim == 4 else (None, own)
            part.run(every, *arrays, long=slices > 2)

        threads = self._settings.threads if 0.1 < slices <= 2 else 1
        _for_each(run, self._level_parts(), threads)

    def _step_worlds(self, generations: int) -> None:
        grids, settings = self.to_array(), self._settings
        for index, grid in enumerate(grids):
            rule = self._rules[index] if self._rules else settings.rule
            world = World(Pattern.from_array(grid), rule, settings.topology, threads=self._threads)
            world.step(generations)
            grid[...] = world.to_array()
        self._load(grids, self.epoch + generations, grids)

    def __reduce__(self) -> tuple[Any, ...]:
        with self._lock:
            return Batch, (self.to_array(), self.rule, self.topology, self._threads), (self.epoch,)

    def __setstate__(self, state: tuple[int]) -> None:
        self._present = state[0], self._present[1]

    def __repr__(self) -> str:
        rule = self.rule if self._rules is None else "a rule for each"
        return (
            f"<Batch: {len(self):,} grids, {rule}, {self.topology}, "
            f"generation {brief_number(self.epoch)}>"
        )


def _for_each(work: Callable[[Part], None], parts: list[Part], threads: int) -> None:
    if threads == 1 or len(parts) < threads:
        for part in parts:
            work(part)
        return
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(threads) as pool:
        shares = (parts[first::threads] for first in range(threads))
        list(pool.map(lambda share: _for_each(work, share, 1), shares))


def _rule_for_each(rules: object, count: int) -> tuple[Rule, ...]:
    if not isinstance(rules, Iterable):
        raise ArgumentError(f"give a rule such as 'B3/S23', or one for each grid, not {rules!r}")
    each = tuple(rule if isinstance(rule, Rule) else Rule(rule) for rule in rules)
    if len(each) != count:
        raise ArgumentError(
            f"there are {len(each):,} rules for {count:,} grids: give one rule, or one for each"
        )
    return each


def _grid_of(topology: Topology | None, width: int, height: int) -> Topology:
    if topology is None:
        return Torus(width, height)
    if as_topology(topology).box != (0, 0, width, height):
        raise GridError(
            f"the array's grids are {width} wide and {height} high, so they cannot be a {topology}"
            + ("" if topology.box else ": for that, evolve Pattern.from_array(grid)")
        )
    return topology
