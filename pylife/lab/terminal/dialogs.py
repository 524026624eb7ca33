"""What all dialogs share, and the small ones: a question, a generation, a grid, a state, a text."""

from __future__ import annotations

from typing import Any, Generic, TypeVar

from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import HorizontalGroup, VerticalGroup, VerticalScroll
from textual.content import Content
from textual.geometry import Region
from textual.screen import ModalScreen
from textual.strip import Strip
from textual.widgets import Button, Input, OptionList, Static

from pylife.drawing.palette import hex_color
from pylife.errors import ArgumentError, LifeError
from pylife.lab import choices
from pylife.lab.keys import GROUPS
from pylife.lab.marks import palette_of
from pylife.lab.terminal.controls import LIST_KEYS, Choices, FlatButton, plain
from pylife.pattern import Pattern
from pylife.rules.rule import Rule
from pylife.topology import Topology

Result = TypeVar("Result")


class Overlay(ModalScreen[Result]):
    """Keeps the lines of the screen behind it.

    Textual would draw those afresh, three times over, as a dialog opens.
    """

    _behind: list[Strip] | None = None

    def refresh(self, *regions: Region, **settings: Any) -> Overlay[Result]:
        if regions:  # the screen behind has changed there
            self._behind = None
        return super().refresh(*regions, **settings)

    def on_resize(self) -> None:
        if self._behind and (self._behind[0].cell_length, len(self._behind)) != self.app.size:
            self._behind = None

    def on_screen_resume(self, event: events.ScreenResume) -> None:
        event.refresh_styles = False  # its widgets were styled as they were mounted

    def render_lines(self, crop: Region) -> list[Strip]:
        if self._behind is None:
            self._behind = self.app.screen_stack[0]._compositor.render_strips()
        rows = self._behind[crop.y : crop.bottom]
        rows += [Strip([], 0)] * (crop.height - len(rows))
        return [row.crop_extend(crop.x, crop.right, None) for row in rows]


Answer = TypeVar("Answer")


class Dialog(Overlay[Answer | None], Generic[Answer]):
    """A titled box that ends in an answer, or in None if it is cancelled."""

    BINDINGS = [Binding("escape", "cancel", "Cancel")]  # noqa: RUF012

    def __init__(self, title: str, **buttons: str) -> None:
        super().__init__()
        self._heading, self._buttons = title, buttons

    def body(self) -> ComposeResult:
        yield from ()

    def answer(self, button: str) -> Answer:
        """Raises a ValueError or LifeError to stay open and show it."""
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        with VerticalGroup(id="box") as box:
            box.border_title = plain(self._heading)
            yield from self.body()
            yield Static(id="problem")
            with HorizontalGroup(id="buttons"):
                for name, label in ({"cancel": "Cancel"} | self._buttons).items():
                    yield FlatButton(label, name)

    @property
    def is_ready(self) -> bool:
        """Whether it has been laid out, and so can take keys."""
        return self.is_mounted and bool(self.query_one("#box").size)

    def complain(self, problem: Exception | None) -> None:
        self.query_one("#problem", Static).update(plain(problem or ""))

    def submit(self, button: str = "ok") -> None:
        try:
            answer = None if button == "cancel" else self.answer(button)
        except (ValueError, LifeError) as error:
            self.complain(error)
        else:
            self.dismiss(answer)

    def action_cancel(self) -> None:
        self.submit("cancel")

    async def action_move(self, action: str) -> None:
        await self.query_one("#choices", Choices).run_action(action)

    def on_button_pressed(self, event: Button.Pressed) -> None:
        self.submit(event.button.id or "cancel")

    def on_input_submitted(self) -> None:
        self.submit()


class Question(Dialog[str]):
    """Answers with the name of a button, which its label's first letter also presses."""

    AUTO_FOCUS = "#cancel"
    BINDINGS = [  # noqa: RUF012
        Binding("left", "app.focus_previous", show=False),
        Binding("right", "app.focus_next", show=False),
    ]

    def __init__(self, title: str, text: str, **buttons: str) -> None:
        super().__init__(title, **buttons)
        self._text = text

    def body(self) -> ComposeResult:
        yield Static(plain(self._text))

    def on_mount(self) -> None:
        for button in self.query(FlatButton):
            button.label = Content(str(button.label)).stylize("underline", 0, 1)

    def on_key(self, event: events.Key) -> None:
        for button in self.query(FlatButton):
            if event.key == str(button.label)[0].lower():
                event.stop()
                self.submit(button.id or "cancel")

    def answer(self, button: str) -> str:
        return button


class JumpDialog(Dialog[int]):
    def __init__(self, epoch: int) -> None:
        super().__init__("Jump to a generation", ok="Jump")
        self._epoch = epoch

    def body(self) -> ComposeResult:
        yield Static(choices.jump_advice(self._epoch))
        yield Input(compact=True)

    def answer(self, button: str) -> int:
        return choices.epoch_from(self.query_one(Input).value, self._epoch)


class WorldDialog(Dialog[Topology]):
    AUTO_FOCUS = "Input"
    BINDINGS = LIST_KEYS

    def __init__(self, grid: Topology, in_view: tuple[int, int]) -> None:
        super().__init__("World", ok="Apply")
        self._grid = grid
        self._kind, self._sides = choices.grid_as_chosen(grid, in_view)

    def body(self) -> ComposeResult:
        kinds = Choices(*choices.GRIDS.values(), id="choices", compact=True)
        kinds.highlighted = self._kind
        yield kinds
        yield Static(choices.SIZE_ADVICE, classes="spaced")
        yield Input(self._sides, compact=True)

    @on(Input.Changed)
    def _size_implies_grid(self, event: Input.Changed) -> None:
        kinds = self.query_one(Choices)
        if event.value != self._sides and not kinds.highlighted:
            kinds.highlighted = 1

    def answer(self, button: str) -> Topology:
        kind = self.query_one(Choices).highlighted or 0
        return choices.grid_from(kind, self.query_one(Input).value, self._grid)


def state_label(rule: Rule, state: int) -> Content:
    """Its colour, number and name."""
    swatch = Content.styled("██", hex_color(palette_of(rule).states[state]))
    return Content.assemble(swatch, " ", plain(choices.state_name(rule, state)))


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


MOST_COMMENT_LINES = 2000


class CommentsDialog(Dialog[None]):
    BINDINGS = [Binding("number_sign,q,enter", "cancel", show=False)]  # noqa: RUF012

    def __init__(self, pattern: Pattern) -> None:
        super().__init__("Comments", cancel="Close")
        self._pattern = pattern

    def body(self) -> ComposeResult:
        pattern = self._pattern
        if credit := " · ".join(filter(None, [pattern.name, pattern.author])):
            yield Static(plain(credit).stylize("bold $accent"))
        lines = [plain(line.expandtabs()) for line in pattern.comments[:MOST_COMMENT_LINES]]
        if (more := len(pattern.comments) - len(lines)) > 0:
            lines.append(Content.styled(f"… and {more:,} more lines", "dim"))
        with VerticalScroll():
            yield Static(Content("\n").join(lines))


class HelpDialog(Dialog[None]):
    BINDINGS = [Binding("question_mark,q,f1", "cancel", show=False)]  # noqa: RUF012
    COLUMNS = ("Run", "Draw"), ("Select", "Learn"), ("View", "World, files")

    def __init__(self) -> None:
        super().__init__("Keys", cancel="Close")

    def body(self) -> ComposeResult:
        with VerticalScroll(), HorizontalGroup():
            for titles in self.COLUMNS:
                yield Static(_key_column(titles))


def _key_column(titles: tuple[str, ...]) -> Content:
    width = max(len(key.shown) for title in titles for key in GROUPS[title]) + 1
    lines = []
    for title in titles:
        meanings = {key.shown: key.meaning for key in GROUPS[title]}
        lines.append(Content.styled(title, "bold $secondary"))
        for shown, meaning in meanings.items():
            lines.append(Content.assemble((shown.ljust(width), "$accent"), meaning))
    return Content("\n").join(lines)
