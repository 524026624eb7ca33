"""`pylife run`."""

from __future__ import annotations

import shutil
import sys
from typing import Any

import click

import pylife
from pylife.cli.exits import FailedMidRun, say
from pylife.cli.options import count, pattern_argument, world_options
from pylife.cli.progress import ProgressBar

SETTLING_BUDGET = 20_000


@click.command()
@pattern_argument(required=False)
@click.option("-g", "--generations", type=count, metavar="N", help="Stop after N more generations.")
@click.option("--renderer", metavar="NAME", help="[default: rich on a terminal, else ascii]")
@click.option("--delay", type=float, default=0.1, show_default=True, help="Seconds between frames.")
@click.option("--every", type=count, default="1", metavar="N", help="Show every Nth generation.")
@click.option(
    "--until-settled",
    is_flag=True,
    help=f"Stop at death or a repeat; without -g, after {SETTLING_BUDGET:,} generations at most.",
)
@click.option("-o", "--output", type=click.Path(), help="Write a .gif, .png, .html or .csv.")
@world_options
def run(
    pattern: str | None,
    generations: int | None,
    renderer: str | None,
    delay: float,
    every: int,
    until_settled: bool,
    output: str | None,
    **options: Any,
) -> None:
    """Animate a pattern, in the terminal or into a file.

    PATTERN is a file, - for standard input, a name from `pylife patterns`, an apgcode, or soup.

    \b
    Examples:
      pylife run gosper-glider-gun
      pylife run soup --size 120x60 --rule HighLife --until-settled
      pylife run glider --size 8x8 -g 4 --renderer ascii --option alive=O
      pylife run pulsar -g 3 -o pulsar.gif
    """
    from pylife.cli.worlds import SOUP_SIZE, WorldOptions
    from pylife.plugin_api.registry import installed

    chosen = installed().renderer_for(renderer, output)
    own = {option.name for option in chosen.options}
    settings = dict(options.pop("settings"))
    view = chosen.plugin(**{key: settings.pop(key) for key in own & settings.keys()})

    soup_size = SOUP_SIZE
    if sys.stdout.isatty() and not output:
        (columns, lines), (across, down) = shutil.get_terminal_size(), chosen.cells_per_character
        soup_size = columns * across, max(lines - 1, 1) * down
    world = WorldOptions(**options, settings=settings.items()).world(pattern or "soup", soup_size)
    if until_settled and generations is None:
        generations = SETTLING_BUDGET
    started = pylife.Run(
        world,
        [view],
        generations=generations,
        delay=delay,
        every=every,
        until_settled=until_settled,
        output=output,
        keys=True,
    )
    _play(started)
    if started.until_settled:
        cycle, epoch = world.watch(), pylife.brief_number(world.epoch)
        say(f"settled: {cycle}" if cycle else f"stopped at generation {epoch}, not settled")


def _play(started: pylife.Run) -> None:
    """Plugins refuse a run as it starts; any later error is a failure."""
    refusable = True
    try:
        with ProgressBar("generations") as bar, started:
            refusable = False
            started.play(bar if started.output else None)
    except BrokenPipeError:
        raise
    except pylife.LifeError as error:
        if refusable:
            raise
        raise FailedMidRun(error) from error
    except Exception as error:  # from a plugin, so name the place but spare the user a traceback
        from pylife.plugin_api.failures import describe

        raise FailedMidRun(describe(error)) from error
