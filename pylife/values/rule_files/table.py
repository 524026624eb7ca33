"""@TABLE sections: transitions with variables and symmetries."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import product
from math import prod

from pylife.errors import RuleError
from pylife.values.geometry import Cell
from pylife.values.notation.definition import MAX_STATES
from pylife.values.rule_files.lines import Section, number
from pylife.values.rule_files.transitions import MAX_TRANSITIONS, Transition, to_diagram
from pylife.values.rule_kinds.diagram import CENTER, Diagram, places_for

_N, _NE, _E, _SE, _S, _SW, _W, _NW = (
    (0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)
)  # fmt: skip
# The neighbours in the order that transitions list them, and the symmetries besides the two that
# every neighbourhood has.
_NEIGHBORHOODS = {
    "vonNeumann": ((_N, _E, _S, _W), "rotate4 rotate4reflect reflect_horizontal"),
    "Moore": (
        (_N, _NE, _E, _SE, _S, _SW, _W, _NW),
        "rotate4 rotate8 rotate4reflect rotate8reflect reflect_horizontal",
    ),
    "hexagonal": ((_N, _E, _SE, _S, _W, _NW), "rotate2 rotate3 rotate6 rotate6reflect"),
    "oneDimensional": ((_W, _E), "reflect"),
}
_DESCRIPTORS = "n_states", "neighborhood", "symmetries"


def read(section: Section) -> tuple[Diagram, tuple[Cell, ...]]:
    """The diagram and the neighbourhood."""
    table = _Table()
    for line in section:
        if ":" in line:
            name, _, value = map(str.strip, line.partition(":"))
            table.describe(name.lower(), value)
        elif re.match(r"(?i)var\s", line):
            table.define(line[3:])
        else:
            table.add(line)
    table.check_described()
    places, permute = places_for(table.ring), table.symmetry == "permute"
    offsets = tuple(sorted(table.ring, key=lambda offset: offset[::-1]))
    return to_diagram(table.states, places, list(table.transitions.items()), permute), offsets


class _Table:
    """A table, while it is being read. A set of states is an int with a bit for each."""

    def __init__(self) -> None:
        self.given: dict[str, str] = {}
        self.states, self.symmetry = 0, ""
        self.ring: tuple[Cell, ...] = ()
        self.transitions: dict[Transition, int] = {}
        self._values: dict[str, list[int]] = {}
        self._sets: dict[str, int] = {}
        self._orders: list[list[int]] = []
        self._room = MAX_TRANSITIONS

    def describe(self, name: str, value: str) -> None:
        if name not in _DESCRIPTORS:
            raise RuleError(f"{name[:30]!r} is not one of {', '.join(_DESCRIPTORS)}")
        if (
            self._sets
            and value != self.given[name]
            and (name != "symmetries" or "permute" in (value, self.symmetry))
        ):
            raise RuleError(f"{name} cannot change after the first variable or transition")
        self.given[name] = value
        if name == "n_states":
            self.states = number(value, name, 2, MAX_STATES)
        elif name == "neighborhood":
            self.given[name] = _choice(value, list(_NEIGHBORHOODS), name)
        if "neighborhood" in self.given and "symmetries" in self.given:
            self.ring, others = _NEIGHBORHOODS[self.given["neighborhood"]]
            choices = ["none", *others.split(), "permute"]
            self.symmetry = _choice(self.given["symmetries"], choices, "symmetries")
            listed = [CENTER, *self.ring]
            self._orders = [
                [[0, *order][listed.index(place)] for place in places_for(self.ring)]
                for order in _arrangements(len(self.ring), self.symmetry)
            ]

    def check_described(self) -> None:
        if self._sets:
            return
        if missing := [name for name in _DESCRIPTORS if name not in self.given]:
            raise RuleError(f"{missing[0]}: must come before the variables and transitions")
        self._sets = {str(state): 1 << state for state in range(self.states)}

    def define(self, text: str) -> None:
        self.check_described()
        name, *items = re.findall(r"[^\s={},]+", text) or [""]
        if "=" not in text or not items or name.isdigit():
            raise RuleError("a variable is defined like this: var a={0,1,2}")
        listed = [
            value
            for item in dict.fromkeys(items)
            for value in self._values.get(item) or [self._state(item)]
        ]
        self._values[name] = list(dict.fromkeys(listed))
        self._sets[name] = sum(1 << value for value in self._values[name])

    def add(self, line: str) -> None:
        self.check_described()
        items, needed = re.findall(r"[^\s,]+", line), len(self.ring) + 2
        if "," not in line and self.states <= 10 and len(items[0]) == needed:
            items = list(items[0])
        if len(items) < needed or (
            len(items) > needed and line.count(",") >= needed and not line.endswith(",")
        ):
            raise RuleError(f"a transition has {needed} states or variables, not {len(items)}")
        *inputs, output = items = [
            item if item in self._sets else str(self._state(item)) for item in items[:needed]
        ]
        bound = sorted(
            {item for item in items if item in self._values and items.count(item) > 1}, reverse=True
        )
        if output in self._values and output not in bound:
            raise RuleError(
                f"the new state is the variable {output!r}, which is not among the inputs"
            )
        self._room -= prod(len(self._values[name]) for name in bound) * len(self._orders)
        if self._room < 0:
            raise RuleError(f"it is too large: it stands for over {MAX_TRANSITIONS:,} transitions")
        for values in product(*map(self._values.__getitem__, bound)):
            fixed = dict(zip(bound, values, strict=True))
            sets = [1 << fixed[item] if item in fixed else self._sets[item] for item in inputs]
            result = fixed[output] if output in fixed else int(output)
            for order in self._orders:
                self.transitions.setdefault(tuple(map(sets.__getitem__, order)), result)

    def _state(self, text: str) -> int:
        if not text.isdigit():
            raise RuleError(f"{text[:30]!r} is neither a state nor a variable defined above")
        return number(text, "a state", 0, self.states - 1)


def _choice(value: str, choices: Sequence[str], what: str) -> str:
    for choice in choices:
        if choice.lower() == value.lower():
            return choice
    raise RuleError(f"{what} is one of {', '.join(choices)}, not {value[:30]!r}")


def _arrangements(count: int, symmetry: str) -> Iterator[list[int]]:
    """Each order that the neighbours may be in, numbering them from 1."""
    turns = int(symmetry[6]) if symmetry.startswith("rotate") else 2 if symmetry == "reflect" else 1
    for start in range(0, count, count // turns):
        for way in (1, -1) if "reflect" in symmetry else (1,):
            yield [1 + (start + way * at) % count for at in range(count)]
