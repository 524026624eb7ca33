"""Loading plugins, and finding what they offer by name."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable
from difflib import get_close_matches
from functools import cache, cached_property
from importlib.metadata import entry_points
from typing import Any, Generic, TypeVar

import pluggy

from pylife.errors import ArgumentError, PluginError
from pylife.plugin_api import hookspecs
from pylife.plugin_api.records import Renderer, Seed
from pylife.text import plain_text
from pylife.values.pattern import Pattern

Offer = TypeVar("Offer", Renderer, Seed)


def _fold(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold()))


def _name_of(plugin: object) -> str:
    return getattr(plugin, "__name__", type(plugin).__name__)


def new_manager(plugins: Iterable[tuple[str | None, object]] = ()) -> pluggy.PluginManager:
    """A manager that knows the hooks, with those (name, plugin) pairs registered."""
    manager = pluggy.PluginManager("pylife")
    manager.add_hookspecs(hookspecs)
    for name, plugin in plugins:
        try:
            manager.register(plugin, name)
            manager.check_pending()
        except (pluggy.PluginValidationError, ValueError) as error:
            raise PluginError(" ".join(str(error).split())) from None
        for hook in vars(manager.hook):
            if hasattr(plugin, hook) and manager.parse_hookimpl_opts(plugin, hook) is None:
                raise PluginError(
                    f"{hook} in {name or _name_of(plugin)} needs the mark @pylife.hookimpl"
                )
    return manager


class Catalog(Generic[Offer]):
    """Offers by name, ignoring case, spaces and punctuation."""

    def __init__(self, kind: str, offers: Iterable[tuple[str, Offer]]) -> None:
        self._kind: str = kind
        self.offers: list[tuple[str, Offer]] = list(offers)
        self._claims: dict[str, list[tuple[str, Offer]]] = {}
        for plugin, offer in self.offers:
            aliases: Iterable[str] = getattr(offer, "aliases", ())
            for name in {_fold(offer.name), *map(_fold, aliases)}:
                self._claims.setdefault(name, []).append((plugin, offer))

    def __contains__(self, name: str) -> bool:
        return _fold(name) in self._claims

    def __getitem__(self, name: str) -> Offer:
        if not isinstance(name, str):
            raise ArgumentError(f"a {self._kind}'s name is text, not {name!r}")
        if claims := self._claims.get(_fold(name)):
            if len(claims) > 1:
                raise PluginError(self._clash(name, claims))
            return claims[0][1]
        raise PluginError(f"there is no {self._kind} called {name!r}{self.suggestions(name)}")

    def suggestions(self, name: str) -> str:
        """The end of a sentence about a wrong name."""
        close = get_close_matches(_fold(name), self._claims, n=4, cutoff=0.55)
        if names := list(dict.fromkeys(self._claims[key][0][1].name for key in close)):
            return f"; the nearest: {', '.join(names)}"
        if len(self.offers) <= 12:
            return f"; there are {', '.join(offer.name for _, offer in self.offers)}"
        return "; `pylife patterns` lists them"

    def _clash(self, name: str, claims: list[tuple[str, Offer]]) -> str:
        plugins = " and ".join(plugin for plugin, _ in claims)
        return (
            f"the {self._kind} {name!r} is claimed by both {plugins}: remove one of those plugins"
        )

    @property
    def clashes(self) -> list[str]:
        """A message for each name that is claimed twice."""
        return [self._clash(name, both) for name, both in self._claims.items() if len(both) > 1]


class Registry:
    """A set of plugins: those installed, unless `installed` is false, and any others given.

    An installed plugin that fails is named on standard error and in `failures`; the rest go on.
    """

    def __init__(self, plugins: Iterable[object] = (), *, installed: bool = True) -> None:
        self.plugins: dict[str, object] = {}
        self.failures: dict[str, str] = {}
        points = entry_points(group="pylife") if installed else ()
        for point in sorted(points, key=lambda point: (point.name, point.value)):
            name = point.value if point.name in self.plugins else point.name
            try:
                self._add(name, point.load())
            except (Exception, SystemExit) as error:
                self._fail(name, error)
        for plugin in plugins:
            name = _name_of(plugin)
            self._add(f"{name}-{len(self.plugins)}" if name in self.plugins else name, plugin)

    def _add(self, name: str, plugin: object) -> None:
        new_manager([(name, plugin)])
        if all(plugin is not other for other in self.plugins.values()):
            self.plugins[name] = plugin

    def _fail(self, name: str, error: BaseException) -> None:
        self.failures[name] = plain_text(f"{type(error).__name__}: {error}")
        print(f"pylife: the plugin {name} failed to load: {self.failures[name]}", file=sys.stderr)

    def _offers(self, hook: str, kind: type[Offer]) -> list[tuple[str, Offer]]:
        offers: list[tuple[str, Offer]] = []
        for name, plugin in self.plugins.items():
            try:
                results = getattr(new_manager([(name, plugin)]).hook, hook)()
                own = [offer for result in results for offer in result]
                if not all(isinstance(offer, kind) for offer in own):
                    raise TypeError(f"{hook} must return a list of pylife.{kind.__name__}")
            except Exception as error:
                self._fail(name, error)
            else:
                offers += [(name, offer) for offer in own]
        return offers

    @cached_property
    def seeds(self) -> Catalog[Seed]:
        return Catalog("pattern", self._offers("pylife_seeds", Seed))

    @cached_property
    def renderers(self) -> Catalog[Renderer]:
        return Catalog("renderer", self._offers("pylife_renderers", Renderer))

    def search(self, words: str = "") -> list[Seed]:
        """The seeds that mention every word, with the best matches of name first."""
        wanted, whole = [_fold(word) for word in words.split()], _fold(words)
        found = []
        for _, seed in self.seeds.offers:
            names = [_fold(name) for name in (seed.name, *seed.aliases)]
            facts = seed.description, seed.kind, seed.discoverer, seed.year, seed.rule
            text = " ".join([*names, *(_fold(str(fact)) for fact in facts if fact)])
            if all(word in text or word == f"p{seed.period}" for word in wanted):
                in_kind = whole == _fold(seed.kind or "")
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

    def _renderer_of_file(self, output: str | os.PathLike[str]) -> Renderer:
        from pylife.formats.files import path_text

        path = path_text(output)
        offers = [offer for _, offer in self.renderers.offers]
        able = [offer for offer in offers if path.lower().endswith(tuple(offer.suffixes))]
        if len(able) > 1:
            names = " and ".join(offer.name for offer in able)
            raise PluginError(f"both {names} can write {path}: choose with --renderer")
        if not able:
            suffixes = ", ".join(sorted(suffix for offer in offers for suffix in offer.suffixes))
            raise PluginError(
                f"no renderer writes {path}; they write {suffixes}. "
                "To save cells, use `pylife step`"
            )
        return able[0]


@cache
def installed() -> Registry:
    """The installed plugins, loaded once."""
    return Registry()


def lookup(name: str, /, **options: Any) -> Pattern:
    """The seed pattern of that name or alias, from any installed plugin."""
    return installed().seeds[name].pattern(**options)
