"""All around the board: the toolbar, the lines below, the panel, and a report over that."""

from textwrap import wrap

from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import HorizontalGroup, Vertical, VerticalGroup, VerticalScroll
from textual.content import Content
from textual.reactive import reactive
from textual.widget import Widget
from textual.widgets import Input, Select, Sparkline, Static

from pylife.lab.board import settled_as
from pylife.lab.choices import Report, Side, rule_presets, state_option, switches
from pylife.lab.frames import BoardFrame
from pylife.lab.keys import KEYS
from pylife.lab.runner import Speed
from pylife.lab.terminal import BAR_LINES
from pylife.lab.terminal.board import Board
from pylife.lab.terminal.controls import KeyButton, Line, plain
from pylife.lab.terminal.dialogs import option_label
from pylife.rules.rule import Rule
from pylife.text import brief_number, plain_text

SWITCHES = 9


class SwitchRow(Widget, can_focus=True):
    """The counts from 0 to 8 at which a cell is born, or survives."""

    BINDINGS = [  # noqa: RUF012
        Binding("left", "move(-1)"),
        Binding("right", "move(1)"),
        Binding("enter", "switch", "Switch"),
        *(Binding(str(count), f"switch({count})") for count in range(SWITCHES)),
    ]
    rule = reactive(Rule("Life"))
    place = reactive(3)

    def __init__(self, side: Side) -> None:
        super().__init__(id=side)
        self._side = side
        fate = "a dead cell is born" if side == "birth" else "a live cell survives"
        self.tooltip = f"With this many live neighbours, {fate}"

    @property
    def _widths(self) -> tuple[int, int]:
        """Of the label, and of each switch."""
        each = 3 if self.size.width > 3 * SWITCHES else 2
        return self.size.width - each * SWITCHES, each

    def render(self) -> Content:
        (label, each), row = self._widths, switches(self.rule, self._side)
        name = "Birth" if self._side == "birth" else "Survival" if label > 8 else "Surv."
        parts = [(name.ljust(label), "dim")]
        for count in range(SWITCHES):
            if count >= len(row):
                style = "$foreground 20%"
            else:
                style = "reverse $primary" if row[count] else "on $panel"
            pointed = " underline" if self.has_focus and count == self.place else ""
            parts.append((f" {count}".ljust(each), style + pointed))
        return Content.assemble(*parts)

    async def on_click(self, event: events.Click) -> None:
        label, each = self._widths
        if event.x >= label:
            await self.action_switch((event.x - label) // each)
        self.screen.query_one("Board").focus()

    def action_move(self, by: int) -> None:
        self.place = (self.place + by) % SWITCHES

    async def action_switch(self, count: int | None = None) -> None:
        self.place = self.place if count is None else count
        await self.screen.run_action(f"perform('toggle_count {self._side} {self.place}')")


class RuleEditor(VerticalGroup):
    _rule: Rule | None = None

    def compose(self) -> ComposeResult:
        yield SwitchRow("birth")
        yield SwitchRow("survive")
        self._presets = rule_presets()
        presets = [(plain(name), name) for name in self._presets]
        yield Select(presets, prompt="Presets", compact=True, id="presets")
        yield Input(placeholder="Any rule, such as B36/S23", compact=True, id="rule")

    def on_mount(self) -> None:
        self.watch(self.query_one(Select), "expanded", self._after_menu, init=False)

    def _after_menu(self, expanded: bool) -> None:
        """Hands the keyboard back, or the space bar would open the menu again."""

        def leave() -> None:
            if self.query_one(Select).has_focus:
                self.screen.query_one("Board").focus()

        if not expanded:
            self.call_after_refresh(leave)

    def show(self, rule: Rule) -> None:
        if rule != self._rule:
            self._rule = rule
            for row in self.query(SwitchRow):
                row.rule = rule
            self._reset_fields()

    @on(Input.Blurred)
    @on(Select.Changed)  # until the world has taken that rule, which it may refuse
    def _reset_fields(self) -> None:
        if not self._rule:
            return
        presets, field = self.query_one(Select), self.query_one(Input)
        with presets.prevent(Select.Changed):
            if known := {self._rule.name, str(self._rule)} & set(self._presets):
                presets.value = known.pop()
            else:
                presets.clear()
        field.value = plain_text(self._rule)


FIRST_TO_LEARN = "Run", "Step", "Back", "Reset", "Shapes", "Identify", "Help", "Quit"
START, STOP = "▶ Start", "■ Stop"


class Toolbar(HorizontalGroup):
    def compose(self) -> ComposeResult:
        yield KeyButton("start_or_stop", START, "start")
        yield from map(KeyButton, ("reset", "step -1", "step 1", "jump"))
        yield KeyButton("shift_speed -1", "«")
        yield Line(id="speed")
        yield KeyButton("shift_speed 1", "»")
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


SPARK_STEPS = 1000


def _heading(title: str, detail: str = "") -> Content:
    return Content.assemble((title, "bold $secondary"), (f"  {detail}", "dim"))


class Panel(Vertical):
    _lit = frozenset[str]()

    def compose(self) -> ComposeResult:
        def row(*actions: str) -> HorizontalGroup:
            return HorizontalGroup(*map(KeyButton, actions))

        yield Line(_heading("Rule"), classes="heading")
        yield RuleEditor()
        yield Line(_heading("Tools"), classes="heading")
        yield row("tool draw", "tool select", "tool pan")
        yield row("insert", "choose_state")
        yield Line(_heading("Selection"), classes="heading")
        yield row("copy", "cut", "paste")
        yield row("turn rotate", "turn x", "turn y")
        yield row("delete", "clear_outside", "fill")
        yield row("advance", "identify")
        yield Line(id="view", classes="heading")
        yield row("zoom -1", "zoom 1", "fit")
        yield row("follow", "by_age", "explain")
        yield Line(_heading("World"), classes="heading")
        yield row("set_grid")
        yield row("soup", "clear")
        yield row("comments", "export")
        yield Line(id="population", classes="heading")
        yield Sparkline(summary_function=max)

    def show_controls(self, board: Board) -> None:
        if board.lit != self._lit:
            self._lit = board.lit
            for button in self.query(KeyButton):
                button.set_class(button.action in self._lit, "on")
        self.query_one("#view", Line).show(_heading("View", board.viewport.scale))
        if board.frame:
            state = state_option(board.frame.rule, board.editor.state)
            self.query_one("#state", Line).show(option_label(*state))

    def show_world(self, frame: BoardFrame) -> None:
        self.query_one(RuleEditor).show(frame.rule)
        self.query_one("#grid", KeyButton).show(Content(f"{frame.topology}…"))
        line = self.query_one(Sparkline)
        room = 2 * max(line.size.width, 1)
        recent = frame.populations[-room:]
        least, most = min(recent), max(recent)
        extent = "–".join(map(brief_number, sorted({least, most})))
        self.query_one("#population", Line).show(_heading("Population", extent))
        # Scaled here, because a population can be too large for a float.
        heights = [(count - least) * SPARK_STEPS // max(most - least, 1) for count in recent]
        line.data = [0] * (room - len(heights)) + heights


MOST_LINES_A_ROW = 6


class ReportCard(VerticalScroll, can_focus=False):
    """Hidden until it has a report."""

    def __init__(self) -> None:
        self._text = Static()
        super().__init__(self._text)

    def show(self, report: Report) -> None:
        width = max(len(label) for label, _ in report.rows) + 1
        room = 36 if self.screen.has_class("wide") else 22
        lines = [
            Content.assemble((("" if at else label).ljust(width), "dim"), part)
            for label, text in report.rows
            for at, part in enumerate(wrap(plain_text(text), room, max_lines=MOST_LINES_A_ROW))
        ]
        self._text.update(Content("\n").join(lines))
        self.border_title, self.display = plain(report.subject), True
        scrolls = len(lines) > self.app.size.height - BAR_LINES
        self.border_subtitle = "esc closes" + " · pgdn scrolls" * scrolls
        self.scroll_home(animate=False)

    @on(events.Click)
    def close(self) -> None:
        self.display = False
