"""From a Pattern to text or a file."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import NamedTuple

from pylife.errors import ArgumentError, FormatError
from pylife.formats import apgcode, files, grids, life10x, macrocell, plaintext, rle
from pylife.formats.header import check_on_grid
from pylife.values.pattern import Pattern
from pylife.values.rule import Rule


class Format(NamedTuple):
    """A format that pylife writes."""

    name: str
    suffixes: tuple[str, ...]
    write: Callable[[Pattern, Rule], bytes]
    holds_states: bool = False


FORMATS = (
    Format("rle", (".rle",), rle.write, holds_states=True),
    Format("macrocell", (".mc",), macrocell.write, holds_states=True),
    Format("plaintext", (".cells", ".txt"), plaintext.write),
    Format("life106", (".lif", ".life"), life10x.write_pairs),
    Format("apgcode", (".apgcode", ".apg"), apgcode.write),
)


def write(pattern: Pattern, path: files.Path, format: str | None = None) -> None:
    """Saves a pattern in the format of the path's suffix, gzipped if `.gz` follows that.

    The file is replaced whole or not at all.
    """
    name = files.path_text(path)
    data = to_bytes(pattern, format or _format_of_path(name).name)
    with files.replacing(name) as file:
        file.write(files.compressed(data) if name.lower().endswith(".gz") else data)


def check_target(path: files.Path) -> None:
    """Refuses, before a long run, a path with an unknown suffix or in an unwritable place."""
    _format_of_path(files.path_text(path))
    files.check_writable(path)


def to_text(pattern: Pattern, format: str = "rle") -> str:
    """A pattern as "rle", "macrocell", "plaintext", "life106" or "apgcode"."""
    return to_bytes(pattern, format).decode()


def to_bytes(pattern: Pattern, format: str = "rle") -> bytes:
    """As `to_text`, in UTF-8."""
    if not isinstance(pattern, Pattern):
        raise ArgumentError(
            f"only a Pattern can be written, not {type(pattern).__name__}; a World's is .cells"
        )
    target = _format_named(format)
    rule = pattern.rule or Rule("B3/S23")
    # Even a format without rules must not quietly pass these off as Life on the plane.
    grids.join_rule(rule, pattern.topology)
    check_on_grid(pattern)
    state = pattern._tree.highest_state
    if state >= rule.states:
        raise FormatError(f"the pattern has cells in state {state}, which the rule {rule} lacks")
    if state > 1 and not target.holds_states:
        raise FormatError(
            f"{target.name} holds only live and dead cells, so it would lose state {state}; "
            "use RLE or macrocell"
        )
    return target.write(pattern, rule)


def _format_named(name: str) -> Format:
    key = str(name).lower()
    for known in FORMATS:
        if key == known.name or f".{key.lstrip('.')}" in known.suffixes:
            return known
    names = ", ".join(known.name for known in FORMATS)
    raise FormatError(f"cannot write the format {name!r}; choose from {names}")


def _format_of_path(name: str) -> Format:
    for known in FORMATS:
        if name.lower().removesuffix(".gz").endswith(known.suffixes):
            return known
    suffixes = ", ".join(known.suffixes[0] for known in FORMATS)
    raise FormatError(
        f"{os.path.basename(name)!r} does not end in the suffix of a format that pylife writes: "
        f"{suffixes}, each perhaps with .gz"
    )
