"""Commands that write a file, or that let go of the world and so may have to ask first."""

from __future__ import annotations

import os
from functools import partial
from pathlib import Path

from pylife import formats
from pylife.app import edits
from pylife.app.document import Document
from pylife.app.export import export
from pylife.app.jobs import Job
from pylife.app.widgets.commands.base import Commands
from pylife.app.widgets.dialogs import Question
from pylife.app.widgets.file_dialogs import ExportDialog, OpenDialog, SaveDialog, Version
from pylife.app.wording import generation_of
from pylife.values.pattern import Pattern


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

    async def save(self, preferred: Pattern | None = None) -> bool:
        """Offers the `preferred` drawing first, else the present board."""
        await self._pause()
        versions, known = await self._ask(lambda document: (_versions(document), document.path))
        if not (answer := await self._show(SaveDialog(_suggested(known), versions, preferred))):
            return False
        path, cells = answer
        is_update = await self._ask(lambda document: document.only_updates(path, cells))
        if not is_update and not await self._may_replace(path, generation_of(cells)):
            return False
        await self._ask(lambda document: document.save(path, cells))
        self._screen.tell(f"Saved {path}: {generation_of(cells)}")
        return True

    async def export(self) -> None:
        await self._pause()
        registry, view = self._screen.registry, self._board.editor.selection
        cells, known, options = await self._ask(
            lambda document: (document.cells, document.path, document.options)
        )
        name = str(_suggested(known).with_suffix(".gif"))
        if not (answer := await self._show(ExportDialog(name, registry, cells, view))):
            return
        path, generations = answer
        if await self._may_replace(path, "a picture"):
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

    async def _may_replace(self, path: Path, what: str) -> bool:
        question = Question(
            "Replace the file?", f"{path} exists. Replace it with {what}?", replace="Replace"
        )
        return not os.path.exists(path) or bool(await self._show(question))

    async def _may_discard(self, doing: str) -> bool:
        """Asks about each unsaved drawing, until the user discards the rest."""
        for drawing in (drawings := await self._ask(lambda document: document.unsaved)):
            unsaved = await self._ask(lambda document: document.unsaved)
            if not any(each is drawing for each in unsaved):
                continue
            text = f"Save your drawing ({generation_of(drawing)}) before {doing}?"
            if drawing is not drawings[-1]:
                text += " Discard also drops those that you left behind by going back."
            question = Question("Unsaved drawing", text, discard="Discard", save="Save")
            answer = await self._show(question)
            if answer != "save" or not await self.save(drawing):
                return answer == "discard"
        return True


def _versions(document: Document) -> list[Version]:
    """All that the user may mean to save, each once. The present board is last."""
    names = ["Your drawing as last edited", *["An earlier drawing"] * len(document.unsaved)]
    versions = [*map(Version, names, document.unsaved)]
    versions += [Version("Your drawing as first run", cells) for cells in document.originals]
    present = document.cells
    others = [each for each in versions if not each.holds(present)]
    return [*others, Version("The present board", present)]


def _suggested(known: Path | None) -> Path:
    """The file that the world came from, unless pylife only reads its format."""
    if known is None:
        return Path("pattern.rle")
    writers = (each for each in formats.known_formats() if each.write)
    is_written = any(each.has_suffix_of(str(known)) for each in writers)
    return known if is_written else known.with_suffix(".rle")
