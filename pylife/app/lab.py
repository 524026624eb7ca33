"""The world on the bench: every change that the app can make to it, each undoable."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import count
from pathlib import Path
from time import perf_counter
from typing import Any

from pylife import formats
from pylife.app import shapes
from pylife.app.history import Change, History, Moment
from pylife.engines.driver import Progress
from pylife.errors import GridError
from pylife.text import plain_text
from pylife.values.geometry import Box, Cell
from pylife.values.pattern import Pattern
from pylife.values.rule import Rule
from pylife.values.soup import soup
from pylife.values.topology import Topology
from pylife.world import World

NOTHING_DRAWN = 0
LARGEST_GRID_SOUP = 1 << 28  # cells
LARGEST_PATCH_OF_SOUP = 2048  # cells a side
CHECKPOINT_SECONDS = 0.03  # of stepping, which is about what a step back costs
CHECKPOINT_SHARE = 0.05


@dataclass
class WouldDropCells(GridError):
    """A new grid is too small for some of the cells."""

    dropped: int


class Lab:
    """A change that raises leaves everything as it was. `options` are those of `World`."""

    def __init__(
        self,
        pattern: Pattern,
        path: Path | None = None,
        density: float | None = None,
        **options: Any,
    ) -> None:
        self._options, self._density = options, 0.5 if density is None else density
        self.world = World(pattern, **options)
        self.history = History()
        self._revisions = count(NOTHING_DRAWN + 1)
        self._latest, self._saved = Moment(pattern, NOTHING_DRAWN, path), NOTHING_DRAWN
        self._stepping_seconds, self._checkpoint_after = 0.0, CHECKPOINT_SECONDS

    @property
    def path(self) -> Path | None:
        """The file that this world came from, or was last saved to."""
        return self._latest.path

    @property
    def title(self) -> str:
        return plain_text(self.path.name if self.path else self._latest.cells.name or "")

    @property
    def unsaved(self) -> Pattern | None:
        """The world as last edited, if that holds drawing which is in no file. Never waits."""
        latest = self._latest
        return None if latest.revision in (NOTHING_DRAWN, self._saved) else latest.cells

    def step(self, generations: int, progress: Progress | None = None) -> None:
        """As `World.step`, leaving checkpoints to rewind from."""
        if not self.history.in_run:
            self.history.record(self._present(Change.RUN))
        since = perf_counter()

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
        self.history.record(self._present(Change.MORE_RUN))
        affordable = (perf_counter() - started) / CHECKPOINT_SHARE
        self._stepping_seconds, self._checkpoint_after = 0.0, max(affordable, CHECKPOINT_SECONDS)

    def rewind(self, epoch: int) -> int | None:
        """Goes back to `epoch` or before. Returns the generation to step on to, if any is known."""
        if not (found := self.history.rewind(self._present(), epoch)):
            return None
        self._restore(found[0])
        return found[1]

    def undo(self) -> bool:
        """Takes back an edit, or a whole run."""
        return self._restore(self.history.undo(self._present()))

    def redo(self) -> bool:
        return self._restore(self.history.redo(self._present()))

    def toggle(self, cell: Cell) -> None:
        (self.erase if self.world[cell] else self.stamp)(Pattern([cell]))

    def stamp(self, shape: Pattern) -> None:
        """Adds cells. An empty world takes on the rule that they are meant for."""
        if shape.bbox:
            shapes.check_fits(shape.bbox, self.world.topology)
            before = self._present()
            rule = shape.rule if shape.rule and not before.cells else self.world.rule
            self._draw(before, ((before.cells - shape) | shape).replace(rule=rule))

    def erase(self, shape: Pattern) -> None:
        before = self._present()
        self._draw(before, before.cells - shape)

    def copy(self, box: Box) -> Pattern:
        return Pattern._of(self.world.cells.crop(box)._tree).replace(rule=self.world.rule)

    def cut(self, box: Box) -> Pattern:
        if part := self.copy(box):
            self.erase(part)
        return part

    def turn(self, box: Box, target: Box, turn: shapes.Turn) -> None:
        """Rotates or flips the cells of `box` into `target`."""
        before = self._present()
        if part := before.cells.crop(box):
            moved = shapes.turned_within(part, box, target, turn)
            self._draw(before, (before.cells - part - moved) | moved)

    def set_rule(self, rule: Rule) -> None:
        if rule != self.world.rule:
            before = self._present()
            self._change(before, before._replace(cells=shapes.under_rule(before.cells, rule)))

    def set_grid(self, grid: Topology, rule: Rule | None = None, *, may_drop: bool = False) -> None:
        """Changes the grid, and the rule with it if one is given."""
        before = self._present()
        kept = shapes.on_grid(shapes.regridded(before.cells, self.world.topology, grid), grid)
        if (dropped := before.cells.population - kept.population) and not may_drop:
            raise WouldDropCells(dropped)
        cells = shapes.under_rule(kept, rule or self.world.rule).replace(topology=grid)
        self._change(before, before._replace(cells=cells))

    def clear(self) -> None:
        self._restart(Pattern(rule=self.world.rule, topology=self.world.topology))

    def new_soup(self, in_view: Box) -> None:
        """Random cells on the whole grid; if that is endless or vast, in the middle of the view."""
        grid, box = self.world.topology, self.world.topology.box
        if not box or box.width * box.height > LARGEST_GRID_SOUP:
            width, height = (min(side * 2 // 3 + 1, LARGEST_PATCH_OF_SOUP) for side in in_view[2:])
            x, y = (
                in_view.x + (in_view.width - width) // 2,
                in_view.y + (in_view.height - height) // 2,
            )
            box = shapes.clipped(shapes.nudged(Box(x, y, width, height), grid), grid)
            assert box
        cells = soup(box.width, box.height, self._density).shift(box.x, box.y)
        self._restart(cells.replace(rule=self.world.rule, topology=grid))

    def open(self, path: Path) -> None:
        self._restart(formats.read(path), path)

    def save(self, path: Path) -> None:
        formats.write(self.world.cells, path)
        self._latest, self._saved = self._latest._replace(path=path), self._latest.revision

    def _present(self, change: Change = Change.EDIT) -> Moment:
        return self._latest._replace(cells=self.world.cells, change=change)

    def _draw(self, before: Moment, cells: Pattern) -> None:
        self._change(before, before._replace(cells=cells, revision=next(self._revisions)))

    def _restart(self, cells: Pattern, path: Path | None = None) -> None:
        self._change(self._present(Change.RESTART), Moment(cells, NOTHING_DRAWN, path))

    def _change(self, before: Moment, after: Moment) -> None:
        self._restore(after)
        self.history.record(before)

    def _restore(self, moment: Moment | None) -> bool:
        if moment:
            self.world, self._latest = World(moment.cells, **self._options), moment
            self._stepping_seconds = 0.0
        return moment is not None
