"""Commands that write a file, or that let go of the world and so may have to ask first."""

from __future__ import annotations

import os
from functools import partial

from pylife.app import edits, saving
from pylife.app.export import export
from pylife.app.jobs import Job
from pylife.app.widgets.commands.base import Commands
from pylife.app.widgets.dialogs import Question
from pylife.app.widgets.file_dialogs import ExportDialog, OpenDialog, SaveDialog


class FileCommands(Commands):
    _export: Job[None] | None = None

    async def soup(self) -> None:
        in_view = self._board.viewport.view.box
        if await self._may_discard("making a soup"):
            self._runner.cancel_jump()
            await self._ask(lambda document: edits.new_soup(document, in_view))

    async def clear(self) -> None:
        if await self._may_discard("clearing"):
            self._runner.stop()
            await self._ask(edits.clear)

    async def open(self) -> None:
        if not await self._may_discard("opening another file"):
            return
        folder = os.path.dirname(await self._ask(lambda document: document.path) or "")
        if path := await self._show(OpenDialog(os.path.join(folder, ""))):
            self._runner.stop()
            warnings = await self._ask(lambda document: document.open(path))
            await self._frame_scene()
            self._screen.tell(" · ".join([f"Opened {path}", *warnings]))

    async def save(self, unsaved_first: bool = False) -> bool:
        await self._pause()
        offer = await self._ask(partial(saving.offer, unsaved_first=unsaved_first))
        if not (answer := await self._show(SaveDialog(offer))):
            return False
        path, cells = answer
        question = await self._ask(lambda document: saving.before_saving(document, path, cells))
        if question and not await self._put(question):
            return False
        self._screen.tell(await self._ask(lambda document: saving.save(document, path, cells)))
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
            self._screen.commands.await_job(
                self._export, lambda _: self._screen.tell(f"Wrote {path}")
            )

    async def quit(self, status: int = 0) -> None:
        if self._export and not self._export.future.done():
            text = f"{self._export.doing} has not finished."
            if not await self._show(Question("Quit now?", text, quit="Quit")):
                return
        if await self._may_discard("quitting"):
            self._screen.app.exit(result=True, return_code=status)

    async def _put(self, question: saving.Question) -> str | None:
        return await self._show(Question(question.title, question.text, **question.answers))

    async def _may_discard(self, doing: str) -> bool:
        while question := await self._ask(partial(saving.before_discarding, doing=doing)):
            answer = await self._put(question)
            if answer != "save" or not await self.save(unsaved_first=True):
                return answer == "discard"
        return True
