"""A widget that shows rows of shaded characters, and repaints only those that change."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache

from rich.color import Color as RichColor
from rich.segment import Segment
from rich.style import Style
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from pylife.app.board_text import Row
from pylife.app.colors import with_marks
from pylife.drawing.ansi import AnsiFormatter
from pylife.drawing.glyphs import GlyphStyle, glyph_rows
from pylife.drawing.palette import Color
from pylife.drawing.shading import ColorRaster
from pylife.values.view import Raster


class _Styles(dict[tuple[int, int], Style]):
    """By shade and the shade behind it."""

    def __init__(self, colors: tuple[Color, ...]) -> None:
        self._colors = with_marks(colors)

    def __missing__(self, shades: tuple[int, int]) -> Style:
        front, back = (RichColor.from_rgb(*self._colors[shade]) for shade in shades)
        return self.setdefault(shades, Style(color=front, bgcolor=back))


_styles_of = lru_cache(maxsize=4)(_Styles)


def _as_strip(row: Row, columns: int, styles: _Styles) -> Strip:
    segments = [Segment(text, styles[shade, back]) for text, shade, back in row]
    if (spare := columns - sum([len(run[0]) for run in row])) > 0:
        segments.append(Segment(" " * spare, styles[0, 0]))
    return Strip(segments, columns - min(spare, 0)).crop(0, columns)


class _AnsiStrip(Strip):
    """A line that already has its escape codes. Only one that must be cut is split into runs."""

    __slots__ = ("in_runs",)

    def __init__(self, text: str, columns: int, in_runs: Callable[[], Strip]) -> None:
        super().__init__([Segment(text)], columns)
        self.in_runs = in_runs

    def divide(self, cuts: Iterable[int]) -> Sequence[Strip]:
        cuts = list(cuts)
        return [self] if cuts == [self.cell_length] else self.in_runs().divide(cuts)

    def crop(self, start: int, end: int | None = None) -> Strip:
        whole = start <= 0 and (end is None or end >= self.cell_length)
        return self if whole else self.in_runs().crop(start, end)


def _in_runs(strip: Strip) -> Strip:
    return strip.in_runs() if isinstance(strip, _AnsiStrip) else strip


class Canvas(Widget):
    def __init__(self) -> None:
        super().__init__()
        self._lines: list[object] = []
        self._strips: list[Strip] = []
        self._painted_as: tuple[object, ...] = ()
        self._formatter: AnsiFormatter | None = None

    def show_rows(self, rows: list[Row], colors: tuple[Color, ...]) -> None:
        """`colors` are those of the cells. Rows are cut or padded to the widget's size."""
        (columns, lines), styles = self.size, _styles_of(colors)
        rows = (rows + [[]] * lines)[:lines]
        self._show(rows, colors, lambda y: _as_strip(rows[y], columns, styles))

    def show_pixels(self, raster: Raster, style: GlyphStyle, colors: tuple[Color, ...]) -> None:
        """For pixels that exactly fill the widget. Textual then handles a line as one piece.

        That matters when shading gives nearly every character a colour of its own.
        """
        picture = ColorRaster(raster.view, raster.pixels, with_marks(colors))
        self._formatter = self._formatter or AnsiFormatter(
            self.app.console.color_system, opaque=True
        )
        texts, columns = self._formatter.lines(picture, style), self.size.width
        rows = cache(lambda: glyph_rows(picture, style))

        def strip(y: int) -> Strip:
            in_runs = cache(lambda: _as_strip(rows()[y], columns, _styles_of(colors)))
            return _AnsiStrip(texts[y], columns, in_runs)

        self._show(texts, colors, strip)

    def _show(
        self, lines: Sequence[object], colors: tuple[Color, ...], strip: Callable[[int], Strip]
    ) -> None:
        if (self.size, colors) != self._painted_as:
            self._lines, self._strips = [None] * len(lines), [Strip([])] * len(lines)
        changed = [y for y, line in enumerate(lines) if line != self._lines[y]]
        for y in changed:
            self._strips[y] = strip(y)
        self._lines, self._painted_as = list(lines), (self.size, colors)
        if changed:
            self.refresh(Region(0, changed[0], self.size.width, changed[-1] + 1 - changed[0]))

    def render_line(self, y: int) -> Strip:
        strip = _in_runs(self._strips[y]) if y < len(self._strips) else Strip([], 0)
        return strip.adjust_cell_length(self.size.width, self.rich_style)

    def render_lines(self, crop: Region) -> list[Strip]:
        if self.app.no_color or self.size not in self._painted_as:
            return super().render_lines(crop)
        # The strips are final, and styling each of their runs again would cost more than all else.
        strips: Iterable[Strip] = self._strips[crop.y : crop.bottom]
        if not self.screen.is_active:  # a dialog takes its backdrop apart
            strips = map(_in_runs, strips)
        return [strip.crop(crop.x, crop.right) for strip in strips]
