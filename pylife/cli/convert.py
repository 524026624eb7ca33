"""`pylife convert`."""

from __future__ import annotations

import sys

import click

from pylife.cli.options import rule_option, settings_option


@click.command()
@click.argument("words", metavar="IN OUT", nargs=-1, type=click.Path(allow_dash=True))
@click.option("--from", "source_format", metavar="FORMAT", help="[default: as IN's content shows]")
@click.option("--to", "target_format", metavar="FORMAT", help="[default: as OUT's suffix says]")
@rule_option
@settings_option
def convert(
    words: tuple[str, ...],
    source_format: str | None,
    target_format: str | None,
    rule: str | None,
    settings: tuple[tuple[str, str], ...],
) -> None:
    """Save a pattern in the format of OUT's suffix.

    IN is any PATTERN. OUT ends in .rle, .cells, .lif, .mc, .apg or a plugin's suffix, and then
    perhaps .gz; or it is - for standard output, where the format is RLE unless --to names another.
    A format that would lose cells or states is refused.

    \b
    Examples:
      pylife convert gun.mcl gun.rle
      pylife convert xq4_6frc lwss.cells
      pylife convert glider - --to plaintext
    """
    from pylife import formats
    from pylife.cli.worlds import WorldOptions, check_target

    if len(words) < 2:
        raise click.UsageError("convert takes a pattern IN and a file OUT")
    source, target = " ".join(words[:-1]), words[-1]
    if target != "-" and not target_format:
        check_target(source, target)
    pattern = WorldOptions(rule=rule, format=source_format, settings=settings).pattern(source)
    if target == "-":
        sys.stdout.buffer.write(formats.to_bytes(pattern, target_format or "rle"))
    else:
        formats.write(pattern, target, target_format)
