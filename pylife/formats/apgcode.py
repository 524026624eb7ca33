"""apgcodes, such as `xq4_153`: the names that Catagolue gives to periodic objects.

After the prefix come strips five rows tall, joined by `z`, with a base-32 digit for each column.
The settling engine spells them, as that takes an object's phases.
"""

import re

from pylife.errors import FormatError, LimitError
from pylife.formats.content import Content, quoted
from pylife.geometry import Cell
from pylife.pattern import Pattern, tree_of
from pylife.rules.rule import Rule

MAX_SIDE = 10_000
MAX_LENGTH = 100_000
MAX_PERIOD = 10_000

_DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz"
_STRIP = 5
# What stands for 0 to 39 empty columns.
_GAPS = ("", "0", "w", "x", *(f"y{digit}" for digit in _DIGITS))


def looks_like(text: str) -> bool:
    """Whether `text` is one word with the prefix of an apgcode, even of a kind without cells."""
    return bool(re.fullmatch(r"(?:x[spq][0-9]+|yl[0-9]+|ov|zz)_\S*", text))


def decode(code: str) -> Pattern:
    """The cells that a code spells, with their top-left corner at (0, 0)."""
    if len(code) > MAX_LENGTH:
        raise LimitError(f"an apgcode may have at most {MAX_LENGTH:,} characters")
    match = re.fullmatch(r"x([spq])([0-9]{1,9})_([0-9a-z]+)", code)
    if not match:
        raise FormatError(
            f"{quoted(code)} spells no cells: an apgcode that does is xs, xp or xq, "
            "a number, _ and then digits and small letters"
        )
    cells: list[Cell] = []
    x = top = 0
    for item in re.findall("y.|.", match[3]):
        if item == "y":
            raise FormatError(f"the apgcode {quoted(code)} is truncated: it ends in y")
        if item == "z":
            x, top = 0, top + _STRIP
        elif item in _GAPS:
            x += _GAPS.index(item)
        else:
            cells += [(x, top + y) for y in range(_STRIP) if int(item, 32) >> y & 1]
            x += 1
    if match[1] == "s" and len(cells) != int(match[2]):
        raise FormatError(f"the apgcode {quoted(code)} spells {len(cells)} cells, not {match[2]}")
    return Pattern(cells)


def detect(content: Content) -> bool:
    return looks_like(content.first_data_line)


def read(content: Content) -> Pattern:
    words = re.sub(r"(?m)^[ \t]*[#!].*", "", content.text).split(maxsplit=1)
    if len(words) > 1:
        raise FormatError(f"expected one apgcode alone, but {quoted(words[1])} follows it")
    return decode(words[0])


def write(pattern: Pattern, rule: Rule) -> bytes:
    from pylife._core.settle import MOST_CELLS_IN_ALL_PHASES
    from pylife.engines.settlers import borrow_settler

    if rule.base != rule:
        pattern, rule = pattern.replace(rule=rule).live, rule.base
    if rule.states > 2:
        raise FormatError(f"an apgcode holds two states, but the rule {rule} has {rule.states}")
    if rule.births_from_nothing:
        raise FormatError(f"objects have no apgcodes under {rule}, which has B0")
    if not (box := pattern.bbox):
        return b"xs0_0\n"
    too_large = LimitError(
        f"an apgcode holds {MAX_LENGTH:,} cells or characters within {MAX_SIDE:,} a side at most"
    )
    if max(box.width, box.height) > MAX_SIDE or pattern.population > MAX_LENGTH:
        raise too_large
    with borrow_settler(rule) as settler:
        settler.load(tree_of(pattern))
        if not (shape := settler.whole_shape(MAX_PERIOD)):
            raise FormatError(
                "only a still life, an oscillator or a spaceship has an apgcode, and this pattern "
                f"does not recur within {MAX_PERIOD:,} generations and "
                f"{MOST_CELLS_IN_ALL_PHASES:,} cells in all"
            )
        code = settler.spell(shape, MAX_SIDE)
    if not code or len(code) > MAX_LENGTH:
        raise too_large
    return f"{code}\n".encode()
