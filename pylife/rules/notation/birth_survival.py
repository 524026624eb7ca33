"""`B3/S23` and its kin: `23/3`, Generations, the suffixes V and H, and the letters that tell apart
the arrangements of a count, which are Hensel's or those for hexagons."""

import re
from functools import cache
from itertools import product

from pylife.errors import RuleError
from pylife.rules.notation.definition import BY_SUFFIX, Definition, as_ranges, check, members
from pylife.rules.notation.truth_tables import CENTER, COMPASS, block

# Any letter may follow a count here, unless it has another job; `_parse_side` names the wrong ones.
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
    suffix = (early_suffix + suffix).upper()
    return _define(birth, survive, int(leading_states or states or 2), suffix)


def spell(definition: Definition) -> str | None:
    """Golly's own spelling, for a range-1 rule that is totalistic or isotropic."""
    if definition.irregular is None:
        birth = "".join(map(str, members(definition.birth)))
        survive = "".join(map(str, members(definition.survive)))
        suffix = next(key for key, shape in BY_SUFFIX.items() if shape == definition.neighborhood)
    elif sides := spell_letters(definition.irregular):
        (birth, survive), suffix = sides, ""
    elif sides := spell_letters(definition.irregular, hexagonal=True):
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
    return Definition.from_table(states, _parse_letters(birth, survive, suffix == "H"))


# The neighbours clockwise, and for each count an example of each arrangement of them. Higher
# counts are the complements of these.
_RING = "N", "NE", "E", "SE", "S", "SW", "W", "NW"
_EXAMPLES = (
    "=",
    "c=NE e=N",
    "a=N,NE c=NE,SE e=N,E i=N,S k=N,SE n=NE,SW",
    "a=N,NE,E c=NE,SE,SW e=N,E,S i=N,NE,NW j=N,NE,W k=N,E,SW n=N,NE,SE q=N,NE,SW r=N,NE,S "
    "y=N,SE,SW",
    "a=N,NE,E,SE c=NE,SE,SW,NW e=N,E,S,W i=N,NE,SE,S j=N,NE,S,W k=N,NE,SE,W n=N,NE,SE,NW "
    "q=N,NE,E,SW r=N,NE,E,S t=N,NE,S,NW w=N,NE,SW,W y=N,NE,SE,SW z=N,NE,S,SW",
)
_HEXAGON_RING = "N", "E", "SE", "S", "W", "NW"
_HEXAGON_EXAMPLES = "=", "=N", "o=N,E m=N,SE p=N,S", "o=N,E,SE m=N,E,S p=N,SE,W"


def _parse_letters(birth: str, survive: str, hexagonal: bool = False) -> int:
    """The truth table for the two sides of a rule, such as `2-a` and `12`."""
    return _parse_side(birth, hexagonal) | _parse_side(survive, hexagonal) << CENTER


def spell_letters(table: int, hexagonal: bool = False) -> tuple[str, str] | None:
    """The birth and survival sides, unless the table changes when it is turned or mirrored."""
    sides = _spell_side(table, hexagonal), _spell_side(table >> CENTER, hexagonal)
    return sides if _parse_letters(*sides, hexagonal) == table else None


def with_turns_and_mirrors(blocks: int) -> int:
    """A set of blocks, with every turn and mirror image of each."""
    born, kept = _spell_side(blocks, False), _spell_side(blocks >> CENTER, False)
    return _parse_letters(born, kept)


def _parse_side(side: str, hexagonal: bool) -> int:
    table = 0
    for digit, minus, letters in re.findall(r"([0-9])(-?)([a-z]*)", side):
        check(as_ranges([int(digit)]), 6 if hexagonal else 8)
        known = _arrangements(int(digit), hexagonal)
        for letter in letters:
            if letter not in known:
                choices = "".join(known) or "no letters"
                raise RuleError(f"the letter {letter} cannot follow {digit}, which takes {choices}")
        if minus and not letters:
            raise RuleError(f"letters must follow '{digit}-'")
        listed = sum(known[letter] for letter in set(letters))
        table |= listed if letters and not minus else sum(known.values()) - listed
    return table


def _spell_side(table: int, hexagonal: bool) -> str:
    side = ""
    for count in range(7 if hexagonal else 9):
        known = _arrangements(count, hexagonal)
        present = [letter for letter, blocks in known.items() if table & blocks]
        absent = [letter for letter in known if letter not in present]
        if not absent:
            side += str(count)
        elif present:
            side += str(count) + min("".join(present), "-" + "".join(absent), key=len)
    return side


@cache
def _arrangements(count: int, hexagonal: bool) -> dict[str, int]:
    """For each letter, its blocks with a dead centre."""
    ring, examples = (_HEXAGON_RING, _HEXAGON_EXAMPLES) if hexagonal else (_RING, _EXAMPLES)
    size, arrangements = len(ring), {}
    corners = [[], ["NE"], ["SW"], ["NE", "SW"]] if hexagonal else [[]]  # which may hold anything
    for example in examples[min(count, size - count)].split():
        letter, _, points = example.partition("=")
        live = [at for at in range(size) if (ring[at] in points.split(",")) != (2 * count > size)]
        arrangements[letter] = 0
        for turn, way, spare in product(range(0, size, 1 if hexagonal else 2), (1, -1), corners):
            image = [ring[(turn + way * at) % size] for at in live] + spare
            arrangements[letter] |= 1 << block(map(COMPASS.__getitem__, image))
    return arrangements
