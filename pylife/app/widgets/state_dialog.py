"""Choosing the state to draw with."""

from __future__ import annotations

from textual import on
from textual.app import ComposeResult
from textual.content import Content
from textual.widgets import Input, OptionList

from pylife.app.colors import palette_of
from pylife.app.widgets.controls import LIST_KEYS, Choices, plain
from pylife.app.widgets.dialogs import Dialog
from pylife.drawing.palette import hex_color
from pylife.errors import ArgumentError
from pylife.values.rule import Rule


def state_label(rule: Rule, state: int) -> Content:
    """Its colour, number and name."""
    swatch = Content.styled("██", hex_color(palette_of(rule).states[state]))
    name = rule.state_names[state].removeprefix(f"state {state}")
    return Content.assemble(swatch, f" {state} ", plain(name))


class StateDialog(Dialog[int]):
    BINDINGS = LIST_KEYS

    def __init__(self, rule: Rule, state: int) -> None:
        super().__init__("Draw with", ok="Choose")
        self._rule, self._state = rule, state

    def body(self) -> ComposeResult:
        labels = (state_label(self._rule, state) for state in range(1, self._rule.states))
        states = Choices(*labels, id="choices", compact=True)
        states.highlighted = self._state - 1
        yield states
        yield Input(placeholder="Pick a state, or type its number or name", compact=True)

    @on(Input.Changed)
    def _find(self, event: Input.Changed) -> None:
        typed, names = event.value.strip().casefold(), self._rule.state_names
        states = range(1, self._rule.states)
        found = [state for state in states if typed == str(state)]
        found += [state for state in states if typed in names[state].casefold()]
        if typed:
            self.query_one(Choices).highlighted = found[0] - 1 if found else None

    @on(OptionList.OptionSelected)
    def _pick(self) -> None:
        self.submit()

    def answer(self, button: str) -> int:
        if (at := self.query_one(Choices).highlighted) is None:
            raise ArgumentError(f"the states to draw with are 1 to {self._rule.states - 1}")
        return at + 1
