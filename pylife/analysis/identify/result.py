"""What `analyze` found."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from functools import cached_property
from math import gcd
from typing import Any

from pylife.analysis.identify.one_period import PeriodFacts, period_facts
from pylife.analysis.names import names_of_apgcodes
from pylife.arguments import public
from pylife.values.geometry import Box, Cell
from pylife.values.pattern import Pattern
from pylife.values.rule import Rule

PERIODIC_KINDS = "still life", "oscillator", "spaceship"


@public
@dataclass(frozen=True)
class Analysis:
    """What `analyze` found. A field that does not apply is None.

    `kind` is still life, oscillator, spaceship, settles (into other objects), methuselah (settles
    after 100 generations or more), dies, grows, replicator or unknown. `evidence` says what was
    seen, and `proved` whether that makes the kind certain. `lifespan` counts from the pattern's own
    epoch. `objects` maps the apgcodes of what it settles into to their counts. `growth` is the
    cells gained in a period, and `order` the power of time that the population follows.
    """

    kind: str
    rule: Rule
    population: int
    bbox: Box | None
    period: int | None = None
    displacement: Cell | None = None
    apgcode: str | None = None
    name: str | None = None
    lifespan: int | None = None
    final_population: int | None = None
    growth: int | None = None
    objects: Mapping[str, int] = field(default_factory=dict)
    order: float | None = None
    evidence: str = ""
    _cells: Pattern | None = field(default=None, repr=False, compare=False)

    def __reduce__(self) -> tuple[Any, ...]:
        return Analysis, tuple(getattr(self, each.name) for each in fields(self))

    @property
    def proved(self) -> bool:
        """False for growth and replication, which are only observed, and for `unknown`."""
        return self.kind not in ("grows", "replicator", "unknown")

    @property
    def speed(self) -> str | None:
        """Such as "c/4 diagonal", for what moves."""
        if not self.period or not self.displacement or not any(self.displacement):
            return None
        short, long = sorted(map(abs, self.displacement))
        common = gcd(short, long, self.period)
        short, long, period = short // common, long // common, self.period // common
        if 0 < short < long:
            return f"({long},{short})c/{period} oblique"
        cells, time_taken = long if long > 1 else "", f"/{period}" if period > 1 else ""
        return f"{cells}c{time_taken} {'diagonal' if short else 'orthogonal'}"

    @property
    def names(self) -> dict[str, str]:
        """The library's names for those of `objects` that it has."""
        return names_of_apgcodes(self.objects, self.rule)

    @cached_property
    def _facts(self) -> PeriodFacts:
        """Worked out when first asked for, since a search seldom wants them."""
        if self.kind not in PERIODIC_KINDS or not self._cells or not self.period:
            return PeriodFacts()
        return period_facts(self._cells, self.period, self.kind == "spaceship")

    @property
    def mod(self) -> int | None:
        """The generations after which it first comes back, if turned or mirrored will do."""
        return self._facts.mod

    @property
    def heat(self) -> float | None:
        """How many cells change state in a generation, on average."""
        return self._facts.heat

    @property
    def volatility(self) -> float | None:
        """Of the cells that are ever alive, the share that change. None for a spaceship."""
        return self._facts.volatility

    @property
    def min_population(self) -> int | None:
        """The least population over a period."""
        return self._facts.min_population

    @property
    def max_population(self) -> int | None:
        """The greatest population over a period."""
        return self._facts.max_population

    @property
    def envelope(self) -> Box | None:
        """The box that holds every phase of one period."""
        return self._facts.envelope

    @property
    def min_rule(self) -> Rule | None:
        """The isotropic rule with the fewest births and survivals in which it does the same."""
        return self._facts.min_rule

    @property
    def max_rule(self) -> Rule | None:
        """The isotropic rule with the most births and survivals in which it does the same."""
        return self._facts.max_rule
