"""What `analyze` found: as fields, and in words for the command and the lab."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from functools import cached_property
from math import gcd
from typing import Any

from pylife.analysis.identify.one_period import PeriodFacts, emitted, period_facts
from pylife.analysis.objects import names_of_apgcodes
from pylife.geometry import Box, Cell
from pylife.old_pickles import public
from pylife.pattern import Pattern
from pylife.rules.rule import Rule
from pylife.text import MOST_TABLE_ROWS, brief_number, html_table
from pylife.topology import Infinite
from pylife.world import World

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

    def _repr_html_(self) -> str:
        left = [(name or code, f"{count:,} left") for name, count, code in leaves(self)]
        return html_table([*facts(self, World(self._cells or ())), *left[:MOST_TABLE_ROWS]])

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
        """The library's names for those of `objects` and `emits` that it has."""
        return names_of_apgcodes([*self.objects, *self.emits], self.rule)

    @cached_property
    def emits(self) -> dict[str, int]:
        """Of a gun, a puffer or a rake: how many of each object, by apgcode, a period adds."""
        if self.kind != "grows" or not self._cells or not self.period:
            return {}
        return emitted(self._cells, self.period, self.displacement or (0, 0))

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


_ORDERS: dict[float | None, str] = {1: "grows (linearly)", 2: "grows (quadratically)"}


def _number(value: int | None) -> str | None:
    return None if value is None else brief_number(value)


def _kind(found: Analysis) -> str:
    if found.kind != "grows":
        return found.kind
    if found.displacement:
        return "grows (a puffer)" if found.speed else "grows (a gun)"
    return _ORDERS.get(found.order, "grows")


def _emits(found: Analysis) -> str | None:
    if not found.emits:
        return None
    names = found.names
    kinds = (f"{count:,} {names.get(code, code)}" for code, count in found.emits.items())
    return f"{', '.join(kinds)} in each period"


def _over_a_period(found: Analysis) -> dict[str, object]:
    """What is worth saying of something that changes."""
    if not found.heat or not found.envelope:
        return {}
    populations = _number(found.min_population), _number(found.max_population)
    return {
        "Mod": _number(found.mod),
        "Heat": f"{found.heat:,.2f}".rstrip("0").rstrip("."),
        "Volatility": None if found.volatility is None else f"{found.volatility:.2f}",
        "Population range": "{} to {}".format(*populations),
        "Envelope": found.envelope.size,
    }


def facts(found: Analysis, world: World) -> list[tuple[str, str]]:
    """A label and a text for each thing that is known of the world's pattern.

    The last says what was proved, or only observed.
    """
    rows = {
        "Name": found.name or world.cells.name,
        "Kind": _kind(found),
        "Rule": found.rule,
        "Grid": None if isinstance(world.topology, Infinite) else world.topology,
        "Population": _number(found.population),
        "Size": found.bbox and found.bbox.size,
        "Period": _number(found.period),
        "Displacement": found.displacement if found.speed else None,
        "Speed": found.speed,
        "Growth": found.growth and f"{_number(found.growth)} cells a period",
        "Emits": _emits(found),
        "Order of growth": found.order,
        "apgcode": found.apgcode,
        **_over_a_period(found),
        "Least rule": found.min_rule,
        "Greatest rule": found.max_rule,
        "Lifespan": _number(found.lifespan),
        "Final population": _number(found.final_population),
        "Proved" if found.proved else "Observed": found.evidence,
    }
    return [(label, str(value)) for label, value in rows.items() if value is not None]


def as_plain_data(found: Analysis) -> dict[str, object]:
    """Every field under its Python name, for JSON."""
    stored = [field.name for field in fields(found) if not field.name.startswith("_")]
    names = *stored, "proved", "speed", "emits", "names", *PeriodFacts._fields
    values = ((name, getattr(found, name)) for name in names)
    return {name: str(value) if isinstance(value, Rule) else value for name, value in values}


def leaves(found: Analysis) -> list[tuple[str | None, int, str]]:
    """The name, count and apgcode of each kind of object that it settles into."""
    names = found.names
    return [(names.get(code), count, code) for code, count in found.objects.items()]
