"""What a front end is told, as it never reads the world: frames, and why cells will change."""

from dataclasses import dataclass
from itertools import compress, product, repeat
from typing import NamedTuple

from pylife.drawing.shading import Ages, ColorRaster, Densities
from pylife.engines.recurrence import Cycle
from pylife.geometry import Box, Cell, View, grown
from pylife.lab.document import Document
from pylife.lab.marks import palette_of
from pylife.lab.viewport import Follow, Follower, Viewport
from pylife.pattern import Pattern
from pylife.rules.rule import Rule
from pylife.topology import Bounded, Infinite, Topology
from pylife.world import World

WIDEST_RANGE = 16

# For each cell of a view, in reading order: its count, and whether it is alive now and next.
# Under a state table, where those would mean nothing, it has None and its two states instead.
Forecast = list[tuple[int | None, int, int]]

# By whether a cell is alive now and next: its sign and its fate.
_FATES = {(0, 0): ("", ""), (0, 1): ("+", "born"), (1, 0): ("×", "dies"), (1, 1): ("", "lives")}


def note_on(count: int | None, now: int, then: int) -> tuple[str, str]:
    """What is written on a cell, given its entries in a forecast, and the word for its fate."""
    if count is None:
        return f"→{then}" if then != now else "", ""
    sign, fate = _FATES[now, then]
    return f"{sign}{count}" if count or fate else "", fate


def forecast(world: World, view: View) -> Forecast | None:
    """Costs what the view costs, whatever the world. None for a rule of too wide a range."""
    rule, reach = world.rule, world.rule.range
    if reach > WIDEST_RANGE:
        return None
    area = grown(Box(view.x, view.y, view.width, view.height), reach)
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
        return list(zip(repeat(None), now, following))
    counts = _counts(states.translate(live_now), area.width, inner, rule)
    alive, alive_next = now.translate(live_now), following.translate(_liveness(copy))
    return list(zip(counts, alive, alive_next, strict=True))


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


POPULATIONS_KEPT = 128
MOST_PIXELS_AGED = 200_000  # before ages are asked for, so that they are ready then


class ViewSettings(NamedTuple):
    """How the user wants to look. `explain` shows only when zoomed in past 1:1."""

    viewport: Viewport
    follow: Follow = "leaving"
    by_age: bool = False
    explain: bool = True


@dataclass(frozen=True)
class BoardFrame:
    """The world at one moment, as `settings` asked. Following may have moved the viewport."""

    settings: ViewSettings
    viewport: Viewport
    picture: ColorRaster
    states: bytes | bytearray
    forecast: Forecast | None
    epoch: int
    population: int
    populations: tuple[int, ...]
    cycle: Cycle | None
    rule: Rule
    topology: Topology
    title: str
    has_comments: bool
    unsaved: bool
    goal: int | None  # the generation that a jump is heading for

    def state_at(self, cell: Cell) -> int:
        """The state of the pixel that shows a cell, or 0 if none does."""
        view = self.viewport.view
        x, y = cell[0] - view.x >> view.zoom, cell[1] - view.y >> view.zoom
        inside = 0 <= x < view.width and 0 <= y < view.height
        return self.states[y * view.width + x] if inside else 0


class FrameMaker:
    """Keeps what each frame needs from those before it."""

    def __init__(self) -> None:
        self._ages = Ages()
        self._settings: ViewSettings | None = None

    def frame(self, document: Document, settings: ViewSettings, goal: int | None) -> BoardFrame:
        world = document.world
        if settings is not self._settings:
            self._settings, self._follower = settings, Follower(settings.viewport, settings.follow)
        viewport = self._follower.viewport_for(world)
        epoch, population = world.epoch, world.population
        measured = Densities.of(world, viewport.view, viewport.style)
        picture = measured.colored(palette_of(world.rule))
        if settings.by_age or len(picture.pixels) <= MOST_PIXELS_AGED:
            by_age = self._ages.colored(picture, epoch)
        earlier = [entry for entry in document.populations.items() if entry[0] < epoch]
        document.populations = dict([*earlier, (epoch, population)][-POPULATIONS_KEPT:])
        return BoardFrame(
            settings,
            viewport,
            by_age if settings.by_age else picture,
            measured.states,
            forecast(world, viewport.view) if settings.explain and viewport.level < 0 else None,
            epoch,
            population,
            tuple(document.populations.values()),
            document.cycle,
            world.rule,
            world.topology,
            document.title,
            document.has_comments,
            document.has_unsaved,
            goal,
        )
