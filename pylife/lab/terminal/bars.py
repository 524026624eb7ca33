"""The toolbar above the board, and the three lines below it."""

from __future__ import annotations

from textual.app import ComposeResult
from textual.containers import HorizontalGroup
from textual.content import Content

from pylife.engines.recurrence import Cycle
from pylife.lab.frames import WIDEST_RANGE, BoardFrame
from pylife.lab.runner import Speed
from pylife.lab.terminal.board import Board
from pylife.lab.terminal.controls import KeyButton, Line
from pylife.lab.terminal.keys import KEYS
from pylife.text import brief_number

START, STOP = "▶ Start", "■ Stop"
_TOOL_HINTS = {
    "select": "Drag a box to select · d draws again",
    "pan": "Drag to pan · d draws again",
}


class Toolbar(HorizontalGroup):
    def compose(self) -> ComposeResult:
        yield KeyButton(START, "start", "start_or_stop")
        yield KeyButton("Reset", "reset", "reset")
        yield KeyButton("Back", "back", "step(-1)")
        yield KeyButton("Step", "step", "step(1)")
        yield KeyButton("Jump", "jump", "command('world.jump')")
        yield KeyButton("«", "slower", "speed(-1)")
        yield Line(id="speed")
        yield KeyButton("»", "faster", "speed(1)")
        yield KeyButton("Undo", "undo", "undo")
        yield KeyButton("Redo", "redo", "redo")
        yield KeyButton("Open", "open", "command('files.open')")
        yield KeyButton("Save", "save", "command('files.save')")
        yield Line(id="title")
        yield KeyButton("Panel", "panel", "toggle_panel")

    def show(self, frame: BoardFrame, speed: Speed, moving: bool) -> None:
        start = self.query_one("#start", KeyButton)
        if start.has_class("stops") != moving:
            start.show(Content(STOP if moving else START))
            start.set_class(moving, "stops")
        self.query_one("#speed", Line).show(Content(str(speed)))
        self.query_one("#title", Line).show(Content(frame.title + " (unsaved)" * frame.unsaved))


class Footer(HorizontalGroup):
    """The first keys to learn. Textual's own footer is built anew after every dialog."""

    def compose(self) -> ComposeResult:
        for key in KEYS:
            if key.footer:
                label = Content.assemble((key.shown, "bold $accent"), f" {key.footer}")
                yield KeyButton(label, f"key-{key.footer}", key.action)


def hint(board: Board, frame: BoardFrame) -> str:
    """What the user can do next."""
    editor = board.editor
    if frame.goal is not None:
        return f"Jumping to {brief_number(frame.goal)} · esc cancels"
    if editor.shape:
        return "Click or enter stamps · r X Y turn it · esc ends"
    if editor.is_moving_selection:
        return "Arrows move it · enter drops it · esc cancels"
    if editor.selection:
        return f"{editor.selection.size}: drag moves · I identifies · esc ends"
    if editor.tool != "draw":
        return _TOOL_HINTS[editor.tool]
    if frame.forecast and frame.forecast.counts is None:
        return "→ gives the next state of each cell that changes"
    if frame.forecast:
        return "Numbers count live neighbours · + is born · × dies"
    if frame.settings.explain and frame.viewport.level < 0:
        return f"Only rules of range {WIDEST_RANGE} or less can be explained"
    if board.viewport.view.zoom:
        return "Drag to pan · zoom in to draw"
    last = "# for comments" if frame.has_comments else "? for help"
    return f"Click to draw · scroll to zoom · {last}"


def settled_as(cycle: Cycle | None) -> str:
    if cycle is None or cycle.dead:
        return ""
    if cycle.displacement != (0, 0):
        return f"period {brief_number(cycle.period)}, moving"
    return "still life" if cycle.period == 1 else f"period {brief_number(cycle.period)}"


def status(board: Board, frame: BoardFrame, columns: int) -> Content:
    """The numbers, in as many words as fit."""
    epoch, population = brief_number(frame.epoch), brief_number(frame.population)
    for generation, cells in ("Generation", "Population"), ("Gen", "Pop"):
        numbers = Content.assemble(
            (f"{generation} ", "dim"),
            (epoch, "bold"),
            (f"  {cells} ", "dim"),
            (population, "bold"),
            (f"  {settled_as(frame.cycle)}", "$accent"),
        )
        if len(numbers) <= columns:
            break
    place = "({}, {})".format(*map(brief_number, board.editor.cursor))
    if board.shows_cursor and (room := columns - len(numbers)) > len(place):
        return Content.assemble(numbers, (place.rjust(room), "dim"))
    return numbers
