"""The kinds of rule. Each knows its spelling, its symmetries, its transition and its compiling."""

from __future__ import annotations

from typing import Any

from pylife.values.rule_kinds.base import Kind


def from_plain(name: str, *fields: Any) -> Kind:
    """Undoes `Kind.plain`."""
    from pylife.values.rule_kinds.life_like import LifeLike
    from pylife.values.rule_kinds.marked import Marked
    from pylife.values.rule_kinds.state_table import StateTable

    kinds: dict[str, Any] = {"life-like": LifeLike, "marked": Marked, "state table": StateTable}
    kind: Kind = kinds[name].from_plain(*fields)
    return kind
