"""Arguments and options that several commands share."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial, wraps
from typing import TYPE_CHECKING, Any

import click

from pylife.engines.settings import ENGINES
from pylife.settings_text import parse_box, parse_count, parse_memory, parse_size

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

    from pylife.cli.worlds import WorldOptions

Command = Callable[..., Any]


def _as_type(parse: Callable[[str], Any]) -> Callable[[str], Any]:
    """A type for click that keeps a ValueError's reason, which click 8.2 drops."""

    def value(text: str) -> Any:
        try:
            return parse(text)
        except ValueError as error:
            raise click.BadParameter(str(error)) from None

    return value


count, box, size, memory = map(_as_type, (parse_count, parse_box, parse_size, parse_memory))


def _setting(text: str) -> tuple[str, str]:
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

    names = [seed.name for seed in installed().seeds if seed.name.startswith(start)]
    if not names:
        return [CompletionItem(start, type="file")]
    return [CompletionItem(name) for name in (*names, *sorted(glob(escape(start) + "*")))]


def unquoted(text: str) -> str:
    """RLE needs single quotes in every shell but cmd, which passes them on."""
    return text[1:-1] if re.fullmatch(r"'[^']*[$!][^']*'", text) else text


def pattern_argument(*, required: bool) -> Callable[[Command], Command]:
    """PATTERN, which may be several words. The command gets them as one text, or None."""
    return click.argument(
        "pattern",
        nargs=-1,
        required=required,
        metavar="PATTERN" if required else "[PATTERN]",
        callback=lambda context, parameter, words: unquoted(" ".join(words)) if words else None,
        shell_complete=_complete_pattern,
    )


count_option = partial(click.option, type=count, metavar="N", show_default=True)
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
output_option = click.option(
    "-o",
    "--output",
    type=click.Path(),
    default="-",
    help="Save in the format of this file's suffix.",
)
rule_option = click.option(
    "--rule", metavar="RULE", help="Such as B36/S23, HighLife or the path of a .rule file."
)
settings_option = click.option(
    "--option",
    "settings",
    type=_as_type(_setting),
    multiple=True,
    metavar="KEY=VALUE",
    help="An option of the seed or renderer, which `pylife plugins` lists, or an image's live "
    "colour: alive=white.",
)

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
    click.option("--seed", metavar="N", help="For the same soup again."),
    click.option("--density", type=float, help="How much of a soup is alive.  [default: 0.5]"),
    click.option("--engine", type=click.Choice(ENGINES), default="auto"),
    click.option("--threads", type=click.IntRange(min=1), metavar="N", help="[default: all cores]"),
    click.option(
        "--max-memory", type=memory, metavar="SIZE", help="Such as 4G.  [default: half of all]"
    ),
    settings_option,
)


def world_options(command: Command) -> Command:
    """Adds the options that `WorldOptions` holds, and passes one as the first argument."""
    names = [str(option(click.Command(None)).params[0].name) for option in _WORLD_OPTIONS]

    @wraps(command)
    def with_options(**values: Any) -> Any:
        from pylife.cli.worlds import WorldOptions

        given = WorldOptions(**{name: values.pop(name) for name in names})
        return command(given, **values)

    for option in reversed(_WORLD_OPTIONS):
        option(with_options)
    return with_options


def takes_world(command: Command) -> Command:
    """For a plugin's command: adds PATTERN and the world options, and passes it their `world`."""

    @wraps(command)
    def with_world(given: WorldOptions, /, pattern: str, **values: Any) -> Any:
        return command(world=given.world(pattern), **values)

    return pattern_argument(required=True)(world_options(with_world))
