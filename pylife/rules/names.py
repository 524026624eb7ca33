"""Rules that have names."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING

from pylife.errors import PluginError
from pylife.old_pickles import public

if TYPE_CHECKING:
    from pylife.rules.rule import Rule


@public
@dataclass(frozen=True)
class NamedRule:
    """A rule that a plugin offers by name: a rule string, a Rule, or a function that gives one."""

    name: str
    description: str
    rule: str | Rule | Callable[[], str | Rule]
    _: KW_ONLY
    aliases: Sequence[str] = ()

    def __post_init__(self) -> None:
        aliases = [self.aliases] if isinstance(self.aliases, str) else self.aliases
        object.__setattr__(self, "aliases", tuple(aliases))


# Each has its canonical spelling.
BUILT_IN = (
    NamedRule("Life", "Conway's own", "B3/S23", aliases=["Conway", "Conway's Life"]),
    NamedRule("HighLife", "Like Life, with a replicator", "B36/S23"),
    NamedRule("Day & Night", "Live and dead behave alike", "B3678/S34678", aliases=["DayAndNight"]),
    NamedRule("Seeds", "No cell survives, yet soups explode", "B2/S"),
    NamedRule("Life without Death", "Cells never die, and grow ladders", "B3/S012345678"),
    NamedRule("Exploding Life", "Life, but six neighbours also survive", "B3/S236"),
    NamedRule("AntiLife", "Life with live and dead swapped", "B0123478/S01234678"),
    NamedRule("Replicator", "Every pattern copies itself", "B1357/S1357"),
    NamedRule("Anti-Replicator", "Replicator's outcomes, reversed", "B02468/S02468"),
    NamedRule("Fredkin", "Every pattern copies itself, and stays", "B1357/S02468"),
    NamedRule("Diamoeba", "Diamonds with restless edges", "B35678/S5678"),
    NamedRule("Morley", "Slow spaceships and puffers", "B368/S245", aliases=["Move"]),
    NamedRule("3-4 Life", "Many small oscillators; soups grow", "B34/S34"),
    NamedRule("LongLife", "Oscillators of very long periods", "B345/S5"),
    NamedRule("2x2", "Blocks of 2x2 stay blocks of 2x2", "B36/S125"),
    NamedRule("Maze", "Grows mazes", "B3/S12345"),
    NamedRule("Mazectric", "Grows mazes with long corridors", "B3/S1234"),
    NamedRule("Coral", "Grows slowly outwards", "B3/S45678"),
    NamedRule("Anneal", "Blobs grow smooth", "B4678/S35678"),
    NamedRule("Vote", "The majority wins", "B5678/S45678"),
    NamedRule("Amoeba", "Blobs of chaos", "B357/S1358"),
    NamedRule("Gnarl", "One cell grows a fractal", "B1/S1"),
    NamedRule("Flock", "Soups settle quickly", "B3/S12"),
    NamedRule("DryLife", "Life, but seven neighbours also give birth", "B37/S23"),
    NamedRule("Pedestrian Life", "Life, but eight neighbours also give birth", "B38/S23"),
    NamedRule("EightLife", "Life, but eight neighbours also survive", "B3/S238"),
    NamedRule("HoneyLife", "Pedestrian Life and EightLife together", "B38/S238"),
    NamedRule("Just Friends", "Two neighbours give birth unless they touch", "B2-a/S12"),
    NamedRule("tlife", "Near Life, with a flying T", "B3/S2-i34q"),
    NamedRule("LeapLife", "Near Life, with a small oblique spaceship", "B2n3/S23-q"),
    NamedRule("Conway++", "Life with one more way to survive", "B3/S234c"),
    NamedRule("Conway--", "Life with two ways fewer to survive", "B3/S2-ei3"),
    NamedRule("Brian's Brain", "Three states; nearly everything flies", "/2/3"),
    NamedRule("Star Wars", "Four states; walls, guns and ships", "345/2/4"),
    NamedRule(
        "Bosco's Rule",
        "Range 5, with bugs that crawl",
        "R5,C0,M1,S34..58,B34..45,NM",
        aliases=["Bosco"],
    ),
)

AMBIGUOUS = {"bugs": "Golly means Bosco's Rule by it, and LifeViewer means B3567/S15678"}


def key(name: str) -> str:
    """A name without its case, spaces and punctuation. Other signs, and a final -, are kept."""
    return re.sub("[\\s'\u2019_&.,]|-+(?=[^-])", "", name.strip().casefold())


def _keys(record: NamedRule) -> list[str]:
    return [key(name) for name in (record.name, *record.aliases)]


_BY_KEY = {name: record for record in BUILT_IN for name in _keys(record)}
BY_SPELLING = {record.rule: record.name for record in BUILT_IN}


def _from_plugins() -> Iterable[NamedRule]:
    from pylife.plugin_api.registry import installed

    return installed().rules


def named_rules() -> list[NamedRule]:
    """The built-in rules, then those of plugins."""
    return [*BUILT_IN, *(record for record in _from_plugins() if not built_in(record.name))]


def built_in(name: str) -> NamedRule | None:
    """The built-in rule with this name."""
    return _BY_KEY.get(key(name))


def offered(name: str) -> NamedRule | None:
    """The plugin's rule with this name."""
    records = [record for record in _from_plugins() if key(name) in _keys(record)]
    if len(records) > 1:
        raise PluginError(
            f"{len(records)} plugins' rules are called {name!r}: see `pylife plugins`"
        )
    return records[0] if records else None


def similar(name: str) -> list[str]:
    """The names that may have been meant."""
    import difflib

    known = {known: record.name for record in named_rules() for known in _keys(record)}
    return list(dict.fromkeys(map(known.__getitem__, difflib.get_close_matches(key(name), known))))
