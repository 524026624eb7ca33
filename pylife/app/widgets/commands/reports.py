"""Commands that tell the user something, and change nothing."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from pylife.app.jobs import Job
from pylife.app.widgets.commands.base import Commands
from pylife.app.widgets.text_dialogs import CommentsDialog, HelpDialog

if TYPE_CHECKING:
    from pylife.app.identify import Report


class ReportCommands(Commands):
    _identifying: Job[Report] | None = None

    async def help(self) -> None:
        await self._show(HelpDialog())

    async def comments(self) -> None:
        cells = await self._ask(lambda document: document.cells)
        if cells.name or cells.author or cells.comments:
            await self._show(CommentsDialog(cells))
        else:
            self._screen.tell("This pattern has no comments")

    async def identify(self) -> None:
        from pylife.app.identify import identify  # the analysis would slow the app's start

        editor = self._board.editor
        cursor = editor.cursor if self._board.shows_cursor else None
        slack = self._board.viewport.cells_per_line
        cells, options = await self._ask(lambda document: (document.cells, document.options))
        if self._board.frame and self._board.frame.unsaved:  # the name is that of other cells
            cells = cells.replace(name=None)
        if self._identifying:
            self._identifying.cancel()
        work = partial(identify, cells, editor.selection, cursor, slack, options)
        self._identifying = Job("Identifying", work)
        self._screen.commands.await_job(self._identifying, self._screen.report_card.show)
