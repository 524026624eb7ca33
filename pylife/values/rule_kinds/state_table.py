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
from pylife.values.rule_kinds.diagram import CENTER, Diagram
from pylife.values.rule_kinds.legend import Legend
from pylife.values.rule_kinds.life_like import Block


class StateTable(Kind):
    """A decision diagram, which the state kernel walks."""

    method = "states"
    needs_file = True
    state_names = ("empty",)

    def __init__(self, diagram: Diagram, offsets: tuple[Cell, ...]) -> None:
        self.diagram, self._offsets, self.states = diagram, offsets, diagram.states
        self.births_from_nothing = diagram.next_state(lambda place: 0) != 0
        # A rule tree cannot say that it is hexagonal, but by what it ignores.
        used, hexagon = set(diagram.places) - {CENTER}, set(HEXAGONAL.offsets())
        self.hexagonal = hexagon in (used, set(offsets))

    @staticmethod
    def of(diagram: Diagram, offsets: tuple[Cell, ...]) -> Kind:
        """The kind that suits a diagram: with two states, circuits are much faster."""
        if diagram.states > 2:
            return StateTable(diagram, offsets)

        def lives(block: int) -> int:
            return diagram.next_state(lambda place: bool(block & tables.block([place])))

        table = sum(lives(block) << block for block in range(512))
        return Block(Definition.from_table(2, table))

    @staticmethod
    def from_plain(offsets: tuple[Cell, ...], *diagram: Any) -> StateTable:
        return StateTable(Diagram(*diagram), offsets)

    def plain(self) -> tuple[Any, ...]:
        return "state table", self._offsets, *self.diagram

    @cached_property
    def meaning(self) -> Diagram:
        return self.diagram

    def spelling(self, legend: Legend) -> str:
        return writing.file_name(self.diagram, legend)

    def rule_file(self, legend: Legend) -> str:
        return writing.file_text(self.diagram, self._offsets, legend)

    @cached_property
    def offsets(self) -> tuple[Cell, ...]:
        return self._offsets

    def next_state(self, state: int, neighbors: Sequence[int]) -> int:
        states = {CENTER: state, **dict(zip(self._offsets, neighbors, strict=True))}
        return self.diagram.next_state(states.__getitem__)

    def compile(self, kernel: str) -> Stepper:
        places = bytes(3 * dy + dx + 4 for dx, dy in self.diagram.places)
        return Stepper.from_diagram(kernel, self.states, places, self.diagram.entries)
