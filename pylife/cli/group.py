"""Choosing the subcommand, and turning the way it ends into a message and an exit status."""

import os
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from importlib import import_module

import click

from pylife.cli import COMMANDS
from pylife.cli.output import FailedMidRun, say
from pylife.errors import FAILED, INTERRUPTED, REFUSED, LifeError

TYPED_WORDS = "pylife.words"  # in a context's `meta`: the subcommand's name, and what followed it
_OWN_OPTIONS = "-h", "--help", "--version"
_CLICKS_OWN = click.ClickException, click.Abort, click.exceptions.Exit


def _plugin_commands() -> dict[str, click.Command]:
    from pylife.plugin_api.registry import installed

    return {str(command.name): command for command in installed().commands}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*COMMANDS, *sorted(_plugin_commands().keys() - set(COMMANDS))]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return _plugin_commands().get(cmd_name)
        module = import_module(f"pylife.cli.{COMMANDS[cmd_name]}")
        command: click.Command = getattr(module, cmd_name)
        return command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if args or not ctx.resilient_parsing:  # else the shell is completing a command's name
            args = _with_command(args)
            ctx.meta[TYPED_WORDS] = args
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> object:
        name = ctx.meta[TYPED_WORDS][0]
        try:
            with nullcontext() if name in COMMANDS else _blaming_its_plugin(name):
                return super().invoke(ctx)
        except BrokenPipeError:  # click would call this a failure
            return 0


def _blaming_its_plugin(name: str) -> AbstractContextManager[None]:
    """Also refuses a command that two plugins claim."""
    from pylife.plugin_api.manager import blaming
    from pylife.plugin_api.registry import installed

    commands = installed().commands
    return blaming(commands.plugin_of(commands[name]) or name, allowed=_CLICKS_OWN)


def _with_command(words: list[str]) -> list[str]:
    """The words, starting with a command's name or one of the group's own options."""
    first, *rest = words or [""]
    if first in (*COMMANDS, *_OWN_OPTIONS) or (first and first in _plugin_commands()):
        return words
    if first == "help" and not os.path.isfile(first):
        return [*_with_command(rest[:1]), "--help"] if rest else ["--help"]
    if first == "list" and not os.path.isfile(first):
        say("this is `pylife patterns`; `pylife rules` and `pylife plugins` list those")
        return rest if rest in (["patterns"], ["rules"], ["plugins"]) else ["patterns", *rest]
    return ["run", *words]


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="pylife-ca", prog_name="pylife")
def pylife() -> None:
    """Conway's Game of Life. Without a command, it runs a pattern.

    \b
    Examples:
      pylife                         random cells that fill the terminal
      pylife gosper glider gun       a pattern by name, or a file
      pylife play                    draw and explore, full screen
      pylife step gun -g 1e9 --json  a billion generations, at once
      pylife info acorn              what does it become?
    """


def run_command(words: Sequence[str]) -> int:
    """Runs `pylife WORDS`, says in one line what went wrong, and returns the exit status."""
    try:
        status = pylife.main(words, prog_name="pylife", standalone_mode=False)
        return status if type(status) is int else 0
    except (click.Abort, KeyboardInterrupt):
        return INTERRUPTED
    except SystemExit as ending:
        if isinstance(ending.code, int | None):
            return ending.code or 0
        say(ending.code)
        return FAILED
    except BrokenPipeError:
        return 0
    except click.ClickException as error:
        from pylife.cli.advice import about_usage

        say(about_usage(error))
        return REFUSED
    except Exception as error:
        from pylife.plugin_api.manager import describe, keep_traceback

        cause = error.__cause__ if isinstance(error, FailedMidRun) else error
        assert cause
        keep_traceback(cause)
        say(*describe(cause).split("\n"))
        return REFUSED if isinstance(error, LifeError) else FAILED
