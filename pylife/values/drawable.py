"""How patterns and worlds show themselves."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from pylife.values.geometry import Box
from pylife.values.view import Raster, View

if TYPE_CHECKING:
    from rich.console import Console, ConsoleOptions
    from rich.measure import Measurement
    from rich.segment import Segment
    from rich.style import Style

    from pylife.drawing.glyphs import GlyphRun, GlyphStyle
    from pylife.values.rule import Rule
    from pylife.values.topology import Topology

LARGEST_DRAWING = 4096  # characters a side; beyond it, draw() zooms out


@cache
def _style(shade: int, background: int) -> Style:
    from rich.style import Style

    from pylife.drawing.glyphs import SHADE_COLORS

    return Style(
        color=SHADE_COLORS[shade], bgcolor=SHADE_COLORS[background] if background else None
    )


def rich_segments(runs: list[GlyphRun]) -> list[Segment]:
    """One of the lines that `glyph_rows` gives, in the usual colours."""
    from rich.segment import Segment

    return [Segment(text, _style(shade, background)) for text, shade, background in runs]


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

    def draw(self) -> None:
        """Prints the cells with `*` and `.`, and `+` for those that are decaying."""
        from pylife.drawing.glyphs import text_rows

        view = View.around(self.scene, LARGEST_DRAWING, LARGEST_DRAWING)
        print("\n".join(text_rows(self.raster(view))))

    def _repr_png_(self) -> bytes:
        """What Jupyter shows."""
        from contextlib import closing

        from pylife.pictures.film import Film
        from pylife.pictures.painter import png_bytes

        with closing(Film()) as film:
            film.add(self)
            return png_bytes(next(film.images()))

    def _rich_lines(self, console: Console, options: ConsoleOptions) -> list[list[Segment]]:
        from pylife.drawing import glyphs

        scene = self.scene
        columns, lines = options.max_width, options.height or options.max_height
        if options.ascii_only:
            rows = glyphs.text_rows(self.raster(View.around(scene, columns, lines)))
            return [rich_segments([glyphs.GlyphRun(row, 1)]) for row in rows]
        style: GlyphStyle = "braille" if View.around(scene, columns, 2 * lines).zoom else "half"
        raster = self.raster(View.around(scene, *glyphs.pixels_for(style, columns, lines)))
        colored = console.color_system and not console.no_color
        shades = glyphs.state_shades(self.rule.states if self.rule else 9) if colored else None
        return [rich_segments(runs) for runs in glyphs.glyph_rows(raster, style, shades)]

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> Iterator[Segment]:
        from rich.segment import Segment

        for line in self._rich_lines(console, options):
            yield from line
            yield Segment.line()

    def __rich_measure__(self, console: Console, options: ConsoleOptions) -> Measurement:
        from rich.measure import Measurement

        width = View.around(self.scene, 1 << 16, 1 << 16).width
        return Measurement(min(width, 8), min(width, options.max_width))
