"""What plugins provide of one kind, found by name or by a file's suffix."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any, Generic, TypeVar

from pylife.errors import ArgumentError, PluginError

Record = TypeVar("Record")

MOST_NAMES_LISTED = 12


def folded(name: str) -> str:
    """A name without its case, spaces and punctuation."""
    return "".join(filter(str.isalnum, name.casefold()))


class Catalog(Generic[Record]):
    """Iterates over its records. Names and aliases ignore case, spaces and punctuation."""

    def __init__(self, kind: str, entries: Iterable[tuple[str, Record]] = ()) -> None:
        """`entries` are (plugin's name, record), and `kind` is what messages call a record."""
        self.kind = kind
        self._entries: list[tuple[str, Any]] = list(entries)
        self._by_name: dict[str, list[tuple[str, Any]]] = {}
        for plugin, record in self._entries:
            for name in {folded(record.name), *map(folded, getattr(record, "aliases", ()))}:
                self._by_name.setdefault(name, []).append((plugin, record))

    def __iter__(self) -> Iterator[Record]:
        return (record for _, record in self._entries)

    def __contains__(self, name: str) -> bool:
        return folded(name) in self._by_name

    def __getitem__(self, name: str) -> Record:
        if not isinstance(name, str):
            raise ArgumentError(f"a {self.kind}'s name is text, not {name!r}")
        if not (entries := self._by_name.get(folded(name))):
            raise PluginError(f"there is no {self.kind} called {name!r}{self.suggestions(name)}")
        if len(entries) > 1:
            raise PluginError(self._clash(name, entries))
        record: Record = entries[0][1]
        return record

    def for_path(self, path: str) -> Record | None:
        """The record with the suffix that `path` ends in."""
        able: list[Any] = [
            record
            for _, record in self._entries
            if path.lower().endswith(tuple(map(str.lower, record.suffixes)))
        ]
        if len(able) > 1:
            names = " and ".join(record.name for record in able)
            raise PluginError(f"both {names} can write {path}: choose the {self.kind} by name")
        return able[0] if able else None

    def plugin_of(self, record: Record) -> str | None:
        """The name of the plugin that provides `record`."""
        return next((plugin for plugin, known in self._entries if known is record), None)

    def suggestions(self, name: str) -> str:
        """The end of a sentence about a wrong name."""
        from difflib import get_close_matches

        close = get_close_matches(folded(name), self._by_name, n=4, cutoff=0.55)
        if names := list(dict.fromkeys(self._by_name[key][0][1].name for key in close)):
            return f"; the nearest: {', '.join(names)}"
        if len(self._entries) <= MOST_NAMES_LISTED:
            return f"; there are {', '.join(record.name for _, record in self._entries) or 'none'}"
        return f"; `pylife {'patterns' if self.kind == 'pattern' else 'plugins'}` lists them"

    @property
    def clashes(self) -> list[str]:
        """A message for each name that is claimed twice."""
        return [self._clash(name, both) for name, both in self._by_name.items() if len(both) > 1]

    def _clash(self, name: str, entries: list[tuple[str, Any]]) -> str:
        plugins = " and ".join(sorted(plugin for plugin, _ in entries))
        return f"the {self.kind} {name!r} is claimed by both {plugins}: remove one of those plugins"
