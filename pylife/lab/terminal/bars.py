"""The toolbar above the board, and the three lines below it."""

from __future__ import annotations

from textual.app import ComposeResult
from textual.containers import HorizontalGroup
from textual.content import Content

from pylife.lab.board import settled_as
from pylife.lab.frames import BoardFrame
from pylife.lab.keys import KEYS
from pylife.lab.runner import Speed
from pylife.lab.terminal.board import Board
from pylife.lab.terminal.controls import KeyButton, Line
from pylife.text import brief_number

FIRST_TO_LEARN = "Run", "Step", "Back", "Reset", "Shapes", "Identify", "Help", "Quit"
START, STOP = "▶ Start", "■ Stop"


class Toolbar(HorizontalGroup):
    def compose(self) -> ComposeResult:
        yield KeyButton("start_or_stop", START, "start")
        yield from map(KeyButton, ("reset", "step -1", "step 1", "jump"))
        yield KeyButton("speed -1", "«")
        yield Line(id="speed")
        yield KeyButton("speed 1", "»")
        yield from map(KeyButton, ("undo", "redo", "open", "save"))
        yield Line(id="title")
        yield KeyButton("toggle_panel")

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
        by_label = {key.label: key for key in KEYS.values()}
        for key in map(by_label.__getitem__, FIRST_TO_LEARN):
            label = Content.assemble((key.shown, "bold $accent"), f" {key.label}")
            yield KeyButton(key.action, label, f"key-{key.label}")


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
