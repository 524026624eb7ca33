"""What a census found, and the adding up of censuses."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from pylife._core.settle import LONGEST_KEPT, SAMPLES_KEPT
from pylife.analysis.names import names_of_apgcodes
from pylife.arguments import public
from pylife.errors import ArgumentError
from pylife.values.rule import Rule

SOUPS_PER_SEED = 10**10
UNSETTLED_KEPT = 1000

SoupSeed = int | str  # for soup(16, 16, seed=...), or for hashed_soup()


class SoupRange(NamedTuple):
    """The soups from number `start` up to `stop`, of a numeric seed or of a root."""

    source: int | str
    start: int
    stop: int

    def seed(self, number: int) -> SoupSeed:
        if isinstance(self.source, str):
            return f"{self.source}{number}"
        return self.source * SOUPS_PER_SEED + number


class LongLife(NamedTuple):
    seed: SoupSeed
    lifespan: int


@public
@dataclass(frozen=True)
class Census:
    """The objects that some soups left, by apgcode, commonest first. Censuses add with `+`.

    A soup is known by its seed: for `soup(16, 16, seed=...)`, or for `hashed_soup()` if the census
    has a root. `sample_lists` has the first ten soups of each object. `unsettled` of the soups were
    still active at the budget, and add no objects. `ranges` says which soups were counted.
    """

    rule: Rule
    symmetry: str
    ranges: tuple[SoupRange, ...]
    objects: Mapping[str, int] = field(default_factory=dict)
    sample_lists: Mapping[str, list[SoupSeed]] = field(default_factory=dict)
    unsettled: int = 0
    unsettled_samples: list[SoupSeed] = field(default_factory=list)
    longest_lived: list[LongLife] = field(default_factory=list)

    @property
    def soups(self) -> int:
        return sum(stop - start for _, start, stop in self.ranges)

    @property
    def _source(self) -> int | str | None:
        first, last = self.ranges[0].source, self.ranges[-1].source
        return first if first == last else None

    @property
    def seed(self) -> int | None:
        """The numeric seed of all its soups, if they have one."""
        return self._source if isinstance(self._source, int) else None

    @property
    def root(self) -> str | None:
        """The root of all its soups, if they have one."""
        return self._source if isinstance(self._source, str) else None

    @property
    def start(self) -> int:
        """The number of its first soup."""
        return self.ranges[0].start

    @property
    def samples(self) -> dict[str, SoupSeed]:
        """Each object's first soup."""
        return {code: seeds[0] for code, seeds in self.sample_lists.items()}

    @property
    def names(self) -> dict[str, str]:
        """The library's names for those of `objects` that it has."""
        return names_of_apgcodes(self.objects, self.rule)

    def __getstate__(self) -> dict[str, Any]:
        """Plain data, so that a pickle outlasts any move of this file."""
        ranges, lives = tuple(map(tuple, self.ranges)), list(map(tuple, self.longest_lived))
        return {**vars(self), "ranges": ranges, "longest_lived": lives}

    def __setstate__(self, state: dict[str, Any]) -> None:
        ranges = tuple(map(SoupRange._make, state["ranges"]))
        lives = list(map(LongLife._make, state["longest_lived"]))
        vars(self).update(state, ranges=ranges, longest_lived=lives)

    def __add__(self, other: Census) -> Census:
        if not isinstance(other, Census):
            return NotImplemented
        total = RunningTotal(self)
        total.add(other)
        return total.census()

    def __radd__(self, other: int) -> Census:
        return self if other == 0 else NotImplemented  # so that sum() works


def _seed_order(seed: SoupSeed) -> tuple[int, SoupSeed]:
    """The seeds of one source are in order of their numbers."""
    return (len(seed) + 1, seed) if isinstance(seed, str) else (0, seed)


def _first_seeds(seeds: Iterable[SoupSeed], most: int) -> list[SoupSeed]:
    return sorted(set(seeds), key=_seed_order)[:most]


def _joined(ranges: Iterable[SoupRange]) -> tuple[SoupRange, ...]:
    first, *others = sorted(ranges, key=lambda one: (_seed_order(one.source), *one[1:]))
    joined = [first]
    for one in others:
        last = joined[-1]
        if one.start == one.stop:
            continue
        if last.start == last.stop:
            joined[-1] = one
        elif one.source != last.source or one.start > last.stop:
            joined.append(one)
        elif one.start == last.stop:
            joined[-1] = last._replace(stop=one.stop)
        else:
            raise ArgumentError(
                f"both censuses counted the soup {one.seed(one.start)}: give the second one a "
                f"start of {last.stop:,} or more, or another root or seed"
            )
    return tuple(joined)


class RunningTotal:
    """Adds censuses, each at a cost that follows its own size and not the total's."""

    def __init__(self, first: Census) -> None:
        self._rule, self._symmetry, self._ranges = first.rule, first.symmetry, first.ranges
        self._objects, self._samples = Counter(first.objects), dict(first.sample_lists)
        self._unsettled, self._unsettled_samples = first.unsettled, first.unsettled_samples
        self.longest_lived = first.longest_lived

    def add(self, other: Census) -> None:
        if (other.rule, other.symmetry) != (self._rule, self._symmetry):
            raise ArgumentError(
                f"a census of {self._rule} in symmetry {self._symmetry} cannot be added to one of "
                f"{other.rule} in {other.symmetry}"
            )
        self._ranges = _joined(self._ranges + other.ranges)
        self._objects.update(other.objects)
        for code, seeds in other.sample_lists.items():
            known = self._samples.get(code, [])
            if len(known) < SAMPLES_KEPT or _seed_order(seeds[0]) < _seed_order(known[-1]):
                self._samples[code] = _first_seeds(known + seeds, SAMPLES_KEPT)
        self._unsettled += other.unsettled
        self._unsettled_samples = _first_seeds(
            self._unsettled_samples + other.unsettled_samples, UNSETTLED_KEPT
        )
        lives = self.longest_lived + other.longest_lived
        lives.sort(key=lambda life: (-life.lifespan, _seed_order(life.seed)))
        self.longest_lived = lives[:LONGEST_KEPT]

    def census(self) -> Census:
        counts = sorted(self._objects.items(), key=lambda item: (-item[1], item[0]))
        return Census(
            self._rule,
            self._symmetry,
            self._ranges,
            dict(counts),
            {code: self._samples[code] for code, _ in counts},
            self._unsettled,
            self._unsettled_samples,
            self.longest_lived,
        )
