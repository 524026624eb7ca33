"""A rule as two rows of switches, one for each count of neighbours."""

from __future__ import annotations

from typing import Literal

from pylife.values.rule import Rule

Side = Literal["birth", "survive"]


def switch_count(rule: Rule) -> int:
    """How many switches each row has: none if counts from 0 to 8 do not tell the whole rule."""
    return len(rule.neighborhood) + 1 if rule.shape else 0


def counts_of(rule: Rule, side: Side) -> frozenset[int]:
    return (rule.birth if side == "birth" else rule.survive) or frozenset()


def with_toggled(rule: Rule, side: Side, count: int) -> Rule:
    """The same neighbourhood and states, with one switch the other way."""
    counts = {each: counts_of(rule, each) for each in ("birth", "survive")}
    counts[side] ^= {count}
    birth, survive = ("".join(map(str, sorted(each))) for each in counts.values())
    suffix = {"hexagonal": "H", "von_neumann": "V"}.get(rule.shape or "", "")
    return Rule(f"B{birth}/S{survive}{f'/C{rule.states}' * (rule.states > 2)}{suffix}")
