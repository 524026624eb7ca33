"""What all dialogs share, and the simplest one: a question."""

from __future__ import annotations

from typing import Generic, TypeVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import HorizontalGroup, VerticalGroup
from textual.content import Content
from textual.widgets import Button, Static

from pylife.app.widgets.controls import Choices, FlatButton, plain
from pylife.app.widgets.overlay import Overlay
from pylife.errors import LifeError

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
