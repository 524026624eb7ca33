"""@TABLE sections: transitions with variables and symmetries."""

from __future__ import annotations

import re
from array import array
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cache
from itertools import chain, permutations, product
from math import prod
from operator import itemgetter

from pylife._core.stepper import DiagramBuilder
from pylife.errors import RuleError
from pylife.geometry import Cell
from pylife.rules.files import Section, number
from pylife.rules.kinds.diagram import CENTER, Compiled, Diagram, TransitionList, places_for
from pylife.rules.notation.definition import MAX_STATES
from pylife.rules.notation.truth_tables import COMPASS

MAX_TRANSITIONS = 1_000_000
SLICES = 5, 150  # of about 10 ms, for a quick try and a patient one
SHORT_LIST = 4096  # so many transitions step about as fast as a diagram that needs patience

# The neighbours in the order that transitions list them, and the symmetries besides the two that
# every neighbourhood has.
_NEIGHBORHOODS = {
    "vonNeumann": ("N E S W", "rotate4 rotate4reflect reflect_horizontal"),
    "Moore": (
        "N NE E SE S SW W NW",
        "rotate4 rotate8 rotate4reflect rotate8reflect reflect_horizontal",
    ),
    "hexagonal": ("N E SE S W NW", "rotate2 rotate3 rotate6 rotate6reflect"),
    "oneDimensional": ("W E", "reflect"),
}
_DESCRIPTORS = "n_states", "neighborhood", "symmetries"

Row = tuple[int, ...]  # the numbers of a transition's sets of states


def read(section: Section) -> tuple[Compiled, tuple[Cell, ...]]:
    """The table and the neighbourhood."""
    table = _Table()
    for line in section:
        if re.match(r"\w+\s*:", line):
            name, _, value = map(str.strip, line.partition(":"))
            table.describe(name.lower(), value)
        elif re.match(r"(?i)var\s", line):
            table.define(line[3:])
        else:
            table.add(line)
    table.check_described()
    return table.compile(), tuple(sorted(table.ring, key=lambda offset: offset[::-1]))


class _Table:
    """A table, while it is being read."""

    def __init__(self) -> None:
        self.states, self.symmetry = 0, ""
        self.ring: tuple[Cell, ...] = ()
        self._given: dict[str, str] = {}
        self._variables: dict[str, list[int]] = {}
        # Sets of states, as the bits of an int, are numbered; a single state's number is itself.
        self._set_numbers: dict[int, int] = {}
        self._sets_by_name: dict[str, int] = {}
        self._written: list[Row] = []  # with bound variables written out, but not yet symmetries
        self._room = MAX_TRANSITIONS

    def describe(self, name: str, value: str) -> None:
        if name not in _DESCRIPTORS:
            raise RuleError(f"{name[:30]!r} is not one of {', '.join(_DESCRIPTORS)}")
        if name == "n_states":
            self.states = number(value, name, 2, MAX_STATES)
            value = str(self.states)
        elif name == "neighborhood":
            value = _choice(value, list(_NEIGHBORHOODS), name)
        earlier, self._given[name] = self._given.get(name, value), value
        # As in Golly, the last symmetries hold for the whole table.
        if self._set_numbers and value != earlier and name != "symmetries":
            raise RuleError(f"{name} cannot change after the first variable or transition")
        if "neighborhood" in self._given and "symmetries" in self._given:
            points, others = _NEIGHBORHOODS[self._given["neighborhood"]]
            self.ring = tuple(COMPASS[point] for point in points.split())
            choices = ["none", *others.split(), "permute"]
            self.symmetry = _choice(self._given["symmetries"], choices, "symmetries")

    def check_described(self) -> None:
        if self._set_numbers:
            return
        if missing := [name for name in _DESCRIPTORS if name not in self._given]:
            raise RuleError(f"{missing[0]}: must come before the variables and transitions")
        self._sets_by_name = {str(state): self._number([state]) for state in range(self.states)}
        self._number(range(self.states))

    def define(self, text: str) -> None:
        self.check_described()
        name, *items = re.findall(r"[^\s={},]+", text) or [""]
        if "=" not in text or not items or name.isdigit():
            raise RuleError("a variable is defined like this: var a={0,1,2}")
        lists = [self._variables.get(item) or [self._state(item)] for item in dict.fromkeys(items)]
        self._spend(sum(map(len, lists)) // 16 + 1)
        self._variables[name] = list(dict.fromkeys(chain.from_iterable(lists)))
        self._sets_by_name[name] = self._number(self._variables[name])

    def add(self, line: str) -> None:
        self.check_described()
        items = self._split(line)
        # Of the variables that occur twice, the one that is first by name changes fastest.
        twice = {item for item in self._variables.keys() & items if items.count(item) > 1}
        bound = sorted(twice, reverse=True)
        if len(self._variables.get(items[-1], ())) > 1 and items[-1] not in bound:
            raise RuleError(f"the new state is the variable {items[-1]!r}, which no input binds")
        self._spend(prod(len(self._variables[name]) for name in bound))
        for values in product(*map(self._variables.__getitem__, bound)):
            fixed = dict(zip(bound, values, strict=True))
            self._written.append(tuple(fixed.get(item, self._sets_by_name[item]) for item in items))

    def compile(self) -> Compiled:
        """A diagram asks for the cell's own state last, as other rules' diagrams do, unless asking
        for it first, which keeps its states' cases apart, is much quicker. If neither way is done
        in time, the transitions stay a list."""
        *around, _ = usual = places_for(self.ring)
        sets, permute = list(self._set_numbers), self.symmetry == "permute"
        rows = self._rows(_sorted if permute else _turner(self.ring, self.symmetry))
        short = not permute and len(rows) <= SHORT_LIST * (len(usual) + 1)
        for slices, places in product(SLICES[:1] if short else SLICES, (usual, (CENTER, *around))):
            builder = DiagramBuilder(self.states, len(places), places.index(CENTER))
            if root := builder.add_transitions(rows, sets, permute, slices):
                return Diagram.of(builder, root, places)
        every_form = self._rows(_permuter()) if permute else rows
        return TransitionList.of(self.states, usual, every_form, sets)

    def _rows(self, forms_of: Callable[[Row], Collection[Row]]) -> array[int]:
        """Each form of each transition: its neighbours, the cell itself, and its new state."""
        rows = array("I")
        for forms in map(forms_of, self._written):
            self._spend(len(forms) - 1)
            rows.extend(chain.from_iterable(forms))
        return rows

    def _split(self, line: str) -> list[str]:
        items, needed = line.replace(",", " ").split(), len(self.ring) + 2
        if "," not in line and self.states <= 10 and len(items[0]) == needed:
            items = list(items[0])
        # Golly ignores what follows a transition, and some files have a remark there.
        if len(items) < needed or (items[needed:][:1] and items[needed] in self._sets_by_name):
            raise RuleError(f"a transition has {needed} states or variables, not {len(items)}")
        known = self._sets_by_name
        return [item if item in known else str(self._state(item)) for item in items[:needed]]

    def _number(self, states: Iterable[int]) -> int:
        bits = sum(1 << state for state in states)
        return self._set_numbers.setdefault(bits, len(self._set_numbers))

    def _spend(self, transitions: int) -> None:
        self._room -= transitions
        if self._room < 0:
            raise RuleError(f"it is too large: it stands for over {MAX_TRANSITIONS:,} transitions")

    def _state(self, text: str) -> int:
        if not text[0].isdigit():
            raise RuleError(f"{text[:30]!r} is neither a state nor a variable defined above")
        return number(text, "a state", 0, self.states - 1)


def _choice(value: str, choices: Sequence[str], what: str) -> str:
    for choice in choices:
        if choice.lower() == value.lower():
            return choice
    raise RuleError(f"{what} is one of {', '.join(choices)}, not {value[:30]!r}")


def _turner(ring: tuple[Cell, ...], symmetry: str) -> Callable[[Row], Collection[Row]]:
    """Gives a transition's distinct turns and mirrors, with its neighbours in a diagram's order."""
    listed = [ring.index(place) for place in places_for(ring)[:-1]]
    count, orders = len(ring), []
    turns = int(symmetry[6]) if symmetry.startswith("rotate") else 2 if symmetry == "reflect" else 1
    for start in range(0, count, count // turns):
        for way in (1, -1) if "reflect" in symmetry else (1,):
            neighbors = (1 + (start + way * at) % count for at in listed)
            orders.append(itemgetter(*neighbors, 0, -1))
    return lambda row: dict.fromkeys(order(row) for order in orders)


def _sorted(row: Row) -> list[Row]:
    """The one form from which a diagram is made, whatever the neighbours' order."""
    return [(*sorted(row[1:-1]), row[0], row[-1])]


def _permuter() -> Callable[[Row], list[Row]]:
    """Gives a transition with its neighbours in each distinct order."""

    @cache
    def orders(neighbors: tuple[int, ...]) -> list[Callable[[Row], Row]]:
        return [itemgetter(*order, -2, -1) for order in dict.fromkeys(permutations(neighbors))]

    def forms_of(row: Row) -> list[Row]:
        (form,) = _sorted(row)
        return [order(form) for order in orders(tuple(map(form.index, form[:-2])))]

    return forms_of
