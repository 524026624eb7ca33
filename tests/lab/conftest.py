"""Runs `async def` tests, and gives them a user at the app."""

import asyncio
import gc
import inspect
import time
from contextlib import asynccontextmanager

import pytest
from systems import move_user_folders
from textual import events
from textual.keys import _character_to_key

import pylife
from pylife.lab.document import Document
from pylife.lab.runner import Runner
from pylife.lab.terminal.application import LifeApp
from pylife.lab.terminal.launch import COLLECTION_THRESHOLD

PATIENCE = 60  # seconds; only a failing test waits that long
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
def own_folders(tmp_path, tmp_path_factory, monkeypatch):
    monkeypatch.chdir(tmp_path)
    move_user_folders(monkeypatch, tmp_path_factory.mktemp("home"))
    monkeypatch.delenv("NO_COLOR", raising=False)


@pytest.fixture(autouse=True, scope="package")
def collecting_as_the_app_does():
    usual = gc.get_threshold()
    gc.set_threshold(COLLECTION_THRESHOLD)
    yield
    gc.set_threshold(*usual)


class User:
    """Each act returns once the app has dealt with it."""

    def __init__(self, pilot, document, runner):
        self.pilot, self.app, self.document, self.runner = pilot, pilot.app, document, runner
        self.board = self.app.main_screen.board

    @property
    def cells(self):
        return set(self.document.world.cells)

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
        await self.pilot.pause(0)
        await asyncio.wait_for(self.app._waiting_input.join(), PATIENCE)
        await self.until(lambda: self.app.takes_input or self.app.return_value)
        await asyncio.wrap_future(self.runner.ask(lambda document: None))
        await self.pilot.pause(0)

    def send(self, *keys):
        # Not Pilot's `press`, which waits for an idle processor: a long step never leaves one.
        for key in keys:
            name = _character_to_key(key) if len(key) == 1 else key
            self.app.post_message(events.Key(name, key if len(key) == 1 else CHARACTERS.get(key)))

    async def press(self, *keys):
        """All in one burst."""
        self.send(*keys)
        await self.settle()

    async def leave(self, *keys):
        self.send(*keys)
        await self.until(lambda: self.app.return_value)

    async def enter(self, text):
        self.app.focused.value = text
        await self.pilot.pause(0)
        await self.press("enter")

    async def click(self, target, offset=(1, 0)):
        assert await self.pilot.click(target, offset=offset)
        await self.pilot.pause(0)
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
    async def start(pattern=(), size=(80, 24), plugins=(), registry=LIBRARY, path=None, **metadata):
        cells = pylife.lookup(pattern) if isinstance(pattern, str) else pattern
        document = Document(pylife.Pattern(cells, **metadata), path, threads=1)
        with registry.in_use(), pylife.Run(document.world, plugins) as run:
            runner = Runner(document, run)
            try:
                async with LifeApp(runner, document.world).run_test(size=size) as pilot:
                    user = User(pilot, document, runner)
                    await user.until(lambda: user.board.frame)
                    await user.settle()
                    yield user
            finally:
                runner.close()

    return start
