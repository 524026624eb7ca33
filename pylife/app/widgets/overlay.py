"""A screen that lies over another, which shows around its widgets."""

from __future__ import annotations

from typing import Any, TypeVar

from textual import events
from textual.geometry import Region
from textual.screen import ModalScreen
from textual.strip import Strip

Result = TypeVar("Result")


class Overlay(ModalScreen[Result]):
    """Keeps the lines of the screen behind it.

    Textual would draw those afresh, three times over, as a dialog opens.
    """

    _behind: list[Strip] | None = None

    def refresh(self, *regions: Region, **settings: Any) -> Overlay[Result]:
        if regions:  # the screen behind has changed there
            self._behind = None
        return super().refresh(*regions, **settings)

    def on_resize(self) -> None:
        if self._behind and (self._behind[0].cell_length, len(self._behind)) != self.app.size:
            self._behind = None

    def on_screen_resume(self, event: events.ScreenResume) -> None:
        event.refresh_styles = False  # its widgets were styled as they were mounted

    def render_lines(self, crop: Region) -> list[Strip]:
        if self._behind is None:
            self._behind = self.app.screen_stack[0]._compositor.render_strips()
        rows = self._behind[crop.y : crop.bottom]
        rows += [Strip([], 0)] * (crop.height - len(rows))
        return [row.crop_extend(crop.x, crop.right, None) for row in rows]
