"""`pylife back` and `pylife search`."""

from __future__ import annotations

import time
from contextlib import suppress
from typing import Any

import click

import pylife
from pylife import formats
from pylife.cli.options import (
    count_option,
    output_option,
    pattern_argument,
    rule_option,
    size,
    unquoted,
    world_options,
)
from pylife.cli.output import FailedMidRun, ProgressBar, mid_run, say
from pylife.cli.worlds import WorldOptions, check_target, save
from pylife.errors import FAILED
from pylife.geometry import grown
from pylife.pattern import union
from pylife.progress import OutOfTimeError
from pylife.searching.moving import laid_out
from pylife.searching.parents import usual_margin

_seconds_option = click.option(
    "--seconds", type=click.FloatRange(min=0), help="Give up after this long.  [default: never]"
)


@click.command()
@pattern_argument(required=True)
@count_option("-g", "--generations", default="1")
@count_option(
    "--margin",
    help="How far the parent may reach beyond the pattern's box.  [default: 2 x generations + 1]",
)
@click.option("--loose", is_flag=True, help="Only the cells in the pattern's box must match.")
@_seconds_option
@output_option
@world_options
def back(given: WorldOptions, pattern: str, generations: int, output: str, **limits: Any) -> int:
    """Run backwards: find what becomes PATTERN, and print it as RLE.

    Ships and oscillators are simply moved back. Anything else needs the search extra.

    \b
    Examples:
      pylife back glider -g 100
      pylife back text --option text=HELLO -g 2 -o hello.rle
      pylife back suspect.rle --loose
    """
    check_target(pattern, output)
    world, started = given.world(pattern), time.monotonic()
    if output != "-":
        formats.check_holds(output, world.rule, world.topology, world.epoch)
    if (found := _rewound(world, generations, limits["margin"])) is None:
        with ProgressBar("steps of this round") as bar:
            limits.update(exact=not limits.pop("loose"), progress=bar)
            try:
                found = pylife.parent(world, generations, **limits)
            except OutOfTimeError as error:
                raise FailedMidRun from error
            if found is None:
                if limits["seconds"]:
                    limits["seconds"] = max(limits["seconds"] + started - time.monotonic(), 0)
                verdict = _verdict(world, generations, **limits)
                bar.hide()
                say(verdict)
                return FAILED
    with mid_run():
        save(found, output)
    return 0


def _rewound(world: pylife.World, generations: int, margin: int | None) -> pylife.Pattern | None:
    with suppress(pylife.LifeError):
        found = pylife.rewind(world, generations)
        if margin is None or world.topology.box or not world.bbox:
            return found
        if found.crop(grown(world.bbox, margin)) == found:
            return found
    return None


def _verdict(world: pylife.World, generations: int, margin: int | None, **limits: Any) -> str:
    """The most that can be said once a search has found nothing."""
    grid, margin = world.topology, usual_margin(generations) if margin is None else margin
    # Nothing further away can matter to the box, so this is about every pattern there is.
    everywhere = bool(grid.box) or (not limits["exact"] and margin >= generations)
    eden, limits["exact"] = everywhere and generations == 1, bool(grid.box)
    with suppress(pylife.LimitError):
        eden = eden or pylife.parent(world, **limits) is None
    if eden:
        return f"this is a Garden of Eden: nothing on the {grid} becomes it"
    when = f"in {generations:,} generation{'s' * (generations > 1)}"
    if everywhere:
        return f"there is no parent: nothing on the {grid} becomes this {when}"
    return f"no parent within a margin of {margin:,} becomes this {when}: try a wider --margin"


def _move(context: click.Context, parameter: click.Parameter, text: str) -> tuple[int, int]:
    try:
        dx, dy = map(int, text.split(","))
    except ValueError:
        raise click.BadParameter(f"{text!r} is not a move such as 2,0 or -1,1") from None
    return dx, dy


@click.command()
@click.option("--size", "sides", type=size, required=True, metavar="WxH", help="The box to fit in.")
@count_option("--period", default="1", metavar="P")
@click.option("--move", default="0,0", callback=_move, metavar="DX,DY", help="In each period.")
@click.option("--symmetry", default="C1", metavar="NAME", help="Such as C2, D2_+1 or D8.")
@count_option("--max-population", help="In generation 0.")
@click.option("--alive", metavar="PATTERN", help="Cells that it must have, centred in the box.")
@click.option("--dead", metavar="PATTERN", help="Cells that it must lack, moved along with those.")
@rule_option
@count_option("-n", "--count", "most", help="Stop after so many finds.")
@_seconds_option
@click.option("--threads", type=click.IntRange(min=1), metavar="N", help="[default: all cores]")
@click.option("-o", "--output", metavar="FILE", help="Save the finds, side by side.")
def search(
    sides: tuple[int | None, int | None],
    period: int,
    move: tuple[int, int],
    alive: str | None,
    dead: str | None,
    rule: str | None,
    most: int | None,
    output: str | None,
    **options: Any,
) -> None:
    """List the still lifes, oscillators or spaceships that fit in a box.

    A ship needs room for its move too. Ctrl-C saves what is found so far.

    \b
    Examples:
      pylife search --size 5x5 -o still-lifes.rle
      pylife search --size 12x12 --period 3 -n 1
      pylife search --size 8x6 --period 4 --move 2,0
    """
    (width, height), law = sides, pylife.Rule(rule or "Life").base
    if not width or not height:
        raise pylife.ArgumentError("a search needs a box with two finite sides, such as 8x6")
    if output:
        formats.check_holds(output, law)
    bar, kept, total = ProgressBar("parts of the search"), [], 0
    given = _centred(alive, dead, width, height)
    finds = pylife.search((width, height), period, move, rule=law, progress=bar, **given, **options)
    with mid_run(), bar:
        try:
            while total != most and (found := next(finds, None)):
                total += 1
                if output:
                    kept.append((found, period))
                bar.hide()
                print(_line(found, period), flush=True)
        finally:
            if output and kept:
                pylife.write(laid_out(kept, law), output)
    if total != most:
        said = f"found {total:,}, and there is no other" if total else "there is none"
        unwritten = f", so {output} is not written" if output and not total else ""
        say(f"{said} in {width}x{height}{unwritten}")


def _centred(alive: str | None, dead: str | None, width: int, height: int) -> dict[str, Any]:
    sources = {"alive": unquoted(alive or ""), "dead": unquoted(dead or "")}
    given = {name: WorldOptions().pattern(text).live for name, text in sources.items() if text}
    if box := union(given.values()).bbox:
        dx, dy = (width - box.width) // 2 - box.x, (height - box.height) // 2 - box.y
        return {name: cells.shift(dx, dy) for name, cells in given.items()}
    return {}


def _line(found: pylife.Pattern, period: int) -> str:
    """Under B0 there are no apgcodes, so it has RLE instead."""
    facts = pylife.analyze(found, period=period)
    code = facts.apgcode or "".join(pylife.to_text(found).partition("rule = ")[2].split()[1:])
    columns = f"{facts.population:4} cells", facts.speed, code, facts.name
    return pylife.plain_text("  ".join(filter(None, columns)))
