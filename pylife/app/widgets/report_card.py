"""What a pattern was found to be, shown over the panel while the world runs on."""

from __future__ import annotations

from typing import TYPE_CHECKING

from textual.containers import VerticalScroll
from textual.content import Content
from textual.widgets import Static

from pylife.app.widgets.controls import plain

if TYPE_CHECKING:
    from pylife.app.identify import Report


class ReportCard(VerticalScroll, can_focus=False):
    """Hidden until it has a report."""

    def __init__(self) -> None:
        self._text = Static()
        super().__init__(self._text)

    def show(self, report: Report) -> None:
        width = max(len(label) for label, _ in report.rows) + 2
        self._text.update(
            Content("\n").join(
                Content.assemble((label.ljust(width), "dim"), plain(text))
                for label, text in report.rows
            )
        )
        self.border_title, self.display = plain(report.subject), True
        self.border_subtitle = "esc closes"
        if len(report.rows) > 0.8 * self.app.size.height:
            self.border_subtitle = "esc closes · pgdn scrolls"
        self.scroll_home(animate=False)

    def on_click(self) -> None:
        self.close()

    def close(self) -> None:
        self.display = False
