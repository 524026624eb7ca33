"""The board's widget: it paints frames, and passes the mouse on."""

from __future__ import annotations

from textual import events
from textual.message import Message

from pylife.geometry import Box
from pylife.lab import board
from pylife.lab.frames import BoardFrame
from pylife.lab.marks import marked
from pylife.lab.runner import Runner
from pylife.lab.terminal.canvas import Canvas, board_rows, with_welcome
from pylife.lab.viewport import Viewport

LEFT_BUTTON = 1


class Board(Canvas, board.Board, can_focus=True):
    class Changed(Message):
        """The tool, the selection, the cursor or the settings are different."""

    def __init__(self, runner: Runner, scene: Box | None, hexagonal: bool) -> None:
        Canvas.__init__(self)
        board.Board.__init__(self, runner, scene, Viewport(0, 0, hexagonal=hexagonal))
        self._stale = False
        self._painted: object = None

    def show(self, frame: BoardFrame) -> None:
        super().show(frame)
        self._repaint()

    def changed(self) -> None:
        self._stale = True
        self.post_message(self.Changed())

    def on_resize(self, event: events.Resize) -> None:
        self.set_size(*event.size)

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

    def let_go(self) -> None:
        super().let_go()
        if self.app.mouse_captured is self:
            self.release_mouse()

    def on_mouse_release(self) -> None:
        """A dialog takes the mouse away, even in the middle of a drag."""
        self.let_go()

    def on_leave(self) -> None:
        self.hide_cursor()

    def on_mouse_scroll_left(self) -> None:
        self.pan(-1, 0)

    def on_mouse_scroll_right(self) -> None:
        self.pan(1, 0)
