"""A pattern at any age, for searches that go back and forth in time."""

from __future__ import annotations

from collections.abc import Callable

from pylife.values.pattern import Pattern


class Snapshots:
    """Keeps each age that it has seen, and reaches a new one from the latest before it."""

    def __init__(self, start: Pattern, after: Callable[[Pattern, int], Pattern]) -> None:
        self._known, self._after = {0: start}, after

    def __contains__(self, age: int) -> bool:
        return age in self._known

    def keep(self, age: int, cells: Pattern) -> None:
        self._known[age] = cells

    def at(self, age: int) -> Pattern:
        if age not in self._known:
            earlier = max(known for known in self._known if known < age)
            self.keep(age, self._after(self._known[earlier], age - earlier))
        return self._known[age]
