"""Loading plugins, and finding what they provide by name or by a file's suffix."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from itertools import filterfalse
from threading import RLock
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import pluggy

from pylife.errors import ArgumentError, PluginError
from pylife.formats import apgcode, parse
from pylife.formats.files import path_text
from pylife.formats.known import Format
from pylife.pattern import Pattern
from pylife.plugin_api.manager import Manager, NamedPlugin, blame, collect, describe
from pylife.plugin_api.records import Renderer, Seed
from pylife.rules.names import NamedRule

if TYPE_CHECKING:
    import click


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


_in_use: ContextVar[Registry | None] = ContextVar("in use", default=None)


def _print_failure(message: str) -> None:
    print(f"pylife: {message}", file=sys.stderr)


def _is_bundled(point: EntryPoint) -> bool:
    return point.value.startswith("pylife.plugins.")


class Registry:
    """A set of plugins: those installed, unless `installed` is false, and any others given.

    A plugin that fails to load or to list what it provides is named in `failures` and to
    `on_failure`, which prints on standard error; the rest go on.
    """

    def __init__(self, plugins: Iterable[object] = (), *, installed: bool = True) -> None:
        self.plugins: dict[str, object] = {}
        self.failures: dict[str, str] = {}
        self.on_failure: Callable[[str], object] = _print_failure
        self._manager, self._lock = Manager(), RLock()
        self._catalogs: dict[str, Catalog[Any]] = {}
        loaded = self._import_installed() if installed else []
        given = [*map(NamedPlugin.of, plugins)]
        for _, plugin in (*loaded, *given):
            self._manager.add_own_hooks(plugin)
        for name, plugin in loaded:
            try:
                self._add(name, plugin)
            except PluginError as error:
                self._fail(name, error)
        for name, plugin in given:
            self._add(name, plugin)

    def _import_installed(self) -> list[NamedPlugin]:
        points = sorted(entry_points(group="pylife"), key=lambda point: (point.name, point.value))
        loaded = [*self._imported(filter(_is_bundled, points))]
        if others := [*filterfalse(_is_bundled, points)]:
            with Registry(loaded, installed=False).in_use():  # they may look up bundled names
                loaded += self._imported(others)
        return loaded

    def _imported(self, points: Iterable[EntryPoint]) -> Iterator[NamedPlugin]:
        for point in points:
            try:
                yield NamedPlugin(point.name, point.load())
            except (Exception, SystemExit) as error:
                self._fail(point.name, error)

    def _add(self, name: str, plugin: object) -> None:
        if all(plugin is not other for other in self.plugins.values()):
            self.plugins[self._manager.add(name, plugin)] = plugin

    def _fail(self, name: str, error: BaseException) -> None:
        blame(name, error)
        self.failures[name] = describe(error, "failed to load")
        self.on_failure(self.failures[name])

    def including(self, plugins: Iterable[object]) -> Registry:
        """A new registry, of these plugins and then those."""
        own = [NamedPlugin(*entry) for entry in self.plugins.items()]
        return Registry([*own, *plugins], installed=False)

    @contextmanager
    def in_use(self) -> Iterator[Registry]:
        """Within a `with` block, this thread finds every name here, as if these were installed."""
        token = _in_use.set(self)
        try:
            yield self
        finally:
            _in_use.reset(token)

    @property
    def hook(self) -> pluggy.HookRelay:
        """Calls a hook on every plugin: `registry.hook.NAME(argument=value)`."""
        return self._manager.hook

    def _catalog(self, hook: str, kind: type, called: str) -> Catalog[Any]:
        with self._lock:
            if hook not in self._catalogs:
                self._catalogs[hook] = Catalog(called)
                try:
                    # A plugin may look up what those before it have provided.
                    for so_far in collect(getattr(self.hook, hook), kind, self._fail):
                        self._catalogs[hook] = Catalog(called, so_far)
                except BaseException:  # such as Ctrl-C
                    del self._catalogs[hook]
                    raise
            return self._catalogs[hook]

    @property
    def seeds(self) -> Catalog[Seed]:
        return self._catalog("pylife_seeds", Seed, "pattern")

    @property
    def renderers(self) -> Catalog[Renderer]:
        return self._catalog("pylife_renderers", Renderer, "renderer")

    @property
    def formats(self) -> Catalog[Format]:
        """Those that plugins add to the bundled ones."""
        return self._catalog("pylife_formats", Format, "format")

    @property
    def rules(self) -> Catalog[NamedRule]:
        """Those that plugins add to the built-in ones."""
        return self._catalog("pylife_rules", NamedRule, "rule")

    @property
    def commands(self) -> Catalog[click.Command]:
        """Those that plugins add to the built-in ones."""
        import click

        return self._catalog("pylife_commands", click.Command, "command")

    def search(self, words: str = "") -> list[Seed]:
        """The seeds that mention every word, with the best matches of name first."""
        wanted, whole = [folded(word) for word in words.split()], folded(words)
        if not wanted:
            return list(self.seeds)
        found = []
        for seed in self.seeds:
            names = [folded(name) for name in (seed.name, *seed.aliases)]
            facts = seed.description, seed.kind, seed.discoverer, seed.year, seed.rule
            text = " ".join([*names, *(folded(str(fact)) for fact in facts if fact)])
            if all(word in text or word == f"p{seed.period}" for word in wanted):
                in_kind = whole == folded(seed.kind or "")
                rank = whole not in names, not (in_kind or any(whole in name for name in names))
                found.append((rank, seed))
        return [seed for _, seed in sorted(found, key=lambda entry: entry[0])]

    def renderer_for(self, name: str | None, output: str | os.PathLike[str] | None) -> Renderer:
        """The renderer of that name, else the one for that file, else one for standard output."""
        if name is not None:
            renderer = self.renderers[name]
        elif output is None:
            fancy = sys.stdout.isatty() and os.environ.get("TERM") != "dumb"
            unicode = (sys.stdout.encoding or "").lower().startswith("utf")
            renderer = self.renderers["rich" if fancy and unicode else "ascii"]
        else:
            renderer = self._renderer_of_file(output)
        renderer.check_output(output)
        return renderer

    def named_after(self, renderer: Renderer, plugin: object) -> NamedPlugin:
        """A renderer's new `plugin`, under the name of the plugin that provides the renderer."""
        return NamedPlugin(self.renderers.plugin_of(renderer) or renderer.name, plugin)

    def _renderer_of_file(self, output: str | os.PathLike[str]) -> Renderer:
        path = path_text(output)
        able = [each for each in self.renderers if each.writes(path)]
        if len(able) == 1:
            return able[0]
        if names := " and ".join(each.name for each in able):
            raise PluginError(f"both {names} can write {path}: choose the renderer by name")
        suffixes = ", ".join(sorted(suffix for each in self.renderers for suffix in each.suffixes))
        raise PluginError(
            f"no renderer writes {path}; they write {suffixes}. To save cells, use `pylife step`"
        )


@cache
def _installed() -> Registry:
    return Registry()


def installed() -> Registry:
    """The installed plugins, loaded once."""
    return _in_use.get() or _installed()


def lookup(name: str, /, **options: Any) -> Pattern:
    """The seed pattern of that name or alias, from any installed plugin; or an apgcode's cells."""
    seeds = installed().seeds
    if isinstance(name, str) and not options and name not in seeds and apgcode.looks_like(name):
        return parse(name)
    return seeds[name].pattern(**options)
