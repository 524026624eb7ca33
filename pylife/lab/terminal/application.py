"""The Textual app: its colours, and how it gives each key its turn."""

import asyncio
from contextlib import suppress

from textual import events
from textual.app import App
from textual.binding import Binding
from textual.dom import DOMNode
from textual.theme import Theme

from pylife.errors import INTERRUPTED
from pylife.lab.marks import AMBER, BACKGROUND, BLUE, GREEN, RED, TEXT
from pylife.lab.runner import Runner
from pylife.lab.terminal.dialogs import Dialog
from pylife.lab.terminal.screen import MainScreen
from pylife.plugin_api.registry import installed
from pylife.world import World

THEME = Theme(
    "pylife",
    primary=GREEN,
    secondary=BLUE,
    accent=AMBER,
    warning=AMBER,
    error=RED,
    success=GREEN,
    foreground=TEXT,
    background=BACKGROUND,
    # Near enough to gray that a terminal of 256 colours takes them from its fine scale of grays.
    surface="#1a1d22",
    panel="#2e333b",
)


# An event bubbles up to its binding; that posts a message, which bubbles up and moves the focus.
PASSES = 3
POLL_SECONDS = 0.001


async def _queue_is_served(node: DOMNode) -> None:
    served: asyncio.Future[None] = asyncio.get_running_loop().create_future()
    if node.is_running and node.call_later(served.set_result, None):
        # A dialog's widgets may close with messages still in their queues.
        closed = [] if isinstance(node, App) else [node.task]
        await asyncio.wait([served, *closed], return_when=asyncio.FIRST_COMPLETED)


class LifeApp(App[bool]):
    """Its result is True if the user chose to quit, having been asked about any unsaved drawing.

    It holds each key, click or paste back until the one before it has had its whole effect.
    Textual would give the keys that are typed ahead of a dialog to the screen behind it.
    """

    TITLE = "pylife"
    CSS_PATH = "app.tcss"
    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False
    BINDINGS = [  # noqa: RUF012
        Binding("ctrl+c", f"leave({INTERRUPTED})", priority=True),
        Binding("ctrl+q", "leave(0)", priority=True),
    ]

    def __init__(self, runner: Runner, world: World) -> None:
        super().__init__()
        self.register_theme(THEME)
        self.theme = THEME.name
        self.animation_level = "none"
        self.main_screen = MainScreen(runner, world)
        self._ending, self._failures = False, list(installed().failures.values())
        self._waiting_input: asyncio.Queue[events.Event] = asyncio.Queue()

    def get_default_screen(self) -> MainScreen:
        return self.main_screen

    @property
    def takes_input(self) -> bool:
        """False while input must wait, such as for a dialog to open."""
        if isinstance(self.screen, Dialog):
            return self.screen.is_ready
        return self.main_screen.is_ready and self.return_code is None

    def on_mount(self) -> None:
        self.run_worker(self._admit_input(), name="input")
        for line in self._failures:
            self.show_failure(line)
        if self._ending:
            self.exit()

    def show_failure(self, line: str) -> None:
        """For a plugin that fails to load. Safe on any thread."""
        self.notify(line, severity="error", markup=False)

    def on_unmount(self) -> None:
        for job in self.main_screen.commands.jobs:
            job.close()

    def end_soon(self) -> None:
        """Exits without a question. Safe in a signal handler."""
        self._ending = True
        with suppress(RuntimeError):  # there is no loop yet, or none any more
            asyncio.get_running_loop().call_soon_threadsafe(self.exit)

    async def action_leave(self, status: int) -> None:
        """Closes a dialog if there is one, else quits."""
        if self.screen is self.main_screen:
            self.main_screen.commands.perform(f"quit {status}")
        else:
            await self.screen.action_dismiss()

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.InputEvent | events.Paste) and not event.is_forwarded:
            self._waiting_input.put_nowait(event)
        else:
            await super().on_event(event)

    async def _admit_input(self) -> None:
        while True:
            event = await self._waiting_input.get()
            await self._until_ready()
            await super().on_event(event)
            if isinstance(event, events.Key | events.Paste | events.MouseDown | events.MouseUp):
                await self._let_it_act(event)
            self._waiting_input.task_done()

    async def _let_it_act(self, event: events.Event) -> None:
        target = self.focused or self.screen
        if isinstance(event, events.MouseEvent):
            under = [widget for widget, _ in self.screen.get_widgets_at(event.x, event.y)]
            target = self.mouse_captured or next(iter(under), target)
        for _ in range(PASSES):
            for node in target.ancestors_with_self:
                await _queue_is_served(node)
        await self._until_ready()

    async def _until_ready(self) -> None:
        while not self.takes_input:
            await asyncio.sleep(POLL_SECONDS)
