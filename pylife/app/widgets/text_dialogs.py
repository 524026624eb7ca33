"""Dialogs to read: the keys, and a pattern's comments."""

from __future__ import annotations

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import HorizontalGroup, VerticalScroll
from textual.content import Content
from textual.widgets import Static

from pylife.app.widgets.controls import plain
from pylife.app.widgets.dialogs import Dialog
from pylife.app.widgets.keys import GROUPS
from pylife.values.pattern import Pattern

MOST_COMMENT_LINES = 2000


class CommentsDialog(Dialog[None]):
    BINDINGS = [Binding("number_sign,q,enter", "cancel", show=False)]  # noqa: RUF012

    def __init__(self, pattern: Pattern) -> None:
        super().__init__("Comments", cancel="Close")
        self._pattern = pattern

    def body(self) -> ComposeResult:
        pattern = self._pattern
        if credit := " · ".join(filter(None, [pattern.name, pattern.author])):
            yield Static(plain(credit).stylize("bold $accent"))
        lines = [plain(line.expandtabs()) for line in pattern.comments[:MOST_COMMENT_LINES]]
        if (more := len(pattern.comments) - len(lines)) > 0:
            lines.append(Content.styled(f"… and {more:,} more lines", "dim"))
        with VerticalScroll():
            yield Static(Content("\n").join(lines))


class HelpDialog(Dialog[None]):
    BINDINGS = [Binding("question_mark,q,f1", "cancel", show=False)]  # noqa: RUF012
    COLUMNS = ("Run", "Draw"), ("Select", "Learn"), ("View", "World, files")

    def __init__(self) -> None:
        super().__init__("Keys", cancel="Close")

    def body(self) -> ComposeResult:
        with VerticalScroll(), HorizontalGroup():
            for titles in self.COLUMNS:
                yield Static(_key_column(titles))


def _key_column(titles: tuple[str, ...]) -> Content:
    width = max(len(key.shown) for title in titles for key in GROUPS[title]) + 1
    lines = []
    for title in titles:
        meanings = {key.shown: key.meaning for key in GROUPS[title]}
        lines.append(Content.styled(title, "bold $secondary"))
        for shown, meaning in meanings.items():
            lines.append(Content.assemble((shown.ljust(width), "$accent"), meaning))
    return Content("\n").join(lines)
