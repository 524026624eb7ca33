"""`B3/S23` and its kin: `23/3`, the suffixes V and H, Hensel's letters and Generations."""

from __future__ import annotations

import re

from pylife.errors import RuleError
from pylife.rules.notation import hensel
from pylife.rules.notation.definition import (
    BY_SUFFIX,
    Definition,
    as_ranges,
    members,
    refuse_generations_b0,
)

# Any letter may follow a count here, unless it has another job; `hensel` names the wrong ones.
_SIDE = r"((?:[0-9]-?[ac-fi-rtuw-z]*)*)"
_STATES = r"([0-9]{1,9})"
_RULE = rf"(?:g{_STATES}/?)?([bs]?){_SIDE}(?:(/|(?=[bs]))([bs]?){_SIDE})?([vh]?)"
_RULE += rf"(?:(?:/[cg]?|g){_STATES})?([vh]?)"
_LONGEST = 400


def parse(text: str) -> Definition:
    """Reads any spelling of the family."""
    text = text.lower().replace("_", "/")
    if re.fullmatch(r"[bs0-9/]*[0-9/s]l[eviob]?", text):
        raise RuleError("rules on a triangular grid are not supported")
    match = re.fullmatch(_RULE, text) if len(text) <= _LONGEST else None
    if not match:
        raise RuleError("it is malformed; rules look like B3/S23, B2-a/S12 or 345/2/4")
    leading_states, tag, side, slash, other_tag, other_side, *ending = match.groups("")
    early_suffix, states, suffix = ending
    if not (tag or slash or other_tag):
        raise RuleError("it does not separate birth from survival; write it like B3/S23")
    if (tag and tag == other_tag) or (leading_states and states) or (early_suffix and suffix):
        raise RuleError("it gives one of its parts twice")
    birth, survive = (side, other_side) if tag == "b" or other_tag == "s" else (other_side, side)
    return refuse_generations_b0(
        _define(birth, survive, int(leading_states or states or 2), (early_suffix + suffix).upper())
    )


def spell(definition: Definition) -> str | None:
    """Golly's own spelling, for a range-1 rule that is totalistic or isotropic."""
    if definition.irregular is None:
        birth = "".join(map(str, members(definition.birth)))
        survive = "".join(map(str, members(definition.survive)))
        suffix = next(key for key, shape in BY_SUFFIX.items() if shape == definition.neighborhood)
    elif sides := hensel.spell(definition.irregular):
        (birth, survive), suffix = sides, ""
    elif sides := hensel.spell(definition.irregular, hexagonal=True):
        (birth, survive), suffix = sides, "H"
    else:
        return None
    if definition.states == 2:
        return f"B{birth}/S{survive}{suffix}"
    return f"{survive}/{birth}/{definition.states}{suffix}"


def _define(birth: str, survive: str, states: int, suffix: str) -> Definition:
    if not (birth + survive).strip("0123456789"):
        sides = as_ranges(map(int, birth)), as_ranges(map(int, survive))
        return Definition.from_counts(states, BY_SUFFIX[suffix], *sides)
    if suffix == "V":
        raise RuleError("isotropic rules (letters after a count) are not supported with V")
    return Definition.from_table(states, hensel.parse(birth, survive, suffix == "H"))
