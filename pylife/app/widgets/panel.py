"""The panel on the right: rule, tools, view, world and population."""

from __future__ import annotations

from textual.app import ComposeResult
from textual.containers import HorizontalGroup, Vertical
from textual.content import Content
from textual.widgets import Sparkline

from pylife.app.sights import Sight
from pylife.app.widgets.board import Board
from pylife.app.widgets.controls import KeyButton, Line
from pylife.app.widgets.rule_editor import RuleEditor
from pylife.text import brief_number

SPARK_STEPS = 1000


def _heading(title: str, detail: str = "") -> Content:
    return Content.assemble((title, "bold $secondary"), (f"  {detail}", "dim"))


class Panel(Vertical):
    _lit: frozenset[str] = frozenset()

    def compose(self) -> ComposeResult:
        yield Line(_heading("Rule"), classes="heading")
        yield RuleEditor()
        yield Line(_heading("Tools"), classes="heading")
        yield HorizontalGroup(
            KeyButton("Draw", "draw", "board.tool('draw')"),
            KeyButton("Select", "select", "board.tool('select')"),
            KeyButton("Pan", "pan", "board.tool('pan')"),
        )
        yield HorizontalGroup(
            KeyButton("Copy", "copy", "flow('copy')"),
            KeyButton("Cut", "cut", "flow('cut')"),
            KeyButton("Paste", "paste", "flow('paste')"),
        )
        yield HorizontalGroup(
            KeyButton("Rotate", "rotate", "board.turn('rotate')"),
            KeyButton("Flip ↔", "flip-x", "board.turn('x')"),
            KeyButton("Flip ↕", "flip-y", "board.turn('y')"),
        )
        yield HorizontalGroup(
            KeyButton("Delete", "delete", "flow('delete')"),
            KeyButton("Insert shape…", "insert", "flow('insert')"),
        )
        yield Line(id="view", classes="heading")
        yield HorizontalGroup(
            KeyButton("Zoom +", "zoom-in", "board.zoom(-1)"),
            KeyButton("Zoom −", "zoom-out", "board.zoom(1)"),
            KeyButton("Fit", "fit", "flow('fit')"),
        )
        yield HorizontalGroup(
            KeyButton("Follow", "follow", "board.follow"),
            KeyButton("Colour by age", "by-age", "board.by_age"),
        )
        yield Line(_heading("World"), classes="heading")
        yield HorizontalGroup(KeyButton("", "world", "flow('change_world')"))
        yield Line(id="population", classes="heading")
        yield Sparkline(summary_function=max)

    def show_controls(self, board: Board) -> None:
        editor, lens = board.editor, board.lens
        lit: set[str] = {"insert" if editor.shape else editor.tool}
        lit |= {name for name, on in (("follow", lens.follow), ("by-age", lens.by_age)) if on}
        for name in lit ^ self._lit:
            self.query_one(f"#{name}").toggle_class("on")
        self._lit = frozenset(lit)
        self.query_one("#view", Line).show(_heading("View", board.viewport.scale))

    def show_world(self, sight: Sight) -> None:
        self.query_one(RuleEditor).show(sight.rule)
        self.query_one("#world", KeyButton).label = Content(f"{sight.topology}…")
        line = self.query_one(Sparkline)
        room = 2 * max(line.size.width, 1)
        recent = sight.populations[-room:]
        least, most = min(recent), max(recent)
        extent = "–".join(map(brief_number, sorted({least, most})))
        self.query_one("#population", Line).show(_heading("Population", extent))
        # Scaled here, because a population can be too large for a float.
        heights = [(count - least) * SPARK_STEPS // max(most - least, 1) for count in recent]
        line.data = [0] * (room - len(heights)) + heights
