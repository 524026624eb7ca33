"""Totalistic rules of any range: Larger than Life, and HROT, which allows lists of counts."""

import re

from pylife.errors import RuleError
from pylife.rules.notation.definition import (
    Definition,
    Neighborhood,
    Ranges,
    as_ranges,
    check,
    checked_states,
    merged,
)

MAX_RANGE = 500
SHORTER_RANGES = {"G": 50, "@": 100, "W": 100}  # whose cost grows with their area

_KINDS = {
    "M": "moore",
    "N": "von_neumann",
    "C": "circular",
    "2": "euclidean",
    "+": "cross",
    "X": "saltire",
    "*": "star",
    "#": "hash",
    "B": "checkerboard",
    "D": "aligned_checkerboard",
    "H": "hexagonal",
    "A": "asterisk",
    "3": "tripod",
    "G": "gaussian",
}
_LETTERS = {kind: letter for letter, kind in _KINDS.items()}
_NUMBER = "([0-9]{1,9})"
_LIST = "([-.,0-9]*)"
_RULE = rf"R{_NUMBER},C{_NUMBER},(?:M([01]),)?S{_LIST},B{_LIST}(?:(?<=,)N(.+?),?)?"


def parse(text: str) -> Definition:
    """Reads `R5,C0,M1,S34..58,B34..45,NM`, `5,34,45,34,58`, `R5,C2,S33-57,B34-45` or
    Catagolue's `r5b34t45s34t58`."""
    text = _from_catagolue(text.lower()) or text
    if evans := re.fullmatch(",".join([_NUMBER] * 5), text):
        text = "R{0},C0,M1,S{3}..{4},B{1}..{2}".format(*evans.groups())
    match = re.fullmatch(_RULE, text.upper())
    if not match:
        raise RuleError(
            "it is malformed; wide rules look like R5,C0,M1,S34..58,B34..45,NM "
            "or R5,C2,S33-57,B34-45"
        )
    reach, states = int(match[1]), checked_states(max(int(match[2]), 2))
    neighborhood, state_weights = _parse_neighborhood(match[6] or "M", reach, states)
    survive, birth = _parse_list(match[4]), _parse_list(match[5])
    rule = Definition(states, neighborhood, birth, survive, None, state_weights)
    if neighborhood.kind == "weighted":  # the middle has a weight of its own, so M is ignored
        check(birth + survive, count_limits(rule)[1])
        return rule
    times_self = int(match[3] or 0)
    check(birth + survive, neighborhood.size() + times_self)
    return rule.without_self_count(times_self)


def _from_catagolue(text: str) -> str | None:
    """Its limits count the cell itself. Its masks do not: they start at a count of 1, and a final
    z adds survival at 0."""
    head = f"(?:g{_NUMBER})?r{_NUMBER}"
    if limits := re.fullmatch(f"{head}b{_NUMBER}t{_NUMBER}s{_NUMBER}t{_NUMBER}", text):
        return "R{1},C{0},M1,S{4}..{5},B{2}..{3}".format(*limits.groups("2"))
    if not (masks := re.fullmatch(f"{head}b([0-9a-f]+)s([0-9a-f]+)(z?)", text)):
        return None
    reach = int(masks[2])
    if {len(masks[3]), len(masks[4])} != {needed := reach * (reach + 1)}:
        raise RuleError(f"at range {reach}, b and s each take {needed} hexadecimal digits")
    birth, survive = (
        spell_list(as_ranges(at for at, bit in enumerate(bits[::-1]) if bit == "1"))
        for bits in (f"{int(masks[3], 16):b}0", f"{int(masks[4], 16):b}{len(masks[5])}")
    )
    return f"R{reach},C{masks[1] or 2},S{survive},B{birth}"


def count_limits(rule: Definition) -> tuple[int, int]:
    """Bounds on the counts that can occur."""
    around, most = rule.neighborhood, max(rule.state_weights, default=1)
    below_zero = sum(weight for weight in around.weighted if weight < 0)
    return most * below_zero, most * (around.size() - below_zero)


def spell(rule: Definition) -> str | None:
    """Larger than Life where that can say it, since every Golly reads it; else HROT."""
    around, birth, survive = rule.neighborhood, rule.birth, rule.survive
    letters = _LETTERS.get(around.kind) or _spell_weights(rule)
    if letters is None or rule.irregular is not None:
        return None
    if len(birth) > 1 or len(survive) != 1 or letters not in ("M", "N", "C"):
        lists = f"S{spell_list(survive)},B{spell_list(birth)}"
        return f"R{around.range},C{rule.states},{lists}" + f",N{letters}" * (letters != "M")
    # With M1, no dead cell counts all, which spells "never".
    birth_low, birth_high = birth[0] if birth else [around.size() + 1] * 2
    # Golly 5 runs B0 wrongly with M1. It has no B0 at all with more states.
    own = 0 if rule.births_from_nothing and rule.states == 2 else 1
    return (
        f"R{around.range},C{rule.states if rule.states > 2 else 0},M{own},"
        f"S{survive[0][0] + own}..{survive[0][1] + own},B{birth_low}..{birth_high},N{letters}"
    )


def spell_list(ranges: Ranges) -> str:
    """Counts as HROT lists them: `2,4-5`."""
    return ",".join(str(low) if low == high else f"{low}-{high}" for low, high in ranges)


def _spell_weights(rule: Definition) -> str | None:
    weights, grid = rule.neighborhood.weights(), "H" * rule.neighborhood.marked_hexagonal
    middle, largest = len(weights) // 2, max(map(abs, weights))
    if set(weights) <= {0, 1} and not weights[middle] and not rule.state_weights:
        bits = "".join(map(str, weights[:middle] + weights[middle + 1 :]))
        return f"@{int(bits, 2):0{len(bits) // 4}x}{grid}"
    if largest > 127:
        return None
    width, sign = (1, 8) if largest < 8 else (2, 128)
    digits = "".join(f"{abs(weight) + sign * (weight < 0):0{width}x}" for weight in weights)
    by_state = "".join(f"{weight:x}" for weight in rule.state_weights)
    return f"W{digits}{',' * bool(by_state)}{by_state}{grid}"


def _parse_neighborhood(text: str, reach: int, states: int) -> tuple[Neighborhood, tuple[int, ...]]:
    """What follows the N, as a neighbourhood and the states' weights."""
    most = SHORTER_RANGES.get(text[0], MAX_RANGE)
    if not 1 <= reach <= most:
        raise RuleError(f"the range must be from 1 to {most}, not {reach}")
    if text == "L" or (text[0] in "@W" and text[-1] == "L"):
        raise RuleError("the triangular neighbourhood is not supported")
    if text in _KINDS:
        # The circle of range 1 is the whole square.
        return Neighborhood(_KINDS["M" if (text, reach) == ("C", 1) else text], reach), ()
    if text[0] in _KINDS:
        raise RuleError(f"{text[1:20]!r} cannot follow the neighbourhood")
    if text[0] not in "@W":
        known = " ".join(f"N{letter}" for letter in [*_KINDS, *"@W"])
        raise RuleError(f"there is no neighbourhood {'N' + text[0]!r}; there are {known}")
    match = re.fullmatch("([0-9A-F]*)(?:,([0-9A-F]+))?(H?)", text[1:])
    if not match or (text[0] == "@" and match[2]):
        raise RuleError(f"N{text[0]} takes hexadecimal digits")
    read = _parse_mask if text[0] == "@" else _parse_weights
    around = Neighborhood("weighted", reach, (), read(match[1], reach), bool(match[3]))
    if text[0] == "@":
        around = around._replace(kind="custom", custom=around.offsets(), weighted=())
    by_state = tuple(int(digit, 16) for digit in match[2] or "")
    if by_state and len(by_state) != states:
        raise RuleError(f"it has {states} states, but weights for {len(by_state)}")
    return around, () if by_state == (0, 1) + (0,) * (states - 2) else by_state


def _parse_mask(digits: str, reach: int) -> tuple[int, ...]:
    if len(digits) != (needed := reach * (reach + 1)):
        raise RuleError(f"N@ needs {needed} digits at range {reach}, not {len(digits)}")
    bits = f"{int(digits, 16):0{4 * needed}b}"
    return tuple(map(int, f"{bits[: 2 * needed]}0{bits[2 * needed :]}"))


def _parse_weights(digits: str, reach: int) -> tuple[int, ...]:
    area = (2 * reach + 1) ** 2
    if len(digits) not in (area, 2 * area):
        raise RuleError(f"NW needs {area} or {2 * area} digits at range {reach}, not {len(digits)}")
    width, sign = (1, 8) if len(digits) == area else (2, 128)
    numbers = (int(digits[at : at + width], 16) for at in range(0, len(digits), width))
    return tuple(number if number < sign else sign - number for number in numbers)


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
    return merged(ranges)
