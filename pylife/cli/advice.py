"""What a user probably meant."""

import os
import re
from difflib import get_close_matches

import click

from pylife.cli import COMMANDS
from pylife.plugin_api.registry import installed
from pylife.system import command_line

_MOST_FILES_COMPARED = 2000
_SPEED = "give --delay SECONDS between frames or --every N generations; + and - work as it runs"
_LENGTH = "give -g N for the number of generations"
_SIZE = "give --size WxH, such as --size 80x40"
_TARGET = "give the file to write last, as in `pylife convert IN OUT`"
_OPTIONS_MEANT = {
    **dict.fromkeys(["-o", "--output"], _TARGET),
    **dict.fromkeys(["--speed", "--fps", "--interval", "--rate", "--fast", "--slow"], _SPEED),
    **dict.fromkeys(["--steps", "--gens", "--iterations", "--frames", "-n"], _LENGTH),
    **dict.fromkeys(["--width", "--height", "--rows", "--cols", "--columns"], _SIZE),
}
_OPTION_NEEDED = {_SPEED: "delay", _LENGTH: "generations", _SIZE: "size", _TARGET: "target_format"}


def about_usage(error: click.ClickException) -> str:
    """click's message, or a better one for an option that other programs have."""
    if isinstance(error, click.NoSuchOption) and error.ctx:
        advice = _OPTIONS_MEANT.get(error.option_name, "")
        if _OPTION_NEEDED.get(advice) in [each.name for each in error.ctx.command.params]:
            return f"there is no option {error.option_name}; {advice}"
    return error.format_message()


def about_unknown_pattern(source: str) -> str:
    """The message for a PATTERN that is no file, name or text."""
    if os.path.isdir(source):
        return f"{source} is a folder, not a pattern file"
    if re.match("https?://", source):
        return "pylife does not download patterns: save the file, and give its path"
    seeds = installed().seeds
    first, *rest = source.split() or [""]
    start = f"there is no file or pattern called {source!r}"
    commands = [*COMMANDS, "help", *(str(command.name) for command in installed().commands)]
    if rest and rest[-1] in commands:
        return f"{start}; did you mean `pylife {rest[-1]} {command_line([first, *rest[:-1]])}`?"
    named = source.rpartition(" ")[0]
    if rest and (named in seeds or os.path.isfile(named)):
        if re.fullmatch(r"[0-9][0-9,e^]*", rest[-1]):
            return f"{start}; for that many generations, give -g {rest[-1]}"
        if "." in rest[-1]:
            return f"{start}; give one pattern, and -o {rest[-1]} to write a file"

    if first not in seeds and (close := get_close_matches(first.lower(), commands, 1, 0.74)):
        return f"{start}; did you mean `pylife {command_line([close[0], *rest])}`?"
    if "." in source and (files := _similar_files(source)):
        return f"{start}; did you mean {files[0]}?"
    return start + seeds.suggestions(source)


def _similar_files(path: str) -> list[str]:
    folder, name = os.path.split(path)
    try:
        names = os.listdir(folder or ".")[:_MOST_FILES_COMPARED]
    except (OSError, ValueError):
        return []
    close = get_close_matches(name, names, 1, 0.8)
    return [os.path.join(folder, near) for near in close if near != name]
