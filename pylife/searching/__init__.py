"""Looking for patterns. Both searches start from the rule as a table."""

from functools import lru_cache

from pylife.errors import RuleError
from pylife.rules.notation import truth_tables
from pylife.rules.rule import Rule

BLOCKS = 512


@lru_cache(maxsize=32)
def table_of(rule: Rule, epoch: int | None = None) -> int:
    """Laid out as `Rule.table`. Given an epoch, it is for what differs from the background."""
    if rule.states > 2 or rule.range > 1:
        why = f"{rule.states} states" if rule.states > 2 else f"range {rule.range}"
        raise RuleError(f"searching needs a rule of two states and range 1, but {rule} has {why}")
    if epoch is not None and rule.births_from_nothing:
        backgrounds = rule.background(epoch), rule.background(epoch + 1)
        return truth_tables.relative(table_of(rule), *backgrounds)
    if rule.table is not None:
        return rule.table
    places = [3 * dy + dx + 4 for dx, dy in rule.neighborhood]
    return sum(
        rule.next_state(at >> 4 & 1, [at >> place & 1 for place in places]) << at
        for at in range(BLOCKS)
    )
