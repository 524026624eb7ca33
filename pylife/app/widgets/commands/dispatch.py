"""Starting commands by name, and seeing their background jobs through."""

from __future__ import annotations

from asyncio import wrap_future
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

from pylife.app.jobs import Job, JobCancelled
from pylife.app.widgets.commands.editing import EditCommands
from pylife.app.widgets.commands.files import FileCommands
from pylife.app.widgets.commands.reports import ReportCommands
from pylife.app.widgets.commands.world import WorldCommands

if TYPE_CHECKING:
    from pylife.app.widgets.screen import MainScreen

Result = TypeVar("Result")


class Dispatcher:
    """Any error is shown and the app goes on, so that the user still gets to save."""

    def __init__(self, screen: MainScreen) -> None:
        self._screen = screen
        self._groups = {
            "edit": EditCommands(screen),
            "files": FileCommands(screen),
            "report": ReportCommands(screen),
            "world": WorldCommands(screen),
        }
        self.in_command = False
        self.jobs: list[Job[Any]] = []

    def start(self, name: str, *arguments: object) -> None:
        """`name` is like "files.save"."""
        screen, (group, method) = self._screen, name.split(".")

        async def run() -> None:
            try:
                await getattr(self._groups[group], method)(*arguments)
            except Exception as error:
                screen.tell(error)
            self.in_command = False
            screen.runner.resume()
            screen.board.changed()

        screen.board.editor.finish()
        self.in_command = True
        screen.run_worker(run, name=name)  # type: ignore[arg-type]

    def await_job(self, job: Job[Result], then: Callable[[Result], None]) -> None:
        """Hands the job's result to `then`, unless it is cancelled."""

        async def wait() -> None:
            try:
                then(await wrap_future(job.future))
            except JobCancelled:
                pass
            except Exception as error:
                self._screen.tell(error)
            self.jobs.remove(job)
            self._screen.board.changed()

        self.jobs.append(job)
        self._screen.run_worker(wait, name=job.doing)  # type: ignore[arg-type]
