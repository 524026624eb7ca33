"""The small dialogs: a question, a jump, a world, and the keys."""

from __future__ import annotations

from typing import Generic, TypeVar

from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import HorizontalGroup, VerticalGroup, VerticalScroll
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Button, Input, Static

from pylife.app.widgets.controls import LIST_KEYS, Choices, FlatButton, plain
from pylife.app.widgets.keys import GROUPS
from pylife.cli import options
from pylife.cli.worlds import GRIDS
from pylife.errors import LifeError
from pylife.text import brief_number
from pylife.values.topology import Infinite, Topology

Answer = TypeVar("Answer")


class Dialog(ModalScreen[Answer | None], Generic[Answer]):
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
            box.border_title = self._heading
            yield from self.body()
            yield Static(id="problem")
            with HorizontalGroup(id="buttons"):
                for name, label in ({"cancel": "Cancel"} | self._buttons).items():
                    yield FlatButton(label, name)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """A key typed ahead can arrive before the dialog has its widgets, or after it has gone."""
        return self.is_mounted and self.is_active

    def complain(self, problem: object) -> None:
        self.query_one("#problem", Static).update(plain(problem))

    def submit(self, button: str = "ok") -> None:
        try:
            answer = None if button == "cancel" else self.answer(button)
        except (ValueError, LifeError) as error:
            self.complain(error)
        else:
            if self.is_active:  # a second click may already be on its way
                self.dismiss(answer)

    def action_cancel(self) -> None:
        self.submit("cancel")

    async def action_move(self, action: str) -> None:
        if (choices := self.query_one(Choices)).size:  # it cannot page before its first layout
            await choices.run_action(action)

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
                button.press()

    def answer(self, button: str) -> str:
        return button


class JumpDialog(Dialog[int]):
    def __init__(self, epoch: int) -> None:
        super().__init__("Jump to a generation", ok="Jump")
        self._epoch = epoch

    def body(self) -> ComposeResult:
        now = brief_number(self._epoch)
        yield Static(f"Such as 5000, 1e9 or 2^40; or +100 and -100, from {now}")
        yield Input(compact=True)

    def answer(self, button: str) -> int:
        text = self.query_one(Input).value.strip()
        if text[:1] == "+":
            return self._epoch + options.count(text[1:])
        if text[:1] == "-":
            return max(self._epoch - options.count(text[1:]), 0)
        return options.count(text)


class WorldDialog(Dialog[Topology]):
    KINDS = (
        ("infinite", "Infinite plane  no edges"),
        ("torus", "Torus           opposite edges are joined"),
        ("bounded", "Bounded         all outside is dead"),
        ("klein", "Klein bottle    one pair of edges joins with a twist"),
        ("cross-surface", "Cross-surface   both pairs join with a twist"),
        ("sphere", "Sphere          a square whose adjacent edges join"),
    )
    AUTO_FOCUS = "Input"
    BINDINGS = LIST_KEYS

    def __init__(self, grid: Topology, in_view: tuple[int, int]) -> None:
        super().__init__("World", ok="Apply")
        self._grid = grid
        sides = in_view if isinstance(grid, Infinite) else (grid.width, grid.height)
        self._sides = "x".join(str(side or "inf") for side in sides)

    def body(self) -> ComposeResult:
        kinds = Choices(*(label for _, label in self.KINDS), compact=True)
        makers = [GRIDS.get(name, Infinite) for name, _ in self.KINDS]
        kinds.highlighted = makers.index(type(self._grid))
        yield kinds
        yield Static("Size, such as 200x100, or infx40 for an endless strip", classes="spaced")
        yield Input(self._sides, compact=True)

    @on(Input.Changed)
    def _size_implies_grid(self, event: Input.Changed) -> None:
        kinds = self.query_one(Choices)
        if event.value != self._sides and not kinds.highlighted:
            kinds.highlighted = 1

    def answer(self, button: str) -> Topology:
        name, _ = self.KINDS[self.query_one(Choices).highlighted or 0]
        if name == "infinite":
            return Infinite()
        grid = GRIDS[name](*options.size(self.query_one(Input).value))
        # The same kind and size keeps any shift or twist that a file gave it.
        return self._grid if str(grid) == str(self._grid) else grid


class HelpDialog(Dialog[None]):
    BINDINGS = [Binding("question_mark,q,f1", "cancel", show=False)]  # noqa: RUF012
    COLUMNS = ("Run", "Draw"), ("Select", "Files"), ("View", "World")

    def __init__(self) -> None:
        super().__init__("Keys", cancel="Close")

    def body(self) -> ComposeResult:
        with VerticalScroll(), HorizontalGroup():
            for titles in self.COLUMNS:
                yield Static(Content("\n\n").join(map(_key_group, titles)))


def _key_group(title: str) -> Content:
    meanings = {key.shown: key.meaning for key in GROUPS[title]}
    width = max(map(len, meanings)) + 1
    lines = [
        Content.assemble((shown.ljust(width), "$accent"), meaning)
        for shown, meaning in meanings.items()
    ]
    return Content("\n").join([Content.styled(title, "bold $secondary"), *lines])
