"""What the user chooses among: a rule's switches, generations, grids, states and shapes."""

from __future__ import annotations

from typing import Literal

from pylife.errors import ArgumentError, RuleError
from pylife.pattern import Pattern
from pylife.plugin_api.records import Seed
from pylife.plugin_api.registry import Registry
from pylife.rules.names import named_rules
from pylife.rules.rule import Rule
from pylife.settings_text import GRIDS_BY_NAME, parse_count, parse_size
from pylife.text import brief_number
from pylife.topology import Infinite, Topology

Side = Literal["birth", "survive"]

_FAMILIES_WITH_MARKS = "History", "Super"


def switch_count(rule: Rule) -> int:
    """How many switches each row has: none if counts from 0 to 8 do not tell the whole rule."""
    return len(rule.base.neighborhood) + 1 if rule.base.shape else 0


def counts_of(rule: Rule, side: Side) -> frozenset[int]:
    return (rule.base.birth if side == "birth" else rule.base.survive) or frozenset()


def with_toggled(rule: Rule, side: Side, count: int) -> Rule:
    """The same neighbourhood, states and marks, with one switch the other way."""
    if not 0 <= count < switch_count(rule):
        raise RuleError(f"{rule.name or rule} has no switch for {count}: type a rule instead (e)")
    counts = {each: counts_of(rule, each) for each in ("birth", "survive")}
    counts[side] ^= {count}
    birth, survive = ("".join(map(str, sorted(each))) for each in counts.values())
    states = f"/C{rule.base.states}" if rule.base.states > 2 else ""
    shape = {"hexagonal": "H", "von_neumann": "V"}.get(rule.base.shape or "", "")
    marks = "".join(family for family in _FAMILIES_WITH_MARKS if str(rule).endswith(family))
    return Rule(f"B{birth}/S{survive}{states}{shape}{marks}")


def rule_presets() -> list[str]:
    return list(dict.fromkeys(record.name for record in named_rules()))


def state_name(rule: Rule, state: int) -> str:
    return f"{state} {rule.state_names[state].removeprefix(f'state {state}')}"


def jump_advice(now: int) -> str:
    return (
        f"This is generation {brief_number(now)}. Type another, such as 5000 or 1e9. "
        "To go forward or back from here, type +100 or -100."
    )


def epoch_from(text: str, now: int) -> int:
    text = text.strip()
    if text[:1] == "+":
        return now + parse_count(text[1:])
    if text[:1] == "-":
        return max(now - parse_count(text[1:]), 0)
    return parse_count(text)


LENGTH_ADVICE = "How many generations? Leave it empty to run until it settles"


def length_from(text: str) -> int | None:
    return parse_count(text.strip()) if text.strip() else None


GRIDS = {
    "infinite": "Infinite plane: no edges",
    "torus": "Torus: opposite edges are joined",
    "bounded": "Bounded: everything outside is dead",
    "klein": "Klein bottle: one pair of edges joins with a twist",
    "cross-surface": "Cross-surface: both pairs join with a twist",
    "sphere": "Sphere: a square whose adjacent edges join",
}
SIZE_ADVICE = "Size, such as 200x100, or infx40 for an endless strip"


def grid_as_chosen(grid: Topology, in_view: tuple[int, int]) -> tuple[int, str]:
    """Its place among `GRIDS`, and its size. The plane offers the size of the view."""
    sides = in_view if isinstance(grid, Infinite) else (grid.width, grid.height)
    kinds = [GRIDS_BY_NAME.get(name, Infinite) for name in GRIDS]
    return kinds.index(type(grid)), "x".join(str(side or "inf") for side in sides)


def grid_from(place: int, size: str, now: Topology) -> Topology:
    if (name := list(GRIDS)[place]) == "infinite":
        return Infinite()
    grid = GRIDS_BY_NAME[name](*parse_size(size))
    # The same kind and size keeps any shift or twist that a file gave it.
    return now if str(grid) == str(now) else grid


SEARCH_ADVICE = "Search: glider, gun, spaceship, p3, Gosper…"


def seeds_for(registry: Registry, words: str) -> list[Seed]:
    found = registry.search(words)
    # Seeds that are made to order, such as the soup, are not what one comes here for first.
    return found if words else sorted(found, key=lambda seed: bool(seed.options))


def seed_facts(seed: Seed, shape: Pattern) -> str:
    period = f"period {seed.period}" if seed.period and seed.period > 1 else None
    size = shape.bbox.size if shape.bbox else None
    facts = seed.kind, period, size, seed.rule, seed.discoverer, seed.year
    return " · ".join(str(fact) for fact in facts if fact)


def shape_from(seed: Seed, texts: list[str]) -> Pattern:
    """Given a text for each of its options. One left empty keeps its default."""
    given = zip(seed.options, map(str.strip, texts), strict=True)
    if not (shape := seed.pattern(**{option.name: text for option, text in given if text})):
        raise ArgumentError("those options give no cells")
    return shape
