"""Which cells a picture should hold: all but the ships that have left the rest behind."""

from contextlib import suppress
from functools import lru_cache
from itertools import product
from sys import getsizeof
from typing import Any

from pylife.drawable import Drawable
from pylife.errors import LifeError
from pylife.geometry import Box, Cell, grown
from pylife.pattern import Pattern, union
from pylife.rules.rule import Rule
from pylife.topology import Infinite
from pylife.world import World

Motion = tuple[int, int, int]  # a ship's period, dx and dy

LARGEST_SHIP = 24  # cells a side
LONGEST_PERIOD = 48
MOST_MOTIONS = 16
LARGEST_PATTERN_BYTES = 4 << 20  # a larger one would take longer to frame than to draw
_LEAST_GENERATIONS_KEPT = 8
_SMALLEST_FRAMED = 24  # cells a side; less is large on any screen
_GAPS = 0, 2  # a glider in a close stream needs the first, and a ship in pieces the second
_OUTWARD = (-1, 0), (1, 0), (0, -1), (0, 1)


def snapshot(cells: Any) -> Pattern:
    """The cells of a Pattern, World or Frame."""
    pattern: Pattern = cells if isinstance(cells, Pattern) else cells.cells
    return pattern


def _outermost(cells: Pattern, box: Box, way: Cell) -> Cell:
    x, width = (box.x, box.width) if not way[0] else (box.x if way[0] < 0 else box.right - 1, 1)
    y, height = (box.y, box.height) if not way[1] else (box.y if way[1] < 0 else box.bottom - 1, 1)
    return next(iter(cells.crop((x, y, width, height))))


def _cluster(cells: Pattern, start: Cell, gap: int) -> Pattern:
    """The group at `start`, if it is small, as it lies from there. It may have wider gaps."""
    from pylife.analysis.objects import group_at  # a glider's first frame need not wait for it

    near = cells.crop(grown(Box(*start, 1, 1), LARGEST_SHIP)).shift(-start[0], -start[1])
    spread = union(near.shift(x, y) for x, y in product({0, gap}, repeat=2))
    group = near & group_at(spread, (0, 0))
    return group if group.population <= 4 * LARGEST_SHIP else Pattern()


@lru_cache(maxsize=1024)
def _motion(cluster: Pattern, rule: Rule | None, parity: int) -> Motion | None:
    """How a few cells move when left alone, if they are a ship."""
    world = World(cluster.replace(epoch=parity), rule, engine="tiles", threads=1)
    for _ in range(LONGEST_PERIOD + 1):
        if world.population == len(cluster) and (cycle := world.watch()):
            is_ship = cycle.since == parity and any(cycle.displacement)
            return (cycle.period, *cycle.displacement) if is_ship else None
        world.step()
    return None


def _leading_motion(cells: Pattern, rest: Pattern, known: list[Motion]) -> Motion | None:
    """A new motion, of a ship that is on an edge of `rest` and is heading away from it."""
    if not (box := rest.bbox):
        return None
    for gap, way in product(_GAPS, _OUTWARD):
        cluster = _cluster(cells, _outermost(rest, box, way), gap)
        motion = _motion(cluster, cells.rule, cells.epoch % 2) if cluster else None
        if motion and motion not in known and motion[1] * way[0] + motion[2] * way[1] > 0:
            return motion
    return None


def _not_past(core: Box, whole: Box, dx: int, dy: int) -> Box:
    """Where a ship that moves that way has yet to pass the core."""
    left, right = core.x if dx < 0 else whole.x, core.right if dx > 0 else whole.right
    top, bottom = core.y if dy < 0 else whole.y, core.bottom if dy > 0 else whole.bottom
    return Box(left, top, right - left, bottom - top)


def core_of(cells: Pattern) -> Box | None:
    """The box of the cells without escaping ships; None if there are none, or nothing else.

    One ship at an edge gives a motion, and every cell that moves so is then taken away at once, so
    a million gliders cost no more than one.
    """
    rest, motions, movers = cells, list[Motion](), []
    while len(motions) < MOST_MOTIONS and (motion := _leading_motion(cells, rest, motions)):
        period, dx, dy = motion
        later = World(cells, threads=1)
        later.step(period)
        motions.append(motion)
        movers.append(cells & later.cells.shift(-dx, -dy))
        rest -= movers[-1]
    whole, core = cells.bbox, rest.bbox
    if not (motions and whole and core):
        return None
    box = core
    for (_, dx, dy), moving in zip(motions, movers, strict=True):
        box = box.union(moving.crop(_not_past(core, whole, dx, dy)).bbox or box)
    return box


class Framing:
    """Frames each generation of a run.

    A ship stays in the frame while it is within 24 cells of the rest, or within a quarter of
    their longer side. A `tight` frame is for a screen, where ships have the spare room to cross.
    With `ships`, nothing is left out.
    """

    def __init__(self, *, ships: bool = False, tight: bool = False) -> None:
        self._ships = ships
        self._margin, self._percent = (4, 6) if tight else (24, 25)
        self._frame: Box | None = None
        self._valid = range(0)  # generations in which the rest cannot outgrow the margin

    def box(self, cells: Drawable, epoch: int = 0) -> Box | None:
        """The `scene` of a Pattern, World or Frame, less what only escaping ships would add."""
        scene = cells.scene
        on_plane = cells.topology is None or isinstance(cells.topology, Infinite)
        if self._ships or not scene or cells.shows_grid or not on_plane:
            return scene
        if max(scene[2:]) <= _SMALLEST_FRAMED:
            return scene
        if epoch not in self._valid or not (self._frame is None or self._frame.intersection(scene)):
            self._reframe(snapshot(cells), scene, epoch)
        return (self._frame and self._frame.intersection(scene)) or scene

    def _reframe(self, cells: Pattern, scene: Box, epoch: int) -> None:
        core = None
        if getsizeof(cells) <= LARGEST_PATTERN_BYTES:
            with suppress(LifeError):  # cells that cannot be stepped can still be drawn
                core = core_of(cells)
        margin = max(self._margin, max((core or scene)[2:]) * self._percent // 100)
        self._frame = core and grown(core, margin)
        self._valid = range(epoch + 1, epoch + max(margin // 2, _LEAST_GENERATIONS_KEPT))
