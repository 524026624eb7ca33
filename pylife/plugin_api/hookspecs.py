"""The whole contract with plugins.

A plugin is a module or object with functions marked `@pylife.hookimpl`. Each names only the
arguments that it needs. Packages name their plugins in the entry-point group `pylife`.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

import pluggy

if TYPE_CHECKING:
    import click

    from pylife import Format, Frame, NamedRule, Renderer, Run, Seed

hookspec = pluggy.HookspecMarker("pylife")
hookimpl = pluggy.HookimplMarker("pylife")


@hookspec
def pylife_renderers() -> Iterable[Renderer] | None:
    """Returns the plugin's renderers. Called at most once, so keep heavy imports out of it."""


@hookspec
def pylife_seeds() -> Iterable[Seed] | None:
    """Returns the plugin's seed patterns. Called at most once."""


@hookspec
def pylife_formats() -> Iterable[Format] | None:
    """Returns the plugin's file formats. Called at most once, if no bundled format answers."""


@hookspec
def pylife_rules() -> Iterable[NamedRule] | None:
    """Returns the plugin's named rules. Called at most once, if no built-in name answers."""


@hookspec
def pylife_commands() -> Iterable[click.Command] | None:
    """Returns the plugin's subcommands. Called at most once, if no built-in command answers."""


@hookspec
def pylife_run_start(run: Run) -> None:
    """Called before the first frame. Raising a LifeError refuses the run.

    It may set the run's `generations`, `every` and `until_settled`.
    """


@hookspec
def pylife_frame(frame: Frame) -> bool | None:
    """Called for each frame. Returning True stops the run, once every plugin has seen it."""


@hookspec
def pylife_redraw(frame: Frame) -> None:
    """Asks a terminal renderer for the same generation again, after a key, a resize or `fg`."""


@hookspec
def pylife_run_finish(run: Run, error: BaseException | None) -> None:
    """Always called, even if a plugin fails. `error` is what ended the run, Ctrl-C included."""
