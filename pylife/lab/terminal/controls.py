"""Small widgets that the bars, the panel and the dialogs share."""

from textual import events
from textual.content import Content
from textual.widgets import Button, OptionList, Static

from pylife.lab.keys import KEYS
from pylife.text import plain_text

_AS_NAME = str.maketrans({" ": "-", "↔": "x", "↕": "y", "+": "in", "−": "out"})


def plain(text: object) -> Content:
    """Users' text, with neither markup nor escape codes."""
    return Content(plain_text(text))


class Line(Static):
    """Text of a fixed size, so that changing it never costs a layout."""

    def show(self, content: Content) -> None:
        if content != self.content:
            self.update(content, layout=False)


class FlatButton(Button):
    """One line high, and ready for the next click at once."""

    def __init__(self, id: str, label: str) -> None:
        super().__init__(Content(label), id=id, compact=True)
        self.active_effect_duration = 0


class KeyButton(Line):
    """Does what a key does, and leaves the keyboard where it was."""

    def __init__(self, action: str, label: str | Content | None = None, id: str = "") -> None:
        key = KEYS[action]
        id = id or key.label.lower().translate(_AS_NAME)
        super().__init__(key.label if label is None else label, id=id, markup=False)
        self.action, self.tooltip = action, Content(f"{key.meaning} ({key.shown})")

    async def on_click(self) -> None:
        await self.screen.run_action(f"perform({self.action!r})")


class Choices(OptionList, can_focus=False):
    """A list that is moved by its dialog's keys, while the keyboard stays in a field."""

    def on_click(self, event: events.Click) -> None:
        # Typing may have shortened the list since it was drawn, and OptionList would crash.
        if event.style.meta.get("option", 0) >= self.option_count:
            event.prevent_default()
