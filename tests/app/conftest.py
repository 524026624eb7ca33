"""Runs `async def` tests, and gives them a user at the app."""

import asyncio
import inspect
import time
from contextlib import asynccontextmanager

import pytest
from textual import events

import pylife
from pylife.app.lab import Lab
from pylife.app.runner import Runner
from pylife.app.widgets.application import LifeApp

PATIENCE = 60  # seconds; only a failing test waits that long
HOPS = 4  # rounds of the widgets' queues, for an event to go down to one and bubble up again
CHARACTERS = {"space": " "}
LIBRARY = pylife.Registry()


@pytest.hookimpl(tryfirst=True)
def pytest_pyfunc_call(pyfuncitem):
    if not inspect.iscoroutinefunction(pyfuncitem.obj):
        return None
    names = inspect.signature(pyfuncitem.obj).parameters
    asyncio.run(pyfuncitem.obj(**{name: pyfuncitem.funcargs[name] for name in names}))
    return True


@pytest.fixture(autouse=True)
def own_folders(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / ".state"))
    monkeypatch.delenv("NO_COLOR", raising=False)


class User:
    """Each act returns once the app has dealt with it."""

    def __init__(self, pilot, lab, runner):
        self.pilot, self.app, self.lab, self.runner = pilot, pilot.app, lab, runner
        self.board = self.app.lab_screen.board

    @property
    def cells(self):
        return set(self.lab.world.cells)

    @property
    def text(self):
        """All that is on the screen."""
        return "\n".join(strip.text for strip in self.app.screen._compositor.render_strips())

    @property
    def errors(self):
        return " ".join(note.message for note in self.app._notifications)

    def colours(self):
        strips = self.board.render_lines(self.board.size.region)
        return {run.style.color.name for strip in strips for run in strip if "█" in run.text}

    async def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < deadline, f"waited in vain; the screen:\n{self.text}"
            await asyncio.sleep(0.005)

    async def sees(self, words):
        await self.until(lambda: words in self.text)

    async def settle(self):
        for _ in range(HOPS):
            await self.pilot.pause(0)
        await self.until(self._is_done_or_asking)
        await asyncio.wrap_future(self.runner.ask(lambda lab: None))
        await self.pilot.pause(0)
        await self.until(self._is_done_or_asking)

    def _is_done_or_asking(self):
        screen = self.app.screen
        if screen is self.app.lab_screen:
            return all(worker.is_finished for worker in self.app.workers) or self.app.return_value
        return screen.focused and screen.focused.size

    async def press(self, *keys):
        for key in keys:
            # Not Pilot's `press`, which waits for an idle processor: a long step never leaves one.
            self.app.post_message(
                events.Key(key, CHARACTERS.get(key, key if len(key) == 1 else None))
            )
            await self.settle()

    async def enter(self, text):
        self.app.focused.value = text
        await self.pilot.pause(0)
        await self.press("enter")

    async def click(self, target, offset=(1, 0)):
        assert await self.pilot.click(target, offset=offset)
        await self.settle()

    def place_of(self, cell):
        """The first of the two characters of a cell, at the default zoom."""
        view = self.board.viewport.view
        return 2 * (cell[0] - view.x), cell[1] - view.y

    async def mouse(self, kind, place, button=0):
        """Pilot can neither hold a button down while it moves, nor turn the wheel."""
        x, y = self.board.region.offset + place
        self.app.post_message(kind(None, x, y, 0, 0, button, False, False, False, x, y))
        await self.settle()

    async def drag(self, *cells, button=1):
        places = [self.place_of(cell) for cell in cells]
        await self.mouse(events.MouseDown, places[0], button)
        for place in places[1:]:
            await self.mouse(events.MouseMove, place, button)
        await self.mouse(events.MouseUp, places[-1], button)


@pytest.fixture
def playing():
    @asynccontextmanager
    async def start(pattern=(), size=(80, 24), plugins=(), registry=LIBRARY, **metadata):
        cells = pylife.lookup(pattern) if isinstance(pattern, str) else pattern
        lab = Lab(pylife.Pattern(cells, **metadata), threads=1)
        with pylife.Run(lab.world, plugins, registry=registry) as run:
            runner = Runner(lab, run)
            try:
                async with LifeApp(runner, registry, lab.world.scene).run_test(size=size) as pilot:
                    user = User(pilot, lab, runner)
                    await user.until(lambda: user.board.sight)
                    await user.settle()
                    yield user
            finally:
                runner.close()

    return start
