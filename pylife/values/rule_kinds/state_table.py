"""Rules in which any state of a neighbour may matter."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from pylife._core.stepper import Stepper
from pylife.values.geometry import Cell
from pylife.values.notation import tables
from pylife.values.notation.definition import Definition
from pylife.values.notation.neighborhood import HEXAGONAL
from pylife.values.rule_files import writing
from pylife.values.rule_kinds.base import Kind
from pylife.values.rule_kinds.diagram import CENTER, Compiled, Diagram, TransitionList
from pylife.values.rule_kinds.legend import Legend
from pylife.values.rule_kinds.life_like import Block


class StateTable(Kind):
    """A compiled table, which the state kernel consults."""

    method = "states"
    needs_file = True
    state_names = ("empty",)

    def __init__(self, compiled: Compiled, offsets: tuple[Cell, ...]) -> None:
        self.compiled, self._offsets, self.states = compiled, offsets, compiled.states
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
            return compiled.next_state(lambda place: bool(block & tables.block([place])))

        table = sum(lives(block) << block for block in range(512))
        return Block(Definition.from_table(2, table))

    @staticmethod
    def from_plain(offsets: tuple[Cell, ...], *fields: Any) -> StateTable:
        """A list has its outcomes, as bytes, where a diagram has its sizes."""
        form = TransitionList if isinstance(fields[2], bytes) else Diagram
        return StateTable(form(*fields), offsets)

    def plain(self) -> tuple[Any, ...]:
        return "state table", self._offsets, *self.compiled

    @cached_property
    def meaning(self) -> Compiled:
        return self.compiled

    def spelling(self, legend: Legend) -> str:
        return writing.file_name(self.compiled, legend)

    def rule_file(self, legend: Legend) -> str:
        return writing.file_text(self.compiled, self._offsets, legend)

    @cached_property
    def offsets(self) -> tuple[Cell, ...]:
        return self._offsets

    def next_state(self, state: int, neighbors: Sequence[int]) -> int:
        states = {CENTER: state, **dict(zip(self._offsets, neighbors, strict=True))}
        return self.compiled.next_state(states.__getitem__)

    def compile(self, kernel: str) -> Stepper:
        return self.compiled.compile(kernel)
