"""An analysis in words, for the command and the app to lay out."""

from __future__ import annotations

from dataclasses import fields

from pylife.analysis.identify.one_period import PeriodFacts
from pylife.analysis.identify.result import Analysis
from pylife.text import brief_number
from pylife.values.rule import Rule
from pylife.values.topology import Infinite
from pylife.world import World

_ORDERS: dict[float | None, str] = {1: "grows (linearly)", 2: "grows (quadratically)"}


def _number(value: int | None) -> str | None:
    return None if value is None else brief_number(value)


def _kind(found: Analysis) -> str:
    if found.kind != "grows":
        return found.kind
    if found.displacement:
        return "grows (a puffer)" if found.speed else "grows (a gun)"
    return _ORDERS.get(found.order, "grows")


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
    names = *stored, "proved", "speed", "names", *PeriodFacts._fields
    values = ((name, getattr(found, name)) for name in names)
    return {name: str(value) if isinstance(value, Rule) else value for name, value in values}


def leaves(found: Analysis) -> list[tuple[str | None, int, str]]:
    """The name, count and apgcode of each kind of object that it settles into."""
    names = found.names
    return [(names.get(code), count, code) for code, count in found.objects.items()]
