"""WireWorld and Langton's ant, as Python functions. Their states are the ones that Golly uses."""

from functools import partial

import pylife
from pylife import NamedRule, Rule

EMPTY, HEAD, TAIL, WIRE = range(4)

WHITE, BLACK = range(2)
FIRST_ANT = 2
HEADINGS = "north", "east", "south", "west"
# The heading that brings an ant here from each neighbour, in reading order.
ARRIVALS = 2, 1, 3, 0


def wireworld(state: int, counts: tuple[int, ...]) -> int:
    """Electrons run along wire, where one or two heads make a new one."""
    if state == WIRE:
        return HEAD if counts[HEAD] in (1, 2) else WIRE
    return {EMPTY: EMPTY, HEAD: TAIL, TAIL: WIRE}[state]


def langtons_ant(state: int, neighbors: tuple[int, ...]) -> int:
    """An ant turns right on white and left on black, flips that colour, and steps forward."""
    color = state if state < FIRST_ANT else 1 - (state - FIRST_ANT) // 4
    arrived = None
    for neighbor, heading in zip(neighbors, ARRIVALS, strict=True):
        if neighbor - FIRST_ANT in ((heading - 1) % 4, 4 + (heading + 1) % 4):
            if arrived is not None:
                return color  # ants that meet destroy each other
            arrived = heading
    return color if arrived is None else FIRST_ANT + 4 * color + arrived


@pylife.hookimpl
def pylife_rules() -> list[NamedRule]:
    """Each is tabulated only when it is asked for."""
    circuits = partial(
        Rule.from_function,
        wireworld,
        states=4,
        counts=True,
        colors=[(48, 48, 48), (0, 128, 255), (255, 255, 255), (255, 128, 0)],
        state_names=["empty", "electron head", "electron tail", "wire"],
    )
    ants = [f"ant on {color}, heading {way}" for color in ("white", "black") for way in HEADINGS]
    ant = partial(
        Rule.from_function,
        langtons_ant,
        states=10,
        neighborhood="vonneumann",
        colors=[(255, 255, 255), (0, 0, 0), *[(255, 0, 0)] * len(ants)],
        state_names=["white", "black", *ants],
    )
    return [
        NamedRule("WireWorld", "Electrons run along wires, and make logic gates", circuits),
        NamedRule("Langtons-Ant", "An ant wanders, then builds a highway", ant),
    ]
