"""The commands that wait, for the user or for the world. Each public method is one."""

from __future__ import annotations

import os
from asyncio import wrap_future
from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from pylife import formats
from pylife.app.lab import Lab, WouldDropCells
from pylife.app.rule_bits import Side, switch_count, with_toggled
from pylife.app.widgets.dialogs import Dialog, HelpDialog, JumpDialog, Question, WorldDialog
from pylife.app.widgets.file_dialog import FileDialog
from pylife.app.widgets.library import LibraryDialog
from pylife.errors import FormatError, GridError, RuleError
from pylife.formats.grids import split_rule
from pylife.plugin_api.registry import Registry
from pylife.text import brief_number
from pylife.values.pattern import Pattern
from pylife.values.rule import Rule
from pylife.values.topology import Topology

if TYPE_CHECKING:
    from pylife.app.widgets.screen import LabScreen

Result = TypeVar("Result")

MOST_CELLS_AS_TEXT = 100_000  # terminals refuse a larger clipboard


class Flows:
    """A LifeError raised here is shown to the user."""

    def __init__(self, screen: LabScreen, registry: Registry) -> None:
        self._screen, self._board, self._runner = screen, screen.board, screen.runner
        self._registry = registry
        self._copied = Pattern()

    async def _ask(self, work: Callable[[Lab], Result]) -> Result:
        return await wrap_future(self._runner.ask(work))

    async def _show(self, dialog: Dialog[Result]) -> Result | None:
        if not self._screen.is_active:  # a repeated key has asked for a second dialog
            return None
        return await self._screen.app.push_screen_wait(dialog)

    async def help(self) -> None:
        await self._show(HelpDialog())

    async def jump(self) -> None:
        epoch = await self._show(JumpDialog(self._board.sight.epoch if self._board.sight else 0))
        if epoch is not None:
            self._runner.jump_to(epoch)

    async def fit(self) -> None:
        self._board.fit(await self._ask(lambda lab: lab.world.bbox or lab.world.scene))

    async def insert(self) -> None:
        if shape := await self._show(LibraryDialog(self._registry)):
            self._board.hold(shape)

    async def select_all(self) -> None:
        self._board.editor.select(await self._ask(lambda lab: lab.world.bbox))

    async def copy(self) -> None:
        box = self._board.editor.selected()
        self._keep(await self._ask(lambda lab: lab.copy(box)), "Copied")

    async def cut(self) -> None:
        box = self._board.editor.selected()
        self._keep(await self._ask(lambda lab: lab.cut(box)), "Cut")

    async def delete(self) -> None:
        box = self._board.editor.selected()
        await self._ask(lambda lab: lab.cut(box))

    async def paste(self, text: str | None = None) -> None:
        """Takes up pattern text from the terminal, or else what was last copied here."""
        shape = self._copied if text is None else await self._ask(lambda lab: formats.parse(text))
        if not shape:
            raise FormatError("nothing to paste: copy cells, or paste pattern text in the terminal")
        self._board.hold(shape)

    def _keep(self, part: Pattern, verb: str) -> None:
        if part:
            self._copied = part.replace(rule=None)
            if part.population <= MOST_CELLS_AS_TEXT:
                self._screen.app.copy_to_clipboard(formats.to_text(part))
        self._screen.tell(f"{verb} {_cells(part.population)} · v pastes")

    async def switch_bit(self, side: Side, count: int) -> None:
        def switch(lab: Lab) -> None:
            if count >= switch_count(rule := lab.world.rule):
                raise RuleError(f"{rule} has no switch for {count}: edit its text instead")
            _set_rule(lab, with_toggled(rule, side, count))

        await self._ask(switch)

    async def set_rule(self, text: str) -> None:
        rule, grid = split_rule(text.strip())
        if grid:
            await self._set_grid(grid, rule)
        else:
            await self._ask(lambda lab: _set_rule(lab, rule))
        self._board.focus()

    async def change_world(self) -> None:
        now, (_, _, width, height) = self._board.editor.grid, self._board.viewport.view.box
        grid = await self._show(WorldDialog(now, (width, height)))
        if grid and grid != now:
            await self._set_grid(grid)

    async def _set_grid(self, grid: Topology, rule: Rule | None = None) -> None:
        try:
            await self._ask(lambda lab: lab.set_grid(grid, rule))
        except WouldDropCells as loss:
            text = f"{_cells(loss.dropped)} would be left outside the {grid}."
            if not await self._show(Question("Drop cells?", text, drop="Drop them")):
                return
            await self._ask(lambda lab: lab.set_grid(grid, rule, may_drop=True))
        await self._frame_scene()

    async def _frame_scene(self) -> None:
        self._board.editor.select(None)
        self._board.fit(await self._ask(lambda lab: lab.world.scene))

    async def soup(self) -> None:
        in_view = self._board.viewport.view.box
        if await self._may_discard("making a soup"):
            self._runner.cancel_jump()
            await self._ask(lambda lab: lab.new_soup(in_view))

    async def clear(self) -> None:
        if await self._may_discard("clearing"):
            self._runner.stop()
            await self._ask(Lab.clear)

    async def open(self) -> None:
        if not await self._may_discard("opening another file"):
            return
        folder = os.path.dirname(await self._ask(lambda lab: lab.path) or "")
        if path := await self._show(FileDialog(os.path.join(folder, ""), saving=False)):
            self._runner.stop()
            await self._ask(lambda lab: lab.open(path))
            await self._frame_scene()
            self._screen.tell(f"Opened {path}")

    async def save(self) -> bool:
        known = await self._ask(lambda lab: lab.path)
        if not (path := await self._show(FileDialog(str(known or "pattern.rle"), saving=True))):
            return False
        if path != known and os.path.exists(path):
            question = Question("Replace the file?", f"{path} exists.", replace="Replace")
            if not await self._show(question):
                return False
        await self._ask(lambda lab: lab.save(path))
        self._screen.tell(f"Saved {path}")
        return True

    async def quit(self, status: int = 0) -> None:
        if await self._may_discard("quitting"):
            self._screen.app.exit(result=True, return_code=status)

    async def _may_discard(self, doing: str) -> bool:
        if await self._ask(lambda lab: lab.unsaved) is None:
            return True
        text = f"Save your drawing before {doing}?"
        answer = await self._show(Question("Unsaved drawing", text, discard="Discard", save="Save"))
        return await self.save() if answer == "save" else answer == "discard"


def _cells(count: int) -> str:
    return f"{brief_number(count)} cell{'s' * (count != 1)}"


def _set_rule(lab: Lab, rule: Rule) -> None:
    if rule.births_from_nothing and not lab.world.topology.box:
        raise GridError("birth with 0 neighbours would fill all space: give the world a size (w)")
    lab.set_rule(rule)
