"""Commands on the selection, the clipboard and what is drawn with."""

from __future__ import annotations

from pylife import formats
from pylife.app import edits
from pylife.app.widgets.commands.base import Commands
from pylife.app.widgets.library import LibraryDialog, SeedOptionsDialog
from pylife.app.widgets.state_dialog import StateDialog
from pylife.app.wording import cell_count
from pylife.errors import FormatError, RuleError
from pylife.values.pattern import Pattern

MOST_CELLS_AS_TEXT = 100_000  # terminals refuse a larger clipboard


class EditCommands(Commands):
    _copied = Pattern()

    async def insert(self) -> None:
        if not (picked := await self._show(LibraryDialog(self._screen.registry))):
            return
        shape = await self._show(SeedOptionsDialog(picked)) if picked.seed.options else picked.shape
        if shape:
            self._board.hold(shape)

    async def choose_state(self, state: int | None = None) -> None:
        rule = await self._ask(lambda document: document.world.rule)
        if state is None:
            state = await self._show(StateDialog(rule, self._board.editor.state))
        if state is None:
            return
        if state >= rule.states:
            raise RuleError(f"{rule.name or rule} has states 0 to {rule.states - 1}, not {state}")
        self._board.editor.state = state
        self._board.action_tool("draw")

    async def select_all(self) -> None:
        self._board.editor.select(await self._ask(lambda document: document.world.bbox))

    async def copy(self) -> None:
        box = self._board.editor.selected()
        self._keep(await self._ask(lambda document: edits.copy(document, box)), "Copied")

    async def cut(self) -> None:
        box = self._board.editor.selected()
        self._keep(await self._ask(lambda document: edits.cut(document, box)), "Cut")

    async def delete(self) -> None:
        box = self._board.editor.selected()
        await self._ask(lambda document: edits.cut(document, box))

    async def clear_outside(self) -> None:
        box = self._board.editor.selected()
        await self._ask(lambda document: edits.clear_outside(document, box))

    async def fill(self) -> None:
        box = self._board.editor.selected()
        await self._ask(lambda document: edits.fill(document, box))

    async def advance(self) -> None:
        box = self._board.editor.selected()
        self._board.editor.select(await self._ask(lambda document: edits.advance(document, box)))

    async def paste(self, text: str | None = None) -> None:
        """Takes up pattern text from the terminal, or else what was last copied here."""
        shape, tell = self._copied, self._screen.post_news
        if text is not None:
            shape = await self._ask(lambda document: formats.parse(text, warn=tell))
        if not shape:
            raise FormatError("nothing to paste: copy cells, or paste pattern text in the terminal")
        self._board.hold(shape)

    def _keep(self, part: Pattern, verb: str) -> None:
        if part:
            self._copied = part.replace(rule=None)
            if part.population <= MOST_CELLS_AS_TEXT:
                self._screen.app.copy_to_clipboard(formats.to_text(part))
        self._screen.tell(f"{verb} {cell_count(part.population)} · v pastes")
