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
)


@click.command()
def rules() -> None:
    """List the named rules, and the notations that --rule takes.

    \b
    Example:
      pylife run soup --rule "Day & Night"
    """
    from pylife.values.notation.names import NAMED_RULES

    print_table(("Name", "Rule"), NAMED_RULES.items())
    print()
    print_table(("Family", "Example"), FAMILIES)
