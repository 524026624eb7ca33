"""How patterns and worlds show themselves."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING

from pylife.geometry import Box, Raster, View
from pylife.rules.rule import Rule
from pylife.topology import Topology

if TYPE_CHECKING:
    from rich.console import Console, ConsoleOptions, RenderResult
    from rich.measure import Measurement

LARGEST_DRAWING = 4096  # characters a side; beyond it, draw() zooms out


class Drawable(ABC):
    """Cells that can be drawn."""

    __slots__ = ()

    @property
    @abstractmethod
    def bbox(self) -> Box | None: ...

    @property
    @abstractmethod
    def rule(self) -> Rule | None: ...

    @property
    @abstractmethod
    def topology(self) -> Topology | None: ...

    @abstractmethod
    def raster(self, view: View) -> Raster: ...

    @property
    def shows_grid(self) -> bool:
        """Whether pictures show the whole grid. A vast or endless one would dwarf its cells."""
        grid = self.topology.box if self.topology else None
        return grid is not None and max(grid.width, grid.height) <= 4 * LARGEST_DRAWING

    @property
    def scene(self) -> Box | None:
        """What a picture shows: the whole grid, or else the cells."""
        return self.topology.box if self.topology and self.shows_grid else self.bbox

    @property
    def state_count(self) -> int:
        """How many states need a colour: the rule's, or more if a pattern's cells have more."""
        tree = getattr(self, "_tree", None)
        return max(self.rule.states if self.rule else 2, tree.highest_state + 1 if tree else 2)

    def draw(self) -> None:
        """Prints the cells with `*` and `.`, and `+` for those that are decaying."""
        from pylife.drawing.glyphs import shaded_text_rows

        view = View.around(self.scene, LARGEST_DRAWING, LARGEST_DRAWING)
        print("\n".join(shaded_text_rows(self, view)))

    def _repr_png_(self) -> bytes:
        """What Jupyter shows."""
        from pylife.pictures.film import still_png

        return still_png(self)

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        from rich.segment import SegmentLines

        from pylife.drawing.rich_output import rich_lines

        yield SegmentLines(rich_lines(self, console, options), new_lines=True)

    def __rich_measure__(self, console: Console, options: ConsoleOptions) -> Measurement:
        from rich.measure import Measurement

        width = View.around(self.scene, 1 << 16, 1 << 16).width
        return Measurement(min(width, 8), min(width, options.max_width))
