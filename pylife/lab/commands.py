"""What each command does. A front end adds its dialogs, and its own way to reach files."""

from abc import ABC, abstractmethod
from asyncio import Task, create_task, wrap_future
from collections.abc import Awaitable, Callable
from functools import partial, reduce
from pathlib import Path
from typing import Any

from pylife import formats
from pylife.errors import ArgumentError, FormatError, LifeError, RuleError
from pylife.formats.grids import split_rule
from pylife.geometry import Box
from pylife.lab import choices, saving
from pylife.lab.board import Board
from pylife.lab.choices import Form, Reply, Report, Side, with_toggled
from pylife.lab.document import Document, WouldDropCells
from pylife.lab.editor import advance, clear, clear_outside, copy, cut, fill, new_soup
from pylife.lab.runner import Job, Result, Runner
from pylife.lab.saving import cell_count
from pylife.lab.shapes import Turn, turned
from pylife.pattern import Pattern
from pylife.plugin_api.loop import Interrupted, Run
from pylife.plugin_api.manager import describe
from pylife.plugin_api.records import Renderer, Seed
from pylife.plugin_api.registry import Registry, installed
from pylife.progress import Progress
from pylife.rules.rule import Rule
from pylife.settings_text import GRIDS_BY_NAME, parse_count, parse_size
from pylife.text import brief_number, plain_text
from pylife.topology import Infinite, Topology
from pylife.world import World

MOST_CELLS_AS_TEXT = 100_000  # terminals refuse a larger clipboard
LONGEST_ERROR = 600
MOST_COMMENT_LINES = 2000
IDENTIFYING = "Identifying"  # every other job writes a file


def error_text(error: Exception) -> str:
    return describe(error)[:LONGEST_ERROR]


class Commands(ABC):
    """No input is taken while an async command runs, except by its dialogs.

    Any error is shown and the lab goes on, so that the user still gets to save.
    """

    def __init__(self, board: Board, runner: Runner) -> None:
        self._board, self._runner = board, runner
        self.in_command = False
        self.jobs: list[Job[Any]] = []
        self._tasks: set[Task[None]] = set()  # the event loop alone would not keep them alive
        self._copied = Pattern()

    @abstractmethod
    def tell(self, news: str | Exception) -> None: ...

    @abstractmethod
    def _set_clipboard(self, text: str) -> None: ...

    @abstractmethod
    def _show_report(self, report: Report) -> None: ...

    @abstractmethod
    async def _fill_in(self, form: Form, read: Callable[[Reply], Result]) -> Result | None:
        """It stays open for as long as `read` refuses the reply. None if it is cancelled."""

    @abstractmethod
    async def _pick_seed(self) -> tuple[Seed, list[Turn]] | None: ...

    @abstractmethod
    def _path_for(self, name: str) -> Path: ...

    def _hand_over(self, path: Path, news: str) -> None:
        """Called once a file is written."""
        self.tell(news)

    def perform(self, action: str) -> None:
        """Does an action of `KEYS`, if this front end has it."""
        name, *words = action.split()
        arguments = (word if word.isalpha() else int(word) for word in words)
        owners = self, self._board, self._board.editor, self._runner
        method = next((getattr(owner, name) for owner in owners if hasattr(owner, name)), None)
        try:
            if method and (command := method(*arguments)):
                self.start(command)
        except LifeError as error:
            self.tell(error)

    def start(self, command: Awaitable[object]) -> None:
        def finish() -> None:
            self.in_command = False
            self._runner.resume()

        self._board.editor.finish()
        self.in_command = True
        self._spawn(command, finish)

    def _await_job(self, job: Job[Result], then: Callable[[Result], None]) -> None:
        """Hands the job's result to `then`, unless it is cancelled."""

        async def wait() -> None:
            then(await wrap_future(job.future))

        self.jobs.append(job)
        self._spawn(wait(), lambda: self.jobs.remove(job))

    def _spawn(self, work: Awaitable[object], finish: Callable[[], None]) -> None:
        async def run() -> None:
            try:
                await work
            except Interrupted:  # a job was cancelled
                pass
            except Exception as error:
                self.tell(error)
            finish()
            self._board.changed()

        self._tasks.add(task := create_task(run()))
        task.add_done_callback(self._tasks.discard)

    async def _ask(self, work: Callable[[Document], Result]) -> Result:
        return await wrap_future(self._runner.ask(work))

    async def _pause(self) -> None:
        """Holds the world still until the command ends."""
        await wrap_future(self._runner.pause())

    async def _put(self, question: Form) -> str | None:
        return await self._fill_in(question, lambda reply: reply.button)

    async def _on_selection(self, work: Callable[[Document, Box], Result]) -> Result:
        box = self._board.editor.selected()
        return await self._ask(lambda document: work(document, box))

    async def _frame_scene(self) -> None:
        self._board.editor.select(None)
        self._board.fit_to(await self._ask(lambda document: document.world.scene))

    def start_or_stop(self) -> None:
        if self._board.is_moving:
            self._runner.stop()
        else:
            self._runner.start()

    def undo(self) -> None:
        self._runner.stop()
        self._runner.order(lambda document: None if document.undo() else "There is nothing to undo")

    def redo(self) -> None:
        self._runner.stop()
        self._runner.order(lambda document: None if document.redo() else "There is nothing to redo")

    def cancel(self) -> None:
        self._runner.cancel_jump()
        for job in self.jobs:
            job.cancel()
        self._board.editor.put_down()

    async def insert(self) -> None:
        def read(reply: Reply) -> Pattern:
            texts = zip(seed.options, map(str.strip, reply.texts), strict=True)
            if not (shape := seed.pattern(**{option.name: text for option, text in texts if text})):
                raise ArgumentError("those options give no cells")
            return shape

        if not (picked := await self._pick_seed()):
            return
        seed, turns = picked
        fields = [(choices.option_advice(option), "") for option in seed.options]
        form = Form(f"Options of {seed.name}", {"ok": "Insert"}, fields=fields)
        if shape := await self._fill_in(form, read) if fields else seed.pattern():
            self._board.hold(reduce(turned, turns, shape))

    async def choose_state(self, state: int | None = None) -> None:
        def read(reply: Reply) -> int:
            return choices.state_from(reply.texts[0] or str(reply.chosen + 1), rule)

        rule = await self._ask(lambda document: document.world.rule)
        if state is None:
            options = [choices.state_option(rule, each) for each in range(1, rule.states)]
            now, fields = self._board.editor.state - 1, [("Or type its number or name", "")]
            form = Form("Draw with", {"ok": "Choose"}, "", options, now, fields)
            state = await self._fill_in(form, read)
        if state is None:
            return
        if state >= rule.states:
            raise RuleError(f"{rule.name or rule} has states 0 to {rule.states - 1}, not {state}")
        self._board.editor.state = state
        self._board.tool("draw")

    async def select_all(self) -> None:
        self._board.editor.select(await self._ask(lambda document: document.world.bbox))

    async def copy(self) -> None:
        self._keep(await self._on_selection(copy), "Copied")

    async def cut(self) -> None:
        self._keep(await self._on_selection(cut), "Cut")

    async def delete(self) -> None:
        await self._on_selection(cut)

    async def clear_outside(self) -> None:
        await self._on_selection(clear_outside)

    async def fill(self) -> None:
        await self._on_selection(fill)

    async def advance(self) -> None:
        self._board.editor.select(await self._on_selection(advance))

    async def paste(self, text: str | None = None) -> None:
        """Takes up pattern text, or else what was last copied here."""
        shape = self._copied
        if text is not None:
            shape = await self._ask(lambda document: formats.parse(text, warn=self._runner.tell))
        if not shape:
            raise FormatError("nothing to paste: copy cells, or paste pattern text")
        self._board.hold(shape)

    def _keep(self, part: Pattern, verb: str) -> None:
        if part:
            self._copied = part.replace(rule=None)
            if part.population <= MOST_CELLS_AS_TEXT:
                self._set_clipboard(formats.to_text(part))
        self.tell(f"{verb} {cell_count(part.population)} · v pastes")

    async def soup(self) -> None:
        in_view = self._board.viewport.view.box
        if await self._may_discard("making a soup"):
            self._runner.cancel_jump()
            await self._ask(lambda document: new_soup(document, in_view))

    async def clear(self) -> None:
        if await self._may_discard("clearing"):
            self._runner.stop()
            await self._ask(clear)

    async def _open(self, path: Path, name: str) -> None:
        self._runner.stop()
        warnings = await self._ask(lambda document: document.open(path))
        await self._frame_scene()
        self.tell(" · ".join([f"Opened {name}", *warnings]))

    def _target(self, reply: Reply, usual_suffix: str) -> Path:
        if not (path := self._path_for(reply.texts[0])).name:
            raise ArgumentError("give a file's name")
        return path if path.suffix else path.with_name(path.name + usual_suffix)

    async def save(self, unsaved_first: bool = False) -> bool:
        """Returns whether a board was saved."""

        def read(reply: Reply) -> tuple[Path, Pattern]:
            formats.check_target(path := self._target(reply, ".rle"))
            return path, boards[reply.chosen]

        await self._pause()
        boards, form = await self._ask(partial(saving.offer, unsaved_first=unsaved_first))
        if not (answer := await self._fill_in(form, read)):
            return False
        question = await self._ask(lambda document: saving.before_saving(document, *answer))
        if question and not await self._put(question):
            return False
        self._hand_over(answer[0], await self._ask(lambda document: saving.save(document, *answer)))
        return True

    async def export(self) -> None:
        """As `pylife run -o`. Other plugins are left out, as they follow the lab's own run."""

        def read(reply: Reply) -> tuple[Renderer, Path, int | None]:
            renderer = registry.renderer_for(None, path := self._target(reply, ".gif"))
            return renderer, path, parse_count(reply.texts[1]) if reply.texts[1].strip() else None

        def write(progress: Progress) -> None:
            world, alone = World(cells, **options), Registry(installed=False)
            plugins = [registry.named_after(renderer, renderer.plugin())]
            run = Run(world, plugins, generations=length, output=path, view=view, registry=alone)
            with run:
                run.play(progress)

        await self._pause()
        registry, view = installed(), self._board.editor.selection
        cells, usual, options = await self._ask(
            lambda document: (document.cells, saving.usual_path(document), document.options)
        )
        shown = f"the {view.size} selection" if view else "the pattern"
        text = f"A picture of {shown}, from generation {brief_number(cells.epoch)}."
        name = saving.name_field(registry.renderers, usual.with_suffix(".gif"))
        fields = [name, ("How many generations? Leave it empty to run until it settles", "")]
        form = Form("Export", {"ok": "Export"}, text, fields=fields, file="write")
        if not (answer := await self._fill_in(form, read)):
            return
        renderer, path, length = answer
        question = saving.before_replacing(path, "a picture")
        if not question or await self._put(question):
            job = Job(f"Writing {path.name}", write)
            self._await_job(job, lambda _: self._hand_over(path, f"Wrote {path}"))

    async def _may_discard(self, doing: str) -> bool:
        while question := await self._ask(partial(saving.before_discarding, doing=doing)):
            answer = await self._put(question)
            if answer != "save" or not await self.save(unsaved_first=True):
                return answer == "discard"
        return True

    async def comments(self) -> None:
        cells = await self._ask(lambda document: document.cells)
        lines = [plain_text(line.expandtabs()) for line in cells.comments[:MOST_COMMENT_LINES]]
        if (more := len(cells.comments) - len(lines)) > 0:
            lines.append(f"… and {more:,} more lines")
        credit = " · ".join(map(plain_text, filter(None, [cells.name, cells.author])))
        if text := "\n".join([credit, *lines]).strip("\n"):
            await self._fill_in(Form("Comments", {}, text), str)
        else:
            self.tell("This pattern has no comments")

    async def identify(self) -> None:
        from pylife.lab.reports import identify

        editor = self._board.editor
        cursor = editor.cursor if self._board.shows_cursor else None
        slack = self._board.viewport.cells_per_line
        cells, options = await self._ask(lambda document: (document.cells, document.options))
        if self._board.frame and self._board.frame.unsaved:  # the name is that of other cells
            cells = cells.replace(name=None)
        for earlier in filter(lambda job: job.doing == IDENTIFYING, self.jobs):
            earlier.cancel()
        work = partial(identify, cells, editor.selection, cursor, slack, options)
        self._await_job(Job(IDENTIFYING, work), self._show_report)

    async def jump(self) -> None:
        await self._pause()
        now = await self._ask(lambda document: document.world.epoch)
        text = f"This is generation {brief_number(now)}."
        fields = [("A generation, such as 5000 or 1e9, or a distance, such as +100 or -100", "")]
        form = Form("Jump to a generation", {"ok": "Jump"}, text, fields=fields)
        epoch = await self._fill_in(form, lambda reply: choices.epoch_from(reply.texts[0], now))
        if epoch is not None:
            self._runner.jump_to(epoch)

    async def fit(self) -> None:
        box = await self._ask(lambda document: document.world.bbox or document.world.scene)
        self._board.fit_to(box)

    async def toggle_count(self, side: Side, count: int) -> None:
        rule = await self._ask(lambda document: document.world.rule)
        await self._set_world(with_toggled(rule, side, count), None)

    async def set_rule(self, text: str) -> None:
        await self._set_world(*await self._ask(lambda document: split_rule(text.strip())))

    async def set_grid(self) -> None:
        def read(reply: Reply) -> Topology:
            is_resized = not kind and reply.texts != [size]  # the plane has no size: take a torus
            chosen = reply.chosen or is_resized
            return kinds[chosen](*parse_size(reply.texts[0])) if chosen else Infinite()

        now = self._board.editor.grid
        kinds = [GRIDS_BY_NAME.get(name, Infinite) for name in choices.GRIDS]
        kind = kinds.index(type(now)) if type(now) in kinds else 0
        sides = (now.width, now.height) if kind else self._board.viewport.view.box[2:]
        size = "x".join(str(side or "inf") for side in sides)
        options = [(label, "") for label in choices.GRIDS.values()]
        fields = [("Size, such as 200x100, or infx40 for an endless strip", size)]
        grid = await self._fill_in(Form("Grid", {"ok": "Apply"}, "", options, kind, fields), read)
        # The same kind and size keeps any shift or twist that a file gave it.
        if grid and str(grid) != str(now):
            await self._set_world(None, grid)

    async def _set_world(self, rule: Rule | None, grid: Topology | None) -> None:
        try:
            await self._ask(lambda document: document.set_world(rule, grid))
        except WouldDropCells as loss:
            fate = f"would be left outside the {grid}" if grid else f"have no state in {rule}"
            text = f"{cell_count(loss.dropped)} {fate}."
            if not await self._put(Form("Drop cells?", {"drop": "Drop them"}, text)):
                return
            await self._ask(lambda document: document.set_world(rule, grid, may_drop=True))
        if grid:
            await self._frame_scene()
