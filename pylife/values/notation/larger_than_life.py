"""Totalistic rules of any range: Larger than Life, and HROT, which allows lists of counts."""

from __future__ import annotations

import re

from pylife.errors import RuleError
from pylife.values.notation import counts
from pylife.values.notation.counts import Ranges
from pylife.values.notation.definition import Definition
from pylife.values.notation.neighborhood import Kind, Neighborhood

MAX_RANGE = 500

_KINDS: dict[str, Kind] = {"M": "moore", "N": "von_neumann", "C": "circular"}
_NUMBER = "([0-9]{1,9})"
_LIST = "([-.,0-9]*)"
_RULE = rf"R{_NUMBER},C{_NUMBER},(?:M([01]),)?S{_LIST},B{_LIST}(?:(?<=,)N(.+?),?)?"


def parse(text: str) -> Definition:
    """Reads `R5,C0,M1,S34..58,B34..45,NM`, `5,34,45,34,58` or `R5,C2,S33-57,B34-45`."""
    if evans := re.fullmatch(",".join([_NUMBER] * 5), text):
        text = "R{0},C0,M1,S{3}..{4},B{1}..{2}".format(*evans.groups())
    match = re.fullmatch(_RULE, text.upper())
    if not match:
        raise RuleError(
            "it is malformed; wide rules look like R5,C0,M1,S34..58,B34..45,NM "
            "or R5,C2,S33-57,B34-45"
        )
    reach, states, times_self = int(match[1]), max(int(match[2]), 2), int(match[3] or 0)
    neighborhood = _neighborhood(match[6] or "M", reach)
    survive, birth = _parse_list(match[4]), _parse_list(match[5])
    counts.check(birth + survive, neighborhood.size() + times_self)
    rule = Definition(states, neighborhood, birth, survive).without_self_count(times_self)
    return Definition.from_counts(states, neighborhood, rule.birth, rule.survive)


def spell(definition: Definition) -> str | None:
    """Larger than Life where that can say it, since every Golly reads it; else HROT."""
    states, neighborhood, birth, survive, irregular = definition
    letter = next((key for key, kind in _KINDS.items() if kind == neighborhood.kind), None)
    if letter is None or irregular is not None:
        return None
    if len(birth) > 1 or len(survive) > 1:
        lists = f"S{spell_list(survive)},B{spell_list(birth)}"
        return f"R{neighborhood.range},C{states},{lists}" + ("" if letter == "M" else f",N{letter}")
    # With M1, no live cell counts 0 and no dead cell counts all, which spells "never".
    everything = neighborhood.size() + 1
    birth_low, birth_high = birth[0] if birth else (everything, everything)
    survive_low, survive_high = survive[0] if survive else (-1, -1)
    return (
        f"R{neighborhood.range},C{states if states > 2 else 0},M1,"
        f"S{survive_low + 1}..{survive_high + 1},B{birth_low}..{birth_high},N{letter}"
    )


def spell_list(ranges: Ranges) -> str:
    """Counts as HROT lists them: `2,4-5`."""
    return ",".join(str(low) if low == high else f"{low}-{high}" for low, high in ranges)


def _neighborhood(letters: str, reach: int) -> Neighborhood:
    if not 1 <= reach <= MAX_RANGE:
        raise RuleError(f"the range must be from 1 to {MAX_RANGE}, not {reach}")
    if letters not in _KINDS:
        raise RuleError(
            f"the neighbourhood {'N' + letters[:1]!r} is not supported; NM, NN and NC are"
            if letters[0] not in _KINDS
            else f"{letters[1:20]!r} cannot follow the neighbourhood"
        )
    # The circle of range 1 is the whole square.
    return Neighborhood(_KINDS["M" if (letters, reach) == ("C", 1) else letters], reach)


def _parse_list(text: str) -> Ranges:
    ranges = []
    for item in filter(None, text.split(",")):
        match = re.fullmatch(rf"{_NUMBER}(?:(?:-|\.\.){_NUMBER})?", item)
        if not match:
            raise RuleError(f"{item[:20]!r} is not a count or a range of counts")
        low, high = int(match[1]), int(match[2] or match[1])
        if low > high:
            raise RuleError(f"the range {item} is reversed")
        ranges.append((low, high))
    return counts.merged(ranges)
