"""What the user chooses among: a rule's switches, generations, grids, states and shapes."""

from collections.abc import Sequence
from itertools import compress
from string import digits
from typing import Literal, NamedTuple

from pylife.drawing.palette import hex_color
from pylife.errors import ArgumentError, RuleError
from pylife.lab.marks import palette_of
from pylife.pattern import Pattern
from pylife.plugin_api.records import Option, Seed
from pylife.plugin_api.registry import installed
from pylife.rules.names import named_rules
from pylife.rules.rule import Rule
from pylife.settings_text import parse_count

Side = Literal["birth", "survive"]


def switches(rule: Rule, side: Side) -> list[bool]:
    """Whether each count is on. There are none if counts from 0 to 8 do not tell the whole rule."""
    counts = range(len(rule.base.neighborhood) + 1 if rule.base.shape else 0)
    return [count in getattr(rule.base, side) for count in counts]


def with_toggled(rule: Rule, side: Side, count: int) -> Rule:
    """The same neighbourhood, states and marks, with one switch the other way."""
    rows = {each: switches(rule, each) for each in ("birth", "survive")}
    if not 0 <= count < len(rows[side]):
        raise RuleError(f"{rule.name or rule} has no switch for {count}: type a rule instead (e)")
    rows[side][count] ^= True
    birth, survive = ("".join(compress(digits, row)) for row in rows.values())
    states = f"/C{rule.base.states}" if rule.base.states > 2 else ""
    shape = {"hexagonal": "H", "von_neumann": "V"}.get(rule.base.shape or "", "")
    marks = "".join(family for family in ("History", "Super") if str(rule).endswith(family))
    return Rule(f"B{birth}/S{survive}{states}{shape}{marks}")


def rule_presets() -> list[str]:
    return list(dict.fromkeys(record.name for record in named_rules()))


def state_option(rule: Rule, state: int) -> tuple[str, str]:
    """Its number and name, and its colour."""
    name = rule.state_names[state].removeprefix(f"state {state}")
    return f"{state} {name}", hex_color(palette_of(rule).states[state])


def state_from(text: str, rule: Rule) -> int:
    """By its number, or by a part of its name."""
    typed, states = text.strip().casefold(), range(1, rule.states)
    found = [state for state in states if typed == str(state)]
    found += [state for state in states if typed in rule.state_names[state].casefold()]
    if not found:
        raise ArgumentError(f"the states to draw with are 1 to {rule.states - 1}")
    return found[0]


def epoch_from(text: str, now: int) -> int:
    text = text.strip()
    if text[:1] == "+":
        return now + parse_count(text[1:])
    if text[:1] == "-":
        return max(now - parse_count(text[1:]), 0)
    return parse_count(text)


class Reply(NamedTuple):
    """To a form: the button pressed, the option chosen, and the text of each field."""

    button: str
    chosen: int
    texts: list[str]


class Form(NamedTuple):
    """A dialog. Each option has a label and a colour or none, and each field a label and a text."""

    title: str
    buttons: dict[str, str]
    text: str = ""
    options: Sequence[tuple[str, str]] = ()
    chosen: int = 0
    fields: Sequence[tuple[str, str]] = ()
    file: Literal["read", "write"] | None = None  # if the first field names one


class Report(NamedTuple):
    """Rows of a label and its text."""

    subject: str
    rows: list[tuple[str, str]]


GRIDS = {
    "infinite": "Infinite plane: no edges",
    "torus": "Torus: opposite edges are joined",
    "bounded": "Bounded: everything outside is dead",
    "klein": "Klein bottle: one pair of edges joins with a twist",
    "cross-surface": "Cross-surface: both pairs join with a twist",
    "sphere": "Sphere: a square whose adjacent edges join",
}
SEARCH_ADVICE = "Search: glider, gun, spaceship, p3, Gosper…"


def seeds_for(words: str) -> list[Seed]:
    found = installed().search(words)
    # Seeds that are made to order, such as the soup, are not what one comes here for first.
    return found if words else sorted(found, key=lambda seed: bool(seed.options))


def option_advice(option: Option) -> str:
    default = "" if option.default is None else f"if empty, {option.default}"
    advice = filter(None, [option.help, ", ".join(map(str, option.choices)), default])
    return f"{option.name}: {'; '.join(advice)}"


def seed_facts(seed: Seed, shape: Pattern) -> str:
    period = f"period {seed.period}" if seed.period and seed.period > 1 else None
    size = shape.bbox.size if shape.bbox else None
    facts = seed.kind, period, size, seed.rule, seed.discoverer, seed.year
    return " · ".join(str(fact) for fact in facts if fact)
