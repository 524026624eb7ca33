"""The terminal's part of the commands: its dialogs, its files, and quitting."""

from __future__ import annotations

import os
from collections.abc import Callable, Coroutine
from functools import partial
from typing import TYPE_CHECKING

from pylife.lab import saving
from pylife.lab.choices import Form, Reply
from pylife.lab.commands import Commands, Result
from pylife.lab.runner import Job
from pylife.lab.saving import export
from pylife.lab.shapes import Turn
from pylife.lab.terminal.dialogs import Dialog, FormDialog, HelpDialog
from pylife.lab.terminal.file_dialogs import ExportDialog, OpenDialog, SaveDialog
from pylife.lab.terminal.library import LibraryDialog
from pylife.plugin_api.records import Seed

if TYPE_CHECKING:
    from pylife.lab.reports import Report
    from pylife.lab.terminal.screen import MainScreen


class TerminalCommands(Commands):
    _export: Job[None] | None = None

    def __init__(self, screen: MainScreen) -> None:
        super().__init__(screen.board, screen.runner)
        self._screen = screen

    def tell(self, news: str | Exception) -> None:
        self._screen.tell(news)

    def _spawn(self, work: Callable[[], Coroutine[None, None, None]]) -> None:
        self._screen.run_worker(work)  # type: ignore[arg-type]

    def _set_clipboard(self, text: str) -> None:
        self._screen.app.copy_to_clipboard(text)

    def _show_report(self, report: Report) -> None:
        self._screen.report_card.show(report)

    async def _show(self, dialog: Dialog[Result]) -> Result | None:
        await self._pause()
        return await self._screen.app.push_screen_wait(dialog)

    async def _fill_in(self, form: Form, read: Callable[[Reply], Result]) -> Result | None:
        return await self._show(FormDialog(form, read))

    async def _pick_seed(self) -> tuple[Seed, list[Turn]] | None:
        self._screen.board.focus()
        return await self._show(LibraryDialog(self._screen.registry))

    async def help(self) -> None:
        await self._show(HelpDialog())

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
        if not await self._may_discard("opening another file"):
            return
        folder = os.path.dirname(await self._ask(lambda document: document.path) or "")
        if path := await self._show(OpenDialog(os.path.join(folder, ""))):
            await self._open(path, str(path))

    async def save(self, unsaved_first: bool = False) -> bool:
        await self._pause()
        offer = await self._ask(partial(saving.offer, unsaved_first=unsaved_first))
        if not (answer := await self._show(SaveDialog(offer))):
            return False
        path, cells = answer
        question = await self._ask(lambda document: saving.before_saving(document, path, cells))
        if question and not await self._put(question):
            return False
        self.tell(await self._ask(lambda document: saving.save(document, path, cells)))
        return True

    async def export(self) -> None:
        await self._pause()
        registry, view = self._screen.registry, self._board.editor.selection
        cells, usual, options = await self._ask(
            lambda document: (document.cells, saving.usual_path(document), document.options)
        )
        name = str(usual.with_suffix(".gif"))
        if not (answer := await self._show(ExportDialog(name, registry, cells, view))):
            return
        path, generations = answer
        question = saving.before_replacing(path, "a picture")
        if not question or await self._put(question):
            work = partial(export, cells, path, generations, view, registry, options)
            self._export = Job(f"Writing {path.name}", work)
            self._await_job(self._export, lambda _: self.tell(f"Wrote {path}"))

    async def quit(self, status: int = 0) -> None:
        if self._export and not self._export.future.done():
            text = f"{self._export.doing} has not finished."
            if not await self._put(saving.Question("Quit now?", text, {"quit": "Quit"})):
                return
        if await self._may_discard("quitting"):
            self._screen.app.exit(result=True, return_code=status)
