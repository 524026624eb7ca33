"""The Textual app."""

from __future__ import annotations

import asyncio
from contextlib import suppress

from textual.app import App
from textual.binding import Binding

from pylife.app.runner import Runner
from pylife.app.widgets.palette import THEME
from pylife.app.widgets.screen import LabScreen
from pylife.cli.exits import INTERRUPTED
from pylife.plugin_api.registry import Registry
from pylife.values.geometry import Box


class LifeApp(App[bool]):
    """Its result is True if the user chose to quit, having been asked about any unsaved drawing."""

    TITLE = "pylife"
    CSS_PATH = "app.tcss"
    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False
    BINDINGS = [  # noqa: RUF012
        Binding("ctrl+c", f"leave({INTERRUPTED})", show=False, priority=True),
        Binding("ctrl+q", "leave(0)", show=False, priority=True),
    ]

    def __init__(self, runner: Runner, registry: Registry, scene: Box | None) -> None:
        """`scene` is what the board shows first."""
        super().__init__()
        self.register_theme(THEME)
        self.theme = THEME.name
        self.animation_level = "none"
        self._parts = runner, registry, scene
        self._ending = False

    def get_default_screen(self) -> LabScreen:
        self.lab_screen = LabScreen(*self._parts)
        return self.lab_screen

    def on_mount(self) -> None:
        if self._ending:
            self.exit()

    def end_soon(self) -> None:
        """Exits without a question. Safe in a signal handler."""
        self._ending = True
        with suppress(RuntimeError):  # there is no loop yet, or none any more
            asyncio.get_running_loop().call_soon_threadsafe(self.exit)

    async def action_leave(self, status: int) -> None:
        """Closes a dialog if there is one, else quits."""
        if self.screen is self.lab_screen:
            self.lab_screen.action_flow("quit", status)
        else:
            await self.screen.run_action("cancel")
