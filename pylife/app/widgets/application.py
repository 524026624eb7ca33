"""The Textual app."""

from __future__ import annotations

import asyncio
from contextlib import suppress

from textual.binding import Binding

from pylife.app.runner import Runner
from pylife.app.widgets.dialogs import Dialog
from pylife.app.widgets.ordered_input import OrderedInputApp
from pylife.app.widgets.screen import MainScreen
from pylife.app.widgets.theme import THEME
from pylife.errors import INTERRUPTED
from pylife.plugin_api.registry import Registry
from pylife.world import World


class LifeApp(OrderedInputApp[bool]):
    """Its result is True if the user chose to quit, having been asked about any unsaved drawing."""

    TITLE = "pylife"
    CSS_PATH = "app.tcss"
    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False
    BINDINGS = [  # noqa: RUF012
        Binding("ctrl+c", f"leave({INTERRUPTED})", show=False, priority=True),
        Binding("ctrl+q", "leave(0)", show=False, priority=True),
    ]

    def __init__(self, runner: Runner, registry: Registry, world: World) -> None:
        """`world` is read here, before the runner starts, to frame the first view."""
        super().__init__()
        self.register_theme(THEME)
        self.theme = THEME.name
        self.animation_level = "none"
        self._parts = runner, registry, world.scene, world.rule.hexagonal
        self._ending, self._failures = False, list(registry.failures.values())

    def get_default_screen(self) -> MainScreen:
        self.main_screen = MainScreen(*self._parts)
        return self.main_screen

    @property
    def takes_input(self) -> bool:
        if isinstance(self.screen, Dialog):
            return self.screen.is_ready
        return self.main_screen.is_ready and self.return_code is None

    def on_mount(self) -> None:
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
            self.main_screen.action_command("files.quit", status)
        else:
            await self.screen.run_action("cancel")
