"""The world that the app has open, with its history, its drawings and its file."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from time import perf_counter
from typing import Any, NamedTuple

from pylife import formats
from pylife.engines.recurrence import Cycle
from pylife.errors import GridError, LifeError
from pylife.lab import shapes
from pylife.lab.drawings import Drawings, StoredFile, each_once, is_same_board
from pylife.lab.history import Change, History, Snapshot
from pylife.pattern import Pattern
from pylife.progress import Progress
from pylife.rules.rule import Rule
from pylife.text import plain_text
from pylife.topology import Topology
from pylife.world import World

CHECKPOINT_SECONDS = 0.03  # of stepping, which is about what a step back costs
CHECKPOINT_SHARE = 0.05  # the most of a run's time that goes on checkpoints
NOTHING = Pattern()


@dataclass
class WouldDropCells(GridError):
    """A new grid or rule has no place for some of the cells."""

    dropped: int


class _Rewind(NamedTuple):
    """The generation that is being stepped to again, and the settings to have there."""

    goal: int
    rule: Rule
    grid: Topology


class Document:
    """Every change can be undone, and one that raises leaves everything as it was.

    `density` is that of new soups, and `options` are those of `World`.
    """

    def __init__(
        self,
        pattern: Pattern,
        path: Path | None = None,
        density: float | None = None,
        **options: Any,
    ) -> None:
        self.density, self.options = 0.5 if density is None else density, options
        self.world = World(pattern, **options)
        self.history, self._drawings = History(), Drawings()
        self.cycle: Cycle | None = None  # as last watched for; any change but a step ends it
        self.populations: dict[int, int] = {}  # by generation, of the latest frames of these cells
        self.lent: Pattern | None = None  # the cells as they were when the world was lent
        self._latest = Snapshot(pattern, file=StoredFile.holding(path, pattern) if path else None)
        self._cells: Pattern | None = None  # kept, as a snapshot of a large world is slow
        self._rewind: _Rewind | None = None
        self._stepping_seconds, self._checkpoint_after = 0.0, CHECKPOINT_SECONDS

    @property
    def cells(self) -> Pattern:
        """The present board."""
        self.end_rewind()
        if self._cells is None or self._cells.epoch != self.world.epoch:
            self._cells = self.world.cells
        return self._cells

    @property
    def path(self) -> Path | None:
        """The file that this world came from, or was last saved to."""
        return self._latest.file.path if self._latest.file else None

    @property
    def title(self) -> str:
        return plain_text(self.path.name if self.path else self._latest.cells.name or "")

    @property
    def has_comments(self) -> bool:
        return bool(self._latest.cells.comments or self._latest.cells.author)

    @property
    def start(self) -> Pattern:
        """The board that Reset returns to."""
        present, earlier = self.cells, self.history.start(self.world.epoch)
        return present if earlier is None else earlier

    @property
    def drawings(self) -> list[Pattern]:
        """Each board that was drawn on and then run from, or is still being drawn; newest first."""
        latest = self._latest
        return [latest.cells] * bool(latest.drawn and latest.cells) + list(self._drawings.kept)

    @property
    def has_unsaved(self) -> bool:
        return not all(map(self.file_of, self.drawings))

    @property
    def unsaved(self) -> list[Pattern]:
        """The drawings that are in no file, newest first. Never waits for a step."""
        return each_once(each for each in self.drawings if not self.file_of(each))

    def is_drawing(self, board: Pattern) -> bool:
        return any(is_same_board(board, each) for each in self.drawings)

    def file_of(self, board: Pattern) -> Path | None:
        """Where a board has been saved."""
        return self._drawings.file_of(board)

    def step(self, generations: int, progress: Progress | None = None) -> None:
        """As `World.step`, leaving checkpoints to rewind from."""
        if self._rewind:
            retraced = min(generations, self._rewind.goal - self.world.epoch)
            self._step(retraced, progress)
            generations -= retraced
            if self.world.epoch == self._rewind.goal:
                self.end_rewind()
        if generations:
            if not self.history.in_run:
                self.history.record(self._present(Change.RUN))
            self._keep_drawing()
            self._step(generations, progress)

    def _keep_drawing(self) -> None:
        """Before the world runs from the present board, forward or back."""
        if self._latest.drawn:
            self._drawings.keep(self._latest.cells)
            self._latest = self._latest._replace(drawn=False)

    def _step(self, generations: int, progress: Progress | None) -> None:
        since, self._cells, self.lent = perf_counter(), None, None

        def report(done: int, total: int) -> None:
            nonlocal since
            self._stepping_seconds += perf_counter() - since
            if done and self._stepping_seconds > self._checkpoint_after:
                self.checkpoint()
            if progress:
                progress(done, total)
            since = perf_counter()

        self.world.step(generations, report)

    def checkpoint(self) -> None:
        started = perf_counter()
        self.history.add_checkpoint(self._latest._replace(cells=self.world.cells))
        affordable = (perf_counter() - started) / CHECKPOINT_SHARE
        self._stepping_seconds, self._checkpoint_after = 0.0, max(affordable, CHECKPOINT_SECONDS)

    def rewind(self, epoch: int, *, undoable: bool = False) -> int | None:
        """Goes back to `epoch` or before. Returns the generation to step on to, if any is known.

        The cells are then as they were in that generation; the rule and grid stay as they are now.
        """
        present = self._present()
        if not (found := self.history.rewind(present, epoch, undoable)):
            return None
        (start, goal), rule, grid = found, self.world.rule, self.world.topology
        if (file := present.file) and (file.epoch or 0) > start.epoch:
            file = StoredFile(file.path)  # it may hold edits that stepping will not bring back
        self._keep_drawing()
        self._restore(Snapshot(start, file))
        self._rewind = _Rewind(goal, rule, grid)
        self.step(0)
        return goal

    def end_rewind(self) -> None:
        """Ends a rewind at the generation that it has reached."""
        rewind, self._rewind = self._rewind, None
        if rewind and (rewind.rule, rewind.grid) != (self.world.rule, self.world.topology):
            for grid in rewind.grid, self.world.topology:  # those cells may need their old grid
                with suppress(LifeError):
                    self._restore(self._with_settings(rewind.rule, grid, may_drop=False))
                    return

    def lend(self) -> World:
        """The world, for the user's own code. What that does to it counts as one edit."""
        if self.lent is not None and not is_same_board(self.lent, cells := self.world.cells):
            before = self._latest._replace(cells=self.lent)
            self._keep_drawing()
            self._set_latest(self._latest._replace(cells=cells))
            self.history.record(before)
        self.lent = self.cells
        return self.world

    def undo(self) -> bool:
        """Takes back an edit, or a whole run."""
        return self._restore(self.history.undo(self._present()))

    def redo(self) -> bool:
        return self._restore(self.history.redo(self._present()))

    def draw(self, *, remove: Pattern = NOTHING, add: Pattern = NOTHING) -> None:
        """Kills some cells and then sets others. The board becomes the user's drawing."""
        before = self._present()
        self.world.topology.check_fits(add.bbox)
        try:
            self.world.paste(shapes.on_grid(remove, self.world.topology), mode="erase")
            self.world.paste(add)
        except BaseException:
            self._restore(before)
            raise
        if (cells := self.world.cells) != before.cells:
            self._set_latest(before._replace(cells=cells, drawn=True))
            self._cells = cells
            self.history.record(before)

    def draw_first(self, cells: Pattern) -> None:
        """Draws on an empty board, which takes on the rule of those cells."""
        before = self._present()
        cells = (before.cells | cells).replace(rule=cells.rule)
        self._change(before, before._replace(cells=cells, drawn=True))

    def set_world(
        self, rule: Rule | None = None, grid: Topology | None = None, *, may_drop: bool = False
    ) -> None:
        """Changes the rule, the grid or both."""
        before = self._present()
        rule, grid = rule or self.world.rule, grid or self.world.topology
        if (rule, grid) != (self.world.rule, self.world.topology):
            self._change(before, self._with_settings(rule, grid, may_drop))

    def restart(self, cells: Pattern, file: StoredFile | None = None) -> None:
        """Starts again from other cells, and lets go of the drawings until that is undone."""
        before = self._present(Change.RESTART)._replace(let_go=self._drawings.kept)
        self._change(before, Snapshot(cells, file))
        self._drawings.kept = ()
        self.populations.clear()

    def open(self, path: Path) -> list[str]:
        """Returns what the reader says of anything that it left unread."""
        warnings: list[str] = []
        cells = formats.read(path, warn=warnings.append)
        self.restart(cells, StoredFile.holding(path, cells))
        return warnings

    def only_updates(self, path: Path, cells: Pattern) -> bool:
        """Whether saving would lose nothing that the file holds, but for what the user edited."""
        file = self._latest.file
        return file is not None and file.is_updated_by(path, cells) and self._is_on_course(cells)

    def save(self, path: Path, cells: Pattern) -> None:
        """Writes the present board or an earlier one."""
        formats.write(cells, path)
        self._drawings.note_saved(file := StoredFile.holding(path, cells), cells)
        known = file if self._is_on_course(cells) else StoredFile(path)
        self._latest = self._latest._replace(file=known)

    def _is_on_course(self, cells: Pattern) -> bool:
        return is_same_board(cells, self.cells) or is_same_board(cells, self.start)

    def _with_settings(self, rule: Rule, grid: Topology, may_drop: bool) -> Snapshot:
        present = self._present()
        cells = shapes.carried_to(present.cells, rule, grid)
        dropped = present.cells.population - cells.population
        if dropped and not may_drop:
            is_unsaved = self.is_drawing(present.cells) and not self.file_of(present.cells)
            if is_unsaved or grid != self.world.topology:
                raise WouldDropCells(dropped)
        return present._replace(cells=cells)

    def _present(self, change: Change = Change.EDIT) -> Snapshot:
        cells = self.cells
        return self._latest._replace(cells=cells, change=change)

    def _change(self, before: Snapshot, after: Snapshot) -> None:
        self._restore(after)
        self.history.record(before)

    def _restore(self, snapshot: Snapshot | None) -> bool:
        if snapshot:
            self.world = World(snapshot.cells, **self.options)
            self._drawings.keep(*snapshot.let_go)
            if snapshot.change is Change.RESTART:
                self.populations.clear()
            self._set_latest(snapshot._replace(let_go=(), change=Change.EDIT))
        return snapshot is not None

    def _set_latest(self, snapshot: Snapshot) -> None:
        self._latest, self._cells, self._stepping_seconds = snapshot, None, 0.0
        self.lent = self.cycle = None
