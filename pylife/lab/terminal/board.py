"""The board's widget: it turns frames into coloured characters, and passes the mouse on."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache
from itertools import repeat

from rich.segment import Segment
from textual import events, on
from textual.geometry import Region
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from pylife.drawing.ansi import AnsiFormatter
from pylife.drawing.glyphs import GlyphRun, GlyphStyle, glyph_rows
from pylife.drawing.palette import Color
from pylife.drawing.rich_output import rich_segments
from pylife.drawing.shading import ColorRaster
from pylife.geometry import Raster
from pylife.lab import board, marks
from pylife.lab.frames import BoardFrame, Forecast, note_on
from pylife.lab.runner import Runner
from pylife.lab.viewport import Viewport
from pylife.world import World

Row = list[GlyphRun]

_STAND_INS = {marks.DOT: "· ", marks.CURSOR: "[]"}  # for a square of that shade
_FATE_SHADES = {"born": marks.BEING_BORN, "dies": marks.DYING}


def board_rows(
    viewport: Viewport, raster: ColorRaster, forecast: Forecast | None = None
) -> list[Row]:
    """A row for each line of the viewport."""
    if viewport.level < 0:
        rows = _large_rows(raster, viewport.cell_lines, forecast)
    else:
        rows = glyph_rows(raster, viewport.style)
    if viewport.level == 0:
        for row in rows:
            for at, (text, shade, _) in enumerate(row):
                if shade in _STAND_INS:
                    row[at] = GlyphRun(text.replace("██", _STAND_INS[shade]), shade)
    if viewport.level < 0 or viewport.is_staggered:
        starts = (viewport.cut_off(line // viewport.cell_lines) for line in range(viewport.lines))
        return [cropped(row, at, at + viewport.columns) for at, row in zip(starts, rows)]  # noqa: B905
    return rows


def cropped(row: Row, start: int, stop: int) -> Row:
    """The columns from `start` up to `stop`."""
    kept, at = [], 0
    for run in row:
        end = at + len(run.text)
        if start <= at and end <= stop:
            kept.append(run)
        elif text := run.text[max(start - at, 0) : max(stop - at, 0)]:
            kept.append(run._replace(text=text))
        at = end
    return kept


def _large_rows(raster: Raster, height: int, forecast: Forecast | None) -> list[Row]:
    notes = iter(forecast) if forecast else repeat((0, 0, 0))
    rows = []
    for shades in raster.rows():
        cells = [_large_cell(height, shade, *next(notes)) for shade in shades]
        rows += [[run for cell in cells for run in cell[line]] for line in range(height)]
    return rows


@lru_cache(maxsize=1024)
def _large_cell(height: int, shade: int, count: int | None, now: int, then: int) -> list[Row]:
    """A square with a gap to its right and below, and on it what the forecast says."""
    width = 2 * height - 1
    if not shade:  # beyond the grid
        return [[GlyphRun(" " * (width + 1), 0)]] * height
    number, word, text_shade, behind = "", "", marks.LIGHT_TEXT, marks.EMPTY_CELL
    if shade != marks.EDGE:
        number, word = note_on(count, now, then)
    if shade != marks.EDGE and count is not None:
        if now or shade in marks.BRIGHT:
            text_shade = marks.DARK_TEXT
        elif not then and shade in (marks.DOT, marks.TINT):
            text_shade = marks.FAINT_TEXT
        if shade == marks.DOT or shade < marks.CELL_COLORS:  # a mark keeps its own
            shade = _FATE_SHADES.get(word, shade)
    shade = marks.EMPTY_CELL if shade == marks.DOT else shade
    solid = GlyphRun("█" * width, shade, shade)  # some fonts leave seams between blocks
    behind = behind if count is None else shade
    lines = [
        [GlyphRun(_fitted(text, width), text_shade, behind) if text else solid, GlyphRun(" ", 0)]
        for text in ([number] if height == 2 else ["", number, word])
    ]
    return [*lines, [GlyphRun("▀" * width + " ", shade)]]


def _fitted(text: str, width: int) -> str:
    """Centred. What is too long loses its sign, and then shows only that it is large."""
    fitting = (each for each in (text, text.lstrip("+×→"), "…") if len(each) <= width)
    return next(fitting).center(width)


WELCOME = (
    "Conway's Game of Life",
    "",
    "click   draw cells    ",
    "i       insert a shape",
    "R       random soup   ",
    "space   start and stop",
    "t       explain cells ",
    "?       all the keys  ",
)


def with_welcome(rows: list[Row], columns: int) -> list[Row]:
    """The first steps, written across the middle of an empty board."""
    top, card = (len(rows) - len(WELCOME)) // 2 - 1, ["", *WELCOME, ""]
    width = max(map(len, card)) + 6
    left = (columns - width) // 2
    for y, words in enumerate(card, top):
        if 0 <= y < len(rows) and left >= 0:
            text = GlyphRun(words.center(width), marks.GHOST if y > top + 1 else 1)
            rows[y] = [*cropped(rows[y], 0, left), text, *cropped(rows[y], left + width, columns)]
    return rows


def _as_strip(row: Row, columns: int, colors: tuple[Color, ...]) -> Strip:
    if (spare := columns - sum([len(run[0]) for run in row])) > 0:
        row = [*row, GlyphRun(" " * spare, 0)]
    return Strip(rich_segments(row, colors, opaque=True), columns - min(spare, 0)).crop(0, columns)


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
        """Rows are cut or padded to the widget's size."""
        columns, lines = self.size
        rows = (rows + [[]] * lines)[:lines]
        self._show(rows, colors, lambda y: _as_strip(rows[y], columns, colors))

    def show_pixels(self, picture: ColorRaster, style: GlyphStyle) -> None:
        """For pixels that exactly fill the widget. Textual then handles a line as one piece.

        That matters when shading gives nearly every character a colour of its own.
        """
        self._formatter = self._formatter or AnsiFormatter(
            self.app.console.color_system, opaque=True
        )
        texts, columns = self._formatter.lines(picture, style), self.size.width
        rows = cache(lambda: glyph_rows(picture, style))

        def strip(y: int) -> Strip:
            in_runs = cache(lambda: _as_strip(rows()[y], columns, picture.colors))
            return _AnsiStrip(texts[y], columns, in_runs)

        self._show(texts, picture.colors, strip)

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


LEFT_BUTTON = 1


class Board(Canvas, board.Board, can_focus=True):
    class Changed(Message):
        """The tool, the selection, the cursor or the settings may be different."""

    def __init__(self, runner: Runner, world: World) -> None:
        Canvas.__init__(self)
        board.Board.__init__(self, runner, world)
        self._painted: object = None

    def show(self, frame: BoardFrame) -> None:
        super().show(frame)
        self._repaint()

    @on(events.MouseEvent)
    def changed(self) -> None:
        self.call_later(self._repaint)  # after any burst of pointer events
        self.post_message(self.Changed())

    def on_resize(self, event: events.Resize) -> None:
        self.set_size(*event.size)

    def _repaint(self) -> None:
        if not (frame := self.frame):
            return
        viewport, dots = frame.viewport, not self.is_moving
        raster = marks.marked(viewport, frame.picture, frame.topology, self.marks, dots)
        scene = raster, frame.forecast, viewport, self.size, self.welcoming
        if scene == self._painted:  # most commands change nothing on the board
            return
        self._painted = scene
        fills = (viewport.columns, viewport.lines) == self.size
        if viewport.level > 0 and fills and self.is_moving and frame.population:
            self.show_pixels(raster, viewport.style)
            return
        rows = board_rows(viewport, raster, frame.forecast)
        if self.welcoming and not self.marks.ghost:
            rows = with_welcome(rows, viewport.columns)
        self.show_rows(rows, raster.colors)

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        self.zoom(-1, (event.x, event.y))

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        self.zoom(1, (event.x, event.y))

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self.capture_mouse()
        left = event.button == LEFT_BUTTON
        self.press((event.x, event.y), left=left, selecting=event.shift or event.ctrl)

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if not event.button and self.app.mouse_captured is self:  # let go outside the terminal
            self.let_go()
        elif not event.button and not self.editor.is_moving_selection:
            self.editor.finish()
        self.drag((event.x, event.y))

    def on_mouse_up(self, event: events.MouseUp) -> None:
        self.drag((event.x, event.y))
        self.let_go()

    @on(events.MouseRelease)  # a dialog takes the mouse away, even in the middle of a drag
    def let_go(self) -> None:
        super().let_go()
        if self.app.mouse_captured is self:
            self.release_mouse()

    def on_leave(self) -> None:
        self.shows_cursor = False
        self.changed()

    def on_mouse_scroll_left(self) -> None:
        self.pan(-1, 0)

    def on_mouse_scroll_right(self) -> None:
        self.pan(1, 0)
