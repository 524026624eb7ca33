"""The cursor, the selection and the shape in hand: what pointer and keys mean, as orders."""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal

from pylife.app import shapes
from pylife.app.lab import Lab
from pylife.app.painting import Marks
from pylife.errors import ArgumentError
from pylife.values.geometry import Box, Cell
from pylife.values.pattern import Pattern
from pylife.values.topology import Infinite, Topology

Tool = Literal["draw", "select", "pan"]
Order = Callable[[Callable[[Lab], str | None]], None]

LONGEST_LINE = 4096  # cells; only a view that leaps away under the pointer asks for more


class Editor:
    """A stroke is shown as it is drawn and lands whole, so a running world cannot break it up."""

    def __init__(self, order: Order) -> None:
        self._order = order
        self.grid: Topology = Infinite()
        self.tool: Tool = "draw"
        self.cursor: Cell = 0, 0
        self.selection: Box | None = None
        self.shape: Pattern | None = None  # in hand, to be stamped
        self._anchor: Cell | None = None  # the fixed corner of a growing selection
        self._stroke: set[Cell] | None = None
        self._erasing = False

    @property
    def marks(self) -> Marks:
        if self._stroke is not None:
            return Marks(None, self.selection, self._drawn(), self._erasing)
        return Marks(self.cursor, self.selection, self.ghost)

    @property
    def ghost(self) -> Pattern | None:
        """The shape in hand, where a stamp would put it."""
        return shapes.held_at(self.shape, self.cursor, self.grid) if self.shape else None

    def use(self, tool: Tool) -> None:
        self.put_down()
        self.tool = tool

    def hold(self, shape: Pattern) -> None:
        self.put_down()
        self.shape = shape

    def put_down(self) -> None:
        """Lets go of the shape, the selection and any stroke."""
        self.shape = self.selection = self._anchor = self._stroke = None

    def move_to(self, cell: Cell) -> None:
        """Moves the cursor, drawing or selecting if that has begun."""
        if (
            self._stroke is not None
            and max(shapes.box_between(self.cursor, cell)[2:]) > LONGEST_LINE
        ):
            self.finish()
        if self._stroke is not None:
            self._stroke.update(shapes.line(self.cursor, cell))
        elif self._anchor:
            self.selection = shapes.clipped(shapes.box_between(self._anchor, cell), self.grid)
        self.cursor = cell

    def begin_stroke(self, erasing: bool) -> None:
        self.put_down()
        self._stroke, self._erasing = {self.cursor}, erasing

    def begin_selection(self) -> None:
        """Fixes a corner at the cursor, unless a selection is growing already."""
        if not self._anchor:
            self.put_down()
            self._anchor = self.cursor
            self.move_to(self.cursor)

    def select(self, box: Box | None) -> None:
        self.put_down()
        self.selection = box

    def finish(self) -> None:
        """Ends a selection, or lands a stroke."""
        if self._stroke is not None:
            drawn, erasing = self._drawn(), self._erasing
            if len(self._stroke) == 1:
                self.apply()
            elif drawn:
                self._order(lambda lab: lab.erase(drawn) if erasing else lab.stamp(drawn))
        self._anchor = self._stroke = None

    def apply(self) -> None:
        """Stamps the shape in hand, or else toggles the cell under the cursor."""
        ghost, cell = self.ghost, self.cursor
        if ghost:
            self._order(lambda lab: _stamp(lab, ghost))
        elif self.grid.contains(*cell):
            self._order(lambda lab: lab.toggle(cell))

    def selected(self) -> Box:
        if not self.selection:
            raise ArgumentError(
                "select some cells first: press s and drag, or shift and the arrows"
            )
        return self.selection

    def turn(self, turn: shapes.Turn) -> None:
        """Turns the shape in hand, or else the selection."""
        if self.shape:
            self.shape = shapes.turned(self.shape, turn)
        else:
            box = self.selected()
            target = shapes.turned_box(box, turn, self.grid)
            shapes.check_fits(target, self.grid)
            self.select(target)
            self._order(lambda lab: lab.turn(box, target, turn))

    def _drawn(self) -> Pattern:
        return shapes.on_grid(Pattern(self._stroke or ()), self.grid)


def _stamp(lab: Lab, shape: Pattern) -> str | None:
    lab.stamp(shape)
    if shape.rule and shape.rule != lab.world.rule:
        return f"That shape is meant for the rule {shape.rule.name or shape.rule}"
    return None
