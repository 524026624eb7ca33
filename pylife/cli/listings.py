"""`pylife patterns`, `pylife rules` and `pylife plugins`."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Sequence
from typing import Any

import click

import pylife
from pylife.cli import COMMANDS
from pylife.cli.output import new_console, print_table, say
from pylife.drawing.glyphs import shaded_text_rows
from pylife.errors import LifeError
from pylife.formats.known import BUNDLED
from pylife.plugin_api.records import Option, Renderer
from pylife.plugin_api.registry import Catalog, Registry, installed
from pylife.rules.names import BUILT_IN, named_rules

PREVIEW_SIZE = 72, 16  # characters


@click.command()
@click.argument("words", nargs=-1)
def patterns(words: tuple[str, ...]) -> None:
    """List the named patterns, or search them and show previews.

    \b
    Examples:
      pylife patterns
      pylife patterns glider gun
      pylife patterns oscillator p3
    """
    query = " ".join(words)
    seeds = installed().search(query)
    if not seeds:
        nearest = installed().seeds.suggestions(query)
        raise pylife.PluginError(f"no pattern matches {query!r}{nearest}")
    if not words:
        names: dict[str, list[str]] = {}
        for seed in seeds:
            names.setdefault(seed.kind or "other", []).append(seed.name)
        print_table(("Kind", "Names"), ((kind, " ".join(each)) for kind, each in names.items()))
        print("\nFor descriptions and previews, add a name or a kind: pylife patterns gun")
        return
    for seed in seeds:
        _preview(seed)


def _preview(seed: pylife.Seed) -> None:
    console = new_console()
    found = " ".join(str(fact) for fact in (seed.discoverer, seed.year) if fact)
    period = f"period {seed.period}" if seed.period and seed.period > 1 else None
    facts = ", ".join(str(fact) for fact in (seed.kind, period, seed.rule, found) if fact)
    console.print(pylife.plain_text(seed.name), style="bold cyan", end="  ")
    console.print(pylife.plain_text(facts), style="dim")
    console.print(pylife.plain_text(seed.description))
    if seed.aliases:
        console.print(pylife.plain_text(f"Also called {', '.join(seed.aliases)}."), style="dim")
    columns, lines = PREVIEW_SIZE
    try:
        pattern = seed.pattern()
    except pylife.LifeError as error:
        console.print(pylife.plain_text(f"No preview: {error}"))
    else:
        if sys.stdout.isatty():
            console.print(pattern, width=columns, height=lines)
        else:
            view = pylife.View.around(pattern.bbox, columns, 2 * lines)
            print("\n".join(shaded_text_rows(pattern, view)))
    print()


FAMILIES = (
    ("Birth and survival", "B36/S23"),
    ("von Neumann or hexagonal", "B13/S012V, B2/S34H"),
    ("Isotropic", "B2-a/S12, B2o/S2m34H"),
    ("Any 3x3 table", "MAP and 86 base64 characters"),
    ("Generations", "345/2/4"),
    ("Larger than Life", "R5,C0,M1,S34..58,B34..45,NM"),
    ("HROT", "R2,C2,S6-9,11,B7-8,NC"),
    ("HROT with weights", "R1,C2,S5-11,B7-9,NW123401323"),
    ("One-dimensional", "W30, Rule 30, or 30"),
    ("With marks", "LifeHistory, B36/S23Super"),
    ("Golly's rule tables", "Codd, or path/to/Codd.rule"),
)


def _spelling(rule: object) -> str:
    """A plugin's function may be slow, so it is not called just for the list."""
    return "" if callable(rule) else str(rule)


@click.command()
def rules() -> None:
    """List the named rules, and the notations that --rule takes.

    \b
    Example:
      pylife run soup --rule "Day & Night"
    """
    rows = [(known.name, _spelling(known.rule), known.description) for known in named_rules()]
    print_table(("Name", "Rule", "Description"), rows)
    print()
    print_table(("Family", "Example"), FAMILIES)


MOST_NAMED = 6
BUILT_IN_NAMES: dict[str, list[str]] = {  # of each kind of thing that plugins provide
    "renderers": [],
    "seeds": [],
    "formats": [each.name for each in BUNDLED],
    "rules": [each.name for each in BUILT_IN],
    "commands": list(COMMANDS),
}


@click.command()
def plugins() -> None:
    """List the installed plugins, what they provide, and the options that those take.

    \b
    Example:
      pylife run glider --renderer ascii --option alive=O
    """
    registry = installed()
    catalogs: dict[str, Catalog[Any]] = {kind: getattr(registry, kind) for kind in BUILT_IN_NAMES}
    rows = [(name, "; ".join(_provided(registry, catalogs, name))) for name in registry.plugins]
    rows += registry.failures.items()
    print_table(("Plugin", "Provides"), sorted(rows))
    print()
    print_table(("Renderer or seed", "Option", "Meaning"), _option_rows(registry))
    for kind, catalog in catalogs.items():
        for clash in catalog.clashes:
            say(clash)
        for name in filter(catalog.__contains__, BUILT_IN_NAMES[kind]):
            say(f"the {catalog.kind} {name!r} is built in, so a plugin's of that name is not used")


def _provided(registry: Registry, catalogs: dict[str, Catalog[Any]], plugin: str) -> Iterator[str]:
    for kind, catalog in catalogs.items():
        if names := [record.name for record in catalog if catalog.plugin_of(record) == plugin]:
            few = len(names) <= MOST_NAMED
            yield f"{kind}: {', '.join(names)}" if few else f"{len(names)} {kind}"
    hook = registry.hook
    hooks = hook.pylife_run_start, hook.pylife_frame, hook.pylife_run_finish
    if any(each.plugin_name == plugin for hook in hooks for each in hook.get_hookimpls()):
        yield "observes runs"


def _option_rows(registry: Registry) -> Iterator[tuple[str, str, str]]:
    owners: list[tuple[Any, Sequence[Option]]] = [
        *((renderer, _options_of(renderer)) for renderer in registry.renderers),
        *((seed, seed.options) for seed in registry.seeds if seed.options),
    ]
    listed: list[tuple[str, Option]] = []
    for owner, options in owners:
        yield owner.name, "", owner.description
        shared: dict[str, list[str]] = {}
        for option in options:
            if earlier := next((name for name, known in listed if known == option), None):
                shared.setdefault(earlier, []).append(option.name)
                continue
            listed.append((owner.name, option))
            default = "" if option.default is None else option.default
            choices = f": {', '.join(map(str, option.choices))}" if option.choices else ""
            yield "", f"{option.name}={default}", option.help + choices
        for earlier, names in shared.items():
            yield "", "", f"as for {earlier}: {', '.join(names)}"


def _options_of(renderer: Renderer) -> Sequence[Option]:
    """Only its plugin can say whether a renderer of files takes the picture options."""
    try:
        return renderer.options_with(renderer.plugin()) if renderer.suffixes else renderer.options
    except LifeError:  # it cannot start from its defaults
        return renderer.options
