"""`pylife info`."""

from __future__ import annotations

import json
import os
import shutil
import sys
from contextlib import suppress
from typing import Any

import click

import pylife
from pylife.cli.options import count_option, json_option, takes_world
from pylife.cli.output import mid_run, print_table
from pylife.progress import Clock, OutOfTimeError

PLOT_POINTS = 200
PLOT_SECONDS = 2
LONGEST_PLOT = 10**7  # generations
PLOT_SIZE = 100, 14  # characters, at most


@click.command()
@count_option("-g", "--generations", default="200000", help="Look this far.")
@click.option(
    "--seconds",
    type=click.FloatRange(min=0),
    help="Stop after this long.  [default: 10, or no limit with --period]",
)
@count_option("--period", help="Only check this period, however large it is.")
@json_option
@takes_world
def info(world: pylife.World, period: int | None, as_json: bool, **limits: Any) -> None:
    """Say what a pattern is, and what becomes of it.

    PATTERN is a file, - for standard input, a name from `pylife patterns`, an apgcode, or soup.

    \b
    Examples:
      pylife info r-pentomino
      pylife info xq4_6frc --json
      pylife info demonoid.mc.gz --period 2097152
    """
    from pylife.analysis.identify.result import as_plain_data, facts, leaves

    with mid_run():
        found = pylife.analyze(world, period=period, **limits)
        if as_json:
            print(json.dumps(as_plain_data(found)))
            return
        *lines, (basis, evidence) = facts(found, world)
        print_table(("", ""), lines)
        if found.objects:
            rows = ((name, f"{number:,}", code) for name, number, code in leaves(found))
            print()
            print_table(("Leaves", ">Count", "apgcode"), rows)
        can_go_on = found.kind == "unknown" and not period
        print(f"\n{basis}: {evidence}." + " Raise -g and --seconds to look further." * can_go_on)
        if not period and sys.stdout.isatty():
            _plot(world, found)


def _plot(world: pylife.World, found: pylife.Analysis) -> None:
    """The population over the pattern's life, or over a few periods."""
    import plotext

    span = max((found.lifespan or 0) * 9 // 8, 4 * (found.period or 0), 8)
    if found.kind in ("unknown", "replicator") or (found.kind == "grows" and not found.period):
        span = 1000
    elif span > LONGEST_PLOT:
        return
    stride, clock, populations = -(-span // PLOT_POINTS), Clock(PLOT_SECONDS), [world.population]
    with suppress(OutOfTimeError):
        while len(populations) * stride <= span:
            world.step(stride, clock.tick)
            populations.append(world.population)
    if len(set(populations)) == 1 or max(populations) > 10**15:
        return
    generations = range(0, len(populations) * stride, stride)
    plotext.clear_figure()
    plotext.theme("clear")
    plotext.plotsize(min(shutil.get_terminal_size().columns, PLOT_SIZE[0]), PLOT_SIZE[1])
    plotext.plot(generations, populations, marker="braille", color="green")
    for set_ticks, values in ((plotext.xticks, generations), (plotext.yticks, populations)):
        low, high = min(values), max(values)
        ticks = sorted({low + (high - low) * part // 4 for part in range(5)})
        set_ticks(ticks, [f"{tick:,}" for tick in ticks])
    plotext.title("Population by generation")
    colored = not os.environ.get("NO_COLOR")
    print()
    print(plotext.build() if colored else plotext.uncolorize(plotext.build()), end="")
