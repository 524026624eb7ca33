"""The thread that owns the world, so that no step or edit can hold up input."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from threading import Event, Thread
from time import monotonic
from typing import Any, Protocol, TypeVar

from pylife.app.lab import Lab
from pylife.app.sights import Lens, Lookout, Sight
from pylife.app.speeds import FRAMES_A_SECOND, Speed
from pylife.engines.recurrence import Cycle
from pylife.plugin_api.loop import Run
from pylife.text import brief_number

Result = TypeVar("Result")

FRAME_SECONDS = 1 / FRAMES_A_SECOND
UNSEEN_JUMP_SECONDS = 0.2  # a shorter jump shows only its end, so that a rewind does not flicker
REWIND_RUNWAY = 64  # generations before a rewind's goal, where a checkpoint serves the next ones
WATCHING_SHARE = 0.25
CLOSING_SECONDS = 2


class Listener(Protocol):
    """Called on the runner's thread."""

    def saw(self, sight: Sight) -> None: ...

    def heard(self, news: str | Exception) -> None: ...


class _Interrupted(Exception):
    """Ends a long step early, because orders are waiting."""


class Runner:
    """Carries out orders in turn, and between them steps the world and emits the run's frames."""

    def __init__(self, lab: Lab, run: Run) -> None:
        self.running, self.speed = False, Speed()
        self._lab, self._run, self._lookout = lab, run, Lookout()
        self._orders: deque[tuple[Callable[[Lab], Any], Future[Any]]] = deque()
        self._wake, self._closing = Event(), False
        self._thread = Thread(target=self._serve, name="pylife-runner", daemon=True)
        self._lens: Lens | None = None
        self._goal: int | None = None
        self._runway: int | None = None
        self._cycle: Cycle | None = None
        self._due = self._began = self._next_sight = self._next_watch = 0.0

    def open(self, listener: Listener) -> None:
        self._listener = listener
        self.order(lambda lab: self._emit())
        self._thread.start()

    def close(self) -> None:
        """Ends the thread, once it has carried out the orders that are waiting."""
        self._closing = True
        self._wake.set()
        if self._thread.is_alive():
            self._thread.join(CLOSING_SECONDS)

    def look(self, lens: Lens) -> None:
        """Asks for a new sight. A long step carries on."""
        self._lens, self._next_sight = lens, 0.0
        self._wake.set()

    def ask(self, work: Callable[[Lab], Result]) -> Future[Result]:
        """Has `work` done between steps. Its sight is sent before its future is done."""
        future: Future[Result] = Future()
        future.set_running_or_notify_cancel()
        self._orders.append((work, future))
        self._wake.set()
        return future

    def order(self, work: Callable[[Lab], str | None]) -> None:
        """As `ask`, but any message or error goes to the listener."""

        def report(done: Future[str | None]) -> None:
            if isinstance(news := done.exception() or done.result(), str | Exception):
                self._listener.heard(news)

        self.ask(work).add_done_callback(report)

    def start(self) -> None:
        self.running, self._due = True, 0.0
        self._wake.set()

    def stop(self) -> None:
        """Stops running, and cancels a jump."""
        self.running, self.speed.stride = False, 1
        self.cancel_jump()

    def cancel_jump(self) -> None:
        self.order(lambda lab: self._end_jump())

    def shift_speed(self, notches: int) -> None:
        self.speed, self._due = self.speed.shifted(notches), 0.0
        self.order(lambda lab: None)  # ends a step of the old length

    def jump_to(self, epoch: int) -> None:
        self.running = False
        self.order(lambda lab: self._jump(epoch))

    def jump_by(self, generations: int) -> None:
        """From the goal of a jump that is under way, so that each of several quick keys counts."""
        self.running = False
        self.order(lambda lab: self._jump((self._goal or lab.world.epoch) + generations))

    def _serve(self) -> None:
        while self._orders or not self._closing:
            self._wake.clear()
            if self._orders:
                self._obey(*self._orders.popleft())
                continue
            if self._goal is not None or (self.running and monotonic() >= self._due):
                self._guarded(self._advance)
            self._guarded(self._show)
            if self._goal is None and not self._closing:
                self._wake.wait(self._due - monotonic() if self.running else None)

    def _obey(self, work: Callable[[Lab], Any], future: Future[Any]) -> None:
        try:
            result = work(self._lab)
        except Exception as error:
            future.set_exception(error)
        else:
            self._guarded(self._show)
            future.set_result(result)

    def _guarded(self, work: Callable[[], None]) -> None:
        """Running out of memory, or a plugin's failure, stops the run and not the app."""
        try:
            work()
        except Exception as error:
            self.running, self._goal = False, None
            self._listener.heard(error)

    def _jump(self, epoch: int) -> str | None:
        goal: int | None = epoch
        self._runway = None
        if epoch < self._lab.world.epoch:
            goal = self._lab.rewind(epoch)
            if goal is None:
                self._end_jump()
                return "There is no earlier generation to go back to"
            self._runway = goal - REWIND_RUNWAY
        self._goal, self._next_sight = goal, monotonic() + UNSEEN_JUMP_SECONDS
        self._guarded(self._advance)
        if goal is None or goal == epoch:
            return None
        return f"The nearest generation on record is {brief_number(goal)}"

    def _end_jump(self) -> None:
        self._goal, self._next_sight = None, 0.0

    def _advance(self) -> None:
        self._began = monotonic()
        self._notice_new_world()
        try:
            if self._goal is None:
                self._step_in_pace()
            else:
                self._step_to(self._goal)
            self._emit()
            self._watch()
        except _Interrupted:
            pass

    def _step_in_pace(self) -> None:
        speed, started = self.speed, self._began
        # Lost time is made up, but never more than one step of it.
        on_time = started - self._due < speed.seconds
        self._due = (self._due if on_time else started) + speed.seconds
        self._next_sight = started + 2 * FRAME_SECONDS
        self._lab.step(speed.stride, self._meanwhile)
        speed.note_step(monotonic() - started)

    def _step_to(self, goal: int) -> None:
        lab = self._lab
        if self._runway is not None and lab.world.epoch < self._runway:
            lab.step(self._runway - lab.world.epoch, self._meanwhile)
            lab.checkpoint()
        if lab.world.epoch < goal:
            self._watch()
            lab.step(goal - lab.world.epoch, self._meanwhile)
        self._end_jump()

    def _meanwhile(self, done: int, total: int) -> None:
        """Between the slices of a long step."""
        now = monotonic()
        if done == total and now < self._began + FRAME_SECONDS:
            return
        waited_for = self._closing or self._orders
        if waited_for and done < total and now > self._began + FRAME_SECONDS:
            raise _Interrupted
        if now >= self._next_sight:
            self._show()
            self._next_sight = monotonic() + FRAME_SECONDS

    def _emit(self) -> None:
        if self._run.emit() and self.running:
            self.running = False
            self._listener.heard("A plugin stopped the run")

    def _watch(self) -> None:
        started = monotonic()
        if not self.running or started >= self._next_watch:
            self._cycle = self._lab.world.watch(self._meanwhile)
            self._next_watch = started + min((monotonic() - started) / WATCHING_SHARE, 1)

    def _notice_new_world(self) -> None:
        if self._run.world is not self._lab.world:
            self._run.world, self._cycle = self._lab.world, None

    def _show(self) -> None:
        self._notice_new_world()
        if self._lens and (self._goal is None or monotonic() >= self._next_sight):
            self._listener.saw(self._lookout.sight(self._lab, self._lens, self._cycle, self._goal))
