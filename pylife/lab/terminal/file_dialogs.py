"""Choosing a file to open, to save to, or to export to."""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.content import Content
from textual.widgets import Input, OptionList, Static

from pylife import formats
from pylife.errors import ArgumentError
from pylife.geometry import Box
from pylife.lab.choices import LENGTH_ADVICE, length_from
from pylife.lab.drawings import recovered_choices
from pylife.lab.saving import Offer, pattern_suffixes, picture_subject, picture_suffixes
from pylife.lab.terminal.controls import LIST_KEYS, Choices, plain
from pylife.lab.terminal.dialogs import Answer, Dialog
from pylife.pattern import Pattern
from pylife.plugin_api.registry import Registry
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


class FileDialog(Dialog[Answer]):
    """A path to type, over a list of what it could become."""

    AUTO_FOCUS = "#path"
    BINDINGS = LIST_KEYS
    WRITES = True

    def __init__(self, title: str, path: str) -> None:
        super().__init__(title, ok=title)
        self._path = path
        self._names: list[str] = []

    def _picker(self, advice: str) -> ComposeResult:
        yield Static(plain(advice))
        yield Input(self._path, id="path", compact=True, select_on_focus=self.WRITES)
        yield Choices(id="choices", compact=True, classes="spaced")

    def on_mount(self) -> None:
        self._list()

    @on(Input.Changed, "#path")
    def _list(self) -> None:
        typed = self.query_one("#path", Input).value
        (folder, start), suggested = os.path.split(typed), typed == self._path
        recovered = recovered_choices() if suggested and not self.WRITES else {}
        names = listing(folder, "" if suggested else start)
        self._names, labels = [*map(str, recovered), *names], [*recovered.values(), *names]
        self.query_one("#choices", Choices).clear_options().add_options(map(plain, labels))
        self.complain(None)

    @on(OptionList.OptionSelected, "#choices")
    def _pick(self) -> None:
        if self.WRITES and not self._chosen().endswith("/"):
            self._type(self._chosen())
        else:
            self.submit()

    def _chosen(self) -> str:
        typed, at = (
            self.query_one("#path", Input).value,
            self.query_one("#choices", Choices).highlighted,
        )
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

    def _chosen_path(self, usual_suffix: str = "") -> Path:
        path = Path(os.path.expanduser(self._chosen()))
        if not path.name:
            raise ArgumentError("give a file's name")
        return path if path.suffix else path.with_name(path.name + usual_suffix)


class OpenDialog(FileDialog[Path]):
    WRITES = False

    def __init__(self, folder: str) -> None:
        super().__init__("Open", folder)

    def body(self) -> ComposeResult:
        yield from self._picker("Type a path, or pick one")

    def answer(self, button: str) -> Path:
        if not os.path.isfile(path := self._chosen_path()):
            raise ArgumentError(f"there is no file called {str(path)!r}")
        return path


class SaveDialog(FileDialog[tuple[Path, Pattern]]):
    BINDINGS = [Binding("tab", "next_version", show=False, priority=True)]  # noqa: RUF012

    def __init__(self, offer: Offer) -> None:
        super().__init__("Save", str(offer.path))
        self._versions = offer.versions

    def body(self) -> ComposeResult:
        if len(self._versions) > 1:
            yield Static("What do you want to save? Tab or a click chooses.")
        labels = (Content("○ ") + plain(version.label) for version in self._versions)
        versions = Choices(*labels, id="versions", compact=True)
        versions.highlighted = 0
        yield versions
        yield from self._picker(f"Formats: {pattern_suffixes()}")

    @on(OptionList.OptionHighlighted, "#versions")
    def _mark_version(self, event: OptionList.OptionHighlighted) -> None:
        for at, version in enumerate(self._versions):
            mark = Content("● " if at == event.option_index else "○ ")
            event.option_list.replace_option_prompt_at_index(at, mark + plain(version.label))

    def action_next_version(self) -> None:
        self.query_one("#versions", Choices).action_cursor_down()

    def answer(self, button: str) -> tuple[Path, Pattern]:
        formats.check_target(path := self._chosen_path(".rle"))
        return path, self._versions[self.query_one("#versions", Choices).highlighted or 0].cells


class ExportDialog(FileDialog[tuple[Path, int | None]]):
    def __init__(self, path: str, registry: Registry, cells: Pattern, view: Box | None) -> None:
        super().__init__("Export", path)
        self._registry = registry
        self._subject = picture_subject(cells, view)

    def body(self) -> ComposeResult:
        yield from self._picker(f"{self._subject}: {picture_suffixes(self._registry)}")
        yield Static(LENGTH_ADVICE)
        yield Input(id="generations", compact=True)

    def answer(self, button: str) -> tuple[Path, int | None]:
        self._registry.renderer_for(None, path := self._chosen_path(".gif"))
        return path, length_from(self.query_one("#generations", Input).value)
