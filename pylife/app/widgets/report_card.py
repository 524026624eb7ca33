"""What a pattern was found to be, shown over the panel while the world runs on."""

from __future__ import annotations

from textwrap import wrap
from typing import TYPE_CHECKING

from textual.containers import VerticalScroll
from textual.content import Content
from textual.widgets import Static

from pylife.app.layout import BAR_LINES
from pylife.app.widgets.controls import plain
from pylife.text import plain_text

if TYPE_CHECKING:
    from pylife.app.identify import Report

MOST_LINES_A_ROW = 6


class ReportCard(VerticalScroll, can_focus=False):
    """Hidden until it has a report."""

    def __init__(self) -> None:
        self._text = Static()
        super().__init__(self._text)

    def show(self, report: Report) -> None:
        width = max(len(label) for label, _ in report.rows) + 1
        room = 36 if self.screen.has_class("wide") else 22
        lines = [
            Content.assemble((("" if at else label).ljust(width), "dim"), part)
            for label, text in report.rows
            for at, part in enumerate(wrap(plain_text(text), room, max_lines=MOST_LINES_A_ROW))
        ]
        self._text.update(Content("\n").join(lines))
        self.border_title, self.display = plain(report.subject), True
        scrolls = len(lines) > self.app.size.height - BAR_LINES
        self.border_subtitle = "esc closes" + " · pgdn scrolls" * scrolls
        self.scroll_home(animate=False)

    def on_click(self) -> None:
        self.close()

    def close(self) -> None:
        self.display = False
