"""The `pylife` command. A subcommand's module is imported only when it is needed."""

import gc
import sys
from typing import NoReturn

COMMANDS = {  # and the module of each
    **{name: name for name in ("run", "play", "info", "census")},
    **dict.fromkeys(("step", "convert"), "step"),
    **dict.fromkeys(("back", "search"), "searches"),
    **dict.fromkeys(("patterns", "rules", "plugins"), "listings"),
}
MOST_DIGITS = 25_000  # more than in any number that a pattern file may hold


def _exit_on_signal(number: int, frame: object) -> NoReturn:
    raise SystemExit(128 + number)  # unwinding restores the terminal


def main() -> NoReturn:
    """The console script."""
    gc.set_threshold(20_000)  # imports make many objects and no garbage
    if hasattr(sys, "set_int_max_str_digits"):
        sys.set_int_max_str_digits(MOST_DIGITS)

    from pylife import system
    from pylife.cli.group import run_command
    from pylife.cli.output import with_safe_streams

    with system.on_ending(_exit_on_signal):
        status = with_safe_streams(lambda: run_command(sys.argv[1:]))
    gc.freeze()  # spares a last collection of everything
    sys.exit(status)
