"""The `csv` renderer: the population of each generation."""

from __future__ import annotations

import shutil
from typing import IO

import pylife


class PopulationTable:
    """Rows wait in a temporary file, so a run that fails leaves its output alone."""

    _rows: IO[bytes] | None = None

    @pylife.hookimpl
    def pylife_run_start(self, run: pylife.Run) -> None:
        from tempfile import TemporaryFile

        assert run.output
        pylife.check_writable(run.output)
        run.ensure_end()
        self._rows = TemporaryFile()  # noqa: SIM115
        self._rows.write(b"generation,population\n")

    @pylife.hookimpl
    def pylife_frame(self, frame: pylife.Frame) -> None:
        from decimal import Decimal  # which, unlike int, prints any number of digits

        assert self._rows
        self._rows.write(f"{Decimal(frame.epoch)},{Decimal(frame.population)}\n".encode())

    @pylife.hookimpl
    def pylife_run_finish(self, run: pylife.Run, error: BaseException | None) -> None:
        if self._rows is None:  # the run was refused
            return
        with self._rows as rows:
            if error is None and run.output:
                rows.seek(0)
                with pylife.replacing(run.output) as file:
                    shutil.copyfileobj(rows, file)


@pylife.hookimpl
def pylife_renderers() -> list[pylife.Renderer]:
    description = "Generation and population. Without -g: until settled, or 300 frames."
    return [pylife.Renderer("csv", description, PopulationTable, suffixes=[".csv"])]
