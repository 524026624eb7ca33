"""Rules that have names."""

from pylife.values.rule_names import BUILT_IN

NAMED_RULES = {record.name: record.rule for record in BUILT_IN}
