"""`pylife step` and `pylife convert`, which write a pattern."""

from typing import Any

import click

from pylife import formats
from pylife.cli.options import (
    count_option,
    json_option,
    output_option,
    pattern_argument,
    rule_option,
    settings_option,
    unquoted,
    world_options,
)
from pylife.cli.output import ProgressBar, mid_run
from pylife.cli.worlds import WorldOptions, check_target, save


@click.command()
@pattern_argument(required=True)
@count_option("-g", "--generations", default="1")
@output_option
@json_option
@world_options
def step(given: WorldOptions, pattern: str, generations: int, output: str, as_json: bool) -> None:
    """Jump ahead without animation, and print the result as RLE.

    PATTERN is a file, - for standard input, a name from `pylife patterns`, RLE text,
    an apgcode, or soup.

    \b
    Examples:
      pylife step glider -g 4
      pylife step gosper-glider-gun -g 1e9 --json
      pylife step soup --size 4096x4096 --seed 1 -g 2^10 -o ash.mc.gz
    """
    check_target(pattern, output)
    world = given.world(pattern)
    if output != "-" and generations:
        formats.check_holds(output, world.rule, world.topology, world.epoch + generations)
    with mid_run():
        with ProgressBar("generations") as bar:
            world.step(generations, bar)
        if output != "-" or not as_json:
            save(world.cells, output)
        if as_json:
            import json

            facts = {
                "generation": world.epoch,
                "population": world.population,
                "bbox": world.bbox,
                "rule": str(world.rule),
                "engine": world.engine,
            }
            print(json.dumps(facts))


@click.command()
@click.argument("words", metavar="IN OUT", nargs=-1, type=click.Path(allow_dash=True))
@click.option("--from", "format", metavar="FORMAT", help="[default: as IN's content shows]")
@click.option("--to", "target_format", metavar="FORMAT", help="[default: as OUT's suffix says]")
@rule_option
@settings_option
def convert(words: tuple[str, ...], target_format: str | None, **options: Any) -> None:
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
    if len(words) < 2:
        raise click.UsageError("convert takes a pattern IN and a file OUT")
    source, target = unquoted(" ".join(words[:-1])), words[-1]
    if not target_format:
        check_target(source, target)
    save(WorldOptions(**options).pattern(source), target, target_format)
