"""apgcodes, such as `xq4_153`: the names that Catagolue gives to periodic objects.

After the prefix come strips five rows tall, joined by `z`, with a base-32 digit for each column.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

from pylife.errors import FormatError, LimitError
from pylife.formats.places import quoted
from pylife.values.geometry import Cell
from pylife.values.pattern import Pattern
from pylife.values.rule import Rule

if TYPE_CHECKING:
    from pylife.engines.recurrence import Cycle

MAX_SIDE = 10_000
MAX_LENGTH = 100_000
MAX_PERIOD = 10_000

_DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz"
_STRIP = 5
# What stands for 0 to 39 empty columns.
_GAPS = ("", "0", "w", "x", *(f"y{digit}" for digit in _DIGITS))
_LONGEST_GAP = len(_GAPS) - 1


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


def encode(phases: Iterable[Pattern]) -> str:
    """The part after the `_`: the shortest, then first, over all phases and orientations."""
    bodies = (body for phase in phases for body in _oriented_bodies(phase))
    return min(bodies, key=lambda body: (len(body), body), default="") or "0"


def prefix(cycle: Cycle, population: int) -> str:
    """The part before the `_`."""
    if any(cycle.displacement):
        return f"xq{cycle.period}"
    return f"xp{cycle.period}" if cycle.period > 1 else f"xs{population}"


def read(text: str) -> Pattern:
    words = re.sub(r"(?m)^[ \t]*[#!].*", "", text).split(maxsplit=1)
    if len(words) > 1:
        raise FormatError(f"expected one apgcode alone, but {quoted(words[1])} follows it")
    return decode(words[0])


def write(pattern: Pattern, rule: Rule) -> bytes:
    from pylife.world import World

    if rule.states > 2:
        raise FormatError(f"an apgcode holds two states, but the rule {rule} has {rule.states}")
    world = World(pattern.replace(rule=rule, topology=None, epoch=0))
    while not (cycle := world.watch()):
        if world.epoch == MAX_PERIOD or world.population > MAX_LENGTH:
            break
        world.step()
    if not cycle or cycle.since:
        raise FormatError(
            "only a still life, an oscillator or a spaceship has an apgcode, and this pattern does "
            f"not recur within {MAX_PERIOD:,} generations and {MAX_LENGTH:,} cells"
        )
    phases = (generation.cells for generation in world.generations(cycle.period - 1))
    return f"{prefix(cycle, pattern.population)}_{encode(phases)}\n".encode()


def _oriented_bodies(phase: Pattern) -> Iterable[str]:
    if not (box := phase.bbox):
        return
    if max(box.width, box.height) > MAX_SIDE or phase.population > MAX_LENGTH:
        raise LimitError(
            f"an apgcode holds {MAX_LENGTH:,} cells within {MAX_SIDE:,} a side at most"
        )
    xs, ys = zip(*phase.shift(-box.x, -box.y), strict=True)
    upright, transposed = (xs, ys, box.width, box.height), (ys, xs, box.height, box.width)
    for across, down, width, height in (upright, transposed):
        for rows in (down, [height - 1 - y for y in down]):
            strips: list[dict[int, int]] = [{} for _ in range(0, height, _STRIP)]
            for x, y in zip(across, rows, strict=True):
                strip = strips[y // _STRIP]
                strip[x] = strip.get(x, 0) | 1 << y % _STRIP
            columns = [sorted(strip.items()) for strip in strips]
            yield "z".join([_spell_strip(strip, -1) for strip in columns])
            yield "z".join([_spell_strip(strip[::-1], width) for strip in columns])


def _spell_strip(columns: list[tuple[int, int]], previous: int) -> str:
    """The occupied columns in the order given, starting beside column `previous`."""
    text = ""
    for x, bits in columns:
        full_gaps, gap = divmod(abs(x - previous) - 1, _LONGEST_GAP)
        text += _GAPS[-1] * full_gaps + _GAPS[gap] + _DIGITS[bits]
        previous = x
    return text
