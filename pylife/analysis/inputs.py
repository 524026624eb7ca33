"""What the functions in this package take as a pattern, and which rule they run it under."""

from collections.abc import Iterable

from pylife.engines.settings import check_state
from pylife.errors import ArgumentError, GridError, RuleError
from pylife.geometry import Cell
from pylife.pattern import Pattern, tree_of
from pylife.rules.rule import Rule
from pylife.topology import Infinite
from pylife.world import LIFE, World

PatternLike = Pattern | World | Iterable[Cell]


def as_pattern(given: PatternLike, what: str = "the pattern") -> Pattern:
    """A world's cells, or a list of cells, as a Pattern."""
    if isinstance(given, Pattern):
        return given
    if isinstance(given, str):
        raise ArgumentError(f"{what} is a Pattern, not text: use pylife.lookup or pylife.parse")
    return given.cells if isinstance(given, World) else Pattern(given)


def cells_and_rule(given: PatternLike, rule: Rule | str | None) -> tuple[Pattern, Rule]:
    """The rule is the one given, else the pattern's, else Life. History's marks are left out."""
    cells = as_pattern(given)
    if not isinstance(rule, Rule):
        rule = (cells.rule or LIFE) if rule is None else Rule(rule)
    if cells.rule not in (None, rule):
        cells = cells.replace(rule=rule)
    if rule.states > 2 and rule.base != rule:
        cells, rule = cells.replace(rule=rule).live, rule.base
    check_state(rule, tree_of(cells).highest_state)
    return cells, rule


def is_on_plane(cells: Pattern) -> bool:
    return cells.topology is None or isinstance(cells.topology, Infinite)


def check_has_objects(cells: Pattern, rule: Rule, function: str) -> None:
    """Refuses the rules and grids under which no object stands alone."""
    if rule.births_from_nothing:
        raise RuleError(f"{function} needs a rule without B0, not {rule}")
    if not is_on_plane(cells):
        raise GridError(
            f"{function} works on the plane, not on a {cells.topology}: use analyze(), or if the "
            "edges do not matter, give it pattern.replace(topology=None)"
        )
