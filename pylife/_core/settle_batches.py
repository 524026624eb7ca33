"""Settling many patterns in one call: users' own, or the soups of a census."""

from __future__ import annotations

from array import array
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from pylife._core.settle import Limits, Outcome, Settler, narrowed
from pylife._core.settle_shapes import address_of
from pylife._core.status import ffi, lib
from pylife._core.tree import Tree

FATE_GROWTH: int = lib.FATE_GROWTH
SAMPLES_KEPT: int = lib.CENSUS_SAMPLES
LONGEST_KEPT: int = lib.CENSUS_LONGEST


class SoupCounts(NamedTuple):
    """What a batch of soups left. Soups are numbered from 0 within it."""

    counts: list[tuple[str | None, int, list[int]]]  # a code or None for replicators; samples
    unsettled: list[int]
    longest: list[tuple[int, int]]  # soup and lifespan


def settle_trees(
    settler: Settler, trees: Sequence[Tree], limits: Limits, spell: bool
) -> list[tuple[int, int, list[str]] | Outcome]:
    """For each that settles: its lifespan, its population then, and its objects' apgcodes.

    Each may have `FATE_GROWTH` times the cells that it starts with, and the limit on cells besides.
    """
    trees = list(map(narrowed, trees))
    fates, shapes = ffi.new("SettleFate[]", len(trees)), ffi.new("AshShape ***")
    pointers = [tree.pointer for tree in trees]
    settler.call(lib.settler_fates, pointers, len(trees), limits, fates, shapes)
    ends = [fate.shapes_end for fate in fates]
    addresses = ffi.unpack(ffi.cast("uintptr_t *", shapes[0]), ends[-1]) if ends[-1] else []
    codes = settler.apgcodes_at(addresses) if spell else []
    return [
        (fate.lifespan, fate.final_population, codes[start:end])
        if fate.outcome == lib.SETTLE_SETTLED
        else Outcome(fate.outcome)
        for fate, start, end in zip(fates, [0, *ends], ends, strict=False)
    ]


def numbered_soups(first_seed: int, count: int) -> bytes:
    """The bits of `soup(16, 16, seed=...)` for successive seeds."""
    bits = ffi.new("uint8_t[]", count * lib.SOUP_BYTES)
    lib.numbered_soups(first_seed % 2**64, count, bits)
    return bytes(ffi.buffer(bits))


def settle_soups(
    settler: Settler,
    bits: bytes,
    layout: Sequence[Sequence[int]],
    least_lifespan: int,
    limits: Limits,
) -> SoupCounts:
    """Soups are 256 bits each. `layout` has a bit, and the x and y of a cell for it."""
    found, places = ffi.new("SoupCounts *"), array("h", chain.from_iterable(layout))
    soups = ffi.from_buffer("uint8_t[]", bits), len(bits) // lib.SOUP_BYTES
    batch = *soups, ffi.from_buffer("int16_t[]", places), len(layout), least_lifespan
    settler.call(lib.settler_census, batch, limits, found)
    counts = [
        (
            settler.apgcodes_at([address_of(count.shape)])[0] if count.shape else None,
            count.count,
            ffi.unpack(count.samples, count.sample_count),
        )
        for count in map(found.counts.__getitem__, range(found.count_count))
    ]
    return SoupCounts(
        counts,
        [found.unsettled[at] for at in range(found.unsettled_count)],
        [(one.soup, one.lifespan) for one in found.longest[0 : found.longest_count]],
    )
