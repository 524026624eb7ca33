"""Running a pattern until it is only objects that will never meet, and proving that it is."""

from __future__ import annotations

from array import array
from collections.abc import Iterable
from functools import cached_property, lru_cache
from itertools import chain, starmap
from math import inf
from operator import attrgetter
from typing import NamedTuple

from pylife._core.ash import Cluster, SettlingEngine
from pylife._core.tree import Tree
from pylife.analysis.objects import Checkpoint, Periodic
from pylife.analysis.splitting import split
from pylife.engines.settings import Settings, compile_rule, kernel_in_use
from pylife.values.geometry import Cell
from pylife.values.pattern import Pattern
from pylife.values.rule import Rule
from pylife.values.topology import Infinite

LEAST_PERIOD_LIMIT = 48
FIRST_PATIENCE = 8  # generations to wait after a false alarm; it doubles with each
WIDEST_GAP_IN_AN_OBJECT = 16  # times the rule's range
CLUSTERS_REMEMBERED = 1 << 15
ROUNDING = 1e-3  # generations; a meeting this close to missing still counts

# A gliding box: its left, top, right and bottom cells now, and its velocity.
Track = tuple[int, int, int, int, float, float]


def _carry_on(*_: object) -> None:
    pass


def _cells(key: bytes, x: int = 0, y: int = 0) -> dict[Cell, int]:
    numbers = array("i", key)
    triples = zip(numbers[0::3], numbers[1::3], numbers[2::3], strict=True)
    return {(x + dx, y + dy): state for dx, dy, state in triples}


def _size(key: bytes) -> tuple[int, int]:
    numbers = array("i", key)
    return max(numbers[0::3]) + 1, numbers[-2] + 1


def _cluster(cells: Iterable[tuple[Cell, int]]) -> Cluster:
    rows = sorted((y, x, state) for (x, y), state in cells)
    left, top = min(x for _, x, _ in rows), rows[0][0]
    numbers = chain.from_iterable((x - left, y - top, state) for y, x, state in rows)
    return array("i", numbers).tobytes(), left, top


class Shape:
    """A cluster that recurs by itself, with what the tests for meetings need close at hand."""

    def __init__(self, whole: Periodic, limit: int, separator: Separator) -> None:
        self.whole, self._limit, self._separator = whole, limit, separator
        box = whole.envelope
        self.extent = box.x, box.y, box.right - 1, box.bottom - 1
        self.reach = max(map(abs, self.extent))
        self.velocity = whole.displacement[0] / whole.period, whole.displacement[1] / whole.period
        # Two generations apart prove nothing about the later phases of these.
        self.restless = whole.moves or whole.period > 2

    @cached_property
    def apgcodes(self) -> tuple[str, ...]:
        """Those of the objects in it."""
        parts = split(self.whole)
        if len(parts) == 1:
            return (self.whole.apgcode or f"ov_{self.whole.kind[0]}{self.whole.period}",)
        shapes = (self._separator.shape(_cluster(part.items())[0], self._limit) for part in parts)
        return tuple(code for shape in shapes if shape for code in shape.apgcodes)


Placed = tuple[Shape, int, int]


class Ash(NamedTuple):
    """Shapes as they lay at `epoch`, from which time they go their own ways for ever."""

    epoch: int
    shapes: list[Placed]

    def at(self, epoch: int) -> Pattern:
        """Where they would be at any epoch, had they always been there."""
        parts = (shape.whole.at(epoch - self.epoch).shift(x, y) for shape, x, y in self.shapes)
        return Pattern(dict(chain.from_iterable(part.items() for part in parts)))

    @property
    def apgcodes(self) -> list[str]:
        return [code for shape, _, _ in self.shapes for code in shape.apgcodes]


def _track(shape: Shape, x: int, y: int) -> Track:
    left, top, right, bottom = shape.extent
    return left + x, top + y, right + x, bottom + y, *shape.velocity


def _around(calm: list[Placed]) -> Track:
    """A box around shapes that stand still."""
    shapes, xs, ys = zip(*calm, strict=True)
    reach = max(map(attrgetter("reach"), shapes))
    return min(xs) - reach, min(ys) - reach, max(xs) + reach, max(ys) + reach, 0, 0


def _parting_time(first: Track, second: Track, gap: int) -> float:
    """When two boxes are last within `gap` of each other: below 0 if never again."""
    start, end = 0.0, inf
    for axis in (0, 1):
        least, most = second[axis] - first[axis + 2] - gap, second[axis + 2] - first[axis] + gap
        speed = first[axis + 4] - second[axis + 4]
        if (least > 0 and speed <= 0) or (most < 0 and speed >= 0):
            return -1
        if speed:
            enter, leave = sorted((least / speed, most / speed))
            start, end = max(start, enter), min(end, leave)
    return end if start <= end + ROUNDING else -1


class Separator:
    """Settles patterns under one rule, remembering the clusters that it has met."""

    def __init__(self, rule: Rule, checkpoint: Checkpoint = _carry_on) -> None:
        self._rule, self._checkpoint = rule, checkpoint
        self._setup = Settings.checked(rule, Infinite(), "tiles", 1, None)
        self._stepper, self._edges = compile_rule(rule, kernel_in_use()), Infinite().edges
        table = rule.table or 0
        births = (
            block.bit_count() for block in range(512) if table >> block & 1 and not block & 16
        )
        self._crowd = min(births, default=9)
        self.shape = lru_cache(maxsize=CLUSTERS_REMEMBERED)(self._shape)

    def _shape(self, key: bytes, limit: int) -> Shape | None:
        whole = Periodic.of(Pattern(_cells(key), rule=self._rule), limit, self._checkpoint)
        return Shape(whole, limit, self) if whole else None

    def start(self, cells: Tree) -> SettlingEngine:
        """An engine for `settle`, at generation 0."""
        memory = self._setup.max_memory
        return SettlingEngine("tiles", cells, 0, self._stepper, self._edges, 1, memory)

    def settle(self, engine: SettlingEngine, end: int, most_cells: int) -> Ash | None:
        """Steps to about generation `end` at most, and gives the ash if it settles on the way."""
        patience = FIRST_PATIENCE
        while period := engine.await_steady(end, most_cells, self._checkpoint):
            limit = max(LEAST_PERIOD_LIMIT, period, patience)
            shapes, wait = self._separate(engine.step_and_cluster(self._crowd), limit, patience)
            if shapes is not None:
                return Ash(engine.epoch, shapes)
            stop = int(min(engine.epoch + max(wait, patience), end))
            while engine.epoch < stop:
                engine.advance(stop - engine.epoch)
                self._checkpoint()
            patience *= 2
        return None

    def _separate(
        self, clusters: list[Cluster], limit: int, patience: int
    ) -> tuple[list[Placed] | None, float]:
        """The shapes if they are independent; else None, and how long to wait for that."""
        # A cluster that does not recur is usually still alive, so joining it to others comes later.
        failures_left = (patience // FIRST_PATIENCE) * (1 + len(clusters) // 64)
        while failures_left:
            self._checkpoint()
            shapes = [self.shape(key, limit) for key, _, _ in clusters]
            placed = [
                (shape, x, y) for shape, (_, x, y) in zip(shapes, clusters, strict=True) if shape
            ]
            if len(placed) < len(clusters):  # perhaps a fragment of an oscillator
                failures_left -= 1
                pair = self._with_nearest(shapes.index(None), clusters)
            else:
                pair, wait = self._next_meeting(placed)
                if wait < inf:
                    return (None, wait) if pair else (placed, 0)
            if not pair:
                break
            merged = _cluster(chain.from_iterable(_cells(*clusters[at]).items() for at in pair))
            clusters = [merged, *(one for at, one in enumerate(clusters) if at not in pair)]
        return None, 0

    def _next_meeting(self, placed: list[Placed]) -> tuple[tuple[int, int] | None, float]:
        """Two shapes that may yet meet, and when they part: never, if they travel together."""
        gap, together = 2 * self._rule.range, None
        restless = {at: _track(*one) for at, one in enumerate(placed) if one[0].restless}
        calm = [one for one in placed if not one[0].restless]
        all_calm = _around(calm) if calm and restless else None
        for at, track in restless.items():
            self._checkpoint()
            escaped = not all_calm or _parting_time(track, all_calm, gap) < 0
            others = restless.items() if escaped else enumerate(starmap(_track, placed))
            for other, its_track in others:
                if other != at and (parting := _parting_time(track, its_track, gap)) >= 0:
                    if parting < inf:
                        return (at, other), parting
                    together = at, other
        return together, inf if together else 0

    def _with_nearest(self, fragment: int, clusters: list[Cluster]) -> tuple[int, int] | None:
        """A fragment and the cluster whose box is nearest to its own, if any is near."""
        boxes = [(x, y, *_size(key)) for key, x, y in clusters]
        x, y, width, height = boxes[fragment]
        gaps = (
            (max(u - x - width, x - u - w, v - y - height, y - v - h), at)
            for at, (u, v, w, h) in enumerate(boxes)
            if at != fragment
        )
        gap, nearest = min(gaps, default=(inf, 0))
        return (fragment, nearest) if gap <= WIDEST_GAP_IN_AN_OBJECT * self._rule.range else None
