"""Running a world's cells: in slices, on whichever engine suits and fits, skipping whole cycles."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from math import inf
from time import perf_counter
from typing import Any, TypeVar

from pylife._core.engine import Edit, Engine, edited
from pylife._core.status import SLICE_SECONDS
from pylife._core.tree import Bounds, Tree
from pylife.engines.auto import GRACE_SECONDS, SMALL_SHARE, Policy, first_choice
from pylife.engines.recurrence import MOST_SIGHTINGS, SeenStates, recurs_moved_by
from pylife.engines.settings import ENGINE_KINDS, LEAST_ROOM, Settings
from pylife.errors import LimitError, OutOfMemoryError
from pylife.progress import Progress
from pylife.system import stopwatch
from pylife.topology import Graph, Infinite, Torus

Result = TypeVar("Result")

SHORT_STEP = 256  # generations; of shorter steps, only one in so many generations is timed
FIRST_LOOK = 512  # generations before the first look for a cycle
WHOLE_ROUNDS = 12  # generations; tiles end a step most cheaply on a multiple
ENDLESS = 1 << 100  # as good as any larger count, and within a float


class Driver:
    """Owns a world's engine. To replace it, it parks the cells in a tree and frees it first, so
    that the engines of one world never take more than `max_memory` together."""

    def __init__(self, settings: Settings, cells: Tree, epoch: int) -> None:
        self.settings = settings
        self._chooses = settings.engine == "auto" and not isinstance(settings.topology, Graph)
        self._policy: Policy | None = None  # made for the first step that is timed
        self._failures: dict[str, int] = {}  # the epoch at which each engine last met a limit
        self._first_epoch, self._looped, self._untimed = epoch, 0, 0
        self.stays_until = -1  # the epoch up to which a watch needs one engine's fingerprints
        name = self._first_choice(cells)
        one_row = settings.topology.height == 1  # which `check_rows` may refuse
        self.engine = Engine(name, cells, epoch) if one_row else self._started(name, cells, epoch)

    # Changing engines.

    def _first_choice(self, cells: Tree) -> str:
        settings = self.settings
        if not self._chooses:
            return "graph" if settings.engine == "auto" else settings.engine
        if settings.fills_the_grid:
            return "dense"
        area = settings.dense_area
        blocks = cells.block_count if area < inf or cells.level > 11 else 0
        name = first_choice(area, blocks, lambda: cells.stored_bytes)
        return name if name != "hash" or settings.may_use(name, cells.bounds) else "tiles"

    def _started(self, name: str, cells: Tree, epoch: int) -> Engine:
        """The cells on that engine or, under `auto`, on any other that takes them."""
        failure: LimitError | None = None
        for other in (name, "tiles", "dense", "hash") if self._chooses else (name,):
            if self._failures.get(other) == epoch:
                continue
            if other == name or self.settings.may_use(other, cells.bounds):
                try:
                    return self.settings.make(other, cells, epoch)
                except LimitError as error:
                    self._failures[other], failure = epoch, failure or error
        self._failures.clear()
        raise failure or OutOfMemoryError("the pattern fits no engine: raise max_memory")

    def park(self) -> None:
        """Frees the engine. The next change starts it again."""
        engine = self.engine
        self.engine = Engine(engine.name, engine.snapshot(), engine.epoch)
        engine.close()

    def _move(self, name: str) -> None:
        self.park()
        self.engine = self._started(name, self.engine.snapshot(), self.engine.epoch)

    def _restart(self, cells: Tree, epoch: int) -> None:
        """Starts on other cells. If they do not fit, the present ones stay."""
        self.park()
        self._failures.clear()
        self.engine, self._policy = self._started(self._first_choice(cells), cells, epoch), None

    def _change(self, change: Callable[[Engine], Result]) -> Result:
        """The one failure path: an engine that meets a limit gives way to any that does not."""
        while True:
            if type(self.engine) is Engine:
                self._move(self.engine.name)
            try:
                return change(self.engine)
            except LimitError as error:
                if not self._chooses:
                    raise
                name = self.engine.name
                self._failures[name], self._policy = self.engine.epoch, None
                try:
                    self._move(name)
                except LimitError:
                    raise error from None

    # Edits.

    def set_state(self, x: int, y: int, state: int) -> None:
        self._change(lambda engine: engine.set_state(x, y, state))

    def paste(self, edits: Sequence[Edit]) -> None:
        """Makes all of the edits, or raises and makes none."""
        if not self.engine.paste(edits):
            self._restart(edited(self.engine.snapshot(), edits), self.engine.epoch)

    # Steps.

    def step(self, generations: int, progress: Progress | None = None) -> None:
        """Steps exactly that far. Any exception leaves a whole generation."""
        target = self.engine.epoch + generations
        self._untimed += generations
        if self._untimed < SHORT_STEP and ENGINE_KINDS[self.engine.name].edges:
            try:  # noqa: SIM105 (suppress would take as long as a small step)
                self.engine.advance(generations)
            except LimitError:
                pass  # it is met again below
            if self.engine.epoch == target:
                if progress:
                    progress(generations, generations)
                return
        self._looped = target - generations - self._first_epoch
        weight = self._untimed / generations if 0 < generations < SHORT_STEP else 1
        self._untimed = 0

        def run_to(stop: int) -> None:
            self._slice(stop, target, weight)
            if progress:
                progress(generations - (target - self.engine.epoch), generations)

        if generations > 4 * FIRST_LOOK:
            self._skip_cycles(target, run_to)
            run_to(self.engine.epoch)  # which reports a skip
        while self.engine.epoch < target:
            run_to(target)

    def record(self, generations: int, every: int, frames: Any, box: Bounds | None) -> None:
        """Steps that far, and fills frames as `Engine.record` does, from the present on."""
        first, done = self.engine.epoch, 0
        last = first + generations
        while done < len(frames):
            self.step(first + done * every - self.engine.epoch)
            elapsed, epoch = stopwatch(), self.engine.epoch
            rest = frames[done : None if every < SHORT_STEP else done + 1]
            done += self.engine.record(every, rest, box)
            self._review(elapsed(), self.engine.epoch - epoch, last)
        self.step(last - self.engine.epoch)

    def _slice(self, stop: int, target: int, weight: float) -> None:
        """Steps toward `stop` for a short while. The time stands for `weight` such slices."""
        epoch, policy = self.engine.epoch, self._policy
        due = policy.seconds_to_review if policy else 0 if self._chooses else inf
        seconds = min(max(due, SMALL_SHARE * GRACE_SECONDS), SLICE_SECONDS)

        def advance(engine: Engine) -> None:
            room = self.settings.room_on(engine)
            if room >= min(stop - epoch, LEAST_ROOM // 2):
                engine.advance(int(min(stop - engine.epoch, room)), seconds)
            else:  # that is no failure: HashLife may go on beyond the edge
                self._policy = None
                self._move("tiles")

        if epoch < stop:
            elapsed = stopwatch()
            self._change(advance)
            done = min(self.engine.epoch - epoch, ENDLESS)
            self._review(weight * elapsed(), int(weight * done), target, weight)

    def _review(self, seconds: float, generations: int, target: int, steps: float = 1) -> None:
        """Tells `auto` of the engine's latest work, and does as it says."""
        if not self._chooses:
            return
        engine = self.engine
        policy = self._policy = self._policy or Policy(self.settings.dense_area)
        policy.note(seconds + engine.reading_seconds, generations)
        engine.reading_seconds = 0
        if policy.seconds_to_review > 0 or engine.epoch <= self.stays_until:
            return
        # No other engine would gain on a loop of very quick steps.
        looped = self._looped if seconds > steps * SMALL_SHARE * GRACE_SECONDS else 0
        gauges = Gauges(engine, self.settings, self._failures)
        with suppress(LimitError):  # there is no memory for a change, and no need of one
            left = min(target - engine.epoch, ENDLESS)
            if name := policy.review(gauges, left, min(looped, ENDLESS)):
                elapsed = stopwatch()
                if not engine.become(name):
                    self._move(name)
                policy.note(elapsed(), 0)

    def _skip_cycles(self, target: int, run_to: Callable[[int], None]) -> None:
        """Steps toward `target`, looking for a state that has been seen before.

        Each gap between looks is longer than the last, so they fall on every phase of a cycle, and
        two share a phase after about the square root of its period.
        """
        grid = self.settings.topology
        plain = isinstance(grid, Torus) and not grid.shift_x and not grid.shift_y
        if plain and not ENGINE_KINDS[self.engine.name].whole_grid:
            grid = Infinite()  # cells may go round it for ever without meeting themselves
        seen, gap = SeenStates(self.settings.rule, grid), FIRST_LOOK
        populations: set[int] = set()
        while target - self.engine.epoch > gap:
            started, stop = perf_counter(), self.engine.epoch + gap - gap % WHOLE_ROUNDS
            while self.engine.epoch < stop and not ENGINE_KINDS[self.engine.name].skips_cycles:
                run_to(stop)
            if ENGINE_KINDS[self.engine.name].skips_cycles:
                run_to(target)
                continue
            stepped = perf_counter()
            # A look costs several generations, and a state can recur only if its population does.
            population = self.engine.population
            period = seen.note(self.engine) if population in populations else 0
            if len(populations) > MOST_SIGHTINGS:
                populations.clear()
            populations.add(population)
            costly = perf_counter() - stepped > SMALL_SHARE * (stepped - started)
            gap += 1 + (gap // 4 if costly else 0)
            if 0 < 2 * period <= target - self.engine.epoch:
                before, stop = self.engine.snapshot(), self.engine.epoch + period
                while self.engine.epoch < stop:
                    run_to(stop)
                if moved := recurs_moved_by(before, self.engine.snapshot(), grid):
                    cycles, (dx, dy) = (target - stop) // period, moved
                    self._skip(cycles * period, cycles * dx, cycles * dy)
                    return

    def _skip(self, generations: int, dx: int, dy: int) -> None:
        grid = self.settings.topology
        wraps = (dx and grid.width) or (dy and grid.height)
        if wraps or not self.engine.skip(generations, dx, dy):
            cells = self.engine.snapshot().moved(dx, dy)
            self._restart(
                grid.edges.folded(cells) if wraps else cells, self.engine.epoch + generations
            )

    def copy(self, cells: Tree, epoch: int) -> Driver:
        """A driver with the same settings, in the memory that this one's engine leaves."""
        if self.engine.stored_bytes > SMALL_SHARE * self.settings.max_memory:
            self.park()
        return Driver(self.settings.beside(self.engine), cells, epoch)


class Gauges:
    """Takes the measurements that `auto` asks for. Other readings are the engine's own."""

    def __init__(self, engine: Engine, settings: Settings, failures: dict[str, int]) -> None:
        self._engine, self._settings, self._failures = engine, settings, failures

    def __getattr__(self, reading: str) -> Any:
        return getattr(self._engine, reading)

    @property
    def activity(self) -> int:
        return min(self._engine.activity, ENDLESS)

    def may_use(self, name: str) -> bool:
        return name not in self._failures and self._settings.may_use(name, self._engine.bounds)

    def bytes_per_block(self) -> float:
        """Of the cells as a tree, for each plane."""
        cells = self._engine.snapshot()
        # A few blocks say nothing, as even an empty tree takes some bytes.
        return cells.stored_bytes / self._settings.stepper.planes / (cells.block_count + 8)

    def pace_on(self, name: str, seconds: float) -> float:
        """The seconds for a generation of a copy on that engine, timed for about that long."""
        engine, deadline = self._engine, perf_counter() + seconds
        try:
            copy = self._settings.beside(engine).make(name, engine.snapshot(), engine.epoch)
            for turns_left in 2, 1:  # at first every tile is awake
                elapsed, epoch = stopwatch(), copy.epoch
                while copy.epoch == epoch:
                    copy.advance(ENDLESS, (deadline - perf_counter()) / turns_left)
        except LimitError:
            return 0
        return elapsed() / (copy.epoch - epoch)
