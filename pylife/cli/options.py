"""Arguments and options that several commands share."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

import click

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

Command = TypeVar("Command", bound=Callable[..., Any])

MOST_COUNT_BITS = 4000


def count(text: str) -> int:
    """1000000, 1,000,000, 1e6 or 2^20, exactly."""
    spelled, too_large = (
        str(text).strip().lower(),
        f"{text[:40]} is past the limit of 2^{MOST_COUNT_BITS}",
    )
    if len(spelled) > MOST_COUNT_BITS:
        raise ValueError(too_large)
    if re.fullmatch(r"[0-9]+|[0-9]{1,3}([,_][0-9]{3})+", spelled):
        number = int(spelled.replace(",", ""))
    elif power := re.fullmatch(r"([0-9]+)(?:\^|\*\*)([0-9]+)", spelled):
        base, exponent = map(int, power.groups())
        if (base.bit_length() - 1) * exponent > MOST_COUNT_BITS:
            raise ValueError(too_large)
        number = base**exponent
    elif scientific := re.fullmatch(r"([0-9]+)\.?([0-9]*)e\+?([0-9]+)", spelled):
        whole, fraction, tens = scientific.groups()
        if int(tens) > MOST_COUNT_BITS:
            raise ValueError(too_large)
        number, remainder = divmod(int(whole + fraction) * 10 ** int(tens), 10 ** len(fraction))
        if remainder:
            raise ValueError(f"{text} is not a whole number")
    else:
        raise ValueError(f"{text!r} is not a count such as 1000, 1,000,000, 1e6 or 2^20")
    if number > 1 << MOST_COUNT_BITS:
        raise ValueError(too_large)
    return number


def size(text: str) -> tuple[int | None, int | None]:
    """WxH, or one number for a square. A side of `inf` is None."""
    sides = re.split("[xX×]", text)
    try:
        numbers = [None if side.strip() == "inf" else count(side) for side in sides]
    except ValueError:
        numbers = []
    if len(numbers) not in (1, 2) or 0 in numbers or not any(numbers):
        raise ValueError(f"{text!r} is not a size such as 80x40, or infx40 for an endless tube")
    return numbers[0], numbers[-1]


def memory(text: str) -> int:
    """Bytes, or a number with K, M, G or T."""
    if not (match := re.fullmatch(r"([0-9]{1,20}(?:\.[0-9]+)?) *(?:([KMGT])I?)?B?", text.upper())):
        raise ValueError(f"{text!r} is not an amount of memory such as 500M or 4G")
    return int(float(match[1]) * 1024 ** " KMGT".index(match[2] or " "))


def setting(text: str) -> tuple[str, str]:
    """KEY=VALUE."""
    key, equals, value = text.partition("=")
    if not equals:
        raise ValueError(f"{text!r} is not KEY=VALUE")
    return key.strip(), value


def _complete_pattern(
    ctx: click.Context, param: click.Parameter, start: str
) -> list[CompletionItem]:
    from glob import escape, glob

    from click.shell_completion import CompletionItem

    from pylife.plugin_api.registry import installed

    names = [seed.name for _, seed in installed().seeds.offers if seed.name.startswith(start)]
    if not names:
        return [CompletionItem(start, type="file")]
    return [CompletionItem(name) for name in (*names, *sorted(glob(escape(start) + "*")))]


def pattern_argument(*, required: bool) -> Callable[[Command], Command]:
    """PATTERN: a file, - for standard input, a seed's name, an apgcode or soup."""
    return click.argument("pattern", required=required, shell_complete=_complete_pattern)


json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
rule_option = click.option("--rule", metavar="RULE", help="Such as B36/S23 or HighLife.")

_WORLD_OPTIONS = (
    rule_option,
    click.option(
        "--size", type=size, metavar="WxH", help="A finite grid, with the pattern centred."
    ),
    click.option(
        "--topology",
        metavar="NAME",
        help="torus (the default with --size), bounded, infinite, klein, cross-surface, sphere, "
        "or a Golly grid such as T30+7,20.",
    ),
    click.option("--seed", type=int, help="For the same soup again."),
    click.option(
        "--density", type=float, help="The share of a soup that is alive.  [default: 0.5]"
    ),
    click.option("--engine", type=click.Choice(["auto", "dense", "tiles", "hash"]), default="auto"),
    click.option("--threads", type=click.IntRange(min=1), metavar="N", help="[default: all cores]"),
    click.option(
        "--max-memory", type=memory, metavar="SIZE", help="Such as 4G.  [default: half of all]"
    ),
    click.option(
        "--option",
        "settings",
        type=setting,
        multiple=True,
        metavar="KEY=VALUE",
        help="An option of the seed or renderer; `pylife plugins` lists them.",
    ),
)


def world_options(command: Command) -> Command:
    """Adds the options that `WorldOptions` holds."""
    for option in reversed(_WORLD_OPTIONS):
        command = option(command)
    return command
