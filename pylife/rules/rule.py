"""How a cell's next state follows from its neighbours."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, NoReturn

from pylife.errors import ArgumentError, LifeError, RuleError, whole_number
from pylife.geometry import Cell, as_cell
from pylife.old_pickles import public
from pylife.rules.files import SUFFIXES
from pylife.rules.kinds import Color, Kind, Legend, Symmetry
from pylife.rules.kinds.life_like import LifeLike
from pylife.rules.lookup import from_file, look_up
from pylife.rules.notation.definition import (
    MAX_CUSTOM_RANGE,
    MOORE,
    Definition,
    Neighborhood,
    Ranges,
    as_ranges,
    members,
)
from pylife.text import html_table, plain_text

if TYPE_CHECKING:
    from pathlib import Path


@public
class Rule:
    """An immutable rule, from a rule string, a name, a .rule file, or birth and survival counts.

    >>> Rule("HighLife") == Rule("23/36") == Rule(birth={3, 6}, survive={2, 3})
    True

    `neighborhood` lists the (dx, dy) that a cell counts, within range 7; repeats count again.
    With more than two `states`, a cell that does not survive decays through the others.
    Rules are equal when they mean the same, and then `str` spells them the same, except that a
    state table is spelled by its name.
    """

    kind: Kind  # what it does, which is how engines take it
    legend: Legend  # what it is called, and how it looks

    def __init__(
        self,
        rule: str | Rule | None = None,
        /,
        *,
        birth: Iterable[int] | None = None,
        survive: Iterable[int] | None = None,
        neighborhood: Iterable[Cell] | None = None,
        states: int = 2,
    ) -> None:
        has_counts = birth is not None or survive is not None
        if rule is None and has_counts:
            around = MOORE if neighborhood is None else _custom_neighborhood(neighborhood)
            sides = _count_ranges(birth, "birth"), _count_ranges(survive, "survive")
            definition = Definition.from_counts(whole_number(states, "states"), around, *sides)
            self._become(LifeLike(definition), Legend(from_offsets=neighborhood is not None))
        elif rule is None or has_counts or neighborhood is not None or states != 2:
            raise ArgumentError("a Rule takes either a rule string, or birth= and survive=")
        elif not isinstance(rule, Rule | str):
            raise ArgumentError(f"a rule is a string such as 'B3/S23' or a Rule, not {rule!r}")
        elif isinstance(rule, str) and not rule.lower().endswith(SUFFIXES):
            self._become(*look_up(rule))
        else:
            other = rule if isinstance(rule, Rule) else self.from_file(rule)
            self._become(other.kind, other.legend)

    @classmethod
    def from_file(cls, path: str | os.PathLike[str]) -> Rule:
        """The rule in one of Golly's .rule files, or in an old .table or .tree file."""
        return cls._of(*from_file(path))

    @classmethod
    def elementary(cls, number: int) -> Rule:
        """One of Wolfram's 256 rules, under which each row lives by itself.

        A cell's next state is bit 4·west + 2·itself + east of the number.
        """
        if whole_number(number, "an elementary rule's number") not in range(256):
            raise RuleError(f"an elementary rule has a number from 0 to 255, not {number}")
        cases = (4 * (block >> 3 & 1) + (block >> 3 & 2) + (block >> 5 & 1) for block in range(512))
        table = sum((int(number) >> case & 1) << block for block, case in enumerate(cases))
        return cls._of(LifeLike(Definition.from_table(2, table)), Legend(f"Elementary {number}"))

    @classmethod
    def from_function(
        cls,
        fn: Callable[[int, tuple[int, ...]], int],
        states: int,
        neighborhood: str = "moore",
        counts: bool = False,
        name: str | None = None,
        *,
        colors: Sequence[Color] | None = None,
        state_names: Sequence[str] = (),
    ) -> Rule:
        """The rule whose next state is `fn(state, neighbors)`, which must not depend on chance.

        `neighbors` holds the neighbours' states in reading order or, with `counts`, how many are in
        each state. The `neighborhood` is "moore", "vonneumann" or "hexagonal".
        """
        from pylife.rules.kinds.state_table import tabulate

        states = whole_number(states, "states")
        legend = checked_legend(states, name, colors, state_names)
        return cls._of(tabulate(fn, states, neighborhood, counts), legend)

    @classmethod
    def _of(cls, kind: Kind, legend: Legend) -> Rule:
        rule = cls.__new__(cls)
        rule._become(kind, legend)
        return rule

    def _become(self, kind: Kind, legend: Legend) -> None:
        self.__dict__.update(kind=kind, legend=legend)

    # Names and looks

    @cached_property
    def spelling(self) -> str | None:
        """What a file's header calls the rule, if it can."""
        return self.kind.spelling(self.legend)

    @property
    def notation(self) -> str | None:
        """The canonical rule string, or a table's name. None if made from offsets of no shape."""
        meaning = self.kind.meaning
        custom = isinstance(meaning, Definition) and meaning.neighborhood.kind == "custom"
        return None if custom and self.legend.from_offsets else self.spelling

    @property
    def name(self) -> str | None:
        """What the rule is known as, if anything."""
        from pylife.rules import names as rule_names

        if self.legend.name or self.kind.needs_file:
            return self.legend.name
        return rule_names.BY_SPELLING.get(self.spelling or "")

    @property
    def colors(self) -> tuple[Color, ...] | None:
        """The (red, green, blue) of every state, if the rule has colours of its own."""
        return self.legend.colors or self.kind.colors

    @cached_property
    def state_names(self) -> tuple[str, ...]:
        """What each state is called."""
        given = dict(enumerate(self.kind.state_names))
        given |= {state: name for state, name in enumerate(self.legend.state_names) if name}
        return tuple(given.get(state, f"state {state}") for state in range(self.states))

    @cached_property
    def rule_file(self) -> str | None:
        """For a state table, the text of a .rule file that defines it."""
        return self.kind.rule_file(self.legend)

    @property
    def found_by_name(self) -> bool:
        """Whether `str(rule)` alone finds the rule again, on this machine."""
        if not self.kind.needs_file or (self.legend.by_name and self.name == self.spelling):
            return True
        try:
            return look_up(str(self))[0] == self.kind
        except LifeError:
            return False

    # States and neighbours

    @property
    def states(self) -> int:
        """How many states a cell can have, dead included."""
        return self.kind.states

    @property
    def live_states(self) -> frozenset[int]:
        """The odd states under History and Super, and otherwise state 1."""
        return self.kind.live_states

    @cached_property
    def base(self) -> Rule:
        """The two-state rule under History or Super; any other rule is its own."""
        return self._of(self.kind.base, Legend()) if self.kind.base else self

    @property
    def decays(self) -> bool:
        """Whether the states above 1 are the steps of dying, as in Generations."""
        return self.states > 2 and isinstance(self.kind, LifeLike)

    @property
    def range(self) -> int:
        """How far away the farthest neighbour is, along either axis."""
        return self.kind.range

    @property
    def neighborhood(self) -> tuple[Cell, ...]:
        """The (dx, dy) of each neighbour, in reading order."""
        return self.kind.offsets

    @property
    def weights(self) -> tuple[int, ...] | None:
        """How much each of `neighborhood` counts, in a rule that has weights."""
        return self.kind.weights if isinstance(self.kind, LifeLike) else None

    @property
    def hexagonal(self) -> bool:
        """Whether the cells stand for hexagons, which have no NE or SW neighbour."""
        return self.kind.hexagonal

    @cached_property
    def symmetries(self) -> tuple[Symmetry, ...]:
        """Each (xx, xy, yx, yy) for which (x, y) -> (xx*x + xy*y, yx*x + yy*y) keeps the rule.

        The identity is first. A table of more than two states lists no other.
        """
        return self.kind.symmetries()

    # The transition

    @cached_property
    def birth(self) -> frozenset[int] | None:
        """The counts at which a dead cell is born; None if counts alone do not decide."""
        rule = self.kind.definition if isinstance(self.kind, LifeLike) else None
        return frozenset(members(rule.birth)) if rule and rule.irregular is None else None

    @cached_property
    def survive(self) -> frozenset[int] | None:
        """The counts at which a live cell survives; None if counts alone do not decide."""
        rule = self.kind.definition if isinstance(self.kind, LifeLike) else None
        return frozenset(members(rule.survive)) if rule and rule.irregular is None else None

    @property
    def table(self) -> int | None:
        """Where a 3x3 block's live cells decide: bit i says whether block i's centre lives next.

        Bit k of i is the cell at dx = k % 3 - 1, dy = k // 3 - 1.
        """
        return self.kind.table if isinstance(self.kind, LifeLike) else None

    @property
    def shape(self) -> str | None:
        """Where plain counts of range 1 decide: "moore", "von_neumann" or "hexagonal"."""
        return self.kind.shape if isinstance(self.kind, LifeLike) else None

    def next_state(self, state: int, neighbors: Sequence[int]) -> int:
        """A cell's next state, given the state of each entry of `neighborhood`."""
        return self.kind.next_state(state, neighbors)

    @property
    def births_from_nothing(self) -> bool:
        """Whether a cell is born with no live neighbours (B0)."""
        return self.kind.births_from_nothing

    @property
    def runs_on_plane(self) -> bool:
        """False for B0 with more than two states, which needs a finite grid."""
        return self.states == 2 or not self.births_from_nothing

    @property
    def flashes(self) -> bool:
        """Whether the plane's background is alive at every other generation."""
        return self.background(0) != self.background(1)

    def background(self, epoch: int) -> int:
        """The state of the plane's background. Cells are those that differ from it."""
        return self.kind.background(epoch)

    def __eq__(self, other: object) -> bool:
        return self.kind == other.kind if isinstance(other, Rule) else NotImplemented

    def __hash__(self) -> int:
        return hash(self.kind)

    def __str__(self) -> str:
        return self.spelling or repr(self)

    def _repr_html_(self) -> str:
        sides = {"Born with": self.birth, "Survives with": self.survive}
        rows = {"Rule": self, "Name": self.name, "States": self.states}
        rows["Neighbours"] = len(self.neighborhood)
        for label, counts in sides.items():
            rows[label] = None if counts is None else ", ".join(map(str, sorted(counts))) or "none"
        return html_table(rows.items())

    def __repr__(self) -> str:
        if self.kind.needs_file and not self.legend.by_name:
            return f"<Rule {self.spelling}, a table of {self.states} states>"
        if self.spelling:
            return f"Rule({self.spelling!r})"
        return (
            f"Rule(birth={sorted(self.birth or ())}, survive={sorted(self.survive or ())}, "
            f"neighborhood={list(self.neighborhood)}, states={self.states})"
        )

    def __getstate__(self) -> dict[str, Any]:
        """A name may not find the same rule where the pickle is opened."""
        return {"kind": self.kind.plain(), "legend": self.legend._replace(by_name=False)._asdict()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        from pylife.rules.kinds.marked import Marked
        from pylife.rules.kinds.state_table import StateTable

        if old := state.get("_definition"):  # from the first release
            states, (shape, reach, custom, *_), *rest = old
            around = Neighborhood.of(custom) if custom else (shape, reach)
            state = {"kind": ("life-like", states, around, *rest), "legend": {"from_offsets": True}}
        kinds: dict[str, Any] = {"life-like": LifeLike, "marked": Marked, "state table": StateTable}
        name, *fields = state["kind"]
        self._become(kinds[name].from_plain(*fields), Legend(**state["legend"]))

    def __setattr__(self, name: str, value: object = None) -> NoReturn:
        raise AttributeError("a Rule is immutable")

    __delattr__ = __setattr__


def find_rule(text: str, *, folder: Path | None = None, embedded: str | None = None) -> Rule:
    """The rule that a pattern's file names, which is never a path.

    `folder` is the file's own, and `embedded` is its text from "@RULE" on.
    """
    return Rule._of(*look_up(text, folder, embedded))


MAX_CUSTOM_OFFSETS = 4096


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
    return as_ranges(whole_number(count, f"a count in {what}") for count in items)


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
