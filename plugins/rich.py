"""The `rich` renderer: colour, cells of a size that suits the pattern, and a status line."""

from __future__ import annotations

from typing import Any, NamedTuple

import pylife
from pylife import drawing, pictures

_DIM, _PLAIN, _ERASE = "\x1b[2m", "\x1b[0m", "\x1b[K"
LARGEST_CELL = 4  # lines
_FEWEST_ROWS = 10  # of large cells, so that a glider has somewhere to go


class Picture(NamedTuple):
    lines: list[str]
    width: int  # in columns
    used: slice  # the lines that are worth keeping after the run
    zoom: int = 0


def _used_lines(frame: pylife.Frame, raster: pylife.Raster, lines: int, rows: int = 1) -> slice:
    """Leaves out the empty plane above and below, where so many lines show so many rows."""
    if frame.shows_grid:
        return slice(None)
    pixels, each = raster.pixels, rows * raster.view.width
    first, end = len(pixels) - len(pixels.lstrip(b"\0")), len(pixels.rstrip(b"\0"))
    return slice(first // each * lines, -(-end // each) * lines)


def _slanted(box: pylife.Box) -> pylife.Box:
    """Where the cells lie on a hexagonal grid, whose rows each start half a cell further left."""
    left, right = box.x - box.bottom // 2 - 1, box.right - box.y // 2 + 1
    return box._replace(x=left, width=right - left)


class RichRenderer:
    """Fills a terminal. Anywhere else, it prints one frame after another."""

    def __init__(self, cells: Any, age: bool, ships: bool, **colors: Any) -> None:
        from rich.console import Console

        self._console = console = Console()
        self._fullscreen = console.is_terminal and not console.is_dumb_terminal
        self._styles: list[drawing.GlyphStyle] = ["half", "braille"] if cells == "auto" else [cells]
        self._large = self._fullscreen and cells == "auto"  # cells may be larger than glyphs
        self._colors = colors
        self._color_system = None if console.no_color else console.color_system
        self._ages = drawing.Ages() if age else None
        self._framing = pictures.Framing(ships=ships, tight=True)
        self._camera, self._slanted_camera = drawing.Camera(), drawing.Camera()
        self._screen, self._status = drawing.Screen(), drawing.Status()
        self._picture: Picture | None = None
        self._set_rule(None)

    @pylife.hookimpl
    def pylife_run_start(self) -> None:
        if self._fullscreen:
            self._screen.enter()

    @pylife.hookimpl
    def pylife_frame(self, frame: pylife.Frame) -> None:
        columns, lines = self._console.size
        picture = self._draw(frame, max(columns, 2), max(lines - 1, 1))
        self._status.update(frame, picture.zoom)
        if frame.shows_grid and picture.width + 2 <= columns and len(picture.lines) + 3 <= lines:
            picture = self._bordered(picture)
        self._picture = picture
        if self._fullscreen:
            self._cover_screen(picture, columns, lines)
        else:
            self._print(picture.lines[picture.used])

    pylife_redraw = pylife_frame

    @pylife.hookimpl
    def pylife_run_finish(self, run: pylife.Run) -> None:
        self._screen.leave()
        if self._fullscreen and self._picture and run.ended_by != "p":
            self._print(self._picture.lines[self._picture.used])

    def _bordered(self, picture: Picture) -> Picture:
        """Shows where a grid that is smaller than the screen ends."""
        bar, form = "─" * picture.width, f"{_DIM}{{}}{_PLAIN}" if self._fullscreen else "{}"
        top, side, bottom = map(form.format, (f"╭{bar}╮", "│", f"╰{bar}╯"))
        lines = [top, *(side + line + side for line in picture.lines), bottom]
        return picture._replace(lines=lines, width=picture.width + 2)

    def _cover_screen(self, picture: Picture, columns: int, lines: int) -> None:
        spare_columns, spare_lines = columns - picture.width, lines - 1 - len(picture.lines)
        above, indent = (spare_lines + 1) // 2, spare_columns // 2
        bar, rest = drawing.status_bar(self._status, columns)
        # Facts that the status line has no room for go over an empty top line, or else beside.
        on_top = rest and (above > 0 or picture.used.start)
        notes = [] if on_top else [f" {fact}" for fact in rest if len(fact) + 2 <= indent]
        margins = [f"{_DIM}{note:{indent}}{_PLAIN}" for note in notes] + [" " * indent] * lines
        # Erasing after a line that reaches the margin would take its last character too.
        right = _ERASE * (spare_columns > 0)
        rows = [left + line + right for left, line in zip(margins, picture.lines, strict=False)]
        rows = [_ERASE] * above + rows + [_ERASE] * (spare_lines // 2)
        if on_top:
            rows[0] = f"{_DIM} {' · '.join(rest)[: columns - 2]}{_PLAIN}{_ERASE}"
        self._screen.show([*rows[: lines - 1], bar])

    def _print(self, lines: list[str]) -> None:
        """As ordinary lines, which stay."""
        bar = self._status.line(self._console.width, keys=False)[0].rstrip()
        if self._fullscreen:
            bar = drawing.status_bar(self._status, self._console.width, keys=False)[0]
        drawing.write("\n".join([*lines, bar, ""]))

    def _set_rule(self, rule: pylife.Rule | None) -> None:
        self._rule, self._palette = rule, drawing.Palette.of(rule, **self._colors)
        opaque = self._palette.own_background
        self._formatter = drawing.AnsiFormatter(self._color_system, opaque=opaque)

    def _draw(self, frame: pylife.Frame, columns: int, lines: int) -> Picture:
        if frame.rule is not self._rule:
            self._set_rule(frame.rule)
        fixed = frame.shows_grid
        box = self._framing.box(frame, frame.epoch)
        most = min(max(lines // _FEWEST_ROWS, 1), LARGEST_CELL) * self._large
        border = 2 * fixed
        large = [((columns - border) // (2 * n), (lines - border) // n) for n in range(most, 0, -1)]
        small = [drawing.pixels_for(style, columns, lines) for style in self._styles]
        if large and frame.rule.hexagonal:
            number, view = self._slanted_camera.choose(box and _slanted(box), large + small)
            if number < most:
                return self._hexagons(frame, view, most - number)
            large = []
        number, view = self._camera.choose(box, large + small, fixed=fixed)
        if number < len(large):
            return self._squares(frame, view, most - number)
        style = self._styles[number - len(large)]
        if style == "braille" and len(self._styles) > 1:
            view, style = drawing.best_glyphs(view)
        return self._glyphs(frame, view, style)

    def _cells(self, frame: pylife.Frame, view: pylife.View) -> drawing.ColorRaster:
        raster = drawing.shade(frame, view, self._palette)
        return self._ages.colored(raster, frame.epoch) if self._ages else raster

    def _glyphs(self, frame: pylife.Frame, view: pylife.View, style: drawing.GlyphStyle) -> Picture:
        if view.zoom or not self._color_system:
            palette = self._palette if self._color_system else None
            raster, style = drawing.glyph_raster(frame, view, style, palette)
        else:
            raster = self._cells(frame, view)
        lines = self._formatter.lines(raster, style)
        width, _ = drawing.characters_for(style, raster.view.width, raster.view.height)
        used = _used_lines(frame, raster, 1, drawing.pixels_for(style, 1, 1)[1])
        return Picture(lines, width, used, raster.view.zoom)

    def _squares(self, frame: pylife.Frame, view: pylife.View, size: int) -> Picture:
        raster = self._cells(frame, view)
        rows = [self._formatter.large_cells(row, raster.colors, size) for row in raster.rows()]
        lines = [line for row in rows for line in row]
        return Picture(lines, 2 * size * view.width, _used_lines(frame, raster, size))

    def _hexagons(self, frame: pylife.Frame, slanted: pylife.View, size: int) -> Picture:
        """A fixed scene is drawn whole, as a parallelogram. The plane fills the slanted view."""
        if frame.shows_grid and frame.scene:
            view = pylife.View(*frame.scene)
            count, width = view.width, 2 * view.width + view.height - 1
            places = [(0, view.height - 1 - y) for y in range(view.height)]
        else:
            x, top, count, height = slanted.x, slanted.y, slanted.width - 1, slanted.height
            view = pylife.View(x + top // 2, top, count + height // 2 + 1, height)
            width = 2 * count + 1
            places = [((y + 1) // 2 - top // 2, y % 2) for y in range(top, top + height)]
        raster, lines = self._cells(frame, view), []
        for row, (first, indent) in zip(raster.rows(), places, strict=True):
            left, right = " " * (indent * size), " " * ((width - 2 * count - indent) * size)
            shown = row[first : first + count]
            drawn = self._formatter.large_cells(shown, raster.colors, size, hexagonal=True)
            lines += [left + line + right for line in drawn]
        return Picture(lines, width * size, _used_lines(frame, raster, size))


@pylife.hookimpl
def pylife_renderers() -> list[pylife.Renderer]:
    styles = "auto", "half", "braille", "square"
    options = [
        pylife.Option("cells", "auto", "how cells are drawn", choices=styles),
        *pictures.COLOR_OPTIONS,
        pylife.Option("age", False, "colour cells by how long they have lived"),
        pictures.SHIPS_OPTION,
    ]
    description = "Colour, with a status line; the default on a terminal."
    return [
        pylife.Renderer(
            "rich", description, RichRenderer, options=options, cells_per_character=(1, 2)
        )
    ]
