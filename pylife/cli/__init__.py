"""The `pylife` command. Each subcommand is a module, imported only when it is needed."""

from __future__ import annotations

import os
import signal
import sys
from importlib import import_module
from typing import NoReturn

import click

from pylife.cli.exits import FailedMidRun, say
from pylife.errors import FAILED, INTERRUPTED, REFUSED, LifeError

COMMANDS = "run", "play", "step", "convert", "info", "census", "patterns", "rules", "plugins"


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = getattr(import_module(f"pylife.cli.{cmd_name}"), cmd_name)
        return command

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:  # click would call this a failure
            _abandon_output()
            return 0

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        named = args and args[0] in (*COMMANDS, "-h", "--help", "--version")
        completing_command = ctx.resilient_parsing and not args
        return super().parse_args(ctx, args if named or completing_command else ["run", *args])


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="pylife-ca", prog_name="pylife")
def pylife() -> None:
    """Conway's Game of Life. Without a command, it runs a pattern.

    \b
    Examples:
      pylife                         a random soup that fills the terminal
      pylife glider                  a pattern by name, or a file
      pylife play                    the full-screen lab
      pylife step gun -g 1e9 --json  a billion generations, at once
      pylife info acorn              what does it become?
    """


def _exit_on_signal(number: int, frame: object) -> NoReturn:
    raise SystemExit(128 + number)  # unwinding restores the terminal


def _run_command() -> int:
    try:
        status = pylife.main(prog_name="pylife", standalone_mode=False)
        sys.stdout.flush()
        return status if isinstance(status, int) else 0
    except (click.Abort, KeyboardInterrupt):
        return INTERRUPTED
    except BrokenPipeError:
        pass
    except click.ClickException as error:
        say(error.format_message())
        return REFUSED
    except (FailedMidRun, LifeError) as error:
        say(error)
        return FAILED if isinstance(error, FailedMidRun) else REFUSED
    except (OSError, MemoryError) as error:
        say(str(error) or "out of memory")
        _abandon_output()
        return FAILED
    _abandon_output()
    return 0


def _abandon_output() -> None:
    """Stops the interpreter from failing again as it flushes standard output on its way out."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)


def main() -> NoReturn:
    """The console script."""
    signal.signal(signal.SIGTERM, _exit_on_signal)
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
    sys.exit(_run_command())
