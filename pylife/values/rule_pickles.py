"""Rules as the plain data that pickles hold. Stored pickles must keep opening."""

from __future__ import annotations

from typing import Any

from pylife.values.notation.neighborhood import Neighborhood
from pylife.values.rule_kinds.base import Kind, Parts
from pylife.values.rule_kinds.legend import Legend
from pylife.values.rule_kinds.life_like import LifeLike


def stored(kind: Kind, legend: Legend) -> dict[str, Any]:
    """A name may not find the same rule where the pickle is opened."""
    return {"kind": kind.plain(), "legend": legend._replace(by_name=False)._asdict()}


def restored(state: dict[str, Any]) -> Parts:
    from pylife.values.rule_kinds.marked import Marked
    from pylife.values.rule_kinds.state_table import StateTable

    if old := state.get("_definition"):  # from the first release
        states, (shape, reach, custom, *_), *rest = old
        around = Neighborhood.of(custom) if custom else (shape, reach)
        return LifeLike.from_plain(states, around, *rest), Legend(from_offsets=True)
    kinds: dict[str, Any] = {"life-like": LifeLike, "marked": Marked, "state table": StateTable}
    name, *fields = state["kind"]
    return kinds[name].from_plain(*fields), Legend(**state["legend"])
