"""Rules in which any state of a neighbour may matter, and making one from a Python function."""

from __future__ import annotations

import operator
import random
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import chain, combinations_with_replacement, cycle, product
from math import comb
from typing import Any
from zlib import crc32

from pylife._core.stepper import DiagramBuilder, Stepper
from pylife.errors import ArgumentError, RuleError
from pylife.geometry import Cell
from pylife.rules.files import SUFFIXES, tree
from pylife.rules.kinds import Kind, Legend
from pylife.rules.kinds.diagram import CENTER, Compiled, Diagram, TransitionList, places_for
from pylife.rules.kinds.life_like import LifeLike
from pylife.rules.notation import truth_tables
from pylife.rules.notation.definition import (
    HEXAGONAL,
    MOORE,
    VON_NEUMANN,
    Definition,
    checked_states,
)


class StateTable(Kind):
    """A compiled table, which the state kernel consults."""

    method = "states"
    needs_file = True
    state_names = ("empty",)

    def __init__(self, compiled: Compiled, offsets: tuple[Cell, ...]) -> None:
        self.meaning = self.compiled = compiled
        self.offsets, self.states = offsets, compiled.states
        self.births_from_nothing = compiled.next_state(lambda place: 0) != 0
        # A rule tree cannot say that it is hexagonal, but by what it ignores.
        used, hexagon = set(compiled.places) - {CENTER}, set(HEXAGONAL.offsets())
        self.hexagonal = hexagon in (used, set(offsets))

    @staticmethod
    def of(compiled: Compiled, offsets: tuple[Cell, ...]) -> Kind:
        """The kind that suits a table: with two states, circuits are much faster."""
        if compiled.states > 2:
            return StateTable(compiled, offsets)

        def lives(block: int) -> int:
            return compiled.next_state(lambda place: bool(block & truth_tables.block([place])))

        table = sum(lives(block) << block for block in range(512))
        return LifeLike(Definition.from_table(2, table))

    @staticmethod
    def from_plain(offsets: tuple[Cell, ...], *fields: Any) -> StateTable:
        """A list has its outcomes, as bytes, where a diagram has its sizes."""
        form = TransitionList if isinstance(fields[2], bytes) else Diagram
        return StateTable(form(*fields), offsets)

    def plain(self) -> tuple[Any, ...]:
        return "state table", self.offsets, *self.compiled

    def spelling(self, legend: Legend) -> str:
        """Its name in the characters that Golly allows, or else one made from its contents."""
        name = re.sub(r"[^\w+.-]+", "-", re.sub("['\u2019]", "", legend.name or "")).lstrip(".-")
        if name.lower().endswith(SUFFIXES):  # which would be taken for a path
            name = name.rpartition(".")[0]
        digest = crc32(self.compiled.entries, crc32(repr(self.compiled.places).encode()))
        return name or f"Table-{digest:08x}"

    def rule_file(self, legend: Legend) -> str:
        """The file that the rule came from, or else a tree."""
        heading = f"@RULE {self.spelling(legend)}"
        if legend.source:
            return f"{heading}\n{legend.source}"
        assert isinstance(self.compiled, Diagram)  # only a file gives a list
        lines = [heading, "@TREE", *tree.write(self.compiled, self.offsets)]
        if names := legend.state_names:
            lines += ["@NAMES", *(f"{state} {name}" for state, name in enumerate(names))]
        if colors := legend.colors:
            lines += ["@COLORS", *(f"{at} {r} {g} {b}" for at, (r, g, b) in enumerate(colors))]
        return "\n".join(lines) + "\n"

    def next_state(self, state: int, neighbors: Sequence[int]) -> int:
        states = {CENTER: state, **dict(zip(self.offsets, neighbors, strict=True))}
        return self.compiled.next_state(states.__getitem__)

    def compile(self, kernel: str, background: int, next_background: int) -> Stepper:
        table = self.compiled
        places = bytes(map(truth_tables.OFFSETS.index, table.places))  # C counts in reading order
        if isinstance(table, Diagram):
            return Stepper.from_diagram(kernel, self.states, places, table.entries)
        return Stepper.from_list(kernel, self.states, places, table.entries, table.outcomes)


MAX_CASES = 20_000_000
# To catch a function that uses chance, some cases are asked again, and a few cases many times.
_CASES_ASKED_AGAIN, _MOST_REPEATS = 20_000, 100

Transition = Callable[[int, tuple[int, ...]], int]

_NEIGHBORHOODS = {"moore": MOORE, "vonneumann": VON_NEUMANN, "hexagonal": HEXAGONAL}


def tabulate(function: Transition, states: int, neighborhood: str, by_counts: bool) -> Kind:
    """Calls the function for each case, and then checks that it keeps to its answers."""
    if not callable(function):
        raise ArgumentError(f"a rule's function must be callable, not {function!r}")
    around = _NEIGHBORHOODS.get("".join(filter(str.isalpha, str(neighborhood).lower())))
    if not around:
        choices = ", ".join(_NEIGHBORHOODS)
        raise ArgumentError(f"the neighborhood is one of {choices}, not {neighborhood!r}")
    offsets = around.offsets()
    case_count = _count_cases(checked_states(states), len(offsets), by_counts)
    builder, places = DiagramBuilder(states, len(offsets) + 1, len(offsets)), places_for(offsets)
    every_state, valid = range(states), frozenset(range(states))

    sample: dict[tuple[int, ...], list[int]] = {}
    # One more than a multiple of `states`, so that the sample has every state at every place.
    sampling = cycle(range(case_count // (_CASES_ASKED_AGAIN * states) * states + 1))

    def outcomes(neighbors: tuple[int, ...]) -> list[int]:
        given = [function(state, neighbors) for state in every_state]
        with suppress(TypeError):
            if valid.issuperset(node := list(map(operator.index, given))):
                if not next(sampling):
                    sample[neighbors] = node
                return node
        state = next(at for at in every_state if not _is_state(given[at], states))
        raise RuleError(
            f"the function gave {given[state]!r} for ({state}, {neighbors}), "
            f"but states go from 0 to {states - 1}"
        )

    if by_counts:
        root = _add_by_counts(builder, states, len(offsets), outcomes)
    else:
        in_reading_order = operator.itemgetter(*map(places.index, offsets))
        cases = map(in_reading_order, product(every_state, repeat=len(offsets)))
        numbers = builder.add(len(offsets), chain.from_iterable(map(outcomes, cases)))
        for depth in reversed(range(len(offsets))):
            numbers = builder.add(depth, numbers)
        root = numbers[0]
    _check_answers(function, sample, max(1, min(_CASES_ASKED_AGAIN // case_count, _MOST_REPEATS)))
    return StateTable.of(Diagram.of(builder, root, places), offsets)


def _check_answers(
    function: Transition, answers: dict[tuple[int, ...], list[int]], repeats: int
) -> None:
    """While the `random` module is seen in use it goes on asking, as the chance may be small."""
    for _ in range(_MOST_REPEATS):
        before = random.getstate()
        for neighbors, node in list(answers.items()) * repeats:
            for state, first in enumerate(node):
                if (second := function(state, neighbors)) != first:
                    raise RuleError(
                        f"the function gave both {first} and {second!r} for ({state}, {neighbors}),"
                        " but a rule has one answer for each case. For chance, paste random cells"
                        ' between steps: see "Noise" in the manual\'s recipes'
                    )
        if random.getstate() == before:
            return


def _add_by_counts(
    builder: DiagramBuilder,
    states: int,
    size: int,
    outcomes: Callable[[tuple[int, ...]], list[int]],
) -> int:
    """Each tally of the neighbours so far, an int with a byte for each state, has a node."""
    units = [1 << 8 * state for state in range(states)]
    below: dict[int, int] = {}
    for depth in reversed(range(size + 1)):
        tallies = list(map(sum, combinations_with_replacement(units, depth)))
        if depth == size:
            nodes = (outcomes(tuple(tally.to_bytes(states, "little"))) for tally in tallies)
        else:
            nodes = ([below[tally + unit] for unit in units] for tally in tallies)
        below = dict(zip(tallies, builder.add(depth, chain.from_iterable(nodes)), strict=True))
    return below[0]


def _is_state(value: Any, states: int) -> bool:
    try:
        return 0 <= operator.index(value) < states
    except TypeError:
        return False


def _count_cases(states: int, neighbors: int, by_counts: bool) -> int:
    """Refuses too many."""
    counted = states * comb(states + neighbors - 1, neighbors)
    cases = counted if by_counts else states ** (neighbors + 1)
    if cases <= MAX_CASES:
        return cases
    advice = "write it as a .rule file"
    if counted <= MAX_CASES:
        advice = f"if only the numbers in each state matter, counts=True needs {counted:,}"
    raise RuleError(
        f"{states} states on {neighbors} neighbours make {cases:,} cases, "
        f"and the limit is {MAX_CASES:,}: {advice}"
    )
