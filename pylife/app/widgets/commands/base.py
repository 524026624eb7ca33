"""What every group of commands can do."""

from __future__ import annotations

from asyncio import wrap_future
from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from pylife.app.document import Document
from pylife.app.widgets.dialogs import Dialog

if TYPE_CHECKING:
    from pylife.app.widgets.screen import MainScreen

Result = TypeVar("Result")


class Commands:
    """No input is taken while a command runs, except by its dialogs. Its errors are shown."""

    def __init__(self, screen: MainScreen) -> None:
        self._screen, self._board, self._runner = screen, screen.board, screen.runner

    async def _ask(self, work: Callable[[Document], Result]) -> Result:
        return await wrap_future(self._runner.ask(work))

    async def _pause(self) -> None:
        """Holds the world still until the command ends."""
        await wrap_future(self._runner.pause())

    async def _show(self, dialog: Dialog[Result]) -> Result | None:
        await self._pause()
        return await self._screen.app.push_screen_wait(dialog)

    async def _frame_scene(self) -> None:
        self._board.editor.select(None)
        self._board.fit(await self._ask(lambda document: document.world.scene))
