"""The one screen: it lays out the widgets, and joins them to the runner."""

from __future__ import annotations

from time import monotonic

from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, Vertical
from textual.geometry import Size
from textual.message import Message
from textual.screen import Screen
from textual.timer import Timer

from pylife.geometry import Box
from pylife.lab.commands import error_text
from pylife.lab.drawings import recent_recovery
from pylife.lab.frames import BoardFrame
from pylife.lab.keys import KEYS
from pylife.lab.runner import Runner
from pylife.lab.terminal import bars, panel_width, size_classes
from pylife.lab.terminal.board import Board
from pylife.lab.terminal.commands import TerminalCommands
from pylife.lab.terminal.controls import Line, plain
from pylife.lab.terminal.panel import Panel, ReportCard
from pylife.lab.terminal.rule_editor import RuleEditor, SwitchRow
from pylife.plugin_api.registry import Registry
from pylife.text import plain_text

NEWS_SECONDS = 4
PANEL_SECONDS = 0.2  # between updates of the panel, while the world runs


class MainScreen(Screen[None]):
    BINDINGS = [  # noqa: RUF012
        *(
            Binding(keys.replace(",", "comma"), f"perform({action!r})")
            for action, key in KEYS.items()
            for keys in key.keys.split()
        ),
        Binding("pageup", "scroll_report(-1)", show=False),
        Binding("pagedown", "scroll_report(1)", show=False),
    ]
    AUTO_FOCUS = "Board"

    class FrameReady(Message):
        """A new frame is waiting."""

    def __init__(
        self, runner: Runner, registry: Registry, scene: Box | None, hexagonal: bool
    ) -> None:
        super().__init__()
        self.runner, self.registry = runner, registry
        self.board, self.report_card = Board(runner, scene, hexagonal), ReportCard()
        self._toolbar, self.panel = bars.Toolbar(), Panel()
        self._hint, self._status = Line(id="hint"), Line(id="status")
        self.commands = TerminalCommands(self)
        self._newest: BoardFrame | None = None
        self._awaiting_pickup = self._panel_is_due = self._has_shown_error = False
        self._next_panel = 0.0
        self._news = ""
        self._news_timer: Timer | None = None

    @property
    def is_ready(self) -> bool:
        """Whether it shows the world, or why it cannot, and no command is under way."""
        return bool(self.board.frame or self._has_shown_error) and not self.commands.in_command

    def compose(self) -> ComposeResult:
        self._share_out(self.app.size)  # now, or everything would be styled and laid out twice
        yield self._toolbar
        with Horizontal(id="stage"):
            yield Vertical(self.board, self._hint, self._status)
            yield self.panel
            yield self.report_card
        yield bars.Footer()

    def on_mount(self) -> None:
        self.runner.open(self)
        if path := recent_recovery():
            title = "A drawing was recovered: Open (o) lists it"
            self.notify(plain_text(path), title=title, markup=False)

    def on_screen_resume(self, event: events.ScreenResume) -> None:
        event.refresh_styles = False  # no dialog changes them, and it would delay the next key

    def on_resize(self, event: events.Resize) -> None:
        self._share_out(event.size)

    def _share_out(self, size: Size) -> None:
        self.panel.styles.width = panel_width(size.width)
        if not self.has_class(*(classes := size_classes(*size))):
            self.set_classes(classes)

    def post_frame(self, frame: BoardFrame) -> None:
        """Only the newest frame is kept, so a slow terminal drops frames and never falls behind."""
        self._newest = frame
        if not self._awaiting_pickup:
            self._awaiting_pickup = True
            self.post_message(self.FrameReady())

    def post_news(self, news: str | Exception) -> None:
        self.call_later(self.tell, news)

    def tell(self, news: str | Exception) -> None:
        """Shows a message in place of the hint, or an error in a toast."""
        if isinstance(news, Exception):
            self._has_shown_error = True
            self.app.clear_notifications()
            self.notify(error_text(news), severity="error", markup=False)
            return
        if self._news_timer:
            self._news_timer.stop()
        self._news = news
        self._news_timer = self.set_timer(NEWS_SECONDS, lambda: self.tell("")) if news else None
        self._show_bars()

    @on(FrameReady)
    def _pick_up(self) -> None:
        self._awaiting_pickup = False
        if self._newest and self.board.is_attached:
            self.board.show(self._newest)
            self._show_bars()
            if not self.runner.running or monotonic() >= self._next_panel:
                self._show_panel()
            elif not self._panel_is_due:
                self._panel_is_due = True
                self.set_timer(PANEL_SECONDS, self._show_panel)

    def _show_panel(self) -> None:
        self._panel_is_due, self._next_panel = False, monotonic() + PANEL_SECONDS
        if self.board.frame and self.panel.is_attached:
            self.panel.show_world(self.board.frame)
            self.panel.show_controls(self.board)

    def _show_bars(self) -> None:
        if frame := self.board.frame:
            self._toolbar.show(frame, self.runner.speed, self.board.is_moving)
            jobs = self.commands.jobs
            busy = f"{jobs[-1].doing}… (esc cancels)  " if jobs else ""
            hint = plain(busy).stylize("$accent") + plain(self.board.hint(frame))
            self._hint.show(plain(self._news).stylize("$accent") or hint)
            self._status.show(bars.status(self.board, frame, self._status.size.width))

    @on(Board.Changed)
    def _show_controls(self) -> None:
        self._show_bars()
        self.panel.show_controls(self.board)

    @on(SwitchRow.Switched)
    def _toggle_count(self, event: SwitchRow.Switched) -> None:
        self.commands.start(self.commands.toggle_count(event.side, event.count))

    @on(RuleEditor.Chosen)
    def _set_rule(self, event: RuleEditor.Chosen) -> None:
        self.commands.start(self.commands.set_rule(event.text))

    def on_paste(self, event: events.Paste) -> None:
        self.commands.start(self.commands.paste(event.text))
        self.board.focus()

    def action_perform(self, action: str) -> None:
        """Runs an action of `KEYS`, for a key or its button."""
        self._news = ""
        self.commands.perform(action)
        self._show_bars()

    def action_scroll_report(self, pages: int) -> None:
        self.report_card.scroll_relative(y=pages * self.report_card.size.height, animate=False)
