"""The rule: as switches, as a named preset, and as text."""

from __future__ import annotations

from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import VerticalGroup
from textual.content import Content
from textual.reactive import reactive
from textual.widget import Widget
from textual.widgets import Input, Select

from pylife.lab.choices import Side, counts_of, rule_presets, switch_count
from pylife.lab.commands import Commands
from pylife.lab.terminal.controls import plain
from pylife.rules.rule import Rule
from pylife.text import plain_text

SWITCHES = 9


class SwitchRow(Widget, can_focus=True):
    """The counts from 0 to 8 at which a cell is born, or survives."""

    BINDINGS = [  # noqa: RUF012
        Binding("left", "move(-1)", show=False),
        Binding("right", "move(1)", show=False),
        Binding("enter", "switch", "Switch"),
        *(Binding(str(count), f"switch({count})", show=False) for count in range(SWITCHES)),
    ]
    rule = reactive(Rule("Life"))
    place = reactive(3)

    def __init__(self, side: Side, commands: Commands) -> None:
        super().__init__(id=side)
        self._side, self._commands = side, commands
        fate = "a dead cell is born" if side == "birth" else "a live cell survives"
        self.tooltip = f"With this many live neighbours, {fate}"

    @property
    def _widths(self) -> tuple[int, int]:
        """Of the label, and of each switch."""
        each = 3 if self.size.width > 3 * SWITCHES else 2
        return self.size.width - each * SWITCHES, each

    def render(self) -> Content:
        (label, each), chosen = self._widths, counts_of(self.rule, self._side)
        name = "Birth" if self._side == "birth" else "Survival" if label > 8 else "Surv."
        parts = [(name.ljust(label), "dim")]
        for count in range(SWITCHES):
            if count >= switch_count(self.rule):
                style = "$foreground 20%"
            else:
                style = "reverse $primary" if count in chosen else "on $panel"
            pointed = " underline" if self.has_focus and count == self.place else ""
            parts.append((f" {count}".ljust(each), style + pointed))
        return Content.assemble(*parts)

    def on_click(self, event: events.Click) -> None:
        label, each = self._widths
        if event.x >= label:
            self.action_switch((event.x - label) // each)
        self.screen.query_one("Board").focus()

    def action_move(self, by: int) -> None:
        self.place = (self.place + by) % SWITCHES

    def action_switch(self, count: int | None = None) -> None:
        self.place = self.place if count is None else count
        self._commands.start(self._commands.toggle_count(self._side, self.place))


class RuleEditor(VerticalGroup):
    def __init__(self, commands: Commands) -> None:
        super().__init__()
        self._commands = commands
        self._rule: Rule | None = None

    def compose(self) -> ComposeResult:
        yield SwitchRow("birth", self._commands)
        yield SwitchRow("survive", self._commands)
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

    @on(Select.Changed)
    def _choose_preset(self, event: Select.Changed) -> None:
        if isinstance(event.value, str):
            self._commands.start(self._commands.set_rule(event.value))
            self._reset_fields()  # until the world has taken the rule, which it may refuse

    @on(Input.Submitted)
    def _choose_text(self, event: Input.Submitted) -> None:
        self._commands.start(self._commands.set_rule(event.value))
