"""The board as something to look at: its frames, zoom, panning and following."""

from __future__ import annotations

from dataclasses import replace

from textual import events
from textual.message import Message

from pylife.app.board_text import board_rows
from pylife.app.following import Follow
from pylife.app.frames import BoardFrame, ViewSettings
from pylife.app.marks import Marks, marked
from pylife.app.runner import Runner
from pylife.app.viewport import Viewport
from pylife.app.welcome import with_welcome
from pylife.app.widgets.canvas import Canvas
from pylife.values.geometry import Box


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
