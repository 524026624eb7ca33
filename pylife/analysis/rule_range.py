"""The least and greatest isotropic rules in which a pattern behaves the same."""

from __future__ import annotations

from functools import cache

from pylife._core.find import neighborhoods
from pylife.values.notation import hensel, tables
from pylife.values.pattern import Pattern
from pylife.values.rule import Rule

_OFFSETS = [(x, y) for y in (-1, 0, 1) for x in (-1, 0, 1)]


@cache
def _turns_of(block: int) -> int:
    """The set of a 3x3 block's turns and mirror images."""
    live = [offset for bit, offset in enumerate(_OFFSETS) if block >> bit & 1]
    images = {
        tables.block((sign_x * x, sign_y * y) for x, y in cells)
        for cells in (live, [(y, x) for x, y in live])
        for sign_x in (1, -1)
        for sign_y in (1, -1)
    }
    return sum(1 << image for image in images)


class RuleRange:
    """Gathers the neighbourhoods that a pattern meets. A rule is free to change any other."""

    def __init__(self, rule: Rule) -> None:
        self._rule, self._seen = rule, 0
        isotropic = rule.table is not None and hensel.spell(rule.table)
        self._table = rule.table if isotropic else None

    def note(self, phase: Pattern) -> None:
        if self._table is not None:
            seen = neighborhoods(phase._tree)
            alive_around = self._rule.background(phase.epoch)
            self._seen |= tables.of_complements(seen) if alive_around else seen

    def bounds(self) -> tuple[Rule, Rule] | tuple[None, None]:
        """The least and the greatest rule, if Hensel's notation can spell the rule itself."""
        if self._table is None:
            return None, None
        fixed = 0
        while left := self._seen & ~fixed:
            fixed |= _turns_of(left.bit_length() - 1)
        least = self._table & fixed
        return self._rule_of(least), self._rule_of(least | tables.EVERY_BLOCK ^ fixed)

    def _rule_of(self, table: int) -> Rule:
        birth, survive = hensel.spell(table) or ("", "")
        states = self._rule.states
        return Rule(f"B{birth}/S{survive}" + (f"/C{states}" if states > 2 else ""))
