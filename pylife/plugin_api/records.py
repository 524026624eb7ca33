"""What plugins offer: renderers and seeds, and their options."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

from pylife.errors import LifeError, PluginError
from pylife.values.geometry import Cell
from pylife.values.pattern import Pattern
from pylife.values.rule import Rule

Cells = Pattern | str | Iterable[Cell]


def _flag(text: str) -> bool:
    if text.lower() not in ("true", "yes", "on", "1", "false", "no", "off", "0"):
        raise ValueError("it must be true or false")
    return text.lower() in ("true", "yes", "on", "1")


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
        kind = str if self.default is None else type(self.default)
        try:
            if isinstance(value, str):
                value = (self.parse or (_flag if kind is bool else kind))(value)
        except ValueError as error:
            raise PluginError(f"the option {self.name} cannot be {value!r}: {error}") from None
        if self.choices and value not in self.choices:
            choices = ", ".join(map(str, self.choices))
            raise PluginError(f"the option {self.name} is one of {choices}, not {value!r}")
        return value


def _settings(owner: Renderer | Seed, given: Mapping[str, Any]) -> dict[str, Any]:
    known = {option.name: option for option in owner.options}
    for name in given.keys() - known.keys():
        raise PluginError(
            f"{owner.name} has no option {name!r}; it has {', '.join(known) or 'none'}"
        )
    return {
        name: option.convert(given[name]) if name in given else option.default
        for name, option in known.items()
    }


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

    def plugin(self, /, **options: Any) -> object:
        """A new plugin for one run."""
        return self.create(**_settings(self, options))

    def check_output(self, output: object) -> None:
        """Refuses a file if this renderer writes none, and the lack of one if it does."""
        if self.suffixes and output is None:
            raise PluginError(f"{self.name} writes a file: give -o out{self.suffixes[0]}")
        if output is not None and not self.suffixes:
            raise PluginError(f"{self.name} does not write files")


@dataclass(frozen=True)
class Seed:
    """A named pattern: a Pattern, pattern text, cells, or a function of options that gives one."""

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

    def pattern(self, /, **options: Any) -> Pattern:
        """The seed's cells, with its name, rule, discoverer and description."""
        settings = _settings(self, options)
        try:
            cells = self.cells(**settings) if callable(self.cells) else self.cells
        except LifeError:
            raise
        except Exception as error:
            raise PluginError(f"the seed {self.name} failed: {error!r}") from error
        if isinstance(cells, str):
            from pylife.formats import parse

            cells = parse(cells)
        pattern = Pattern(cells)
        return pattern.replace(
            name=self.name,
            rule=self.rule or pattern.rule,
            author=self.discoverer or pattern.author,
            comments=pattern.comments or self.description,
        )
