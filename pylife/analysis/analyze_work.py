"""Limits on the steps of an analysis. They count work, so that no answer depends on the clock.

The unit of work is one node stepped by HashLife, which takes about 0.2 µs.
"""

from __future__ import annotations

from contextlib import suppress

from pylife.analysis.analyze_job import Job
from pylife.values.pattern import Pattern

BLOCKS_PER_UNIT = 2  # 64x64 cells each, stepped by one generation of Life on tiles


class _Spent(Exception):
    """An allowance is used up."""


class Allowance(suppress):
    """A `with` block that is left as soon as more than so much work is spent."""

    def __init__(self, work: float) -> None:
        super().__init__(_Spent)
        self._left = work

    def check(self, work: float) -> None:
        """Leaves the block if there is not so much left."""
        if work > self._left:
            raise _Spent

    def spend(self, work: float) -> None:
        self._left -= work
        self.check(0)


def work_per_generation(job: Job, cells: Pattern) -> float:
    """An estimate for the tiles engine, which steps only what does not repeat with period 2."""
    changing = cells._tree.combined(job.after(cells, 2)._tree, "DIFFER")
    # Which cells share a block depends on where an engine put its tree.
    blocks = changing.tight().block_count
    return max(blocks, 1) * job.rule.kind.stepper(cells.epoch).cost / BLOCKS_PER_UNIT
