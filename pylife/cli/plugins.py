"""`pylife plugins`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from pylife.cli.exits import say
from pylife.cli.tables import print_table

if TYPE_CHECKING:
    from pylife.plugin_api.records import Renderer, Seed
    from pylife.plugin_api.registry import Registry

MOST_SEEDS_NAMED = 6


@click.command()
def plugins() -> None:
    """List the installed plugins, what they offer, and the options that those take.

    \b
    Example:
      pylife run glider --renderer ascii --option alive=O
    """
    from pylife.plugin_api.registry import installed

    registry = installed()
    rows = [(name, "; ".join(_offers(registry, name))) for name in registry.plugins]
    rows += [(name, f"failed: {why}") for name, why in registry.failures.items()]
    print_table(("Plugin", "Offers"), rows)
    print()
    print_table(("Renderer or seed", "Option", "Meaning"), _options(registry))
    for clash in (*registry.renderers.clashes, *registry.seeds.clashes):
        say(clash)


def _offers(registry: Registry, name: str) -> Iterator[str]:
    from pylife.plugin_api.registry import new_manager

    if renderers := [offer.name for plugin, offer in registry.renderers.offers if plugin == name]:
        yield f"renderers: {', '.join(renderers)}"
    if seeds := [offer.name for plugin, offer in registry.seeds.offers if plugin == name]:
        yield (
            f"seeds: {', '.join(seeds)}"
            if len(seeds) <= MOST_SEEDS_NAMED
            else f"{len(seeds)} seeds"
        )
    hooks = new_manager([(name, registry.plugins[name])]).hook
    loop_hooks = hooks.pylife_run_start, hooks.pylife_frame, hooks.pylife_run_finish
    if any(hook.get_hookimpls() for hook in loop_hooks):
        yield "observes runs"


def _options(registry: Registry) -> Iterator[tuple[str, str, str]]:
    offers: list[Renderer | Seed] = [offer for _, offer in registry.renderers.offers]
    offers += [offer for _, offer in registry.seeds.offers if offer.options]
    for offer in offers:
        yield offer.name, "", offer.description
        for option in offer.options:
            default = "" if option.default is None else option.default
            choices = f": {', '.join(map(str, option.choices))}" if option.choices else ""
            yield "", f"{option.name}={default}", option.help + choices
