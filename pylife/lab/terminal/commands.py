"""The commands that wait, for the user or for the world. Each public method of a group is one."""

from __future__ import annotations

import os
from asyncio import wrap_future
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from pylife import formats
from pylife.errors import FormatError, RuleError
from pylife.formats.grids import split_rule
from pylife.lab import saving
from pylife.lab.document import Document, WouldDropCells
from pylife.lab.editor import advance, clear, clear_outside, copy, cut, fill, new_soup
from pylife.lab.rule_switches import Side, with_toggled
from pylife.lab.runner import Job, JobCancelled
from pylife.lab.saving import cell_count, export
from pylife.lab.terminal.dialogs import (
    CommentsDialog,
    Dialog,
    HelpDialog,
    JumpDialog,
    Question,
    StateDialog,
    WorldDialog,
)
from pylife.lab.terminal.file_dialogs import ExportDialog, OpenDialog, SaveDialog
from pylife.lab.terminal.library import LibraryDialog, SeedOptionsDialog
from pylife.pattern import Pattern
from pylife.rules.rule import Rule
from pylife.topology import Topology

if TYPE_CHECKING:
    from pylife.lab.reports import Report
    from pylife.lab.terminal.screen import MainScreen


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
        self._keep(await self._ask(lambda document: copy(document, box)), "Copied")

    async def cut(self) -> None:
        box = self._board.editor.selected()
        self._keep(await self._ask(lambda document: cut(document, box)), "Cut")

    async def delete(self) -> None:
        box = self._board.editor.selected()
        await self._ask(lambda document: cut(document, box))

    async def clear_outside(self) -> None:
        box = self._board.editor.selected()
        await self._ask(lambda document: clear_outside(document, box))

    async def fill(self) -> None:
        box = self._board.editor.selected()
        await self._ask(lambda document: fill(document, box))

    async def advance(self) -> None:
        box = self._board.editor.selected()
        self._board.editor.select(await self._ask(lambda document: advance(document, box)))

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


class FileCommands(Commands):
    _export: Job[None] | None = None

    async def soup(self) -> None:
        in_view = self._board.viewport.view.box
        if await self._may_discard("making a soup"):
            self._runner.cancel_jump()
            await self._ask(lambda document: new_soup(document, in_view))

    async def clear(self) -> None:
        if await self._may_discard("clearing"):
            self._runner.stop()
            await self._ask(clear)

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
        from pylife.lab.reports import identify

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


class Dispatcher:
    """Any error is shown and the app goes on, so that the user still gets to save."""

    def __init__(self, screen: MainScreen) -> None:
        self._screen = screen
        self._groups = {
            "edit": EditCommands(screen),
            "files": FileCommands(screen),
            "report": ReportCommands(screen),
            "world": WorldCommands(screen),
        }
        self.in_command = False
        self.jobs: list[Job[Any]] = []

    def start(self, name: str, *arguments: object) -> None:
        """`name` is like "files.save"."""
        screen, (group, method) = self._screen, name.split(".")

        async def run() -> None:
            try:
                await getattr(self._groups[group], method)(*arguments)
            except Exception as error:
                screen.tell(error)
            self.in_command = False
            screen.runner.resume()
            screen.board.changed()

        screen.board.editor.finish()
        self.in_command = True
        screen.run_worker(run, name=name)  # type: ignore[arg-type]

    def await_job(self, job: Job[Result], then: Callable[[Result], None]) -> None:
        """Hands the job's result to `then`, unless it is cancelled."""

        async def wait() -> None:
            try:
                then(await wrap_future(job.future))
            except JobCancelled:
                pass
            except Exception as error:
                self._screen.tell(error)
            self.jobs.remove(job)
            self._screen.board.changed()

        self.jobs.append(job)
        self._screen.run_worker(wait, name=job.doing)  # type: ignore[arg-type]
