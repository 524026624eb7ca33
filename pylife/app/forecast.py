"""Why the next generation is what it is: each cell's live neighbours, and its next state."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import compress, product
from typing import NamedTuple

from pylife.values.geometry import Box
from pylife.values.pattern import Pattern
from pylife.values.rule import Rule
from pylife.values.topology import Bounded, Infinite
from pylife.values.view import View
from pylife.world import World

WIDEST_RANGE = 16


class Forecast(NamedTuple):
    """An entry for each cell of a view, in reading order.

    `now` and `next` say whether it is alive. Under a state table, where that and counts would mean
    nothing, they are its states and `counts` is None.
    """

    counts: Sequence[int] | None
    now: bytes
    next: bytes


def forecast(world: World, view: View) -> Forecast | None:
    """Costs what the view costs, whatever the world. None for a rule of too wide a range."""
    rule, reach = world.rule, world.rule.range
    if reach > WIDEST_RANGE:
        return None
    area = Box(view.x - reach, view.y - reach, view.width + 2 * reach, view.height + 2 * reach)
    states = _unrolled(world, area)
    lit = compress(range(len(states)), states)
    patch = Pattern({(at % area.width, at // area.width): states[at] for at in lit})
    grid = Bounded(area.width, area.height) if world.topology.box else Infinite()
    copy = World(patch.replace(epoch=world.epoch), rule, grid, threads=1)
    inner = View(reach, reach, view.width, view.height)
    now, live_now = bytes(copy.raster(inner).pixels), _liveness(copy)
    copy.step()
    following = bytes(copy.raster(inner).pixels)
    if rule.base.states > 2 and not rule.decays:
        return Forecast(None, now, following)
    counts = _counts(states.translate(live_now), area.width, inner, rule)
    return Forecast(counts, now.translate(live_now), following.translate(_liveness(copy)))


def _counts(live: bytes, width: int, inner: View, rule: Rule) -> list[int]:
    """For each cell of `inner`, in an area that wide: its live neighbours, by their weights."""
    counts: list[int] = []
    for y in range(inner.y, inner.y + inner.height):
        starts = ((y + dy) * width + inner.x + dx for dx, dy in rule.neighborhood)
        neighbors = zip(*(live[start : start + inner.width] for start in starts), strict=True)
        if weights := rule.weights:
            counts += [sum(compress(weights, each)) for each in neighbors]
        else:
            counts += map(sum, neighbors)
    return counts


def _liveness(world: World) -> bytes:
    """A `translate` table to 1 for a live state. Cells are those unlike the background."""
    live = world.rule.live_states
    return bytes((state in live) != bool(world.background) for state in range(256))


def _unrolled(world: World, area: Box) -> bytes:
    """The states in `area`, with what lies across each of the grid's edges filled in."""
    states, grid = world.raster(View(*area)).pixels, world.topology
    if not grid.fits(area):
        places = product(range(area.y, area.bottom), range(area.x, area.right))
        for at, (y, x) in enumerate(places):
            if not grid.contains(x, y):
                states[at] = world[x, y]
    return bytes(states)
