"""What a rule is called and how its states look, which has no bearing on what it does."""

from __future__ import annotations

from typing import NamedTuple

Color = tuple[int, int, int]


class Legend(NamedTuple):
    """`source` is the text of the rule's file. `by_name` says that its name alone found it, and
    `from_offsets` that it was made from a list of them."""

    name: str | None = None
    colors: tuple[Color, ...] | None = None
    state_names: tuple[str, ...] = ()
    source: str | None = None
    by_name: bool = False
    from_offsets: bool = False
