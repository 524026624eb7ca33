"""Turning a Python function into a state table."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from itertools import product
from math import comb
from typing import Any

from pylife.errors import ArgumentError, RuleError
from pylife.text import plain_text
from pylife.values.notation.definition import checked_states
from pylife.values.notation.neighborhood import HEXAGONAL, MOORE, VON_NEUMANN
from pylife.values.rule_kinds.base import Kind
from pylife.values.rule_kinds.diagram import Builder, Node, places_for
from pylife.values.rule_kinds.legend import Legend
from pylife.values.rule_kinds.state_table import StateTable

MAX_CASES = 20_000_000

Transition = Callable[[int, tuple[int, ...]], int]

_NEIGHBORHOODS = {"moore": MOORE, "vonneumann": VON_NEUMANN, "hexagonal": HEXAGONAL}


def tabulate(function: Transition, states: int, neighborhood: str, by_counts: bool) -> Kind:
    """Calls the function once for each case."""
    if not callable(function):
        raise ArgumentError(f"a rule's function must be callable, not {function!r}")
    around = _NEIGHBORHOODS.get("".join(filter(str.isalpha, str(neighborhood).lower())))
    if not around:
        choices = ", ".join(_NEIGHBORHOODS)
        raise ArgumentError(f"the neighborhood is one of {choices}, not {neighborhood!r}")
    offsets = around.offsets()
    _check_cases(checked_states(states), len(offsets), by_counts)
    builder, every_state = Builder(states, places_for(offsets)), range(states)
    last, valid = len(offsets), frozenset(every_state)

    def outcomes(neighbors: tuple[int, ...]) -> Node:
        given = [function(state, neighbors) for state in every_state]
        try:
            if valid.issuperset(node := tuple(map(operator.index, given))):
                return node
        except TypeError:
            pass
        state = next(at for at in every_state if not _is_state(given[at], states))
        raise RuleError(
            f"the function gave {given[state]!r} for ({state}, {neighbors}), "
            f"but states go from 0 to {states - 1}"
        )

    def follow(tally: tuple[int, ...], depth: int) -> Sequence[Any]:
        if depth == last:
            return outcomes(tally)
        return [(*tally[:at], tally[at] + 1, *tally[at + 1 :]) for at in every_state]

    if by_counts:
        return StateTable.of(builder.finish(builder.explore((0,) * states, follow)), offsets)
    in_reading_order = operator.itemgetter(*map(builder.places.index, offsets))
    cases = map(in_reading_order, product(every_state, repeat=last))
    numbers = [builder.add(last, outcomes(neighbors)) for neighbors in cases]
    for depth in reversed(range(last)):
        nodes = zip(*[iter(numbers)] * states, strict=True)
        numbers = [builder.add(depth, node) for node in nodes]
    return StateTable.of(builder.finish(numbers[0]), offsets)


def checked_legend(states: int, name: Any, colors: Any, state_names: Any) -> Legend:
    """The name, colours and states' names that a caller gave."""
    if name is not None and not (isinstance(name, str) and name.strip()):
        raise ArgumentError(f"a rule's name is a string that is not empty, not {name!r}")
    try:
        rgb = None if colors is None else tuple(tuple(bytes(list(color))) for color in colors)
        names = tuple(map(plain_text, state_names))
    except (TypeError, ValueError):
        rgb, names = (), ()
    if rgb is not None and list(map(len, rgb)) != [3] * states or len(names) not in (0, states):
        raise ArgumentError(
            f"colors and state_names are lists with an item for each of the {states} states; "
            "a colour is (red, green, blue), each from 0 to 255"
        )
    return Legend(name and plain_text(name).strip(), rgb, names)  # type: ignore[arg-type]


def _is_state(value: Any, states: int) -> bool:
    try:
        return 0 <= operator.index(value) < states
    except TypeError:
        return False


def _check_cases(states: int, neighbors: int, by_counts: bool) -> None:
    counted = states * comb(states + neighbors - 1, neighbors)
    cases = counted if by_counts else states ** (neighbors + 1)
    if cases <= MAX_CASES:
        return
    advice = "write it as a .rule file"
    if counted <= MAX_CASES:
        advice = f"if only the numbers in each state matter, counts=True needs {counted:,}"
    raise RuleError(
        f"{states} states on {neighbors} neighbours make {cases:,} cases, "
        f"and the limit is {MAX_CASES:,}: {advice}"
    )
