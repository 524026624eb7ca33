"""`pylife plugins`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

import click

from pylife.cli.exits import say
from pylife.cli.tables import print_table
from pylife.errors import LifeError

if TYPE_CHECKING:
    from pylife.plugin_api.catalog import Catalog
    from pylife.plugin_api.records import Option, Renderer
    from pylife.plugin_api.registry import Registry

MOST_NAMED = 6
KINDS = "renderers", "seeds", "formats", "rules", "commands"


@click.command()
def plugins() -> None:
    """List the installed plugins, what they provide, and the options that those take.

    \b
    Example:
      pylife run glider --renderer ascii --option alive=O
    """
    from pylife.plugin_api.registry import installed

    registry = installed()
    catalogs: dict[str, Catalog[Any]] = {kind: getattr(registry, kind) for kind in KINDS}
    rows = [(name, "; ".join(_provided(registry, catalogs, name))) for name in registry.plugins]
    rows += registry.failures.items()
    print_table(("Plugin", "Provides"), sorted(rows))
    print()
    print_table(("Renderer or seed", "Option", "Meaning"), _option_rows(registry))
    for catalog in catalogs.values():
        for clash in catalog.clashes:
            say(clash)
    for message in _hidden_by_built_ins(registry):
        say(message)


def _provided(registry: Registry, catalogs: dict[str, Catalog[Any]], plugin: str) -> Iterator[str]:
    for kind, catalog in catalogs.items():
        if names := [record.name for record in catalog if catalog.plugin_of(record) == plugin]:
            few = len(names) <= MOST_NAMED
            yield f"{kind}: {', '.join(names)}" if few else f"{len(names)} {kind}"
    hooks = (
        registry.hook.pylife_run_start,
        registry.hook.pylife_frame,
        registry.hook.pylife_run_finish,
    )
    if any(each.plugin_name == plugin for hook in hooks for each in hook.get_hookimpls()):
        yield "observes runs"


def _hidden_by_built_ins(registry: Registry) -> Iterator[str]:
    from pylife.cli import COMMANDS
    from pylife.formats import BUNDLED
    from pylife.values.rule_names import BUILT_IN

    built_in: list[tuple[Catalog[Any], Sequence[str]]] = [
        (registry.commands, COMMANDS),
        (registry.formats, [each.name for each in BUNDLED]),
        (registry.rules, [each.name for each in BUILT_IN]),
    ]
    for catalog, names in built_in:
        for name in filter(catalog.__contains__, names):
            yield f"the {catalog.kind} {name!r} is built in, so a plugin's of that name is not used"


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
    from pylife.plugin_api.records import options_of_plugin

    try:
        later = options_of_plugin(renderer.plugin()) if renderer.suffixes else ()
    except LifeError:  # it cannot start from its defaults
        later = ()
    declared = {option.name for option in renderer.options}
    return [*renderer.options, *(option for option in later if option.name not in declared)]
