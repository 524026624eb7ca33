"""`MAP` strings: a range-1 rule's whole truth table in base64."""

import binascii
import re
from functools import cache

from pylife.errors import RuleError
from pylife.rules.notation import truth_tables
from pylife.rules.notation.definition import HEXAGONAL, MOORE, VON_NEUMANN, Definition, Neighborhood

_BY_LENGTH = {86: MOORE, 22: HEXAGONAL, 6: VON_NEUMANN}
_DIGIT = "[A-Za-z0-9+/]"
_RULE = rf"({_DIGIT}{{86}}|{_DIGIT}{{22}}|{_DIGIT}{{6}})(?:==)?(?:/[CcGg]?([0-9]{{1,9}}))?"


def parse(text: str, *, marked: bool = False) -> tuple[Definition, Neighborhood]:
    """Reads `MAP...`, with `/states` after it for Generations; with the neighbourhood that its
    length implies. It is `marked` as the base of a History or Super rule."""
    match = re.fullmatch(_RULE, text[3:])
    if not match:
        raise RuleError(
            f"MAP needs a length of 86, 22 or 6 base64 characters; {len(text) - 3} follow it"
        )
    states, neighborhood = int(match[2] or 2), _BY_LENGTH[len(match[1])]
    entries = _blocks_by_index(neighborhood, multistate=marked or match[2] is not None)
    bits = "".join(f"{byte:08b}" for byte in binascii.a2b_base64(match[1] + "=="))
    table = sum(blocks for bit, blocks in zip(bits, entries, strict=True) if bit == "1")
    return Definition.from_table(states, table), neighborhood


def spell(definition: Definition, *, marked: bool = False) -> str:
    """The shortest MAP string for a range-1 rule."""
    generations = definition.states > 2
    table = definition.table()
    entries = _blocks_by_index(definition.neighborhood, multistate=marked or generations)
    bits = "".join("1" if table & blocks else "0" for blocks in entries)
    encoded = binascii.b2a_base64(int(bits, 2).to_bytes(len(bits) // 8, "big"), newline=False)
    return "MAP" + encoded.decode().rstrip("=") + (f"/{definition.states}" if generations else "")


@cache
def _blocks_by_index(neighborhood: Neighborhood, *, multistate: bool) -> list[int]:
    """The blocks that each entry stands for. The first cell is the highest bit of its index."""
    cells = sorted([*neighborhood.offsets(), (0, 0)], key=lambda offset: offset[::-1])
    if neighborhood == HEXAGONAL and not multistate:
        # Golly's two-state algorithms read the rows from the bottom up.
        cells = [(0, 1), (1, 1), (-1, 0), (0, 0), (1, 0), (-1, -1), (0, -1)]
    by_index = truth_tables.blocks_by_count((at, 1 << bit) for bit, at in enumerate(cells[::-1]))
    return [by_index[index] for index in range(len(by_index))]
