"""A census as text: JSON, which a later run can go on from, and Catagolue's hauls."""

from __future__ import annotations

import json
import re
from hashlib import md5
from typing import Any

from pylife.analysis.census.result import Census, LongLife, SoupRange
from pylife.errors import FormatError
from pylife.values.notation import hensel
from pylife.values.rule import Rule
from pylife.values.soup import as_symmetry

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
    if rule.table is not None and (sides := hensel.spell(rule.table)):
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
