"""The board as something to work on: turning the pointer and keys into edits."""

from __future__ import annotations

from dataclasses import replace

from textual import events

from pylife.app.editor import Editor, Tool
from pylife.app.frames import BoardFrame
from pylife.app.marks import Marks
from pylife.app.runner import Runner
from pylife.app.shapes import Turn
from pylife.app.widgets.board_view import BoardView
from pylife.values.geometry import Box, Cell
from pylife.values.pattern import Pattern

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
