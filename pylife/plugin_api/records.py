"""What plugins provide: renderers and seeds, and their options."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

from pylife.errors import ArgumentError, PluginError
from pylife.formats import parse
from pylife.geometry import Cell
from pylife.old_pickles import public
from pylife.pattern import Pattern
from pylife.rules.rule import Rule

Cells = Pattern | str | Iterable[Cell]


def _flag(text: str) -> bool:
    if text.lower() not in ("true", "yes", "on", "1", "false", "no", "off", "0"):
        raise ValueError("it must be true or false")
    return text.lower() in ("true", "yes", "on", "1")


def _number_or_text(text: str) -> int | str:
    return int(text) if re.fullmatch(r"[-+]?[0-9]+", text) else text


@public
@dataclass(frozen=True)
class Option:
    """A setting. Text given for it goes through `parse`, which defaults to the default's type."""

    name: str
    default: Any
    help: str = ""
    _: KW_ONLY
    parse: Callable[[str], Any] | None = None
    choices: Sequence[Any] = ()

    def convert(self, value: Any) -> Any:
        """A user's value, parsed and checked."""
        untyped = _number_or_text if self.name == "seed" else str
        kind = untyped if self.default is None else type(self.default)
        parse = self.parse or (_flag if kind is bool else kind)
        try:
            if isinstance(value, str):
                value = parse(value)
        except ValueError as error:
            numbers = "it must be a whole number" if parse is int else "it must be a number"
            reason = numbers if parse in (int, float) else error
            raise PluginError(f"the option {self.name} cannot be {value!r}: {reason}") from None
        if self.choices and value not in self.choices:
            choices = ", ".join(map(str, self.choices))
            raise PluginError(f"the option {self.name} is one of {choices}, not {value!r}")
        return value


def unknown_option(owner: str, name: str, known: Sequence[Option]) -> PluginError:
    """The error for an option that `owner` lacks."""
    from difflib import get_close_matches

    names = [option.name for option in known]
    close = get_close_matches(name.lower(), names, n=1)
    advice = f"did you mean {close[0]}?" if close else f"there are {', '.join(names) or 'none'}"
    return PluginError(f"{name!r} is not an option of {owner}; {advice}")


def _values(options: Sequence[Option], given: Mapping[str, Any]) -> dict[str, Any]:
    return {
        option.name: option.convert(given[option.name]) if option.name in given else option.default
        for option in options
    }


@public
@dataclass(frozen=True)
class Renderer:
    """A way to show a run. `create(**options)` returns a plugin with the run's hooks.

    One with `suffixes` writes the file `run.output`, and is not kept waiting between frames.
    `cells_per_character` lets the command size a soup to fill the terminal.
    """

    name: str
    description: str
    create: Callable[..., object]
    _: KW_ONLY
    options: Sequence[Option] = ()
    suffixes: Sequence[str] = ()
    cells_per_character: tuple[int, int] = (1, 1)

    def __post_init__(self) -> None:
        if not callable(self.create):
            raise ArgumentError(
                f"the renderer {self.name} needs a class or a function as create, not an instance: "
                f"give {type(self.create).__name__} without calling it"
            )

    def plugin(self, /, **options: Any) -> object:
        """A new plugin for one run."""
        plugin, unused = self.plugin_and_unused(options)
        for name in unused:
            raise unknown_option(self.name, name, self.options_with(plugin))
        return plugin

    def options_with(self, plugin: object) -> list[Option]:
        """Its own, and those that its plugin takes after it is created, as a Recorder does."""
        later = getattr(plugin, "options", ()) if hasattr(plugin, "set_options") else ()
        declared = {option.name for option in self.options}
        return [*self.options, *(option for option in later if option.name not in declared)]

    def plugin_and_unused(self, given: Mapping[str, Any]) -> tuple[object, dict[str, Any]]:
        """A new plugin, and those of the given options that are not its own."""
        declared = _values(self.options, given)
        plugin: Any = self.create(**declared)
        unused = {name: value for name, value in given.items() if name not in declared}
        if later := [option for option in self.options_with(plugin) if option.name in unused]:
            plugin.set_options(**{each.name: each.convert(unused.pop(each.name)) for each in later})
        return plugin, unused

    def writes(self, path: str) -> bool:
        """Whether `path` ends in one of its suffixes."""
        return path.lower().endswith(tuple(map(str.lower, self.suffixes)))

    def check_output(self, output: object) -> None:
        """Refuses a file if this renderer writes none, and the lack of one if it does."""
        if self.suffixes and output is None:
            raise PluginError(f"{self.name} writes a file: give -o out{self.suffixes[0]}")
        if output is not None and not self.suffixes:
            raise PluginError(f"{self.name} does not write files")


@public
@dataclass(frozen=True)
class Seed:
    """A named pattern: a Pattern, pattern text, cells, or a function of options that gives one.

    One that `fills_grid` has the options `width` and `height`, which the command fills in.
    """

    name: str
    description: str
    cells: Cells | Callable[..., Cells]
    _: KW_ONLY
    options: Sequence[Option] = ()
    aliases: Sequence[str] = ()
    rule: Rule | str | None = None
    kind: str | None = None
    period: int | None = None
    discoverer: str | None = None
    year: int | None = None
    fills_grid: bool = False

    def __post_init__(self) -> None:
        if isinstance(self.aliases, str):
            raise ArgumentError(f"the seed {self.name} needs a list: aliases=[{self.aliases!r}]")

    def pattern(self, /, **options: Any) -> Pattern:
        """The seed's cells, with its name, rule, discoverer and description."""
        values = _values(self.options, options)
        for name in options.keys() - values.keys():
            raise unknown_option(self.name, name, self.options)
        cells = self.cells(**values) if callable(self.cells) else self.cells
        if isinstance(cells, str):
            cells = parse(cells, rule=self.rule)
        pattern = Pattern(cells)
        return pattern.replace(
            name=self.name,
            rule=self.rule or pattern.rule,
            author=self.discoverer or pattern.author,
            comments=pattern.comments or self.description,
        )
