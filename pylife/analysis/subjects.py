"""What the questions in this package are asked about: a pattern's live cells, under its rule."""

from __future__ import annotations

from collections.abc import Iterable

from pylife.analysis.names import LIFE
from pylife.errors import RuleError
from pylife.values.geometry import Cell
from pylife.values.pattern import Pattern
from pylife.values.rule import Rule
from pylife.world import World

Subject = Pattern | World | Iterable[Cell]


def cells_and_rule(subject: Subject, rule: Rule | None) -> tuple[Pattern, Rule]:
    """The rule is the one given, else the pattern's, else Life. History's marks are left out."""
    if isinstance(subject, World):
        subject = subject.cells
    cells = subject if isinstance(subject, Pattern) else Pattern(subject)
    rule = rule or cells.rule or LIFE
    if cells.rule not in (None, rule):
        cells = cells.replace(rule=rule)
    if rule.states > 2 and rule.base != rule:
        cells, rule = cells.replace(rule=rule).live, rule.base
    if (highest := cells._tree.highest_state) >= rule.states:
        raise RuleError(
            f"the pattern has cells in state {highest}, but {rule} has only {rule.states} states"
        )
    return cells, rule
