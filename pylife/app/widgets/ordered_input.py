"""Giving each key its turn, however many arrive at once."""

from __future__ import annotations

import asyncio
from typing import TypeVar

from textual import events
from textual.app import App
from textual.dom import DOMNode

Result = TypeVar("Result")

# An event bubbles up to its binding; that posts a message, which bubbles up and moves the focus.
PASSES = 3
POLL_SECONDS = 0.001


class OrderedInputApp(App[Result]):
    """Holds each key, click or paste back until the one before it has had its whole effect.

    Textual routes an event as it arrives, so by itself it would give the keys that are typed
    ahead of a dialog to the screen behind it.
    """

    def __init__(self) -> None:
        super().__init__()
        self._waiting_input: asyncio.Queue[events.Event] = asyncio.Queue()

    @property
    def takes_input(self) -> bool:
        """False while input must wait, such as for a dialog to open."""
        raise NotImplementedError

    async def input_is_done(self) -> None:
        """Waits until all input so far has had its effect."""
        await self._waiting_input.join()

    def on_mount(self) -> None:
        self.run_worker(self._admit_input(), name="input")

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.InputEvent | events.Paste) and not event.is_forwarded:
            self._waiting_input.put_nowait(event)
        else:
            await super().on_event(event)

    async def _admit_input(self) -> None:
        while True:
            event = await self._waiting_input.get()
            await self._until_ready()
            await super().on_event(event)
            if isinstance(event, events.Key | events.Paste | events.MouseDown | events.MouseUp):
                await self._let_it_act(event)
            self._waiting_input.task_done()

    async def _let_it_act(self, event: events.Event) -> None:
        target = self.focused or self.screen
        if isinstance(event, events.MouseEvent):
            under = [widget for widget, _ in self.screen.get_widgets_at(event.x, event.y)]
            target = self.mouse_captured or next(iter(under), target)
        for _ in range(PASSES):
            for node in target.ancestors_with_self:
                await _queue_is_served(node)
        await self._until_ready()

    async def _until_ready(self) -> None:
        while not self.takes_input:
            await asyncio.sleep(POLL_SECONDS)


async def _queue_is_served(node: DOMNode) -> None:
    served: asyncio.Future[None] = asyncio.get_running_loop().create_future()
    if node.is_running and node.call_later(served.set_result, None):
        # A dialog's widgets may close with messages still in their queues.
        closed = [] if isinstance(node, App) else [node.task]
        await asyncio.wait([served, *closed], return_when=asyncio.FIRST_COMPLETED)
