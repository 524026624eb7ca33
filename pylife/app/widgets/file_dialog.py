"""Choosing a file to open or to save to."""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path

from textual import on
from textual.app import ComposeResult
from textual.widgets import Input, OptionList, Static

from pylife import formats
from pylife.app.widgets.controls import LIST_KEYS, Choices, plain
from pylife.app.widgets.dialogs import Dialog
from pylife.errors import ArgumentError
from pylife.formats.writing import FORMATS
from pylife.text import plain_text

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


class FileDialog(Dialog[Path]):
    """A path to type, over a list of what it could become."""

    BINDINGS = LIST_KEYS

    def __init__(self, path: str, saving: bool) -> None:
        title = "Save" if saving else "Open"
        super().__init__(title, ok=title)
        self._path, self._saving = path, saving
        self._names: list[str] = []

    def body(self) -> ComposeResult:
        suffixes = " ".join(known.suffixes[0] for known in FORMATS)
        yield Static(
            f"Formats, by suffix: {suffixes}" if self._saving else "Type a path, or pick one"
        )
        yield Input(self._path, compact=True, select_on_focus=self._saving)
        yield Choices(compact=True, classes="spaced")

    def on_mount(self) -> None:
        self._list()

    @on(Input.Changed)
    def _list(self) -> None:
        typed = self.query_one(Input).value
        (folder, start), suggested = os.path.split(typed), typed == self._path
        self._names = listing(folder, "" if suggested else start)
        self.query_one(Choices).clear_options().add_options(map(plain, self._names))
        self.complain("")

    @on(OptionList.OptionSelected)
    def _pick(self) -> None:
        if self._saving and not self._chosen().endswith("/"):
            self._type(self._chosen())
        else:
            self.submit()

    def _chosen(self) -> str:
        typed, at = self.query_one(Input).value, self.query_one(Choices).highlighted
        return typed if at is None else os.path.join(os.path.dirname(typed), self._names[at])

    def _type(self, text: str) -> None:
        field = self.query_one(Input)
        field.value = plain_text(text)
        field.action_end()

    def submit(self, button: str = "ok") -> None:
        chosen = self._chosen()
        if button == "ok" and os.path.isdir(os.path.expanduser(chosen)):
            self._type(os.path.join(os.path.normpath(chosen), ""))
        else:
            super().submit(button)

    def answer(self, button: str) -> Path:
        path = Path(os.path.expanduser(self._chosen()))
        if not path.name:
            raise ArgumentError("give a file's name")
        if self._saving:
            path = path if path.suffix else path.with_suffix(".rle")
            formats.check_target(path)
        elif not os.path.isfile(path):
            raise ArgumentError(f"there is no file called {str(path)!r}")
        return path
