"""The core loop: step a world, hand each frame to the plugins, and obey the keys."""

from __future__ import annotations

import os
import re
import sys
import time
import weakref
from collections import deque
from collections.abc import Iterable, Mapping
from contextlib import ExitStack, suppress
from functools import cached_property
from numbers import Real
from pathlib import Path
from typing import Any

import pluggy

from pylife.drawable import Drawable
from pylife.engines.recurrence import Cycle
from pylife.errors import ArgumentError, whole_number
from pylife.geometry import Box, Raster, View
from pylife.pattern import Pattern
from pylife.plugin_api.records import Renderer
from pylife.plugin_api.registry import Registry, installed
from pylife.progress import Progress
from pylife.rules.rule import Rule
from pylife.system import REDRAW, ReadKeys, keyboard_available, reading_keys
from pylife.text import brief_number
from pylife.topology import Topology
from pylife.world import World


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

    @cached_property
    def bbox(self) -> Box | None:
        return self._source.bbox

    @property
    def shows_grid(self) -> bool:
        """Whether the scene is fixed: the run's view, or a whole grid."""
        return self.run.view is not None or super().shows_grid

    @property
    def scene(self) -> Box | None:
        """What a picture shows: the run's view, else the whole grid, else the cells."""
        return self.run.view or super().scene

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


LONGEST_DELAY = 86400
UNASKED_FRAMES = 300


class Run:
    """One run's plugins and settings. Entering it starts them, and leaving it finishes them.

    `pylife.run` drives one; so can any program with a loop of its own, by calling `emit`.
    With `keys`, `play` obeys the keyboard if standard input and output are a terminal.
    """

    _offers_app = False  # whether the key p has a meaning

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
        view: tuple[int, int, int, int] | None = None,
        keys: bool = False,
        registry: Registry | None = None,
    ) -> None:
        if not isinstance(world, World):
            raise ArgumentError(f"a run takes a World, such as World(pattern), not {world!r}")
        if not isinstance(delay, float | Real) or not 0 <= float(delay) <= LONGEST_DELAY:
            raise ArgumentError(f"the delay is from 0 to {LONGEST_DELAY} seconds, not {delay!r}")
        if generations is not None:
            generations = whole_number(generations, "the number of generations", least=0)
        self.view = None if view is None else Box.of(view)
        if self.view and not (self.view.width and self.view.height):
            raise ArgumentError("a view is at least one cell wide and high")
        self.world, self.generations, self.delay = world, generations, float(delay)
        self.every, self.until_settled = whole_number(every, "every", least=1), until_settled
        self.output = None if output is None else Path(output)
        self.progress: Progress | None = None
        self.paused = False
        self.ended_by: str | None = None
        self._reads_keys = keys and output is None and keyboard_available()
        self._registry = (registry or installed()).including(plugins)

    @property
    def hook(self) -> pluggy.HookRelay:
        """Calls a hook that a plugin has defined, on all of the run's plugins."""
        return self._registry.hook

    @property
    def keys(self) -> tuple[tuple[str, str], ...]:
        """Each key and what it does now, for a status line. Empty if the run reads no keys."""
        if not self._reads_keys:
            return ()
        space = "space", "go" if self.paused else "pause"
        app = [("p", "open lab")] if self._offers_app else []
        return (space, ("n", "step"), ("+-", "speed"), *app, ("q", "quit"))

    def __enter__(self) -> Run:
        try:
            self.hook.pylife_run_start(run=self)
        except BaseException as error:
            self.__exit__(None, error, None)
            raise
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, trace: object) -> None:
        self._registry._manager.call_each("pylife_run_finish", run=self, error=error)

    def ensure_end(self) -> int:
        """For plugins that write files: returns how many frames the run has at most.

        A run with no length is made to stop once it settles, or else after 300 frames more.
        """
        if self.generations is None:
            self.generations, self.until_settled = UNASKED_FRAMES * self.every, True
        return 1 - (-self.generations // self.every)

    def emit(self) -> bool:
        """Shows the world's present generation to every plugin. True means that one says stop."""
        return any(self._show(self.hook.pylife_frame))

    def _show(self, hook: pluggy.HookCaller) -> Any:
        frame = Frame(self)
        reference = weakref.ref(frame)
        try:
            return hook(frame=frame)
        finally:
            del frame
            if kept := reference():  # only a frame that a plugin keeps pays for a snapshot
                kept._source = kept.cells

    def play(self, progress: Progress | None = None, *, paced: bool = True) -> None:
        """Emits the present generation, then steps and emits until something ends the run.

        `progress` is as in `World.step`, but for the whole run, if that has a length. Frames
        are `delay` apart, unless `paced` is false or they go to a file.
        """
        self.progress = progress
        with ExitStack() as cleanup:
            controls = None
            if self._reads_keys and paced and self.generations != 0:
                controls = KeyControls(self, cleanup.enter_context(reading_keys()))
                if not self.hook.pylife_redraw.get_hookimpls():  # so no status line shows them
                    print(*map(" ".join, self.keys), sep=", ", file=sys.stderr)
            self._loop(controls, self.delay if paced and not self.output else 0)

    def _loop(self, controls: KeyControls | None, pause: float) -> None:
        left, due, first = self.generations, time.monotonic(), self.world.epoch

        def report(done: int, total: int) -> None:
            if self.progress and self.generations:
                self.progress(self.world.epoch - first, self.generations)
            if controls:
                controls.during_step(done, total)

        while not self.emit() and left != 0 and not (self.until_settled and self.world.watch()):
            if not (stride := controls.next_step() if controls else self.every):
                return
            before = self.world.epoch
            with suppress(Interrupted):
                self.world.step(
                    stride if left is None else min(stride, left),
                    report if self.progress or controls else None,
                )
            left = left and left - (self.world.epoch - before)
            if pause and not controls:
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
    view: tuple[int, int, int, int] | None = None,
    keys: bool = True,
    options: Mapping[str, Any] | None = None,
    registry: Registry | None = None,
) -> None:
    """Shows the present generation, then up to `generations` more, `delay` seconds apart.

    Without a `renderer`, the suffix of `output` chooses one; without that, it is `rich` on a
    terminal and `ascii` elsewhere. `options` go to the renderer. `plugins` adds objects with
    hooks, for this run only.
    """
    plugins, registry = list(plugins), registry or installed()
    everything = registry.including(plugins) if plugins else registry
    if not isinstance(renderer, Renderer):
        renderer = everything.renderer_for(renderer, output)
    renderer.check_output(output)
    with Run(
        world,
        [everything.named_after(renderer, renderer.plugin(**options or {})), *plugins],
        generations=generations,
        delay=delay,
        every=every,
        until_settled=until_settled,
        output=output,
        view=view,
        keys=keys,
        registry=registry,
    ) as started:
        started.play()


# Arrows, function keys and the terminal's own replies, whose letters are not keys.
_ESCAPE_SEQUENCE = re.compile(
    r"\x1b(?:\[[0-?]*[ -/]*[@-~]|O.|[P_\]].*?(?:\x1b\\|\a)|.)?", re.DOTALL
)
SHORTEST_DELAY = 1 / 60  # faster than this, generations are skipped
SLOWEST_DELAY = 5  # that the key - leads to
LONG_STEP_SECONDS = 0.05
_SAME_KEYS = str.maketrans("=_NPQ", "+-npq")


class Interrupted(Exception):
    """Raised by a progress callback to end long work early, because the user wants other work."""


class KeyControls:
    """Waits between frames, and obeys the keys that come meanwhile."""

    def __init__(self, run: Run, read_keys: ReadKeys) -> None:
        self._run, self._read_keys = run, read_keys
        self._meant = REDRAW + (" n+-qp" if run._offers_app else " n+-q")
        self._waiting: deque[str] = deque()
        self._slower: list[tuple[float, int]] = []
        self._faster: list[tuple[float, int]] = []
        self._due = self._step_began = time.monotonic()

    def next_step(self) -> int:
        """Returns when it is time to step, with the generations to take; 0 ends the run."""
        run, shown = self._run, time.monotonic()
        self._due = max(self._due + run.delay, shown)
        while True:
            if not self._waiting:
                self._listen(None if run.paused else max(self._due - time.monotonic(), 0))
            self._step_began = time.monotonic()
            if not self._waiting:
                if not run.paused and time.monotonic() >= self._due:
                    return run.every
                continue
            key = self._waiting.popleft()
            if key in "pq":
                run.ended_by = key
                return 0
            if key == "n":
                run.paused = True
                return 1
            if key == " ":
                run.paused = not run.paused
            elif key != REDRAW:
                self._change_speed(faster=key == "+")
                self._due = shown + run.delay
            run._show(run.hook.pylife_redraw)

    def during_step(self, done: int, total: int) -> None:
        """Lets a key cut a long step short. The world is then whole, at an earlier generation."""
        if done < total and time.monotonic() > self._step_began + LONG_STEP_SECONDS:
            self._listen(0)
            if "q" in self._waiting or (done and set(self._waiting) - {REDRAW}):
                raise Interrupted

    def _listen(self, seconds: float | None) -> None:
        typed = _ESCAPE_SEQUENCE.sub("", self._read_keys(seconds).decode("ascii", "ignore"))
        self._waiting += (key for key in typed.translate(_SAME_KEYS) if key in self._meant)

    def _change_speed(self, *, faster: bool) -> None:
        """Doubles or halves it. Each key undoes the other exactly."""
        run = self._run
        ahead, behind = (self._faster, self._slower) if faster else (self._slower, self._faster)
        delay, every = run.delay, run.every
        if ahead:
            delay, every = ahead.pop()
        elif faster:
            delay, every = (delay / 2, every) if delay > SHORTEST_DELAY else (delay, 2 * every)
        elif delay < SLOWEST_DELAY:
            delay = max(2 * delay, SHORTEST_DELAY)
        else:
            return
        behind.append((run.delay, run.every))
        run.delay, run.every = delay, every
