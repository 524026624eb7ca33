"""`pylife step`."""

from __future__ import annotations

import sys
from typing import Any

import click

from pylife.cli.options import count, json_option, pattern_argument, world_options
from pylife.cli.output import ProgressBar, mid_run


@click.command()
@pattern_argument(required=True)
@click.option("-g", "--generations", type=count, default="1", metavar="N", help="[default: 1]")
@click.option("-o", "--output", type=click.Path(), help="Save in the format of this file's suffix.")
@json_option
@world_options
def step(pattern: str, generations: int, output: str | None, as_json: bool, **options: Any) -> None:
    """Jump ahead without animation, and print the result as RLE.

    PATTERN is a file, - for standard input, a name from `pylife patterns`, RLE text,
    an apgcode, or soup.

    \b
    Examples:
      pylife step glider -g 4
      pylife step gosper-glider-gun -g 1e9 --json
      pylife step soup --size 4096x4096 --seed 1 -g 2^10 -o ash.mc.gz
    """
    from pylife import formats
    from pylife.cli.worlds import WorldOptions, check_target

    output = None if output == "-" else output
    if output:
        check_target(pattern, output)
    world = WorldOptions(**options).world(pattern)
    if output and generations:
        formats.check_holds(output, world.rule, world.topology, world.epoch + generations)
    with mid_run():
        with ProgressBar("generations") as bar:
            world.step(generations, bar)
        if output:
            formats.write(world.cells, output)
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
        elif not output:
            sys.stdout.buffer.write(formats.to_bytes(world.cells))
