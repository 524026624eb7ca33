"""The core loop: step a world, and hand each frame to the plugins."""

from __future__ import annotations

import os
import time
import weakref
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from functools import cached_property
from numbers import Real
from pathlib import Path
from types import TracebackType
from typing import TYPE_CHECKING, Any

from pylife.arguments import whole_number
from pylife.errors import ArgumentError
from pylife.plugin_api.records import Renderer
from pylife.plugin_api.registry import Registry, installed, new_manager
from pylife.text import brief_number
from pylife.values.drawable import Drawable
from pylife.values.geometry import Box
from pylife.values.pattern import Pattern
from pylife.values.view import Raster, View
from pylife.world import World

if TYPE_CHECKING:
    from pylife.engines.driver import Progress
    from pylife.engines.recurrence import Cycle
    from pylife.values.rule import Rule
    from pylife.values.topology import Topology

LONGEST_DELAY = 86400
UNASKED_FRAMES = 300


class Frame(Drawable):
    """One generation of a run. It reads from the world on demand, and stays valid if kept."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self.epoch = run.world.epoch
        self._source: World | Pattern = run.world

    @property
    def rule(self) -> Rule:
        assert self._source.rule
        return self._source.rule

    @property
    def topology(self) -> Topology:
        assert self._source.topology
        return self._source.topology

    @cached_property
    def population(self) -> int:
        return self._source.population

    @property
    def bbox(self) -> Box | None:
        return self._source.bbox

    @cached_property
    def cells(self) -> Pattern:
        """A snapshot. `raster` is much cheaper for drawing."""
        return self._source.cells if isinstance(self._source, World) else self._source

    @cached_property
    def cycle(self) -> Cycle | None:
        """The cycle that the world has settled into, as far as the frames that asked have shown."""
        return self._source.watch() if isinstance(self._source, World) else None

    @property
    def caption(self) -> str:
        """Like "generation 1,103, population 116"."""
        return f"generation {brief_number(self.epoch)}, population {brief_number(self.population)}"

    def raster(self, view: View) -> Raster:
        return self._source.raster(view)

    def _detach(self) -> None:
        self._source = self.cells


class Run:
    """One run's plugins and settings. Entering it starts them, and leaving it finishes them.

    `pylife.run` drives one; so can any program with a loop of its own, by calling `emit`.
    """

    def __init__(
        self,
        world: World,
        plugins: Iterable[object] = (),
        *,
        generations: int | None = None,
        delay: float = 0.1,
        every: int = 1,
        until_settled: bool = False,
        output: str | os.PathLike[str] | None = None,
        registry: Registry | None = None,
    ) -> None:
        if not isinstance(world, World):
            raise ArgumentError(f"a run takes a World, such as World(pattern), not {world!r}")
        if not isinstance(delay, float | Real) or not 0 <= float(delay) <= LONGEST_DELAY:
            raise ArgumentError(f"the delay is from 0 to {LONGEST_DELAY} seconds, not {delay!r}")
        if generations is not None:
            generations = whole_number(generations, "the number of generations", least=0)
        self.world, self.generations, self.delay = world, generations, float(delay)
        self.every, self.until_settled = whole_number(every, "every", least=1), until_settled
        self.output = None if output is None else Path(output)
        self.progress: Progress | None = None
        loaded = (registry or installed()).plugins
        added = [(None, plugin) for plugin in plugins if plugin not in loaded.values()]
        self._manager = new_manager([*loaded.items(), *added])

    def __enter__(self) -> Run:
        try:
            self._manager.hook.pylife_run_start(run=self)
        except BaseException as error:
            self.__exit__(None, error, None)
            raise
        return self

    def __exit__(
        self, kind: type | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        # pluggy stops at the first plugin that raises, but each must get to clean up.
        implementations = self._manager.hook.pylife_run_finish.get_hookimpls()
        plugins = [implementation.plugin for implementation in implementations]
        with ExitStack() as stack:
            for plugin in plugins:
                others = [other for other in plugins if other is not plugin]
                finish = self._manager.subset_hook_caller("pylife_run_finish", others)
                stack.callback(finish, run=self, error=error)

    def ensure_end(self) -> int:
        """For plugins that write files: returns how many frames the run has at most.

        A run with no length is made to stop once it settles, or else after 300 frames more.
        """
        if self.generations is None:
            self.generations, self.until_settled = UNASKED_FRAMES * self.every, True
        return 1 - (-self.generations // self.every)

    def emit(self) -> bool:
        """Shows the world's present generation to every plugin. True means that one says stop."""
        frame = Frame(self)
        reference = weakref.ref(frame)
        try:
            answers = self._manager.hook.pylife_frame(frame=frame)
        finally:
            del frame
            if kept := reference():  # only a frame that a plugin keeps pays for a snapshot
                kept._detach()
        return any(answers)

    def play(self, progress: Progress | None = None, *, paced: bool = True) -> None:
        """Emits the present generation, then steps and emits until something ends the run.

        `progress` is as in `World.step`, but for the whole run, if that has a length. Frames
        are `delay` apart, unless `paced` is false or they go to a file.
        """
        self.progress = progress
        left, due, first = self.generations, time.monotonic(), self.world.epoch

        def report(done: int, total: int) -> None:
            if progress and self.generations:
                progress(self.world.epoch - first, self.generations)

        pause = self.delay if paced and not self.output else 0
        while not self.emit() and left != 0 and not (self.until_settled and self.world.watch()):
            stride = self.every if left is None else min(self.every, left)
            self.world.step(stride, progress and report)
            left = left and left - stride
            if pause:
                due = max(due + pause, time.monotonic())
                time.sleep(max(due - time.monotonic(), 0))


def run(
    world: World,
    renderer: str | Renderer | None = None,
    generations: int | None = None,
    delay: float = 0.1,
    plugins: Iterable[object] = (),
    *,
    every: int = 1,
    until_settled: bool = False,
    output: str | os.PathLike[str] | None = None,
    options: Mapping[str, Any] | None = None,
    registry: Registry | None = None,
) -> None:
    """Shows the present generation, then up to `generations` more, `delay` seconds apart.

    Without a `renderer`, the suffix of `output` chooses one; without that, it is `rich` on a
    terminal and `ascii` elsewhere. `options` go to the renderer. `plugins` adds objects with
    hooks, for this run only.
    """
    plugins, registry = list(plugins), registry or installed()
    if not isinstance(renderer, Renderer):
        offering = Registry([*registry.plugins.values(), *plugins], installed=False)
        renderer = (offering if plugins else registry).renderer_for(renderer, output)
    renderer.check_output(output)
    with Run(
        world,
        [renderer.plugin(**options or {}), *plugins],
        generations=generations,
        delay=delay,
        every=every,
        until_settled=until_settled,
        output=output,
        registry=registry,
    ) as started:
        started.play()
