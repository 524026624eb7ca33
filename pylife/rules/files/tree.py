"""@TREE sections, which are decision diagrams already."""

from collections.abc import Iterator

from pylife._core.stepper import MAX_ENTRIES, DiagramBuilder
from pylife.errors import RuleError
from pylife.geometry import Cell
from pylife.rules.files import Section, number
from pylife.rules.kinds.diagram import Diagram, places_for
from pylife.rules.notation.definition import MAX_STATES, MOORE, VON_NEUMANN

_LIMITS = {"num_states": (2, MAX_STATES), "num_neighbors": (4, 8), "num_nodes": (1, MAX_ENTRIES)}


def read(section: Section) -> tuple[Diagram, tuple[Cell, ...]]:
    """The diagram and the neighbourhood."""
    lines, header = iter(section), dict[str, int]()
    while missing := [name for name in _LIMITS if name not in header]:
        name, _, value = map(str.strip, next(lines, "").partition("="))
        if name not in missing:
            raise RuleError(f"{missing[0]}= must come before the nodes")
        header[name] = number(value, name, *_LIMITS[name])
        if name == "num_neighbors" and header[name] not in (4, 8):
            raise RuleError(f"num_neighbors is 4 or 8, not {value}")
    states, neighbors, count = (header[name] for name in _LIMITS)
    offsets = (MOORE if neighbors == 8 else VON_NEUMANN).offsets()
    builder = DiagramBuilder(states, neighbors + 1, neighbors)
    # For each height, what the numbers that are written stand for.
    known: list[dict[str, int]] = [{str(state): state for state in range(states)}]
    known += [{} for _ in range(neighbors + 1)]
    written = -1
    for written, line in enumerate(lines):
        first, *entries = line.split()
        height = number(first, "a node's depth", 1, neighbors + 1)
        if len(entries) != states:
            raise RuleError(f"a node has its depth and {states} entries, not {len(entries)}")
        try:
            node = tuple(map(known[height - 1].__getitem__, entries))
        except KeyError as error:
            expected = f"an earlier node of depth {height - 1}" if height > 1 else "a state"
            raise RuleError(f"{error.args[0][:30]!r} is not {expected}") from None
        known[height][str(written)] = builder.add(neighbors + 1 - height, node)[0]
    if written + 1 != count:
        raise RuleError(f"num_nodes is {count}, but there are {written + 1}")
    if str(written) not in known[-1]:
        raise RuleError(f"the last node is the root, and must have depth {neighbors + 1}")
    return Diagram.of(builder, known[-1][str(written)], places_for(offsets)), offsets


def write(diagram: Diagram, offsets: tuple[Cell, ...]) -> Iterator[str]:
    """The section's lines."""
    upright = set(offsets) <= set(VON_NEUMANN.offsets())
    places = places_for((VON_NEUMANN if upright else MOORE).offsets())
    sizes, states = dict(zip(diagram.places, diagram.sizes, strict=True)), diagram.states
    lines: list[str] = []
    # The layer below starts at `written` among the lines, and at `end` among the diagram's nodes.
    end, written = sum(diagram.sizes), 0
    for height, place in enumerate(reversed(places), 1):
        if place in sizes:
            first, shift = end - sizes[place], written - end if lines else 0
            starts = range(first * states, end * states, states)
            nodes = [
                [entry + shift for entry in diagram.numbers[at : at + states]] for at in starts
            ]
            end = first
        else:
            nodes = [[below] * states for below in range(written, len(lines))]
        written = len(lines)
        lines += [" ".join(map(str, [height, *node])) for node in nodes]
    yield from (f"num_states={states}", f"num_neighbors={len(places) - 1}")
    yield from (f"num_nodes={len(lines)}", *lines)
