"""Stepping all the parts of a batch together, in slices."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from math import prod
from typing import TYPE_CHECKING, Any

from pylife.engines.batch_parts import Grids, Part, make_parts
from pylife.engines.driver import Driver
from pylife.engines.frames import states_in
from pylife.engines.settings import Settings
from pylife.errors import ArgumentError
from pylife.values.arrays import as_true_bools, first_bad_state, load_numpy, tree_from_array
from pylife.values.geometry import Box
from pylife.values.rule import Rule

if TYPE_CHECKING:
    from numpy.typing import NDArray

_SLICE_WORK = 1.5e9  # cell steps of Life between looks for Ctrl-C: some 30 ms
_FRAME_COST = 10  # of writing a cell to new memory, in steps of Life
_CYCLING_STEP = 1 << 20  # generations; a longer step takes each grid alone, to skip its cycles


class BatchDriver:
    """Grids from an array [..., y, x], under the settings' rule or one of `rules` each."""

    def __init__(
        self, grids: NDArray[Any], settings: Settings, rules: Sequence[Rule] | None
    ) -> None:
        self.settings, self.rules = settings, rules
        self.shape: tuple[int, ...] = (prod(grids.shape[:-2]), *grids.shape[-2:])
        self.load(grids, 0)

    def _rule_of(self, grid: int) -> Rule:
        return self.rules[grid] if self.rules else self.settings.rule

    def load(self, given: NDArray[Any], epoch: int) -> None:
        """Starts afresh, or refuses a state that a grid's rule lacks."""
        grids, parts = given.reshape(self.shape), make_parts(self.settings, self.rules, self.shape)
        for part in parts:
            own = grids[part.grids]
            if part.load(own) or (own.dtype.kind == "b" and part.load(as_true_bools(own))):
                continue
            indices = load_numpy().arange(len(grids))[part.grids]
            rule = self._rule_of(indices[0])
            index, y, x = first_bad_state(own, rule.states)
            grid = load_numpy().unravel_index(indices[index], given.shape[:-2])
            raise ArgumentError(
                f"{rule} has states 0 to {rule.states - 1}, "
                f"but {[*map(int, grid), y, x]} is {own[index, y, x]}"
            )
        cost = max((part.cost for part in parts), default=1) * max(prod(self.shape), 1)
        self._slice_generations = _SLICE_WORK / cost
        self._present = epoch, parts  # one value, so that Ctrl-C cannot part them

    @property
    def epoch(self) -> int:
        first, parts = self._present
        return first + max((part.generation for part in parts), default=0)

    def _parts(self) -> list[Part]:
        """The parts, once any that Ctrl-C left behind have caught up."""
        first, parts = self._present
        latest = self.epoch - first if len(parts) > 1 else 0
        for part in parts if latest else ():
            if part.generation < latest:
                part.run(latest - part.generation, None, long=False)
        return parts

    def to_array(self, dtype: Any = "uint8") -> NDArray[Any]:
        grids: NDArray[Any] = load_numpy().empty(self.shape, dtype)
        for part in self._parts():
            _fill(grids, (part.grids,), part.store)
        return grids

    def step(self, generations: int) -> None:
        if generations > _CYCLING_STEP or not self.shape[0]:
            self._step_each_alone(generations)
            return
        most = max(int(self._slice_generations), 1)
        for done in range(0, generations, most):
            self._run(min(most, generations - done), None)

    def record(self, generations: int, every: int, frames: NDArray[Any]) -> None:
        """Advances, filling frames of states [t, n, y, x] or of populations [t, n]."""
        target = self.epoch + generations
        self._run(0, frames[:1])
        if every < _CYCLING_STEP and (most := int(self._slice_generations / _cost(every, frames))):
            for first in range(1, len(frames), most):
                self._run(every, frames[first : first + most])
        else:
            for first in range(1, len(frames)):
                self.step(every)
                self._run(0, frames[first : first + 1])
        self.step(target - self.epoch)

    def _run(self, every: int, frames: NDArray[Any] | None) -> None:
        """Steps `every` generations before each frame, or else once."""
        work = every if frames is None else len(frames) * _cost(every, frames)
        slices = work / self._slice_generations

        def run(part: Part) -> None:
            long = slices * part.count / self.shape[0] > 2
            if frames is None:
                part.run(every, None, long=long)
            else:
                _fill(frames, (slice(None), part.grids), partial(part.run, every, long=long))

        _for_each(run, self._parts(), self.settings.threads if 0.1 < slices <= 4 else 1)

    def _step_each_alone(self, generations: int) -> None:
        grids = self.to_array()
        for index, grid in enumerate(grids):
            driver = Driver(
                self.settings._replace(rule=self._rule_of(index)), tree_from_array(grid), 0
            )
            driver.step(generations)
            grid[...] = states_in(driver.engine, Box(0, 0, *grid.shape[::-1]))
        self.load(grids, self.epoch + generations)


def _fill(
    array: NDArray[Any], index: tuple[Grids, ...], write: Callable[[NDArray[Any]], None]
) -> None:
    """Has `write` fill some of the grids, through a copy if they are not side by side."""
    if isinstance(index[-1], slice):
        write(array[index])
    else:
        write(own := array.take(index[-1], axis=len(index) - 1))
        array[index] = own


def _cost(every: int, frames: NDArray[Any]) -> int:
    """Of one frame, in generations."""
    return every + (_FRAME_COST if frames.ndim == 4 else 1)


def _for_each(work: Callable[[Part], None], parts: list[Part], threads: int) -> None:
    if threads == 1 or len(parts) < threads:
        for part in parts:
            work(part)
        return
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(threads) as pool:
        shares = (parts[first::threads] for first in range(threads))
        list(pool.map(lambda share: _for_each(work, share, 1), shares))
