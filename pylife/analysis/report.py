"""An analysis in words, for the command and the app to lay out."""

from __future__ import annotations

from pylife.analysis.analyze import Analysis
from pylife.text import brief_number
from pylife.values.topology import Infinite
from pylife.world import World


def _number(value: int | None) -> str | None:
    return None if value is None else brief_number(value)


def facts(found: Analysis, world: World) -> list[tuple[str, str]]:
    """A label and a text for each thing that is known of the world's pattern."""
    notes = {"unknown": " within the budget"}
    if found.displacement:
        notes["grows"] = " (a puffer)" if found.speed else " (a gun)"
    rows = {
        "Name": found.name or world.cells.name,
        "Kind": found.kind + notes.get(found.kind, ""),
        "Rule": found.rule,
        "Grid": None if isinstance(world.topology, Infinite) else world.topology,
        "Population": _number(found.population),
        "Size": found.bbox and found.bbox.size,
        "Period": _number(found.period),
        "Displacement": found.displacement if found.speed else None,
        "Speed": found.speed,
        "Growth": found.growth and f"{_number(found.growth)} cells a period",
        "apgcode": found.apgcode,
        "Lifespan": _number(found.lifespan),
        "Final population": _number(found.final_population),
    }
    return [(label, str(value)) for label, value in rows.items() if value is not None]


def leaves(found: Analysis) -> list[tuple[str | None, int, str]]:
    """The name, count and apgcode of each kind of object that it settles into."""
    names = found.names
    return [(names.get(code), count, code) for code, count in found.objects.items()]
