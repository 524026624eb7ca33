"""`pylife play`."""

import os
import shutil
import sys
from pathlib import Path

import click

from pylife import system
from pylife.cli.options import pattern_argument, world_options
from pylife.cli.worlds import WorldOptions
from pylife.drawing.glyphs import pixels_for
from pylife.errors import LifeError
from pylife.lab.document import Document
from pylife.lab.terminal import board_size

NO_CELLS = "xs0_0"  # as an apgcode
SOUP_ON_PAGE = 240, 135
# A notebook's kernel sets these, and then runs `!command` on a terminal that has no keyboard.
NOTEBOOK_SETTINGS = {"TERM": "xterm-color", "PAGER": "cat", "GIT_PAGER": "cat"}


@click.command()
@pattern_argument(required=False)
@click.option("--web", is_flag=True, help="Play in a browser.")
@click.option("--port", type=click.IntRange(1, 65535), help="The port for --web; else a free one.")
@click.option("--no-open", is_flag=True, help="Only print the address for --web.")
@world_options
def play(
    given: WorldOptions, pattern: str | None, web: bool, port: int | None, no_open: bool
) -> int:
    """Draw, run and explore, in the terminal or in a browser.

    PATTERN is a file, - for standard input, a name from `pylife patterns`, RLE text,
    an apgcode, or soup. Without it, the world is empty. Inside, ? lists the keys.

    \b
    Examples:
      pylife play
      pylife play gosper-glider-gun --web
      pylife play soup --size 400x200 --rule "Day & Night"
    """
    piped = pattern == "-"
    if not web and (port or no_open):
        raise click.UsageError("--port and --no-open need --web")
    if not web:
        _check_terminal(piped)

    source = pattern or (NO_CELLS if given.seed is None and given.density is None else "soup")
    room = pixels_for("square", *board_size(*shutil.get_terminal_size()))
    cells = given.pattern(source, SOUP_ON_PAGE if web else room)
    path = Path(source) if os.path.isfile(source) else None
    document = Document(cells, path, given.density, **given.engine_options)
    if web:
        from pylife.lab.web.server import serve

        return serve(document, port or 0, opens=not no_open)
    from pylife.lab.terminal import launch

    if piped:
        system.take_input_from_terminal()
    return launch.play(document, running=False)


def _check_terminal(piped: bool) -> None:
    if not (sys.stdout.isatty() and (piped or sys.stdin.isatty())) or os.getenv("TERM") == "dumb":
        raise LifeError("play needs a terminal; add --web for a browser, or use `pylife run`")
    if all(os.getenv(name) == value for name, value in NOTEBOOK_SETTINGS.items()):
        raise LifeError(
            "play needs a terminal that you can type in, and a notebook's output is not one; "
            "run it in a terminal, or use pylife.play() here"
        )
