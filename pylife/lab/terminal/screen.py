"""The one screen: its widgets, joined to the runner, and the terminal's part of the commands."""

from __future__ import annotations

import asyncio
import os
from collections.abc import Callable
from pathlib import Path
from time import monotonic

from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, Vertical
from textual.geometry import Size
from textual.screen import Screen
from textual.timer import Timer
from textual.widgets import Input, Select

from pylife.errors import ArgumentError
from pylife.lab.choices import Form, Reply, Report
from pylife.lab.commands import IDENTIFYING, Commands, error_text
from pylife.lab.drawings import recent_recovery
from pylife.lab.keys import KEYS
from pylife.lab.runner import Result, Runner
from pylife.lab.shapes import Turn
from pylife.lab.terminal import panel_width, size_classes
from pylife.lab.terminal.board import Board
from pylife.lab.terminal.controls import Line, plain
from pylife.lab.terminal.dialogs import Dialog, FileDialog, HelpDialog
from pylife.lab.terminal.library import LibraryDialog
from pylife.lab.terminal.panel import Footer, Panel, ReportCard, Toolbar, status
from pylife.plugin_api.records import Seed
from pylife.text import plain_text
from pylife.world import World


class TerminalCommands(Commands):
    def __init__(self, screen: MainScreen) -> None:
        super().__init__(screen.board, screen.runner)
        self._screen = screen

    def tell(self, news: str | Exception) -> None:
        self._screen.tell(news)

    def _set_clipboard(self, text: str) -> None:
        self._screen.app.copy_to_clipboard(text)

    def _show_report(self, report: Report) -> None:
        self._screen.report_card.show(report)

    async def _show(self, dialog: Dialog[Result]) -> Result | None:
        await self._pause()
        answer: asyncio.Future[Result | None] = asyncio.Future()
        self._screen.app.push_screen(dialog, answer.set_result)
        return await answer

    async def _fill_in(self, form: Form, read: Callable[[Reply], Result]) -> Result | None:
        return await self._show(FileDialog(form, read) if form.file else Dialog(form, read))

    async def _pick_seed(self) -> tuple[Seed, list[Turn]] | None:
        self._screen.board.focus()
        return await self._show(LibraryDialog())

    async def help(self) -> None:
        await self._show(HelpDialog(Form("Keys", {}), str))

    async def set_rule(self, text: str) -> None:
        await super().set_rule(text)
        self._screen.board.focus()

    def type_rule(self) -> None:
        self._screen.panel.display = True
        self._screen.query_one("#rule").focus()

    def toggle_panel(self) -> None:
        self._screen.panel.display = not self._screen.panel.display
        self._screen.board.focus()

    def cancel(self) -> None:
        super().cancel()
        self._screen.report_card.close()
        self._screen.app.clear_notifications()
        self._screen.board.focus()

    async def open(self) -> None:
        def read(reply: Reply) -> Path:
            if not os.path.isfile(path := self._target(reply, "")):
                raise ArgumentError(f"there is no file called {str(path)!r}")
            return path

        if not await self._may_discard("opening another file"):
            return
        folder = os.path.dirname(await self._ask(lambda document: document.path) or "")
        field = "Type a path, or pick one", os.path.join(folder, "")
        form = Form("Open", {"ok": "Open"}, fields=[field], file="read")
        if path := await self._fill_in(form, read):
            await self._open(path, str(path))

    def _path_for(self, name: str) -> Path:
        return Path(os.path.expanduser(name))

    async def quit(self, status: int = 0) -> None:
        if writing := [job.doing for job in self.jobs if job.doing != IDENTIFYING]:
            text = f"{writing[-1]} has not finished."
            if not await self._put(Form("Quit now?", {"quit": "Quit"}, text)):
                return
        if await self._may_discard("quitting"):
            self._screen.app.exit(result=True, return_code=status)


NEWS_SECONDS = 4
PANEL_SECONDS = 0.2  # between updates of the panel, while the world runs


class MainScreen(Screen[None]):
    BINDINGS = [  # noqa: RUF012
        *(
            Binding(keys.replace(",", "comma"), f"perform({action!r})")
            for action, key in KEYS.items()
            for keys in key.keys.split()
        ),
        Binding("pageup", "scroll_report(-1)"),
        Binding("pagedown", "scroll_report(1)"),
    ]
    AUTO_FOCUS = "Board"

    def __init__(self, runner: Runner, world: World) -> None:
        super().__init__()
        self.runner = runner
        self.board, self.report_card = Board(runner, world), ReportCard()
        self._hint, self._status = Line(id="hint"), Line(id="status")
        self.commands = TerminalCommands(self)
        self._toolbar, self.panel = Toolbar(), Panel()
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
        yield Footer()

    def on_mount(self) -> None:
        self.runner.begin(lambda news: self.call_later(self.tell, news), self._ask_for_pickup)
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

    def _ask_for_pickup(self) -> None:
        """Only the newest frame is shown, so a slow terminal drops some and never falls behind."""
        if not self._awaiting_pickup:
            self._awaiting_pickup = True
            self.call_later(self._pick_up)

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

    def _pick_up(self) -> None:
        self._awaiting_pickup = False
        if (frame := self.runner.frame) and self.board.is_attached:
            self.board.show(frame)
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
            self._status.show(status(self.board, frame, self._status.size.width))

    @on(Board.Changed)
    def _show_controls(self) -> None:
        self._show_bars()
        self.panel.show_controls(self.board)

    @on(Input.Submitted)
    @on(Select.Changed)
    def _set_rule(self, event: Input.Submitted | Select.Changed) -> None:
        if isinstance(event.value, str):
            self.commands.start(self.commands.set_rule(event.value))

    def on_paste(self, event: events.Paste) -> None:
        self.commands.start(self.commands.paste(event.text))
        self.board.focus()

    def action_perform(self, action: str) -> None:
        """Runs an action of `KEYS`, for a key or its button."""
        self._news = ""
        self.commands.perform(action)
        self.board.changed()

    def action_scroll_report(self, pages: int) -> None:
        self.report_card.scroll_relative(y=pages * self.report_card.size.height, animate=False)
