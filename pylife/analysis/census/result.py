"""What a census found: adding censuses up, and saving one as JSON or as Catagolue's haul."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from hashlib import md5
from typing import Any, NamedTuple

from pylife._core.settle import LONGEST_KEPT, SAMPLES_KEPT
from pylife.analysis.objects import names_of_apgcodes
from pylife.errors import ArgumentError, FormatError
from pylife.old_pickles import public
from pylife.rules.notation.birth_survival import spell_letters
from pylife.rules.rule import Rule
from pylife.soups import as_symmetry
from pylife.text import MOST_TABLE_ROWS, html_table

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

    def _repr_html_(self) -> str:
        names, objects = self.names, list(self.objects.items())
        about = {"Rule": self.rule, "Soups": f"{self.soups:,}", "Kinds of object": len(objects)}
        counts = [(names.get(code, code), f"{count:,}") for code, count in objects]
        return html_table([*about.items(), *counts[:MOST_TABLE_ROWS]])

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
    in_order = sorted(ranges, key=lambda one: (_seed_order(one.source), *one[1:]))
    first, *others = [one for one in in_order if one.start < one.stop] or in_order[:1]
    joined = [first]
    for one in others:
        last = joined[-1]
        if one.source != last.source or one.start > last.stop:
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
        self._objects, self._samples = Counter(first.objects), dict(first.sample_lists)
        self.rest = first  # up to date in all but those two

    def count(self, code: str, count: int, seeds: list[SoupSeed]) -> None:
        """Takes in so many of an object, from soups of which these are the first."""
        self._objects[code] += count
        known = self._samples.get(code, [])
        if len(known) < SAMPLES_KEPT or _seed_order(seeds[0]) < _seed_order(known[-1]):
            self._samples[code] = _first_seeds(known + seeds, SAMPLES_KEPT)

    def add(self, other: Census) -> None:
        rest = self.rest
        if (other.rule, other.symmetry) != (rest.rule, rest.symmetry):
            raise ArgumentError(
                f"a census of {rest.rule} in symmetry {rest.symmetry} cannot be added to one of "
                f"{other.rule} in {other.symmetry}"
            )
        for code, count in other.objects.items():
            self.count(code, count, other.sample_lists[code])
        unsettled = rest.unsettled_samples + other.unsettled_samples
        lives = rest.longest_lived + other.longest_lived
        lives.sort(key=lambda life: (-life.lifespan, _seed_order(life.seed)))
        self.rest = replace(
            rest,
            ranges=_joined(rest.ranges + other.ranges),
            unsettled=rest.unsettled + other.unsettled,
            unsettled_samples=_first_seeds(unsettled, UNSETTLED_KEPT),
            longest_lived=lives[:LONGEST_KEPT],
        )

    def census(self) -> Census:
        counts = dict(sorted(self._objects.items(), key=lambda item: (-item[1], item[0])))
        samples = {code: self._samples[code] for code in counts}
        return replace(self.rest, objects=counts, sample_lists=samples)


FORMAT_VERSION = 1
HEXAGONAL_SYMMETRIES = (
    *("C1", "8x32", "4x64", "2x128", "1x256"),
    *("C2_1", "C2_4", "D2_x", "D4_x1", "D4_x4"),
)
_FIELDS = (
    *("seed", "root", "symmetry", "start", "soups", "unsettled", "objects", "names", "samples"),
    *("sample_lists", "unsettled_samples", "longest_lived"),
)


def to_json(census: Census, *, versioned: bool = False) -> str:
    """One object, with the fields under their Python names."""
    version = {"version": FORMAT_VERSION} if versioned else {}
    fields = {name: getattr(census, name) for name in _FIELDS}
    return json.dumps({**version, "rule": str(census.rule), **fields})


def _checked(value: Any, kind: type) -> Any:
    if type(value) is not kind:
        raise TypeError(f"{value!r:.40} is not of type {kind.__name__}")
    return value


def _count(value: Any) -> int:
    if _checked(value, int) < 0:
        raise ValueError(f"{value} is not a count")
    return int(value)


def from_json(text: bytes, name: str) -> Census:
    """The census in a versioned file."""
    try:
        facts = _checked(json.loads(text), dict)
        if facts["version"] == FORMAT_VERSION:
            return _from_facts(facts)
    except KeyError as key:
        raise FormatError(f"{name} is not a saved census: it has no {key}") from None
    except (TypeError, ValueError, RecursionError) as error:
        raise FormatError(f"{name} is not a saved census: {error}") from None
    raise FormatError(f"{name} was saved by a later pylife, in format {facts['version']!r:.40}")


def _from_facts(facts: dict[str, Any]) -> Census:
    seed_type, source = (int, facts["seed"]) if facts["root"] is None else (str, facts["root"])
    start, counts = _count(facts["start"]), _checked(facts["objects"], dict)

    def seeds(values: Any) -> list[Any]:
        return [_checked(seed, seed_type) for seed in _checked(values, list)]

    samples = {code: seeds(facts["sample_lists"][code]) for code in counts}
    for code in counts:
        if not samples[code] or not re.fullmatch(r"(x[spq]\d{1,9}|yl\d+|ov|zz)_\w+", code):
            raise ValueError(f"{code!r:.40} is not an apgcode with a sample")
    lives = _checked(facts["longest_lived"], list)
    return Census(
        Rule(_checked(facts["rule"], str)),
        as_symmetry(facts["symmetry"]),
        (SoupRange(_checked(source, seed_type), start, start + _count(facts["soups"])),),
        {code: _count(count) for code, count in counts.items()},
        samples,
        _count(facts["unsettled"]),
        seeds(facts["unsettled_samples"]),
        [LongLife(_checked(seed, seed_type), _count(lifespan)) for seed, lifespan in lives],
    )


def _catagolue_rule(rule: Rule, symmetry: str) -> str:
    """Catagolue has no suffix V, but Hensel's letters can spell any such rule."""
    if rule.table is not None and (sides := spell_letters(rule.table)):
        return "b{}s{}".format(*sides)
    if not re.fullmatch(r"B\d*/S\d*H", str(rule)):
        raise FormatError(f"Catagolue has no name for the rule {rule}")
    if symmetry not in HEXAGONAL_SYMMETRIES:
        raise FormatError(
            f"Catagolue has no symmetry {symmetry} for a hexagonal rule: "
            f"use one of {', '.join(HEXAGONAL_SYMMETRIES)}"
        )
    return str(rule).replace("/", "").lower()


def to_haul(census: Census) -> str:
    """The text that Catagolue takes. Its first line stands where a key would."""
    from importlib.metadata import version

    root = census.root
    if root is None:
        raise FormatError("a haul is of hashed soups: give a root, not a numeric seed")
    samples = {
        code: " ".join(str(seed).removeprefix(root) for seed in seeds)
        for code, seeds in census.sample_lists.items()
    }
    lines = [
        "#anon",
        f"@VERSION pylife-{version('pylife-ca')}",
        f"@MD5 {md5(root.encode(), usedforsecurity=False).hexdigest()}",
        f"@ROOT {root}",
        f"@RULE {_catagolue_rule(census.rule, census.symmetry)}",
        f"@SYMMETRY {census.symmetry}",
        f"@NUM_SOUPS {census.soups}",
        f"@NUM_OBJECTS {sum(census.objects.values())}",
        "",
        "@CENSUS TABLE",
        *(f"{code} {count}" for code, count in census.objects.items()),
        "",
        "@SAMPLE_SOUPIDS",
        *(f"{code} {numbers}" for code, numbers in samples.items()),
    ]
    return "\n".join(lines) + "\n"
