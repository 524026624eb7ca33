"""Compiling a list of transitions, of which the first that matches wins.

While the neighbours are looked at one by one, the transitions that still match are the bits of an
int. Cases with the same bits share a node of the diagram.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import reduce
from operator import or_

from pylife.errors import RuleError
from pylife.values.geometry import Cell
from pylife.values.rule_kinds.diagram import Builder, Diagram

MAX_TRANSITIONS = 1_000_000
MAX_WORK = 20_000_000  # in steps of about a tenth of a microsecond
MAX_BYTES = 200 * 2**20
LONG_LIST = 4000  # of transitions, whose bits would be slow

Transition = tuple[int, ...]
"""For each of the diagram's places, the states that match, as the bits of an int."""
Rows = list[tuple[Transition, int]]
Moves = list[list[tuple[int, int]]]
"""For each state: masks of the bits that match it, each with how far down they then move."""


def to_diagram(states: int, places: Sequence[Cell], rows: Rows, permute: bool) -> Diagram:
    """`rows` pairs transitions with new states. With `permute`, neighbours match in any order."""
    compiler = _Compiler(Builder(states, places))
    return compiler.builder.finish(compiler.permuted(rows) if permute else compiler.split(rows, 0))


class _Compiler:
    def __init__(self, builder: Builder) -> None:
        self.builder, self.states, self.last = builder, builder.states, len(builder.places) - 1
        self._work = self._bytes = 0

    def split(self, rows: Rows, depth: int) -> int:
        """Deals a long list out by the state at one place, if few rows match several."""
        spread = sum(inputs[depth].bit_count() for inputs, _ in rows)
        if len(rows) < LONG_LIST or depth == self.last or spread > 2 * len(rows):
            return self.in_order(rows, depth)
        self._spend(2 * spread, 0)
        lists: list[Rows] = [[] for _ in range(self.states)]
        for row in rows:
            for state in _members(row[0][depth]):
                lists[state].append(row)
        return self.builder.add(depth, tuple(self.split(part, depth + 1) for part in lists))

    def in_order(self, rows: Rows, first_depth: int) -> int:
        """Bit i is row i."""
        moves: dict[int, Moves] = {}
        certain, anything = {self.last + 1: -1}, (1 << self.states) - 1
        for depth in reversed(range(first_depth, self.last + 1)):
            masks = self._by_state((at, inputs[depth]) for at, (inputs, _) in enumerate(rows))
            moves[depth] = [[(mask, 0)] for mask in masks]
            free = (at for at, (inputs, _) in enumerate(rows) if inputs[depth] == anything)
            certain[depth] = certain[depth + 1] & _bits(free)
        results = [result for _, result in rows]
        return self._explore((1 << len(rows)) - 1, moves, certain, results, first_depth)

    def permuted(self, rows: Rows) -> int:
        """A row has a bit for each choice of its sets that is still to be matched."""
        results: list[int] = []
        starts, centers = [], []
        by_distance: dict[int, list[tuple[int, int]]] = defaultdict(list)
        for (*inputs, center), result in rows:
            first, size, digits = len(results), 1, []
            for states, times in Counter(inputs).items():
                digits.append((states, size, times + 1))
                size *= times + 1
            self._spend(2 * size * len(digits), 60 * size * len(digits))
            for states, unit, base in digits:
                by_distance[unit] += [
                    (first + at, states) for at in range(size) if at // unit % base
                ]
            results += [result] * size
            starts.append(first + size - 1)
            centers.append((first, center))
        masks = {distance: self._by_state(pairs) for distance, pairs in by_distance.items()}
        step = [
            [(masks[by][state], by) for by in masks if masks[by][state]]
            for state in range(self.states)
        ]
        moves = dict.fromkeys(range(self.last), step)
        moves[self.last] = [[(mask, 0)] for mask in self._by_state(centers)]
        return self._explore(_bits(starts), moves, {}, results, 0)

    def _explore(
        self,
        start: int,
        moves: dict[int, Moves],
        certain: dict[int, int],
        results: list[int],
        first_depth: int,
    ) -> int:
        """`certain` has, for a depth, the bits that match whatever is at the places from there."""
        distinct = {depth: {tuple(move): 0 for move in each} for depth, each in moves.items()}
        which = {
            depth: [list(distinct[depth]).index(tuple(move)) for move in each]
            for depth, each in moves.items()
        }
        steps = {depth: sum(map(len, each)) for depth, each in distinct.items()}
        bytes_before = self._bytes

        def follow(matching: int, depth: int) -> list[int]:
            size = matching.bit_length() // 8
            self._spend(
                steps[depth] * (3 + size // 50) + self.states * (1 + size // 100) + 20, size + 120
            )
            if depth == self.last:
                hits = (matching & mask for ((mask, _),) in moves[depth])
                return [
                    results[(hit & -hit).bit_length() - 1] if hit else state
                    for state, hit in enumerate(hits)
                ]
            if first := matching & certain.get(depth, 0):
                matching &= first ^ first - 1  # nothing after it can win
            found = [
                reduce(or_, [(matching & mask) >> by for mask, by in move], 0)
                for move in distinct[depth]
            ]
            return list(map(found.__getitem__, which[depth]))

        root = self.builder.explore(start, follow, first_depth)
        self._bytes = bytes_before
        return root

    def _by_state(self, pairs: Iterable[tuple[int, int]]) -> list[int]:
        """For each state, the bits that are paired with a set that holds it."""
        by_set = defaultdict(list)
        for bit, states in pairs:
            by_set[states].append(bit)
        masks = [0] * self.states
        self._spend(self.states, 0)
        for states, bits in by_set.items():
            self._spend(3 * len(bits) + (states.bit_count() + 4) * (3 + bits[-1] // 1000), 0)
            mask = _bits(bits)
            for state in _members(states):
                masks[state] |= mask
        return masks

    def _spend(self, work: int, memory: int) -> None:
        self._work += work
        self._bytes += memory
        if self._work > MAX_WORK or self._bytes > MAX_BYTES:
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
