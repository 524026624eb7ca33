"""What the bundled writers refuse, so that no file loses a cell or changes its rule."""

from __future__ import annotations

from collections.abc import Callable

from pylife.errors import FormatError
from pylife.formats import grids
from pylife.values.pattern import Pattern
from pylife.values.rule import Rule

_HOLD_STATES = ("rle", "macrocell")


def checked(name: str, write: Callable[[Pattern, Rule], bytes]) -> Callable[[Pattern], bytes]:
    """The writer of the format `name`, behind the checks."""

    def check_and_write(pattern: Pattern) -> bytes:
        rule = pattern.rule or Rule("B3/S23")
        # Even a format without rules must not quietly pass these off as Life on the plane.
        grids.join_rule(rule, pattern.topology)
        if pattern.topology:
            pattern.topology.check_fits(pattern.bbox)
        state = pattern._tree.highest_state
        if state >= rule.states:
            raise FormatError(
                f"the pattern has cells in state {state}, which the rule {rule} lacks"
            )
        if state > 1 and name not in _HOLD_STATES:
            raise FormatError(
                f"{name} holds only live and dead cells, so it would lose state {state}; "
                "use RLE or macrocell"
            )
        return write(pattern, rule)

    return check_and_write
