"""The whole contract with plugins.

A plugin is a module or object with functions marked `@pylife.hookimpl`. Each names only the
arguments that it needs. Packages offer plugins in the entry-point group `pylife`.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

import pluggy

if TYPE_CHECKING:
    from pylife.plugin_api.loop import Frame, Run
    from pylife.plugin_api.records import Renderer, Seed

hookspec = pluggy.HookspecMarker("pylife")
hookimpl = pluggy.HookimplMarker("pylife")


@hookspec
def pylife_renderers() -> Iterable[Renderer] | None:
    """Returns the plugin's renderers. Called at most once, so keep heavy imports out of it."""


@hookspec
def pylife_seeds() -> Iterable[Seed] | None:
    """Returns the plugin's seed patterns. Called at most once."""


@hookspec
def pylife_run_start(run: Run) -> None:
    """Called before the first frame. Raising a LifeError refuses the run.

    It may set the run's `generations`, `every` and `until_settled`.
    """


@hookspec
def pylife_frame(frame: Frame) -> bool | None:
    """Called for each frame. Returning True stops the run, once every plugin has seen it."""


@hookspec
def pylife_run_finish(run: Run, error: BaseException | None) -> None:
    """Always called, even if a plugin fails. `error` is what ended the run, Ctrl-C included."""
