"""History and Super: a two-state rule whose cells carry marks. Odd states are alive."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

from pylife._core.stepper import Stepper
from pylife.errors import RuleError
from pylife.rules.kinds import Kind, Legend, Symmetry, moved
from pylife.rules.kinds.life_like import LifeLike
from pylife.rules.notation import birth_survival, map_string, truth_tables
from pylife.rules.notation.definition import BY_SUFFIX, HEXAGONAL, MOORE, Definition, Neighborhood

STATES = {"History": 7, "Super": 26}
WALL = 6

_LEGEND = (
    ("dead", 0x000000),
    ("alive", 0x00E000),
    ("once alive", 0x002896),
    ("marked, alive", 0xD8FFD8),
    ("marked, dead", 0xE00000),
    ("alive from the start", 0xFFF000),
    ("wall", 0x646464),
    ("trail remover, alive", 0xFF69B4),
    ("trail remover, dead", 0x8020A0),
    ("alive, trail 2", 0x5AC8FA),
    ("trail 2", 0x3C5A82),
    ("alive, trail 3", 0x40E0D0),
    ("trail 3", 0x146E6E),
    ("alive, no trail 1", 0xFFFFFF),
    ("vanishing label", 0xFF6347),
    ("alive, no trail 2", 0xFA8072),
    ("removable label", 0xD27882),
    ("alive, no trail 3", 0xFFA500),
    ("cycling label 1", 0xF5DEB3),
    ("alive, no trail 4", 0x00FFFF),
    ("cycling label 2", 0xC0C0C0),
    ("alive, no trail 5", 0xADFF2F),
    ("cycling label 3", 0xFFB6C1),
    ("alive, no trail 6", 0x00FF7F),
    ("hidden label", 0x101010),
    ("alive, no trail 7", 0xFF0080),
)
_AFTER_DEATH = {1: 2, 3: 4, 5: 4, 7: 8, 9: 10, 11: 12}
_NEXT_LABEL = {18: 22, 20: 18, 22: 20}
_NO_TRAIL = {7, *range(13, 26, 2)}


class Marked(Kind):
    """`around` is where walls and marks are felt, which the base's spelling decides."""

    method = "states"
    base: LifeLike

    def __init__(self, suffix: str, table: int, around: Neighborhood) -> None:
        self.suffix, self.table, self.around = suffix, table, around
        self.base = LifeLike(Definition.from_table(2, table))
        self.meaning, self.offsets = self.plain(), around.offsets()
        self.states, self.hexagonal = STATES[suffix], around == HEXAGONAL
        self.live_states = frozenset(range(1, self.states, 2))
        self.state_names, colors = zip(*_LEGEND[: self.states], strict=True)
        self.colors = tuple((rgb >> 16, rgb >> 8 & 255, rgb & 255) for rgb in colors)

    @staticmethod
    def of(suffix: str, base: Kind, spelled: str) -> Marked:
        """Checks the base rule, which was given as `spelled`."""
        if not isinstance(base, LifeLike) or base.table is None or base.states > 2:
            raise RuleError(f"only a rule of two states and range 1 can take {suffix}")
        around = base.definition.neighborhood
        if spelled[:3].upper() == "MAP":
            definition, around = map_string.parse(spelled, marked=True)
            base = LifeLike(definition)
        elif around not in BY_SUFFIX.values() or not re.search("(?i)[vh]$|,N", spelled):
            around = MOORE
        if (background := base.background(0)) != base.background(1):
            raise RuleError(f"a rule whose background flashes (B0 without S8) cannot take {suffix}")
        table = truth_tables.relative(base.definition.table(), background, background)
        return Marked(suffix, table, around)

    @staticmethod
    def from_plain(suffix: str, table: int, shape: str) -> Marked:
        return Marked(suffix, table, Neighborhood(shape))

    def plain(self) -> tuple[Any, ...]:
        return "marked", self.suffix, self.table, self.around.kind

    def spelling(self, legend: Legend) -> str:
        as_table = Definition(2, self.around, irregular=self.table)
        counted = Definition.totalistic(2, self.around, self.table)
        text = (
            birth_survival.spell(counted or as_table) if counted or self.around == MOORE else None
        )
        text = "Life" if text == "B3/S23" else text or map_string.spell(as_table, marked=True)
        return text + self.suffix

    def is_kept_by(self, symmetry: Symmetry) -> bool:
        felt = set(self.offsets)
        return {moved(at, symmetry) for at in felt} == felt and self.base.is_kept_by(symmetry)

    def next_state(self, state: int, neighbors: Sequence[int]) -> int:
        pairs = [((0, 0), state), *zip(self.offsets, neighbors, strict=True)]
        lives = self.table >> truth_tables.block(at for at, seen in pairs if seen % 2) & 1
        parents = {seen for seen in neighbors if seen % 2}
        if WALL in neighbors and (state in (7, 8) or state > 12):
            return 0
        if state % 2:
            return state if lives and WALL not in neighbors else _AFTER_DEATH.get(state, 0)
        if lives:
            return {4: 3, WALL: WALL, 8: 7}.get(state) or _newborn(parents)
        if state == 16 and (parents or 14 in neighbors):
            return 14
        if state == 24 and (parents or 14 in neighbors or 18 in neighbors):
            return 18
        if _NEXT_LABEL.get(state) in neighbors:
            return _NEXT_LABEL[state]
        return 0 if state == 14 else state

    def compile(self, kernel: str, background: int, next_background: int) -> Stepper:
        return self.base.compile(kernel, 0, 0).with_marks(self.states, self.around.kind, self.table)


def _newborn(parents: set[int]) -> int:
    """Marked parents give way to some others; parents that disagree give a plain cell."""
    if len(parents) == 2 and 3 in parents and max(parents) >= 13:
        parents = parents - {3}
    elif parents in ({7, 9}, {7, 11}):
        parents = parents - {7}
    if len(parents) == 1 and min(parents) > 7:
        return min(parents)
    return 13 if parents <= _NO_TRAIL else 1
