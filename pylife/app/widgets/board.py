"""The cells: drawing them, and turning the pointer and keys into edits and views."""

from __future__ import annotations

from dataclasses import replace

from textual import events
from textual.geometry import Region
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from pylife.app.editor import Editor, Tool
from pylife.app.painting import paint
from pylife.app.runner import Runner
from pylife.app.shapes import Turn
from pylife.app.sights import Lens, Sight
from pylife.app.viewport import Viewport
from pylife.app.welcome import with_welcome
from pylife.app.widgets.palette import as_strip
from pylife.drawing.glyphs import GlyphRun
from pylife.values.geometry import Box, Cell
from pylife.values.pattern import Pattern

LEFT_BUTTON = 1
PANS_ACROSS = 8  # key presses to pan by a whole board


class Board(Widget, can_focus=True):
    """Paints the latest sight. The lens is what the next one has been asked to show."""

    class Changed(Message):
        """The tool, the selection, the cursor or the lens is different."""

    def __init__(self, runner: Runner, scene: Box | None) -> None:
        super().__init__()
        self.editor = Editor(runner.order)
        self.lens = Lens(Viewport(0, 0))
        self.sight: Sight | None = None
        self.shows_cursor, self.welcoming = False, True
        self._runner, self._first_scene = runner, scene
        self._rows: list[list[GlyphRun]] = []
        self._strips: list[Strip] = []
        self._painted_as, self._stale = (0, False), False
        self._grabbed: Cell | None = None  # the cell that a pan drags along

    @property
    def viewport(self) -> Viewport:
        return self.lens.viewport

    @property
    def is_moving(self) -> bool:
        """Whether the world is running, or on a jump."""
        return self._runner.running or bool(self.sight and self.sight.goal is not None)

    def show(self, sight: Sight) -> None:
        self.sight, self.editor.grid = sight, sight.topology
        self.welcoming &= not sight.population
        if self.lens.follow:
            columns, lines = self.viewport.columns, self.viewport.lines
            followed = replace(sight.viewport, columns=columns, lines=lines)
            self.lens = self.lens._replace(viewport=followed)
        self._repaint()

    def fit(self, box: Box | None) -> None:
        self._look(self.lens._replace(viewport=self.viewport.fitting(box)))

    def hold(self, shape: Pattern) -> None:
        """Takes up a shape to stamp, zooming out if that is needed to see all of it."""
        self.editor.hold(shape)
        if (level := self.viewport.fitting(shape.bbox).level) > self.viewport.level:
            self._steer(replace(self.viewport, level=level))
        self.summon_cursor()
        self.focus()

    def changed(self) -> None:
        self._stale = True
        self.post_message(self.Changed())

    def _look(self, lens: Lens) -> None:
        self.lens = lens
        self._runner.look(lens)
        self.post_message(self.Changed())

    def _steer(self, viewport: Viewport) -> None:
        """A view that the user chose, which ends following."""
        if viewport != self.viewport:
            self._look(self.lens._replace(viewport=viewport, follow=False))

    def on_resize(self, event: events.Resize) -> None:
        viewport = replace(
            self.viewport, columns=max(event.size.width, 2), lines=max(event.size.height, 1)
        )
        if not self.viewport.columns:
            viewport = viewport.fitting(self._first_scene)
        self._look(self.lens._replace(viewport=viewport))

    def on_idle(self) -> None:
        if self._stale:  # so that a burst of pointer events is painted once
            self._repaint()

    def _repaint(self) -> None:
        self._stale = False
        if not (sight := self.sight):
            return
        marks, (columns, lines) = self.editor.marks, self.size
        marks = marks if self.shows_cursor else marks._replace(cursor=None)
        rows = paint(sight.viewport, sight.shades, sight.topology, marks, paper=not self.is_moving)
        if self.welcoming and not marks.ghost:
            rows = with_welcome(rows)
        rows = (rows + [[]] * lines)[:lines]
        if (columns, sight.by_age) != self._painted_as or lines != len(self._rows):
            self._rows, self._strips = [[GlyphRun("", 0)]] * lines, [Strip([])] * lines
        changed = [y for y, row in enumerate(rows) if row != self._rows[y]]
        for y in changed:
            self._strips[y] = as_strip(rows[y], max(columns, sight.viewport.columns), sight.by_age)
        self._rows, self._painted_as = rows, (columns, sight.by_age)
        if changed:
            self.refresh(Region(0, changed[0], columns, changed[-1] + 1 - changed[0]))

    def render_line(self, y: int) -> Strip:
        strip = self._strips[y] if y < len(self._strips) else as_strip([], 0)
        return strip.adjust_cell_length(self.size.width, self.rich_style)

    def render_lines(self, crop: Region) -> list[Strip]:
        if self.app.no_color or self.size != (self._painted_as[0], len(self._strips)):
            return super().render_lines(crop)
        # The strips are final, and styling each of their runs again would cost more than all else.
        return [strip.crop(crop.x, crop.right) for strip in self._strips[crop.y : crop.bottom]]

    def _cell_under(self, event: events.MouseEvent) -> Cell:
        """By the picture that the user sees, which the lens may be ahead of."""
        return (self.sight.viewport if self.sight else self.viewport).cell_at(event.x, event.y)

    def _point_at(self, cell: Cell) -> None:
        if cell != self.editor.cursor or not self.shows_cursor:
            self.editor.move_to(cell)
            self.shows_cursor = True
            self.changed()

    def on_mouse_down(self, event: events.MouseDown) -> None:
        editor, cell = self.editor, self._cell_under(event)
        editor.finish()
        self._point_at(cell)
        self.capture_mouse()
        self.welcoming = False
        if event.button == LEFT_BUTTON and editor.shape:
            editor.apply()
        elif event.button == LEFT_BUTTON and (editor.tool == "select" or event.shift or event.ctrl):
            editor.begin_selection()
        elif event.button == LEFT_BUTTON and editor.tool == "draw" and not self.viewport.view.zoom:
            editor.begin_stroke(erasing=bool(self.sight and self.sight.is_lit(cell)))
        else:
            self._grabbed = self.viewport.cell_at(event.x, event.y)
        self.changed()

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if not event.button:  # it may have been let go outside the terminal
            self._let_go()
        self._drag(event)

    def on_mouse_up(self, event: events.MouseUp) -> None:
        self._drag(event)
        self._let_go()

    def _drag(self, event: events.MouseEvent) -> None:
        if self._grabbed:
            x, y = self.viewport.cell_at(event.x, event.y)
            self._steer(self.viewport.panned(self._grabbed[0] - x, self._grabbed[1] - y))
        else:
            self._point_at(self._cell_under(event))

    def _let_go(self) -> None:
        self.editor.finish()
        self._grabbed = None
        if self.app.mouse_captured is self:
            self.release_mouse()

    def on_leave(self) -> None:
        self.shows_cursor = False
        self.changed()

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        self.action_zoom(-1, (event.x, event.y))

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        self.action_zoom(1, (event.x, event.y))

    def on_mouse_scroll_left(self) -> None:
        self.action_pan(-1, 0)

    def on_mouse_scroll_right(self) -> None:
        self.action_pan(1, 0)

    def action_zoom(self, levels: int, about: tuple[int, int] | None = None) -> None:
        self._steer(self.viewport.zoomed(levels, about))

    def action_pan(self, dx: int, dy: int) -> None:
        stride = max(self.viewport.squares[0] // PANS_ACROSS, 1) << self.viewport.level
        self._steer(self.viewport.panned(dx * stride, dy * stride))
        x, y = self.editor.cursor
        self.editor.move_to((x + dx * stride, y + dy * stride))
        self.changed()

    def action_follow(self) -> None:
        self._look(self.lens._replace(follow=not self.lens.follow))

    def action_by_age(self) -> None:
        self._look(self.lens._replace(by_age=not self.lens.by_age))

    def action_tool(self, tool: Tool) -> None:
        self.editor.use(tool)
        self.changed()

    def summon_cursor(self) -> None:
        """Shows the cursor, in the middle if the view has left it behind."""
        if not self.viewport.view.box.intersection(Box(*self.editor.cursor, 1, 1)):
            self.editor.finish()
            self.editor.move_to((self.viewport.x, self.viewport.y))
        self.shows_cursor, self.welcoming = True, False
        self.changed()

    def action_cursor(self, dx: int, dy: int) -> None:
        self.editor.finish()
        self._move_cursor(dx, dy)

    def action_extend(self, dx: int, dy: int) -> None:
        self.summon_cursor()
        self.editor.begin_selection()
        self._move_cursor(dx, dy)

    def _move_cursor(self, dx: int, dy: int) -> None:
        self.summon_cursor()
        (x, y), zoom = self.editor.cursor, self.viewport.view.zoom
        stride = 4 << zoom if zoom else 1
        self.editor.move_to((x + dx * stride, y + dy * stride))
        self._steer(self.viewport.reaching(self.editor.cursor))

    def action_apply(self) -> None:
        self.summon_cursor()
        self.editor.apply()

    def action_turn(self, turn: Turn) -> None:
        self.editor.turn(turn)
        self.changed()
