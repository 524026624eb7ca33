"""`pylife patterns`."""

from __future__ import annotations

import sys

import click

import pylife
from pylife.cli.tables import new_console, print_table
from pylife.drawing.glyphs import shaded_text_rows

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
    from pylife.plugin_api.registry import installed

    query = " ".join(words)
    seeds = installed().search(query)
    if not seeds:
        raise pylife.PluginError(
            f"no pattern matches {query!r}{installed().seeds.suggestions(query)}"
        )
    if not words:
        rows = ((seed.name, seed.kind, seed.period, seed.description) for seed in seeds)
        print_table(("Name", "Kind", ">Period", "Description"), rows)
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
