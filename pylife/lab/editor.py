"""The cursor, the selection and the shape in hand, and the changes that they make to the cells."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from pylife import evolve
from pylife.errors import ArgumentError, LimitError, RuleError
from pylife.geometry import Box, Cell
from pylife.lab import shapes
from pylife.lab.document import Document
from pylife.lab.marks import Marks
from pylife.pattern import Pattern, moved_to
from pylife.soups import soup
from pylife.topology import Infinite, Topology, clipped

Tool = Literal["draw", "select", "pan"]
Order = Callable[[Callable[[Document], str | None]], None]

LONGEST_LINE = 4096  # cells; only a view that leaps away under the pointer asks for more


@dataclass
class _Move:
    """A selection on its way: where it was, where it was taken hold of, and what it held."""

    source: Box
    held_at: Cell
    cells: Pattern | None = None


class Editor:
    """A stroke is shown as it is drawn and lands whole, so a running world cannot break it up."""

    def __init__(self, order: Order) -> None:
        self._order = order
        self.grid: Topology = Infinite()
        self.tool: Tool = "draw"
        self.state = 1  # that drawing gives a cell
        self.cursor: Cell = 0, 0
        self.selection: Box | None = None
        self.shape: Pattern | None = None  # in hand, to be stamped
        self._anchor: Cell | None = None  # the fixed corner of a growing selection
        self._stroke: set[Cell] | None = None
        self._erasing = False
        self._move: _Move | None = None

    @property
    def is_moving_selection(self) -> bool:
        return self._move is not None

    @property
    def marks(self) -> Marks:
        if self._stroke is not None:
            return Marks(None, self.selection, self._drawn(), self._erasing)
        if self._move and self._move.cells and self.selection:
            (x, y, _, _), source = self.selection, self._move.source
            return Marks(None, self.selection, self._move.cells.shift(x - source.x, y - source.y))
        return Marks(self.cursor, self.selection, self.ghost)

    @property
    def ghost(self) -> Pattern | None:
        """The shape in hand, where a stamp would put it."""
        return shapes.held_at(self.shape, self.cursor, self.grid) if self.shape else None

    def hold(self, shape: Pattern) -> None:
        self.put_down()
        self.shape = shape

    def put_down(self) -> None:
        """Lets go of the shape, the selection and any stroke."""
        self.shape = self.selection = self._anchor = self._stroke = self._move = None

    def move_to(self, cell: Cell) -> None:
        """Moves the cursor, drawing or selecting if that has begun."""
        if self._stroke and max(shapes.box_between(self.cursor, cell)[2:]) > LONGEST_LINE:
            self.finish()
        if self._stroke is not None:
            self._stroke.update(shapes.line(self.cursor, cell))
        elif self._move:
            source, (x, y) = self._move.source, self._move.held_at
            target = source._replace(x=source.x + cell[0] - x, y=source.y + cell[1] - y)
            self.selection = shapes.nudged(target, self.grid)
        elif self._anchor:
            self.selection = clipped(shapes.box_between(self._anchor, cell), self.grid)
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

    def begin_move(self) -> None:
        """Takes hold of the selection at the cursor. Its cells move once it is let go."""
        move = _Move(self.selected(), self.cursor)
        self._anchor, self._move = None, move

        def lift(document: Document) -> None:
            move.cells = copy(document, move.source)

        self._order(lift)

    def select(self, box: Box | None) -> None:
        self.put_down()
        self.selection = box

    def finish(self) -> None:
        """Ends a selection, or lands a stroke or a moved selection."""
        if self._stroke is not None:
            drawn, erasing = self._drawn(), self._erasing
            if len(self._stroke) == 1:
                self.apply()
            elif drawn:
                self._order(lambda document: (erase if erasing else stamp)(document, drawn))
        elif self._move and self.selection:
            source, target = self._move.source, self.selection
            self._order(lambda document: move(document, source, target))
        self._anchor = self._stroke = self._move = None

    def apply(self) -> None:
        """Lands a moved selection, or stamps the shape in hand, or toggles the cursor's cell."""
        ghost, cell, state = self.ghost, self.cursor, self.state
        if self._move:
            self.finish()
        elif ghost:
            self._order(lambda document: stamp(document, ghost))
        elif self.grid.contains(*cell):
            self._order(lambda document: toggle(document, cell, state))

    def selected(self) -> Box:
        if not self.selection:
            raise ArgumentError(
                "select some cells first: press s and drag, or hold shift and press the arrows"
            )
        return self.selection

    def turn(self, turn: shapes.Turn) -> None:
        """Turns the shape in hand, or else the selection."""
        if self.shape:
            self.shape = shapes.turned(self.shape, turn)
        else:
            self.finish()
            box = self.selected()
            target = shapes.turned_box(box, turn, self.grid)
            self.grid.check_fits(target)
            self.select(target)
            self._order(lambda document: move(document, box, target, turn))

    def _drawn(self) -> Pattern:
        return shapes.on_grid(Pattern(dict.fromkeys(self._stroke or (), self.state)), self.grid)


LARGEST_SOUP = 1 << 28  # cells
LARGEST_PATCH_OF_SOUP = 2048  # cells a side


def toggle(document: Document, cell: Cell, state: int = 1) -> None:
    """Gives a cell that state or, if it has it already, kills it."""
    (erase if document.world[cell] == state else stamp)(document, Pattern({cell: state}))


def stamp(document: Document, shape: Pattern) -> str | None:
    """Adds cells. An empty world takes on the rule that they are meant for."""
    is_empty, rule = not document.cells, document.world.rule
    other = None if shape.rule in (rule, rule.base) else shape.rule
    if other and is_empty:
        document.draw_first(shape)
        return None
    document.draw(add=shape)
    return f"That shape is meant for the rule {other.name or other}" if other else None


def erase(document: Document, shape: Pattern) -> None:
    document.draw(remove=shape)


def copy(document: Document, box: Box) -> Pattern:
    """The cells of `box` with the world's rule, and nothing else of the world."""
    return Pattern(rule=document.world.rule) | document.cells.crop(box)


def cut(document: Document, box: Box) -> Pattern:
    part = copy(document, box)
    erase(document, part)
    return part


def move(document: Document, box: Box, target: Box, turn: shapes.Turn | None = None) -> None:
    """Takes the cells of `box` to `target`. If they are turned, so are their margins."""
    part = copy(document, box)
    if not (cells := part.bbox):
        return
    left, top = cells.x - box.x, cells.y - box.y
    right, bottom = box.right - cells.right, box.bottom - cells.bottom
    margins = {None: (left, top), "rotate": (bottom, left), "x": (right, top), "y": (left, bottom)}
    (dx, dy), turned = margins[turn], shapes.turned(part, turn) if turn else part
    document.draw(remove=part, add=moved_to(turned, target.x + dx, target.y + dy))


def clear_outside(document: Document, box: Box) -> None:
    document.draw(remove=document.cells - copy(document, box))


def fill(document: Document, box: Box) -> None:
    """Replaces the cells of `box` by random ones."""
    if box.width * box.height > LARGEST_SOUP:
        raise LimitError(f"{box.size} is too large to fill: the most is {LARGEST_SOUP:,} cells")
    patch = soup(box.width, box.height, document.density).shift(box.x, box.y)
    document.draw(remove=copy(document, box), add=patch)


def advance(document: Document, box: Box) -> Box:
    """Steps the cells of `box` as if they were alone. Returns a box that holds them now."""
    if document.world.rule.births_from_nothing:
        raise RuleError("with birth on 0 neighbours, no part of a world can be stepped alone")
    part = copy(document, box)
    stepped = evolve(part, topology=document.world.topology)
    document.draw(remove=part, add=stepped)
    return box.union(stepped.bbox or box)


def clear(document: Document) -> None:
    document.restart(Pattern(rule=document.world.rule, topology=document.world.topology))


def new_soup(document: Document, in_view: Box) -> None:
    """Random cells on the whole grid; if that is endless or vast, in the middle of the view."""
    rule, grid = document.world.rule, document.world.topology
    box = grid.box
    if not box or box.width * box.height > LARGEST_SOUP:
        width, height = (min(side * 2 // 3 + 1, LARGEST_PATCH_OF_SOUP) for side in in_view[2:])
        x, y = in_view.x + (in_view.width - width) // 2, in_view.y + (in_view.height - height) // 2
        box = clipped(shapes.nudged(Box(x, y, width, height), grid), grid)
        assert box
    cells = soup(box.width, box.height, document.density).shift(box.x, box.y)
    document.restart(cells.replace(rule=rule, topology=grid))
