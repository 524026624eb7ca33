"""A rule as two rows of switches, one for each count of neighbours."""

from __future__ import annotations

from typing import Literal

from pylife.errors import RuleError
from pylife.rules.rule import Rule

Side = Literal["birth", "survive"]

_FAMILIES_WITH_MARKS = "History", "Super"


def switch_count(rule: Rule) -> int:
    """How many switches each row has: none if counts from 0 to 8 do not tell the whole rule."""
    return len(rule.base.neighborhood) + 1 if rule.base.shape else 0


def counts_of(rule: Rule, side: Side) -> frozenset[int]:
    return (rule.base.birth if side == "birth" else rule.base.survive) or frozenset()


def with_toggled(rule: Rule, side: Side, count: int) -> Rule:
    """The same neighbourhood, states and marks, with one switch the other way."""
    if count >= switch_count(rule):
        raise RuleError(f"{rule.name or rule} has no switch for {count}: type a rule instead (e)")
    counts = {each: counts_of(rule, each) for each in ("birth", "survive")}
    counts[side] ^= {count}
    birth, survive = ("".join(map(str, sorted(each))) for each in counts.values())
    states = f"/C{rule.base.states}" if rule.base.states > 2 else ""
    shape = {"hexagonal": "H", "von_neumann": "V"}.get(rule.base.shape or "", "")
    marks = "".join(family for family in _FAMILIES_WITH_MARKS if str(rule).endswith(family))
    return Rule(f"B{birth}/S{survive}{states}{shape}{marks}")
