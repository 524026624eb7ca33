"""Rules that have names."""

from __future__ import annotations

import re
from collections.abc import Mapping
from types import MappingProxyType

NAMED_RULES: Mapping[str, str] = MappingProxyType(
    {
        "Life": "B3/S23",
        "HighLife": "B36/S23",
        "Day & Night": "B3678/S34678",
        "Seeds": "B2/S",
        "Life without Death": "B3/S012345678",
        "Exploding Life": "B3/S236",
        "AntiLife": "B0123478/S01234678",
        "Replicator": "B1357/S1357",
        "Anti-Replicator": "B02468/S02468",
        "Fredkin": "B1357/S02468",
        "Diamoeba": "B35678/S5678",
        "Morley": "B368/S245",
        "3-4 Life": "B34/S34",
        "LongLife": "B345/S5",
        "2x2": "B36/S125",
        "Maze": "B3/S12345",
        "Coral": "B3/S45678",
        "Anneal": "B4678/S35678",
        "Just Friends": "B2-a/S12",
        "tlife": "B3/S2-i34q",
        "Brian's Brain": "/2/3",
        "Star Wars": "345/2/4",
        "Bosco's Rule": "R5,C0,M1,S34..58,B34..45,NM",
    }
)
"""Each name as it is shown, with the rule's canonical spelling."""

_ALIASES = {
    "Conway": "Life",
    "Conway's Life": "Life",
    "Day and Night": "Day & Night",
    "Bosco": "Bosco's Rule",
    "Bugs": "Bosco's Rule",
}
_NAME_BY_SPELLING = {spelling: name for name, spelling in NAMED_RULES.items()}
_WELL_KNOWN_TABLES = (
    "wireworld|langton|codd|devore|jvn|nobili|hutton|banks|loop|turmite|margolus|worm|hpp|"
    "emulated|choureggia|perrier|tempesti|edrep|lifeonthe|caterpillars|investigator"
)


def _key(name: str) -> str:
    return "".join(filter(str.isalnum, name.lower()))


_NAME_BY_KEY = {_key(name): _ALIASES.get(name, name) for name in (*NAMED_RULES, *_ALIASES)}


def spelling_of(name: str) -> str | None:
    """The rule with this name, whatever its case, spaces and punctuation."""
    return NAMED_RULES.get(_NAME_BY_KEY.get(_key(name), ""))


def name_of(spelling: str) -> str | None:
    """The name of the rule with this canonical spelling."""
    return _NAME_BY_SPELLING.get(spelling)


def explain_unknown(name: str) -> str:
    """Why `name` is no rule of ours, and what may have been meant."""
    import difflib

    key = _key(name[:100])
    if re.fullmatch(r"w[0-9]+", key):
        return "Wolfram's one-dimensional rules are not supported"
    if re.search(_WELL_KNOWN_TABLES, key):
        return "it is a rule table (a Golly .rule file), and those are not supported"
    near = dict.fromkeys(_NAME_BY_KEY[k] for k in difflib.get_close_matches(key, _NAME_BY_KEY))
    if near:
        return f"unknown name; did you mean {' or '.join(near)}?"
    return "unknown name; `pylife rules` lists the names (Golly's rule tables are not supported)"
