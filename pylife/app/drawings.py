"""What the user drew, kept apart from the world, which runs on and changes it."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import NamedTuple

from pylife.values.pattern import Pattern


@dataclass(eq=False)
class Drawing:
    """The world just after an edit. `original` is what was run, and then edited into it."""

    cells: Pattern
    original: Pattern | None = None
    saved: bool = False


class Drawings(NamedTuple):
    """The drawing that the present world grew from, and those that going back has left behind."""

    current: Drawing | None = None
    left_behind: tuple[Drawing, ...] = ()

    @property
    def unsaved(self) -> list[Drawing]:
        """The last edited comes first."""
        newest_first = self.current, *reversed(self.left_behind)
        return [drawing for drawing in newest_first if drawing and not drawing.saved]

    def after_edit(self, cells: Pattern) -> Drawings:
        last = self.current
        if not last or last.saved:
            return self._replace(current=Drawing(cells))
        has_run = last.cells.epoch != cells.epoch
        original = last.original or (last.cells if has_run else None)
        return self._replace(current=Drawing(cells, original))

    def after_new_settings(self, cells: Pattern) -> Drawings:
        """A drawing that has not run yet takes on a new rule or grid."""
        if self.current and self.current.cells.epoch == cells.epoch:
            return self._replace(current=replace(self.current, cells=cells))
        return self

    def after_going_back(self, epoch: int) -> Drawings:
        if self.current and self.current.cells.epoch > epoch:
            return Drawings(None, (*self.left_behind, self.current))
        return self
