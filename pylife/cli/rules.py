"""`pylife rules`."""

import click

from pylife.cli.tables import print_table

FAMILIES = (
    ("Birth and survival", "B36/S23"),
    ("von Neumann or hexagonal", "B13/S012V, B2/S34H"),
    ("Isotropic (Hensel)", "B2-a/S12"),
    ("Any 3x3 table", "MAP and 86 base64 characters"),
    ("Generations", "345/2/4"),
    ("Larger than Life", "R5,C0,M1,S34..58,B34..45,NM"),
    ("HROT", "R2,C2,S6-9,11,B7-8,NC"),
    ("HROT with weights", "R1,C2,S5-11,B7-9,NW123401323"),
    ("One-dimensional", "W30"),
    ("With marks", "LifeHistory, B36/S23Super"),
    ("Golly's rule tables", "Codd, or path/to/Codd.rule"),
)


def _spelling(rule: object) -> str:
    """A plugin's function may be slow, so it is not called just for the list."""
    return "" if callable(rule) else str(rule)


@click.command()
def rules() -> None:
    """List the named rules, and the notations that --rule takes.

    \b
    Example:
      pylife run soup --rule "Day & Night"
    """
    from pylife.values.rule_names import named_rules

    rows = [(known.name, _spelling(known.rule), known.description) for known in named_rules()]
    print_table(("Name", "Rule", "Description"), rows)
    print()
    print_table(("Family", "Example"), FAMILIES)
