"""Compiling a list of transitions, of which the first that matches wins.

While the places are looked at one by one, the transitions that still match are the bits of an int.
Cases with the same bits share a node of the diagram.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import reduce
from operator import or_

from pylife.errors import RuleError
from pylife.values.geometry import Cell
from pylife.values.rule_kinds.diagram import Builder, Diagram

MAX_TRANSITIONS = 1_000_000
QUICK_WORK, MAX_WORK = 1_000_000, 30_000_000  # in steps of about a tenth of a microsecond
MAX_BYTES = 200 * 2**20
LONG_LIST = 4000  # of transitions, whose bits would be slow

Transition = tuple[int, ...]
"""For each of the diagram's places, the states that match, as the bits of an int."""
Rows = list[tuple[Transition, int]]
Moves = list[tuple[tuple[int, int], ...]]
"""For each state: masks of the bits that match it, each with how far down they then move."""


def to_diagram(states: int, places: Sequence[Cell], rows: Rows, permute: bool) -> Diagram:
    """`rows` pairs transitions with new states. With `permute`, neighbours match in any order.

    The cell itself is the last of `places`, as in other rules' diagrams, so that equal rules are
    found equal. Where that grows large it is asked first, which keeps its states' cases apart.
    """
    with suppress(RuleError):
        compiler = _Compiler(Builder(states, places), permute, QUICK_WORK)
        return compiler.builder.finish(compiler.compile(rows, 0))
    compiler = _Compiler(Builder(states, [places[-1], *places[:-1]]), permute, MAX_WORK)
    nodes = []
    for compiler.center, own in enumerate(compiler.deal(rows, -1)):  # noqa: B020
        nodes.append(compiler.compile([((0, *inputs[:-1]), new) for inputs, new in own], 1))
    return compiler.builder.finish(compiler.builder.add(0, tuple(nodes)))


class _Compiler:
    def __init__(self, builder: Builder, permute: bool, work: int) -> None:
        self.builder, self.states, self.last = builder, builder.states, len(builder.places) - 1
        self.center: int | None = None  # the cell's own state, if that is asked first
        self._permute, self._work_left, self._bytes_left = permute, work, MAX_BYTES

    def compile(self, rows: Rows, depth: int) -> int:
        """The node for the rows that have matched up to this depth."""
        self._spend(len(rows))
        if self._permute:
            return self._in_any_order(rows, depth)
        # A long list is better dealt out, unless that would copy much of it.
        spread = sum(inputs[depth].bit_count() for inputs, _ in rows)
        if len(rows) < LONG_LIST or depth == self.last or spread > 2 * len(rows):
            return self._in_order(rows, depth)
        nodes = [self.compile(part, depth + 1) for part in self.deal(rows, depth)]
        return self.builder.add(depth, tuple(nodes))

    def deal(self, rows: Rows, place: int) -> list[Rows]:
        """For each state, the rows that match it at a place."""
        self._spend(3 * sum(inputs[place].bit_count() for inputs, _ in rows))
        lists: list[Rows] = [[] for _ in range(self.states)]
        for row in rows:
            for state in _members(row[0][place]):
                lists[state].append(row)
        return lists

    def _in_order(self, rows: Rows, first_depth: int) -> int:
        """Bit i is row i."""
        moves: dict[int, Moves] = {}
        certain, anything = {self.last + 1: -1}, (1 << self.states) - 1
        for depth in reversed(range(first_depth, self.last + 1)):
            masks = self._by_state((at, inputs[depth]) for at, (inputs, _) in enumerate(rows))
            moves[depth] = [((mask, 0),) for mask in masks]
            free = (at for at, (inputs, _) in enumerate(rows) if inputs[depth] == anything)
            certain[depth] = certain[depth + 1] & _bits(free)
        return self._explore((1 << len(rows)) - 1, moves, certain, [new for _, new in rows])

    def _in_any_order(self, rows: Rows, first_depth: int) -> int:
        """A row has a bit for each choice of its neighbours' sets that is still to be matched."""
        results: list[int] = []
        starts, centers = [], []
        by_distance: dict[int, list[tuple[int, int]]] = defaultdict(list)
        for inputs, new in rows:
            first, size, digits = len(results), 1, []
            for states, times in Counter(inputs[first_depth:][: self.last]).items():
                digits.append((states, size, times + 1))
                size *= times + 1
            self._spend(30 + 8 * size * len(digits))
            for states, unit, base in digits:
                holding = (first + at for at in range(size) if at // unit % base)
                by_distance[unit] += [(bit, states) for bit in holding]
            results += [new] * size
            starts.append(first + size - 1)
            centers.append((first, inputs[-1]))
        masks = {distance: self._by_state(pairs) for distance, pairs in by_distance.items()}
        step = [
            tuple((each[state], distance) for distance, each in masks.items() if each[state])
            for state in range(self.states)
        ]
        moves = dict.fromkeys(range(first_depth, self.last + 1), step)
        if self.center is None:
            moves[self.last] = [((mask, 0),) for mask in self._by_state(centers)]
        return self._explore(_bits(starts), moves, {}, results)

    def _explore(
        self, start: int, moves: dict[int, Moves], certain: dict[int, int], results: list[int]
    ) -> int:
        """`certain` has, for a depth, the bits that match whatever is at the places from there."""
        plans = {}
        for depth, each in moves.items():
            distinct = {move: at for at, move in enumerate(dict.fromkeys(each))}
            plans[depth] = distinct, [distinct[move] for move in each], sum(map(len, distinct))
        unchanged = range(self.states) if self.center is None else [self.center] * self.states
        self._bytes_left = MAX_BYTES

        def follow(matching: int, depth: int) -> list[int]:
            (distinct, which, steps), size = plans[depth], matching.bit_length() // 8
            self._spend(20 + steps * (3 + size // 50) + self.states * (1 + size // 100), size + 120)
            if first := matching & certain.get(depth, 0):
                matching &= first ^ first - 1  # nothing after it can win
            found = [
                reduce(or_, [(matching & mask) >> by for mask, by in move], 0) for move in distinct
            ]
            if depth < self.last:
                return list(map(found.__getitem__, which))
            return [
                results[(hit & -hit).bit_length() - 1] if (hit := found[at]) else state
                for at, state in zip(which, unchanged, strict=True)
            ]

        return self.builder.explore(start, follow, min(moves))

    def _by_state(self, pairs: Iterable[tuple[int, int]]) -> list[int]:
        """For each state, the bits that are paired with a set that holds it."""
        by_set = defaultdict(list)
        for bit, states in pairs:
            by_set[states].append(bit)
        masks = [0] * self.states
        self._spend(4 * self.states)
        for states, bits in by_set.items():
            self._spend(3 * len(bits) + (states.bit_count() + 4) * (3 + bits[-1] // 1000))
            mask = _bits(bits)
            for state in _members(states):
                masks[state] |= mask
        return masks

    def _spend(self, work: int, memory: int = 0) -> None:
        self._work_left -= work
        self._bytes_left -= memory
        if self._work_left < 0 or self._bytes_left < 0:
            raise RuleError("it is too large: its transitions overlap in too many ways to compile")


def _bits(numbers: Iterable[int]) -> int:
    """The int with these bits, which are in order."""
    listed = list(numbers)
    data = bytearray(listed[-1] // 8 + 1 if listed else 0)
    for bit in listed:
        data[bit >> 3] |= 1 << (bit & 7)
    return int.from_bytes(data, "little")


def _members(states: int) -> Iterable[int]:
    while states:
        yield (states & -states).bit_length() - 1
        states &= states - 1
