"""The changes that a user can make to a document's cells."""

from __future__ import annotations

from pylife import evolve
from pylife.app import shapes
from pylife.app.document import Document
from pylife.errors import LimitError, RuleError
from pylife.values.geometry import Box, Cell
from pylife.values.pattern import Pattern
from pylife.values.soup import soup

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


def turn(document: Document, box: Box, target: Box, how: shapes.Turn) -> None:
    """Rotates or flips the cells of `box` into `target`."""
    part = copy(document, box)
    document.draw(remove=part, add=shapes.turned_within(part, box, target, how))


def move(document: Document, box: Box, target: Box) -> None:
    part = copy(document, box)
    document.draw(remove=part, add=part.shift(target.x - box.x, target.y - box.y))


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
        box = shapes.clipped(shapes.nudged(Box(x, y, width, height), grid), grid)
        assert box
    cells = soup(box.width, box.height, document.density).shift(box.x, box.y)
    document.restart(cells.replace(rule=rule, topology=grid))
