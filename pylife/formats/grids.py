"""Golly's grids: the suffix on a rule, as in `B3/S23:T30,20`, and the origin at their centre."""

import re
from collections.abc import Callable

from pylife.errors import FormatError, GridError
from pylife.geometry import Cell
from pylife.rules.rule import Rule
from pylife.topology import Bounded, CrossSurface, Infinite, Klein, Sphere, Topology, Torus

_SIDE = r"([0-9]{1,30})(\*?)([-+][0-9]{1,30})?(\*?)"


def split_rule(text: str, find: Callable[[str], Rule] = Rule) -> tuple[Rule, Topology | None]:
    """The rule, which `find` makes from its name, and the grid if there is a suffix."""
    rule, colon, suffix = text.partition(":")
    return find(rule.strip()), parse_grid(suffix) if colon else None


def join_rule(rule: Rule, topology: Topology | None) -> str:
    """The rule with its grid's suffix, as files hold it."""
    if rule.spelling is None:
        raise FormatError(f"no file format can spell the rule {rule}")
    return rule.spelling + spell_grid(topology)


def parse_grid(suffix: str) -> Topology:
    """The topology for a suffix such as `T30,20`, with or without its colon."""
    try:
        return _parse_grid("".join(suffix.split()).removeprefix(":"))
    except GridError as error:
        raise GridError(f"grid {suffix[:80]!r}: {error}") from None


def spell_grid(topology: Topology | None) -> str:
    """The suffix for a topology, with its colon; empty for the plane."""
    match topology:
        case None | Infinite():
            return ""
        case Bounded(width, height):
            return f":P{width or 0},{height or 0}"
        case Torus(width, height, shift_x=shift_x, shift_y=shift_y):
            return f":T{width or 0}{_spell_shift(shift_x)},{height or 0}{_spell_shift(shift_y)}"
        case Klein(width, height, twist=twist, shift=shift):
            mark = "*" + _spell_shift(shift)
            return f":K{width}{mark},{height}" if twist == "x" else f":K{width},{height}{mark}"
        case CrossSurface(width, height):
            return f":C{width},{height}"
        case Sphere():
            return f":S{topology.width}"
    raise FormatError(f"no file format can spell the topology: {topology}")


def golly_corner(topology: Topology | None) -> Cell:
    """Golly's coordinates for our cell (0, 0), which is the top-left cell of a finite grid."""
    if topology is None:
        return 0, 0
    return -((topology.width or 0) // 2), -((topology.height or 0) // 2)


def _spell_shift(shift: int) -> str:
    return f"{shift:+}" if shift else ""


def _parse_grid(suffix: str) -> Topology:
    kind = suffix[:1].upper()
    if kind not in ("P", "T", "K", "C", "S"):
        raise GridError(f"unknown grid type {kind!r}; the types are P, T, K, C and S")
    match = re.fullmatch(rf"{_SIDE}(?:,{_SIDE})?", suffix[1:])
    if not match:
        raise GridError("it is malformed; grids look like T30,20 or K30*,20")
    width, height = int(match[1]), int(match[5] or match[1])
    twist_x, twist_y = bool(match[2] or match[4]), bool(match[6] or match[8])
    shift_x, shift_y = int(match[3] or 0), int(match[7] or 0)
    if (twist_x or twist_y) and (kind != "K" or twist_x == twist_y):
        raise GridError("only a Klein bottle takes a *, and on one side only")
    if (shift_x or shift_y) and kind not in "TK":
        raise GridError("only a torus or a Klein bottle can have a shift")
    match kind:
        case "P" | "T" if not (width or height or shift_x or shift_y):
            return Infinite()
        case "P":
            return Bounded(width or None, height or None)
        case "T":
            return Torus(width or None, height or None, shift_x=shift_x, shift_y=shift_y)
        case "K":
            if shift_y if twist_x else shift_x:
                raise GridError("a Klein bottle can have a shift only on its twisted side")
            return Klein(
                width, height, twist="x" if twist_x else "y", shift=bool(shift_x or shift_y)
            )
        case "C":
            return CrossSurface(width, height)
    if match[5]:
        raise GridError(f"a sphere has one size, as in S{width}")
    return Sphere(width)
