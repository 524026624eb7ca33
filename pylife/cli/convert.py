"""`pylife convert`."""

from __future__ import annotations

import sys

import click


@click.command()
@click.argument("source", metavar="IN", type=click.Path(allow_dash=True))
@click.argument("target", metavar="OUT", type=click.Path(allow_dash=True))
def convert(source: str, target: str) -> None:
    """Save a pattern in the format of OUT's suffix.

    IN is any PATTERN. OUT ends in .rle, .cells, .lif, .mc or .apg, and then perhaps .gz; or it is -
    for RLE on standard output. A format that would lose cells or states is refused.

    \b
    Examples:
      pylife convert gun.mcl gun.rle
      pylife convert xq4_6frc lwss.cells
    """
    from pylife import formats
    from pylife.cli.worlds import WorldOptions

    if target == "-":
        sys.stdout.buffer.write(formats.to_bytes(WorldOptions().pattern(source)))
    else:
        formats.check_target(target)
        formats.write(WorldOptions().pattern(source), target)
