"""`pylife run`."""

import os
import shutil
import sys
from contextlib import ExitStack
from typing import Any

import click

from pylife.cli.group import TYPED_WORDS
from pylife.cli.options import box, count_option, pattern_argument, world_options
from pylife.cli.output import ProgressBar, mid_run, say
from pylife.cli.worlds import USUAL_GRID, WorldOptions, image_settings
from pylife.errors import INTERRUPTED, LifeError
from pylife.plugin_api.loop import Run
from pylife.plugin_api.records import Renderer
from pylife.plugin_api.registry import installed
from pylife.system import command_line
from pylife.text import brief_number, plain_text

SETTLING_BUDGET = 20_000


@click.command()
@pattern_argument(required=False)
@count_option("-g", "--generations", help="Stop after N more generations.")
@click.option("--renderer", metavar="NAME", help="[default: rich on a terminal, else ascii]")
@click.option("--delay", type=float, default=0.1, show_default=True, help="Seconds between frames.")
@count_option("--every", default="1", help="Show every Nth generation.")
@click.option("--view", type=box, metavar="X,Y,W,H", help="Show only this box of cells.")
@click.option(
    "--until-settled",
    is_flag=True,
    help=f"Stop at death or a repeat; without -g, after {SETTLING_BUDGET:,} generations at most.",
)
@click.option("-o", "--output", type=click.Path(), help="Write a .gif, .png, .svg, .html or .csv.")
@world_options
def run(
    given: WorldOptions, pattern: str | None, renderer: str | None, output: str | None, **pace: Any
) -> int:
    """Animate a pattern, in the terminal or into a file.

    PATTERN is a file, - for standard input, a name from `pylife patterns`, RLE text, an apgcode,
    or soup. On a terminal, space pauses, n steps, + and - change the speed, p opens the world in
    `pylife play`, and q quits.

    \b
    Examples:
      pylife run gosper glider gun
      pylife run 'bo$2bo$3o!'
      pylife run soup --size 120x60 --rule HighLife --until-settled
      pylife run glider --size 8x8 -g 4 --renderer ascii --option alive=O
      pylife run pulsar -g 3 -o pulsar.gif
    """
    if output == "-":
        writes_file = renderer and installed().renderers[renderer].suffixes
        output = "/dev/stdout" if writes_file else None
    chosen = installed().renderer_for(renderer, output)
    on_screen = sys.stdout.isatty() and not output
    for_image = image_settings(pattern, settings := dict(given.settings))
    plugin, unused = chosen.plugin_and_unused(settings)
    given.settings = (unused | for_image).items()
    given.renderer = chosen.name, chosen.options_with(plugin)
    source = pattern or given.usual_source
    world = given.world(source, _screen_in_cells(chosen) if on_screen else USUAL_GRID)
    if pace["until_settled"] and pace["generations"] is None:
        pace["generations"] = SETTLING_BUDGET
    started = Run(
        world, [installed().named_after(chosen, plugin)], output=output, keys=True, **pace
    )
    started._offers_app = os.environ.get("TERM") != "dumb"
    replay = _replay_command(pattern, given) if on_screen else None
    try:
        _play(started)
        if started.until_settled and not started.ended_by:
            _tell_ending(started)
    except LifeError:
        replay = None  # the run was refused
        raise
    except KeyboardInterrupt:  # click would add an empty line, and push the last frame up
        return INTERRUPTED
    finally:
        if replay:
            print(f"Replay: {replay}", file=sys.stderr)
    if started.ended_by == "p":
        from pylife.lab.document import Document
        from pylife.lab.terminal import launch

        document = Document(world.cells, None, given.density, **given.engine_options)
        return launch.play(document, running=not started.paused)
    return 0


def _screen_in_cells(renderer: Renderer) -> tuple[int, int]:
    (columns, lines), (across, down) = shutil.get_terminal_size(), renderer.cells_per_character
    return columns * across, max(lines - 1, 1) * down


def _replay_command(pattern: str | None, given: WorldOptions) -> str | None:
    """What was typed, and what was left to chance or to the terminal's size."""
    typed: list[str] = click.get_current_context().meta[TYPED_WORDS][1:]
    if pattern == "-" or any(word != plain_text(word) for word in typed):
        return None
    end = typed.index("--") if "--" in typed else len(typed)
    words = [
        *([] if pattern else [given.usual_source]),
        *typed[:end],
        *given.filled_in,
        *typed[end:],
    ]
    return command_line(["pylife", "run", *words])


def _play(started: Run) -> None:
    """Plugins refuse a run as it starts; any later error is a failure."""
    with ProgressBar("generations") as bar, ExitStack() as until_finished, started:
        until_finished.enter_context(mid_run())
        started.play(bar if started.output else None)


def _tell_ending(started: Run) -> None:
    cycle, epoch = started.world.watch(), brief_number(started.world.epoch)
    say(f"settled: {cycle}" if cycle else f"stopped at generation {epoch}, not settled")
