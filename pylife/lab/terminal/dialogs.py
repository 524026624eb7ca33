"""The dialog that shows a form, and two kinds of it: the help, and a form for a file."""

from __future__ import annotations

import os
from collections.abc import Callable
from contextlib import suppress
from itertools import starmap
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

from pylife.errors import LifeError
from pylife.lab.choices import Form, Reply
from pylife.lab.drawings import recovered_choices
from pylife.lab.keys import GROUPS
from pylife.lab.terminal.controls import Choices, FlatButton, plain
from pylife.text import plain_text

Answer = TypeVar("Answer")


class Dialog(ModalScreen[Answer | None], Generic[Answer]):
    """Ends in what `read` makes of the reply, or in None if it is cancelled.

    If `read` raises a ValueError or LifeError, it stays open and shows that.
    If the form has no fields, a button's first letter also presses it.
    """

    AUTO_FOCUS = "Input, #cancel"
    BINDINGS = [  # noqa: RUF012
        Binding("escape", "dismiss"),
        Binding("left", "app.focus_previous"),
        Binding("right", "app.focus_next"),
        Binding("up", "move('cursor_up')", priority=True),
        Binding("down", "move('cursor_down')", priority=True),
        Binding("pageup", "move('page_up')", priority=True),
        Binding("pagedown", "move('page_down')", priority=True),
    ]

    def __init__(self, form: Form, read: Callable[[Reply], Answer]) -> None:
        # The lines of the screen behind, which Textual would draw three times over as this opens.
        self._behind: list[Strip] | None = None
        super().__init__(classes=None if form.buttons else "reading")
        self._form, self._read = form, read

    def refresh(self, *regions: Region, **settings: Any) -> Dialog[Answer]:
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

    def body(self) -> ComposeResult:
        form = self._form
        with VerticalScroll(id="form", can_focus=False):
            if form.text:
                yield Static(Content("\n").join(map(plain, form.text.splitlines())))
            if form.options:
                options = Choices(*starmap(option_label, form.options), id="choices", compact=True)
                options.highlighted = form.chosen
                yield options
            for label, text in form.fields:
                yield Static(plain(label), classes="spaced")
                yield Input(text, compact=True)

    def reply(self, button: str) -> Reply:
        chosen = self.query(Choices).first().highlighted if self._form.options else None
        return Reply(button, chosen or 0, [field.value for field in self.query(Input)])

    def compose(self) -> ComposeResult:
        with VerticalGroup(id="box") as box:
            box.border_title = plain(self._form.title)
            yield from self.body()
            yield Static(id="problem")
            with HorizontalGroup(id="buttons"):
                yield FlatButton("cancel", "Cancel" if self._form.buttons else "Close")
                yield from starmap(FlatButton, self._form.buttons.items())

    @property
    def is_ready(self) -> bool:
        """Whether it has been laid out, and so can take keys."""
        return self.is_mounted and bool(self.query_one("#box").size)

    def complain(self, problem: Exception | None) -> None:
        self.query_one("#problem", Static).update(plain(problem or ""))

    def submit(self, button: str = "ok") -> None:
        try:
            answer = None if button == "cancel" else self._read(self.reply(button))
        except (ValueError, LifeError) as error:
            self.complain(error)
        else:
            self.dismiss(answer)

    async def action_move(self, action: str) -> None:
        if lists := self.query("#choices"):
            await lists.first().run_action(action)
        elif self._form.fields:
            (self.focus_previous if "up" in action else self.focus_next)()
        else:
            await self.query_one(VerticalScroll).run_action(action.replace("cursor", "scroll"))

    def on_mount(self) -> None:
        for button in () if self._form.fields else self.query(FlatButton):
            button.label = Content(str(button.label)).stylize("underline", 0, 1)

    def on_key(self, event: events.Key) -> None:
        for button in () if self._form.fields else self.query(FlatButton):
            if event.key == str(button.label)[0].lower():
                event.stop()
                self.submit(button.id or "cancel")

    def on_button_pressed(self, event: Button.Pressed) -> None:
        self.submit(event.button.id or "cancel")

    def on_input_submitted(self) -> None:
        self.submit()


def option_label(label: str, color: str) -> Content:
    return Content.assemble(("██ " * bool(color), color), plain(label))


class HelpDialog(Dialog[str]):
    AUTO_FOCUS = "VerticalScroll"
    BINDINGS = [Binding("question_mark,q,f1", "dismiss")]  # noqa: RUF012
    COLUMNS = ("Run", "Draw"), ("Select", "Learn"), ("View", "World and files")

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


MOST_LISTED = 500


def listing(folder: str, start: str) -> list[str]:
    """The folders, then the files, whose names begin with `start`. A folder ends in a slash."""
    names = []
    with suppress(OSError, ValueError), os.scandir(os.path.expanduser(folder or ".")) as entries:
        for entry in entries:
            if entry.name.startswith(start) and (start or not entry.name.startswith(".")):
                names.append(entry.name + "/" * os.path.isdir(entry))
    names.sort(key=lambda name: (not name.endswith("/"), name.casefold()))
    return ([] if start else ["../"]) + names[:MOST_LISTED]


class FileDialog(Dialog[Answer]):
    """A form whose first field is a path, over a list of what that could become."""

    BINDINGS = [Binding("tab", "next_option", priority=True)]  # noqa: RUF012
    _names: list[str]  # of what is listed

    def body(self) -> ComposeResult:
        (advice, path), *others = self._form.fields
        if len(self._form.options) > 1:
            yield Static("Choose what to save, with Tab or a click.")
        if labels := [plain(f"○ {label}") for label, _ in self._form.options]:
            options = Choices(*labels, id="options", compact=True)
            options.highlighted = 0
            yield options
        yield from (Static(plain(text)) for text in (self._form.text, advice) if text)
        yield Input(path, id="path", compact=True, select_on_focus=self._form.file == "write")
        yield Choices(id="choices", compact=True, classes="spaced")
        for label, text in others:
            yield Static(label)
            yield Input(text, compact=True)

    @on(OptionList.OptionHighlighted, "#options")
    def _mark_option(self, event: OptionList.OptionHighlighted) -> None:
        for at, (label, _) in enumerate(self._form.options):
            mark = "●" if at == event.option_index else "○"
            event.option_list.replace_option_prompt_at_index(at, plain(f"{mark} {label}"))

    def action_next_option(self) -> None:
        if self._form.options:
            self.query_one("#options", Choices).action_cursor_down()
        else:
            self.focus_next()

    def reply(self, button: str) -> Reply:
        reply = super().reply(button)
        return reply._replace(texts=[self._chosen(), *reply.texts[1:]])

    @on(events.Mount)
    @on(Input.Changed, "#path")
    def _list(self) -> None:
        typed = self.query_one("#path", Input).value
        (folder, start), suggested = os.path.split(typed), typed == self._form.fields[0][1]
        recovered = recovered_choices() if suggested and self._form.file == "read" else {}
        names = listing(folder, "" if suggested else start)
        self._names, labels = [*map(str, recovered), *names], [*recovered.values(), *names]
        self.query_one("#choices", Choices).clear_options().add_options(map(plain, labels))
        self.complain(None)

    @on(OptionList.OptionSelected, "#choices")
    def _pick(self) -> None:
        if self._form.file == "write" and not self._chosen().endswith("/"):
            self._type(self._chosen())
        else:
            self.submit()

    def _chosen(self) -> str:
        typed = self.query_one("#path", Input).value
        at = self.query_one("#choices", Choices).highlighted
        return typed if at is None else os.path.join(os.path.dirname(typed), self._names[at])

    def _type(self, text: str) -> None:
        field = self.query_one("#path", Input)
        field.value = plain_text(text)
        field.action_end()

    def submit(self, button: str = "ok") -> None:
        chosen = self._chosen()
        if button == "ok" and os.path.isdir(os.path.expanduser(chosen)):
            self._type(os.path.join(os.path.normpath(chosen), ""))
        else:
            super().submit(button)
