"""The thread that owns the world, so that no step can hold up input; its speeds; and slow jobs."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from threading import Event, Thread
from time import monotonic
from typing import Any, Generic, TypeVar

from pylife._core.threads import Call, as_future
from pylife.lab.document import Document
from pylife.lab.frames import BoardFrame, FrameMaker, ViewSettings
from pylife.plugin_api.loop import Interrupted, Run
from pylife.progress import Progress
from pylife.text import brief_number

FRAMES_A_SECOND = 64
RATES = 1, 2, 4, 8, 16, 32, 64, 128, 256, 1024, 4096, 16384, 65536  # generations a second
STEPPING_SHARE = 0.45  # of a frame's time; the rest is for drawing it and looking for a cycle
DOUBLINGS_A_SECOND = 8
LONGEST_STRIDE = 1 << 100


class Speed:
    """One of the rates or, past the last, steps that keep doubling."""

    def __init__(self, notch: int = RATES.index(16)) -> None:
        self._notch = notch
        self.stride = 1  # generations in the next step

    @property
    def doubling(self) -> bool:
        return self._notch == len(RATES)

    @property
    def seconds(self) -> float:
        """From one step to the next."""
        if self.doubling:
            return 1 / DOUBLINGS_A_SECOND
        return 1 / min(RATES[self._notch], FRAMES_A_SECOND)

    def __str__(self) -> str:
        return "hyper" if self.doubling else f"{RATES[self._notch]:,}/s"

    def shifted(self, notches: int) -> Speed:
        speed = Speed(min(max(self._notch + notches, 0), len(RATES)))
        if speed.doubling:
            speed.stride = self.stride
        return speed

    def note_step(self, seconds: float) -> None:
        """Sets the next stride. A rate that the world cannot reach gives way to smooth frames."""
        if self.doubling:
            self.stride = min(2 * self.stride, LONGEST_STRIDE)
        else:
            affordable = int(self.stride * STEPPING_SHARE / FRAMES_A_SECOND / max(seconds, 1e-6))
            wanted = RATES[self._notch] // FRAMES_A_SECOND
            self.stride = max(min(2 * self.stride, affordable, wanted), 1)


Result = TypeVar("Result")

STOPPING_SECONDS = 1


class Job(Generic[Result]):
    """Starts `work(progress)` at once. Calling `progress` often is what lets it be cancelled."""

    def __init__(self, doing: str, work: Callable[[Progress], Result]) -> None:
        self.doing, self._cancelled = doing, False
        run, self.future = as_future(lambda: work(self._progress))
        self._call = Call(run).start()

    def cancel(self) -> None:
        self._cancelled = True

    def close(self) -> None:
        """Cancels it, and gives it time to remove any unfinished file."""
        self.cancel()
        self._call.wait(STOPPING_SECONDS)

    def _progress(self, *_: object) -> None:
        if self._cancelled:
            raise Interrupted


FRAME_SECONDS = 1 / FRAMES_A_SECOND
UNSEEN_JUMP_SECONDS = 0.2  # a shorter jump shows only its end, so that a rewind does not flicker
CHECKPOINT_LEAD = 64  # generations before a rewind's goal, so that it serves the next rewinds too
WATCHING_SHARE = 0.25
CLOSING_SECONDS = 2
AT_THE_START = "This is the start"


class Runner:
    """Carries out orders in turn, and between them steps the world and emits the run's frames."""

    def __init__(self, document: Document, run: Run, running: bool = False) -> None:
        self.running, self.speed = running, Speed()
        self.frame: BoardFrame | None = None  # the newest
        self._paused = self._resting = False
        self._document, self._run, self._make_frame = document, run, FrameMaker().frame
        self._orders: deque[Callable[[], None]] = deque()
        self._wake, self._closing = Event(), False
        self._thread = Thread(target=self._serve, name="pylife-runner", daemon=True)
        self._settings: ViewSettings | None = None
        self._goal: int | None = None
        self._checkpoint_at: int | None = None
        self._due = self._began = self._next_frame = self._next_watch = 0.0

    def begin(
        self, tell: Callable[[str | Exception], Any], on_frame: Callable[[], None] = lambda: None
    ) -> None:
        """Starts the thread, on which `tell` gets any news and `on_frame` is called."""
        self.tell, self._on_frame = tell, on_frame
        self.order(lambda document: self._emit())
        self._thread.start()

    def close(self) -> None:
        """Ends the thread, once it has carried out the orders that are waiting."""
        self._closing = True
        self._wake.set()
        if self._thread.is_alive():
            self._thread.join(CLOSING_SECONDS)
        self._run.world = self._document.world  # for the plugins to finish with

    def set_view(self, settings: ViewSettings) -> None:
        """Asks for a new frame. A long step carries on."""
        self._settings, self._next_frame = settings, 0.0
        self._wake.set()

    def ask(self, work: Callable[[Document], Result]) -> Future[Result]:
        """Has `work` done between steps. Its frame is sent before its future is done."""

        def obey() -> Result:
            result = work(self._document)
            self._guarded(self._show)
            return result

        run, future = as_future(obey)
        self._orders.append(run)
        self._wake.set()
        return future

    def order(self, work: Callable[[Document], str | None]) -> None:
        """As `ask`, but any message or error is told."""

        def report(done: Future[str | None]) -> None:
            if isinstance(news := done.exception() or done.result(), str | Exception):
                self.tell(news)

        self.ask(work).add_done_callback(report)

    def start(self) -> None:
        self.running, self._due = True, 0.0
        self._wake.set()

    def stop(self) -> None:
        """Stops running, and cancels a jump."""
        self.running, self.speed.stride = False, 1
        self.cancel_jump()

    def pause(self) -> Future[None]:
        """Holds a run or a jump where it is until `resume`. The future is done once it stands."""
        self._paused = True
        return self.ask(lambda document: None)

    def resume(self) -> None:
        self._paused = False
        self._wake.set()

    def cancel_jump(self) -> None:
        self.order(lambda document: self._end_jump())

    def shift_speed(self, notches: int) -> None:
        self.speed, self._due = self.speed.shifted(notches), 0.0
        self.order(lambda document: None)  # ends a step of the old length

    def jump_to(self, epoch: int) -> None:
        self.running = False
        self.order(lambda document: self._jump(epoch))

    def step(self, generations: int) -> None:
        """From the goal of a jump that is under way, so that each of several quick keys counts."""
        self.running = False
        self.order(lambda document: self._jump((self._goal or document.world.epoch) + generations))

    def reset(self) -> None:
        """Goes back to the first generation on record."""
        self.stop()
        self.order(lambda document: self._jump(0, resetting=True))

    @property
    def is_idle(self) -> bool:
        """Whether it has posted all that it will, until it is next asked for something."""
        return not self._wake.is_set() and self._resting

    def _serve(self) -> None:
        while self._orders or not self._closing:
            self._wake.clear()
            if self._orders:
                self._orders.popleft()()
                continue
            jumping, running = self._goal is not None, self.running
            if not self._paused and (jumping or (running and monotonic() >= self._due)):
                self._guarded(self._advance)
            self._guarded(self._show)
            if (self._goal is None or self._paused) and not self._closing:
                timed = self.running and not self._paused
                self._resting = not timed
                self._wake.wait(self._due - monotonic() if timed else None)
                self._resting = False

    def _guarded(self, work: Callable[[], None]) -> None:
        """Running out of memory, or a plugin's failure, stops the run and not the app."""
        try:
            work()
        except Exception as error:
            self.running, self._goal = False, None
            self.tell(error)

    def _jump(self, epoch: int, *, resetting: bool = False) -> str | None:
        goal, self._checkpoint_at = epoch, None
        if resetting or epoch < self._document.world.epoch:
            if (reached := self._document.rewind(epoch, undoable=resetting)) is None:
                self._end_jump()
                return AT_THE_START if resetting else "There is no earlier generation to go back to"
            goal, self._checkpoint_at = reached, reached - CHECKPOINT_LEAD
        self._goal, self._next_frame = goal, monotonic() + UNSEEN_JUMP_SECONDS
        self._guarded(self._advance)
        if resetting or goal == epoch:
            return None
        return f"The nearest generation on record is {brief_number(goal)}"

    def _end_jump(self) -> None:
        self._document.end_rewind()
        self._goal, self._next_frame = None, 0.0

    def _advance(self) -> None:
        self._began = monotonic()
        with suppress(Interrupted):
            if self._goal is None:
                self._step_in_pace()
            else:
                self._step_to(self._goal)
            self._emit()
            self._watch()
            if self.running:
                self._stop_if_dead()

    def _stop_if_dead(self) -> None:
        """A world that was never anything but empty runs on, to be drawn in."""
        document, rule = self._document, self._document.world.rule
        is_still = document.cycle and document.cycle.period == 1
        only_marks = is_still and rule.base != rule and not document.cells.live
        is_dead = not rule.births_from_nothing and (only_marks or not document.world.population)
        if is_dead and (document.drawings or document.start):
            self.running, self.speed.stride = False, 1
            self.tell("Everything has died, so the run has stopped")

    def _step_in_pace(self) -> None:
        speed, started = self.speed, self._began
        # Lost time is made up, but never more than one step of it.
        on_time = started - self._due < speed.seconds
        self._due = (self._due if on_time else started) + speed.seconds
        self._next_frame = started + 2 * FRAME_SECONDS
        self._document.step(speed.stride, self._between_slices)
        speed.note_step(monotonic() - started)

    def _step_to(self, goal: int) -> None:
        document = self._document
        if self._checkpoint_at is not None and document.world.epoch < self._checkpoint_at:
            document.step(self._checkpoint_at - document.world.epoch, self._between_slices)
            document.checkpoint()
        if document.world.epoch < goal:
            self._watch()
            document.step(goal - document.world.epoch, self._between_slices)
        self._end_jump()

    def _between_slices(self, done: int, total: int) -> None:
        now = monotonic()
        if done == total and now < self._began + FRAME_SECONDS:
            return
        waited_for = self._closing or self._orders
        if waited_for and done < total and now > self._began + FRAME_SECONDS:
            raise Interrupted
        if now >= self._next_frame:
            self._show()
            self._next_frame = monotonic() + FRAME_SECONDS

    def _emit(self) -> None:
        self._run.world = self._document.world
        if self._run.emit() and self.running:
            self.running = False
            self.tell("A plugin stopped the run")

    def _watch(self) -> None:
        started = monotonic()
        if not self.running or started >= self._next_watch:
            self._document.cycle = self._document.world.watch(self._between_slices)
            self._next_watch = started + min((monotonic() - started) / WATCHING_SHARE, 1)

    def _show(self) -> None:
        is_due = self._goal is None or self._paused or monotonic() >= self._next_frame
        if self._settings and is_due:
            self.frame = self._make_frame(self._document, self._settings, self._goal)
            self._on_frame()
