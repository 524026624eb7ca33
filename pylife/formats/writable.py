"""What the bundled writers refuse, so that no file loses a cell or changes its rule."""

from __future__ import annotations

from collections.abc import Callable

from pylife.errors import FormatError
from pylife.formats import grids
from pylife.values.pattern import Pattern
from pylife.values.rule import Rule

_HOLD_STATES_AND_EPOCH = ("rle", "macrocell")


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
        check_state(name, rule, state)
        _check_rule_is_kept(name, pattern, rule)
        return write(pattern, rule)

    return check_and_write


def check_state(name: str, rule: Rule, state: int) -> None:
    """Refuses a state that the format `name` would lose."""
    names_live_cells = name == "apgcode" and rule.base != rule
    if state > 1 and name not in _HOLD_STATES_AND_EPOCH and not names_live_cells:
        raise FormatError(
            f"{name} holds only live and dead cells, so it would lose state {state}; "
            "use RLE or macrocell"
        )


def _check_rule_is_kept(name: str, pattern: Pattern, rule: Rule) -> None:
    if name != "rle" and not rule.found_by_name:
        raise FormatError(
            f"{name} can only name a rule, and {rule} cannot be found by its name; "
            "use RLE, which holds the rule itself"
        )
    is_finite = pattern.topology and pattern.topology.box
    if rule.flashes and pattern.epoch % 2 and not is_finite and name not in _HOLD_STATES_AND_EPOCH:
        raise FormatError(
            f"{name} holds no generation, so it would lose that the background of {rule} is alive "
            "at this odd one; use RLE or macrocell"
        )
