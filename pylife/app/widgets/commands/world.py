"""Commands on the rule, the grid and the generation."""

from __future__ import annotations

from pylife.app.document import WouldDropCells
from pylife.app.rule_switches import Side, with_toggled
from pylife.app.widgets.commands.base import Commands
from pylife.app.widgets.dialogs import Question
from pylife.app.widgets.world_dialogs import JumpDialog, WorldDialog
from pylife.app.wording import cell_count
from pylife.formats.grids import split_rule
from pylife.values.rule import Rule
from pylife.values.topology import Topology


class WorldCommands(Commands):
    async def jump(self) -> None:
        await self._pause()
        now = await self._ask(lambda document: document.world.epoch)
        if (epoch := await self._show(JumpDialog(now))) is not None:
            self._runner.jump_to(epoch)

    async def fit(self) -> None:
        box = await self._ask(lambda document: document.world.bbox or document.world.scene)
        self._board.fit(box)

    async def toggle_count(self, side: Side, count: int) -> None:
        rule = await self._ask(lambda document: document.world.rule)
        await self._set_world(with_toggled(rule, side, count), None)

    async def set_rule(self, text: str) -> None:
        await self._set_world(*await self._ask(lambda document: split_rule(text.strip())))
        self._board.focus()

    async def set_grid(self) -> None:
        now, (_, _, width, height) = self._board.editor.grid, self._board.viewport.view.box
        grid = await self._show(WorldDialog(now, (width, height)))
        if grid and grid != now:
            await self._set_world(None, grid)

    async def _set_world(self, rule: Rule | None, grid: Topology | None) -> None:
        try:
            await self._ask(lambda document: document.set_world(rule, grid))
        except WouldDropCells as loss:
            fate = f"would be left outside the {grid}" if grid else f"have no state in {rule}"
            text = f"{cell_count(loss.dropped)} {fate}."
            if not await self._show(Question("Drop cells?", text, drop="Drop them")):
                return
            await self._ask(lambda document: document.set_world(rule, grid, may_drop=True))
        if grid:
            await self._frame_scene()
