"""The board: showing its frames, zooming and panning, and turning pointer and keys into edits."""

from __future__ import annotations

from dataclasses import replace

from textual import events
from textual.message import Message

from pylife.geometry import Box, Cell
from pylife.lab.editor import Editor, Tool
from pylife.lab.frames import BoardFrame, ViewSettings
from pylife.lab.marks import Marks, marked
from pylife.lab.runner import Runner
from pylife.lab.shapes import Turn
from pylife.lab.terminal.canvas import Canvas, board_rows, with_welcome
from pylife.lab.viewport import Follow, Viewport
from pylife.pattern import Pattern


class BoardView(Canvas):
    """Paints the latest frame. `settings` are what the next one has been asked to show."""

    class Changed(Message):
        """The tool, the selection, the cursor or the settings are different."""

    def __init__(self, runner: Runner, scene: Box | None, hexagonal: bool) -> None:
        super().__init__()
        self.settings = self._sent = ViewSettings(Viewport(0, 0, hexagonal=hexagonal))
        self.frame: BoardFrame | None = None
        self.welcoming = True
        self._runner, self._first_scene = runner, scene
        self._stale = self._steady = False
        self._painted: object = None

    @property
    def viewport(self) -> Viewport:
        return self.settings.viewport

    @property
    def marks(self) -> Marks:
        return Marks()

    @property
    def is_moving(self) -> bool:
        """Whether the world is running, or on a jump."""
        return self._runner.running or bool(self.frame and self.frame.goal is not None)

    @property
    def is_explaining(self) -> bool:
        return self.settings.explain and self.viewport.level < 0

    def show(self, frame: BoardFrame) -> None:
        self.frame = frame
        self.welcoming &= not frame.population
        if frame.settings is self._sent:
            self.settings = self.settings._replace(viewport=frame.viewport)
        self._repaint()

    def fit(self, box: Box | None) -> None:
        follow: Follow = "all" if self.settings.follow == "all" else "leaving"
        self._request(self.settings._replace(viewport=self.viewport.fitting(box), follow=follow))

    def changed(self) -> None:
        self._stale = True
        self.post_message(self.Changed())

    def _request(self, settings: ViewSettings) -> None:
        self.settings = settings
        self._sent = settings._replace(follow="off" if self._steady else settings.follow)
        self._runner.set_view(self._sent)
        self.post_message(self.Changed())

    def _hold_steady(self, steady: bool) -> None:
        """Following waits while the user drags, or the cells would slip under the pointer."""
        if steady != self._steady:
            self._steady = steady
            self._request(self.settings)

    def _pan_to(self, viewport: Viewport) -> None:
        if viewport != self.viewport:
            self._request(self.settings._replace(viewport=viewport, follow="off"))

    def _zoom_to(self, viewport: Viewport) -> None:
        follow: Follow = "off" if self.settings.follow == "off" else "leaving"
        self._request(self.settings._replace(viewport=viewport, follow=follow))

    def on_resize(self, event: events.Resize) -> None:
        viewport = replace(
            self.viewport, columns=max(event.size.width, 2), lines=max(event.size.height, 1)
        )
        if not self.viewport.columns:
            viewport = viewport.fitting(self._first_scene)
        self._request(self.settings._replace(viewport=viewport))

    def on_idle(self) -> None:
        if self._stale:  # so that a burst of pointer events is painted once
            self._repaint()

    def _repaint(self) -> None:
        self._stale = False
        if not (frame := self.frame):
            return
        viewport, marks = frame.viewport, self.marks
        raster = marked(viewport, frame.picture.pixels, frame.topology, marks, not self.is_moving)
        scene = raster, frame.picture.colors, frame.forecast, viewport, self.size, self.welcoming
        if scene == self._painted:  # most commands change nothing on the board
            return
        self._painted = scene
        fills = (viewport.columns, viewport.lines) == self.size
        if viewport.level > 0 and fills and self.is_moving and frame.population:
            self.show_pixels(raster, viewport.style, frame.picture.colors)
            return
        rows = board_rows(viewport, raster, frame.forecast)
        if self.welcoming and not marks.ghost:
            rows = with_welcome(rows, viewport.columns)
        self.show_rows(rows, frame.picture.colors)

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        self.action_zoom(-1, (event.x, event.y))

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        self.action_zoom(1, (event.x, event.y))

    def action_zoom(self, levels: int, about: tuple[int, int] | None = None) -> None:
        self._zoom_to(self.viewport.zoomed(levels, about))

    def action_follow(self) -> None:
        follow: Follow = "off" if self.settings.follow == "all" else "all"
        self._request(self.settings._replace(follow=follow))

    def action_by_age(self) -> None:
        self._request(self.settings._replace(by_age=not self.settings.by_age))

    def action_explain(self) -> None:
        """Turning it on zooms in as far as it needs."""
        self.settings = self.settings._replace(explain=not self.is_explaining)
        self.welcoming = False
        self._zoom_to(replace(self.viewport, level=min(self.viewport.level, -1)))


LEFT_BUTTON = 1
PANS_ACROSS = 8  # key presses to pan by a whole board


class Board(BoardView, can_focus=True):
    def __init__(self, runner: Runner, scene: Box | None, hexagonal: bool) -> None:
        super().__init__(runner, scene, hexagonal)
        self.editor = Editor(runner.order)
        self.shows_cursor = False
        self._grabbed: Cell | None = None  # the cell that a pan drags along

    @property
    def marks(self) -> Marks:
        marks = self.editor.marks
        return marks if self.shows_cursor else marks._replace(cursor=None)

    def show(self, frame: BoardFrame) -> None:
        self.editor.grid = frame.topology
        if self.editor.state >= frame.rule.states:
            self.editor.state = 1
        super().show(frame)

    def hold(self, shape: Pattern) -> None:
        """Takes up a shape to stamp, zooming out if that is needed to see all of it."""
        self.editor.hold(shape)
        if (level := self.viewport.fitting(shape.bbox).level) > self.viewport.level:
            self._zoom_to(replace(self.viewport, level=level))
        self.reveal_cursor()
        self.focus()

    def _cell_under(self, event: events.MouseEvent) -> Cell:
        """By the picture that the user sees, which the settings may be ahead of."""
        return (self.frame.viewport if self.frame else self.viewport).cell_at(event.x, event.y)

    def _point_at(self, cell: Cell) -> None:
        if cell != self.editor.cursor or not self.shows_cursor:
            self.editor.move_to(cell)
            self.shows_cursor = True
            self.changed()

    def on_mouse_down(self, event: events.MouseDown) -> None:
        editor, cell, left = self.editor, self._cell_under(event), event.button == LEFT_BUTTON
        if left and editor.is_moving_selection:  # it was picked up by its key
            editor.finish()
            return
        editor.finish()
        self._point_at(cell)
        self.capture_mouse()
        self._hold_steady(True)
        self.welcoming = False
        selecting = event.shift or event.ctrl
        on_selection = editor.selection and editor.selection.intersection(Box(*cell, 1, 1))
        if left and editor.shape:
            editor.apply()
        elif left and on_selection and not selecting and editor.tool != "pan":
            editor.begin_move()
        elif left and (editor.tool == "select" or selecting):
            editor.begin_selection()
        elif left and editor.tool == "draw" and not self.viewport.view.zoom:
            state = self.frame.state_at(cell) if self.frame else 0
            editor.begin_stroke(erasing=bool(state) and state == editor.state)
        else:
            self._grabbed = self.viewport.cell_at(event.x, event.y)
        self.changed()

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if not event.button and self.app.mouse_captured is self:  # let go outside the terminal
            self._let_go()
        elif not event.button and not self.editor.is_moving_selection:
            self.editor.finish()
        self._drag(event)

    def on_mouse_up(self, event: events.MouseUp) -> None:
        self._drag(event)
        self._let_go()

    def _drag(self, event: events.MouseEvent) -> None:
        if self._grabbed:
            x, y = self.viewport.cell_at(event.x, event.y)
            self._pan_to(self.viewport.panned(self._grabbed[0] - x, self._grabbed[1] - y))
        else:
            self._point_at(self._cell_under(event))

    def _let_go(self) -> None:
        self.editor.finish()
        self._grabbed = None
        self._hold_steady(False)
        if self.app.mouse_captured is self:
            self.release_mouse()
        self.changed()

    def on_mouse_release(self) -> None:
        """A dialog takes the mouse away, even in the middle of a drag."""
        self._let_go()

    def on_leave(self) -> None:
        self.shows_cursor = False
        self.changed()

    def on_mouse_scroll_left(self) -> None:
        self.action_pan(-1, 0)

    def on_mouse_scroll_right(self) -> None:
        self.action_pan(1, 0)

    def action_pan(self, dx: int, dy: int) -> None:
        viewport = self.viewport
        stride = max(viewport.squares[0] // PANS_ACROSS, 1) * viewport.cells_per_line
        dx, dy = dx * stride, dy * stride
        if viewport.is_staggered:  # straight up and down on the screen
            dx += int(dy / 2)
        self._pan_to(viewport.panned(dx, dy))
        x, y = self.editor.cursor
        self.editor.move_to((x + dx, y + dy))
        self.changed()

    def action_tool(self, tool: Tool) -> None:
        self.editor.use(tool)
        self.changed()

    def reveal_cursor(self) -> None:
        """Shows the cursor, in the middle if the view has left it behind."""
        if not self.viewport.shows(Box(*self.editor.cursor, 1, 1)):
            self.editor.finish()
            self.editor.move_to((self.viewport.x, self.viewport.y))
        self.shows_cursor, self.welcoming = True, False
        self.changed()

    def action_cursor(self, dx: int, dy: int) -> None:
        if not self.editor.is_moving_selection:
            self.editor.finish()
        self._move_cursor(dx, dy)

    def action_extend(self, dx: int, dy: int) -> None:
        self.reveal_cursor()
        self.editor.begin_selection()
        self._move_cursor(dx, dy)

    def _move_cursor(self, dx: int, dy: int) -> None:
        self.reveal_cursor()
        x, y = self.editor.cursor
        stride = self.viewport.cells_per_line if self.viewport.view.zoom else 1
        self.editor.move_to((x + dx * stride, y + dy * stride))
        self._pan_to(self.viewport.reaching(self.editor.cursor))

    def action_apply(self) -> None:
        self.reveal_cursor()
        self.editor.apply()

    def action_move(self) -> None:
        """Picks the selection up by its middle."""
        self.editor.finish()
        x, y, width, height = self.editor.selected()
        self.editor.move_to((x + width // 2, y + height // 2))
        self._pan_to(self.viewport.reaching(self.editor.cursor))
        self.editor.begin_move()
        self.reveal_cursor()

    def action_turn(self, turn: Turn) -> None:
        self.editor.turn(turn)
        self.changed()

    def action_explain(self) -> None:
        """Zooming in goes to the cursor, if it is shown."""
        if self.shows_cursor and self.viewport.level >= 0:
            closer = replace(self.viewport, level=-1)
            if not closer.shows(under := Box(*self.editor.cursor, 1, 1)):
                self._pan_to(self.viewport.centered(under, self.viewport.level))
        super().action_explain()
