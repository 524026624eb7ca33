"""Long steps: in slices, on whichever engine suits, skipping whole cycles."""

from __future__ import annotations

from collections.abc import Callable
from time import perf_counter

from pylife._core.flat import Edit, FlatEngine
from pylife._core.status import SLICE_SECONDS
from pylife._core.tree import Tree
from pylife.engines.auto import Chooser
from pylife.engines.auto_start import LEAST_ROOM
from pylife.engines.base import Engine
from pylife.engines.seen_states import MOST_SIGHTINGS, SeenStates, has_recurred
from pylife.engines.settings import Settings
from pylife.engines.table import ENGINE_KINDS
from pylife.errors import LimitError, OutOfMemoryError
from pylife.values.topology import Torus

Progress = Callable[[int, int], object]

SHORT_STEP = 256  # generations; and as many are stepped in short steps between reviews
FIRST_LOOK = 512  # generations before the first look for a cycle
LOOKING_SHARE = 0.02
SLOW_STEP_SECONDS = 2e-4  # no engine would gain on a quicker step
WHOLE_ROUNDS = 12  # generations; tiles end a step most cheaply on a multiple


class Driver:
    """Owns a world's engine, and may replace it."""

    def __init__(self, settings: Settings, cells: Tree, epoch: int) -> None:
        self.settings = settings
        self._chooser = Chooser(settings) if settings.engine == "auto" else None
        self.engine = self._start(cells, epoch)
        self._first_epoch, self._earlier_generations, self._unreviewed = epoch, 0, 0

    def _start(self, cells: Tree, epoch: int) -> Engine:
        if self._chooser:
            return self._chooser.start(cells, epoch)
        return self.settings.make(self.settings.engine, cells, epoch)

    def step(self, generations: int, progress: Progress | None = None) -> None:
        """Steps exactly that far. Any exception leaves a whole generation."""
        engine = self.engine
        target = engine.epoch + generations
        self._unreviewed += generations
        if self._unreviewed < SHORT_STEP and not ENGINE_KINDS[engine.name].skips_cycles:
            try:
                engine.advance(generations)
            except LimitError:
                if not self._replace_engine():
                    raise
            if self.engine.epoch == target:
                if progress:
                    progress(generations, generations)
                return
        self._earlier_generations, self._unreviewed = self.engine.epoch - self._first_epoch, 0

        def report() -> None:
            if progress:
                progress(generations - (target - self.engine.epoch), generations)

        if generations > 4 * FIRST_LOOK:
            self._skip_cycles(target, report)
        self._run_to(target, target, report)

    def set_state(self, x: int, y: int, state: int) -> None:
        try:
            self.engine.set_state(x, y, state)
        except LimitError:
            if not self._replace_engine():
                raise
            self.set_state(x, y, state)

    def paste(self, edits: list[tuple[Tree, Edit]]) -> None:
        """Makes edits whose cells are on the grid. If that fails, none of them is made."""
        engine = self.engine
        if isinstance(engine, FlatEngine) and engine.has_room_for(edits):
            for cells, edit in edits:
                engine.paste(cells, edit)
            return
        edited = engine.snapshot()
        for cells, edit in edits:
            if edit == "OR":
                edited = cells.combined(edited, "OR")
            else:
                edited = edited.combined(cells, "XOR" if edit == "XOR" else "MINUS")
        self.engine = self._start(edited, engine.epoch)

    def _replace_engine(self) -> bool:
        """The engine ran out of memory, coordinates or room. Under `auto`, another may not."""
        other = self._chooser and self._chooser.replacement(self.engine)
        self.engine = other or self.engine
        return bool(other)

    def _run_to(self, stop: int, target: int, report: Callable[[], None]) -> None:
        while self.engine.epoch < stop:
            self._slice(stop, target)
            report()

    def _slice(self, stop: int, target: int) -> None:
        engine, chooser = self.engine, self._chooser
        epoch = engine.epoch
        if not chooser:
            engine.advance(stop - epoch)
            return
        room = chooser.room(engine)
        if room < min(stop - epoch, LEAST_ROOM // 2):
            if not (other := chooser.at_edge(engine)):
                raise OutOfMemoryError(
                    "the cells have reached the grid's edge, and fit no engine that can go on: "
                    "raise max_memory"
                )
            self.engine = other
            return
        started = perf_counter()
        try:
            engine.advance(
                int(min(stop - epoch, room)), min(chooser.seconds_to_review, SLICE_SECONDS)
            )
        except LimitError:
            if not self._replace_engine():
                raise
            return
        self.review(perf_counter() - started, engine.epoch - epoch, target - engine.epoch)

    def review(self, seconds: float, generations: int, left: int) -> None:
        """Tells `auto` of the engine's latest work, and how many generations are to come."""
        if self._chooser:
            # A loop of steps may go on for as long again.
            likely = self._earlier_generations if seconds > SLOW_STEP_SECONDS else 0
            self.engine = self._chooser.review(self.engine, seconds, generations, left, likely)

    @property
    def _engine_skips_cycles(self) -> bool:
        return ENGINE_KINDS[self.engine.name].skips_cycles

    def _may_slide(self) -> bool:
        """Whether the cells might go round a torus for ever without meeting themselves."""
        grid = self.settings.topology
        plain = isinstance(grid, Torus) and not grid.shift_x and not grid.shift_y
        return plain and not ENGINE_KINDS[self.engine.name].whole_grid

    def _skip_cycles(self, target: int, report: Callable[[], None]) -> None:
        """Steps toward `target`, looking for a state that has been seen before.

        Each gap between looks is longer than the last, so they fall on every phase of a cycle, and
        two share a phase after about the square root of its period.
        """
        sliding = self._may_slide()
        seen, gap = SeenStates(self.settings, sliding=sliding), FIRST_LOOK
        populations: set[int] = set()
        while target - self.engine.epoch > gap:
            if self._engine_skips_cycles:
                self._slice(target, target)
                report()
                continue
            started, stop = perf_counter(), self.engine.epoch + gap - gap % WHOLE_ROUNDS
            while self.engine.epoch < stop and not self._engine_skips_cycles:
                self._slice(stop, target)
                report()
            stepped = perf_counter()
            # A look costs several generations, and a state can recur only if its population does.
            population = self.engine.population
            earlier = seen.note(self.engine) if population in populations else None
            if len(populations) > MOST_SIGHTINGS:
                populations.clear()
            populations.add(population)
            costly = perf_counter() - stepped > LOOKING_SHARE * (stepped - started)
            gap += 1 + (gap // 4 if costly else 0)
            cycle = self.engine.epoch - earlier.epoch if earlier else 0
            if earlier and 0 < 2 * cycle <= target - self.engine.epoch:
                before, stop = self.engine.snapshot(), self.engine.epoch + cycle
                self._run_to(stop, stop, report)
                if has_recurred(before, self.engine.snapshot(), earlier.displacement):
                    cycles, (dx, dy) = (target - stop) // cycle, earlier.displacement
                    self._skip(cycles * cycle, cycles * dx, cycles * dy)
                    report()
                    return

    def _skip(self, generations: int, dx: int, dy: int) -> None:
        engine = self.engine
        grid = self.settings.topology
        if (dx and grid.width) or (dy and grid.height):
            cells = grid.edges.folded(engine.snapshot().moved(dx, dy))
            self.engine = self._start(cells, engine.epoch + generations)
        elif isinstance(engine, FlatEngine):
            engine.skip(generations, dx, dy)
        else:
            self.engine = self._start(engine.snapshot().moved(dx, dy), engine.epoch + generations)
