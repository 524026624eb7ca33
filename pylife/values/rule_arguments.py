"""Checking what callers pass to make a Rule."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from pylife.arguments import whole_number
from pylife.errors import ArgumentError, RuleError
from pylife.text import plain_text
from pylife.values.geometry import Cell, as_cell
from pylife.values.notation import counts
from pylife.values.notation.counts import Ranges
from pylife.values.notation.definition import MAX_CUSTOM_RANGE, Definition
from pylife.values.notation.neighborhood import MOORE, Neighborhood
from pylife.values.rule_kinds.legend import Legend

MAX_CUSTOM_OFFSETS = 4096


def checked_definition(birth: Any, survive: Any, neighborhood: Any, states: Any) -> Definition:
    """The rule with these counts."""
    return Definition.from_counts(
        whole_number(states, "states"),
        MOORE if neighborhood is None else _custom_neighborhood(neighborhood),
        _count_ranges(birth, "birth"),
        _count_ranges(survive, "survive"),
    )


def checked_legend(states: int, name: Any, colors: Any, state_names: Any) -> Legend:
    """The name, colours and states' names that a caller gave."""
    if name is not None and not (isinstance(name, str) and name.strip()):
        raise ArgumentError(f"a rule's name is a string that is not empty, not {name!r}")
    try:
        rgb = None if colors is None else tuple(tuple(bytes(list(color))) for color in colors)
        names = tuple(map(plain_text, state_names))
    except (TypeError, ValueError):
        rgb, names = (), ()
    if (rgb is not None and list(map(len, rgb)) != [3] * states) or len(names) not in (0, states):
        raise ArgumentError(
            f"colors and state_names are lists with an item for each of the {states} states; "
            "a colour is (red, green, blue), each from 0 to 255"
        )
    return Legend(name and plain_text(name).strip(), rgb, names)  # type: ignore[arg-type]


def _items(value: Any, expected: str) -> list[Any]:
    try:
        return list(value)
    except TypeError:
        raise ArgumentError(f"{expected}, not {value!r}") from None


def _count_ranges(value: Iterable[int] | None, what: str) -> Ranges:
    items = [] if value is None else _items(value, f"{what} is a set of counts such as {{2, 3}}")
    return counts.as_ranges(whole_number(count, f"a count in {what}") for count in items)


def _custom_neighborhood(value: Iterable[Cell]) -> Neighborhood:
    offsets = [as_cell(item) for item in _items(value, "a neighborhood is a list of (dx, dy)")]
    if not 1 <= len(offsets) <= MAX_CUSTOM_OFFSETS:
        raise RuleError(
            f"a neighborhood has from 1 to {MAX_CUSTOM_OFFSETS} offsets, not {len(offsets)}"
        )
    for offset in offsets:
        if max(map(abs, offset)) > MAX_CUSTOM_RANGE:
            raise RuleError(f"the offset {offset} is beyond range {MAX_CUSTOM_RANGE}")
    return Neighborhood.of(offsets)
