"""Choosing a generation, and a grid."""

from __future__ import annotations

from textual import on
from textual.app import ComposeResult
from textual.widgets import Input, Static

from pylife.app.widgets.controls import LIST_KEYS, Choices
from pylife.app.widgets.dialogs import Dialog
from pylife.text import brief_number
from pylife.values.settings_text import GRIDS_BY_NAME, parse_count, parse_size
from pylife.values.topology import Infinite, Topology


class JumpDialog(Dialog[int]):
    def __init__(self, epoch: int) -> None:
        super().__init__("Jump to a generation", ok="Jump")
        self._epoch = epoch

    def body(self) -> ComposeResult:
        now = brief_number(self._epoch)
        yield Static(f"Such as 5000, 1e9 or 2^40; or +100 or -100 from {now}")
        yield Input(compact=True)

    def answer(self, button: str) -> int:
        text = self.query_one(Input).value.strip()
        if text[:1] == "+":
            return self._epoch + parse_count(text[1:])
        if text[:1] == "-":
            return max(self._epoch - parse_count(text[1:]), 0)
        return parse_count(text)


class WorldDialog(Dialog[Topology]):
    KINDS = (
        ("infinite", "Infinite plane  no edges"),
        ("torus", "Torus           opposite edges are joined"),
        ("bounded", "Bounded         all outside is dead"),
        ("klein", "Klein bottle    one pair of edges joins with a twist"),
        ("cross-surface", "Cross-surface   both pairs join with a twist"),
        ("sphere", "Sphere          a square whose adjacent edges join"),
    )
    AUTO_FOCUS = "Input"
    BINDINGS = LIST_KEYS

    def __init__(self, grid: Topology, in_view: tuple[int, int]) -> None:
        super().__init__("World", ok="Apply")
        self._grid = grid
        sides = in_view if isinstance(grid, Infinite) else (grid.width, grid.height)
        self._sides = "x".join(str(side or "inf") for side in sides)

    def body(self) -> ComposeResult:
        kinds = Choices(*(label for _, label in self.KINDS), id="choices", compact=True)
        makers = [GRIDS_BY_NAME.get(name, Infinite) for name, _ in self.KINDS]
        kinds.highlighted = makers.index(type(self._grid))
        yield kinds
        yield Static("Size, such as 200x100, or infx40 for an endless strip", classes="spaced")
        yield Input(self._sides, compact=True)

    @on(Input.Changed)
    def _size_implies_grid(self, event: Input.Changed) -> None:
        kinds = self.query_one(Choices)
        if event.value != self._sides and not kinds.highlighted:
            kinds.highlighted = 1

    def answer(self, button: str) -> Topology:
        name, _ = self.KINDS[self.query_one(Choices).highlighted or 0]
        if name == "infinite":
            return Infinite()
        grid = GRIDS_BY_NAME[name](*parse_size(self.query_one(Input).value))
        # The same kind and size keeps any shift or twist that a file gave it.
        return self._grid if str(grid) == str(self._grid) else grid
