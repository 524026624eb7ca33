"""From PATTERN and the world options to a World, and checking where a result is to go."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

from pylife import formats
from pylife.cli.output import say
from pylife.engines.settings import Settings
from pylife.errors import FileError, FormatError, GridError, LifeError, PluginError
from pylife.formats.grids import parse_grid
from pylife.pattern import Pattern
from pylife.rules.files import SUFFIXES
from pylife.rules.rule import Rule
from pylife.settings_text import GRIDS_BY_NAME
from pylife.system import command_line
from pylife.topology import Infinite, Topology, Torus
from pylife.world import World

if TYPE_CHECKING:
    from pylife.plugin_api.records import Option, Seed


USUAL_GRID = 50, 50  # for a seed that fills its grid


@contextmanager
def _finding_rules_beside(rule: str | None) -> Iterator[None]:
    """Lets a pattern file name the rule whose file --rule gives."""
    path = max((rule or "").rpartition(suffix)[0] for suffix in SUFFIXES)
    usual = os.environ.get("PYLIFE_RULES", "")
    if not path:
        yield
        return
    os.environ["PYLIFE_RULES"] = f"{os.path.dirname(path) or '.'}{os.pathsep}{usual}"
    try:
        yield
    finally:
        os.environ["PYLIFE_RULES"] = usual


@dataclass(eq=False, repr=False)  # generating those would slow every start
class WorldOptions:
    """The values of `world_options`."""

    rule: str | None = None
    size: tuple[int | None, int | None] | None = None
    topology: str | None = None
    seed: str | None = None
    density: float | None = None
    engine: str = "auto"
    threads: int | None = None
    max_memory: int | None = None
    settings: Collection[tuple[str, str]] = ()
    format: str | None = None
    renderer: tuple[str, Sequence[Option]] = "", ()  # its name and options, for suggestions
    filled_in: list[str] = field(default_factory=list)  # words that repeat what was left to chance

    @property
    def engine_options(self) -> dict[str, Any]:
        """The arguments of `World` that never change a result."""
        return {"engine": self.engine, "threads": self.threads, "max_memory": self.max_memory}

    @property
    def usual_source(self) -> str:
        """In place of a PATTERN. A one-dimensional rule draws its triangle from one cell."""
        return "o!" if re.fullmatch(r"(?i)(w|rule ?)?[0-9]+", self.rule or "") else "soup"

    def world(self, source: str, room: tuple[int, int] = USUAL_GRID) -> World:
        """The world that these options make of PATTERN."""
        return World(self.pattern(source, room), **self.engine_options)

    def pattern(self, source: str, room: tuple[int, int] = USUAL_GRID) -> Pattern:
        """PATTERN, under the rule and on the grid that these options give it.

        `room` is the grid's size for a seed that fills its grid, if no option gives one.
        """
        (rule, _), seed = self._rule_and_grid, seed_named(source)
        settings = self._settings(source, seed)
        if seed and seed.fills_grid:
            return self._filled_grid(seed, settings, room)
        with _finding_rules_beside(self.rule):
            if seed:
                pattern = seed.pattern(**settings)
            else:
                pattern = read_cells(source, self.format, rule=rule, **settings)

        rule, own = rule or pattern.rule, pattern.topology or Infinite()
        _check_apgcode(source, pattern.replace(rule=rule))
        grid = self._grid(own)
        if self.size and isinstance(grid, Infinite):
            raise GridError("the infinite plane has no size: drop --size")
        if (grid.width, grid.height) != (own.width, own.height):
            if box := pattern.bbox:
                grid.check_fits((0, 0, box.width, box.height))
            pattern = pattern.centered(grid.width, grid.height)
        return pattern.replace(rule=rule, topology=pattern.topology if grid is own else grid)

    @cached_property
    def _rule_and_grid(self) -> tuple[Rule | None, Topology | None]:
        if self.rule is None:
            return None, None
        if self.rule.isdecimal():
            return Rule(f"Rule {self.rule}"), None
        if ":" not in self.rule or self.rule.lower().endswith(SUFFIXES):
            return Rule(self.rule), None
        if self.size or self.topology:
            raise GridError("give the grid either in --rule, or with --size and --topology")
        rule, _, grid = self.rule.rpartition(":")
        return Rule(rule), parse_grid(grid)

    def _settings(self, source: str, seed: Seed | None) -> dict[str, Any]:
        """The seed's options. A random one gets a seed here, so that the run can be repeated."""
        given = {"seed": self.seed, "density": self.density}
        settings: dict[str, Any] = dict(self.settings)
        settings |= {name: value for name, value in given.items() if value is not None}
        known = {option.name: option for option in (seed.options if seed else ())}
        for name in settings.keys() - (known.keys() if seed else {"alive"}):
            from pylife.plugin_api.records import unknown_option

            renderer, options = self.renderer if name not in given else ("", ())
            owners = [renderer, source if known or not renderer else ""]
            owner = " or ".join(filter(None, owners))
            raise unknown_option(owner, name, [*options, *known.values()])
        if "seed" in known and known["seed"].default is None and "seed" not in settings:
            settings["seed"] = str(int.from_bytes(os.urandom(4), "little"))
            self.filled_in += "--seed", settings["seed"]
        return settings

    def _filled_grid(self, seed: Seed, settings: dict[str, Any], room: tuple[int, int]) -> Pattern:
        """On the plane, --size is the size of the seed itself."""
        if (self.topology or "").lower() == "sphere":
            room = min(room), min(room)
        (rule, rule_grid), grid = self._rule_and_grid, self._grid(Torus(*room))
        if not (self.size or rule_grid) and (self.topology or "torus").lower() in GRIDS_BY_NAME:
            self.filled_in[:0] = "--size", f"{grid.width}x{grid.height}"
        # Refuse an impossible world before making cells for it.
        Settings.checked(Rule(rule or seed.rule or "Life"), grid, **self.engine_options)
        width, height = self.size or (grid.width, grid.height)
        width = width or height or USUAL_GRID[0]
        sides = {"width": width, "height": height or width}
        cells = seed.pattern(**sides | settings)
        cells = cells.replace(rule=rule or cells.rule, topology=grid)
        return cells.centered(grid.width, grid.height) if settings.keys() & sides.keys() else cells

    def _grid(self, own: Topology) -> Topology:
        """The grid that the options ask for. What they leave open is as in `own`."""
        if self.topology is None:
            return Torus(*self.size) if self.size else self._rule_and_grid[1] or own
        name = self.topology.lower()
        if name == "infinite":
            return Infinite()
        if name in GRIDS_BY_NAME:
            if not self.size and isinstance(own, Infinite):
                raise GridError(f"--topology {name} needs --size, such as --size 80x80")
            return GRIDS_BY_NAME[name](*self.size or (own.width, own.height))
        if not re.fullmatch(r":?[a-z][-+*,0-9]+", name):
            raise GridError(
                f"there is no topology called {self.topology!r}: "
                f"use infinite, {', '.join(GRIDS_BY_NAME)}, or a Golly grid such as T30+7,20"
            )
        if self.size:
            raise GridError(f"--topology {self.topology} has its own size: drop --size")
        return parse_grid(self.topology)


_APGCODE = r"x[spq][0-9]+_[0-9a-z]*"
_RLE_TEXT = r"(?s)\s*(#|x\s*=).*!.*|.*\n.*|(?=.*[$!])[0-9bo$.A-Xp-y\s]*!?\s*|([0-9]+[bo]+)+"


def _is_file(source: str) -> bool:
    return source == "-" or (os.path.exists(source) and not os.path.isdir(source))


def seed_named(source: str) -> Seed | None:
    """The seed that PATTERN names; None if it is standard input, a file or the cells themselves."""
    if _is_file(source) or re.fullmatch(_APGCODE, source):
        return None
    from pylife.plugin_api.registry import installed

    if source in installed().seeds:
        return installed().seeds[source]
    if re.fullmatch(_RLE_TEXT, source):
        return None
    from pylife.cli.advice import about_unknown_pattern

    raise PluginError(about_unknown_pattern(source))


def read_cells(source: str, format: str | None, **given: Any) -> Pattern:
    """The pattern in standard input, in a file, or in PATTERN's own text. `given` is for `read`."""
    if source == "-" and sys.__stdin__ is None:
        raise FileError(0, "cannot read standard input: it is closed")
    if _is_file(source):
        file, name = (sys.stdin.buffer, "standard input") if source == "-" else (source, source)
        return formats.read(file, format, warn=lambda text: say(f"{name}: {text}"), **given)
    if re.fullmatch(r"[0-9bo]*(bb|oo)[0-9bo]*!", source):
        say("this RLE has one row; if the shell took its $ signs, put it in 'single quotes'")
    return formats.parse(source, format, warn=say, **given)


def image_settings(source: str | None, settings: dict[str, str]) -> dict[str, str]:
    """Takes out `alive` if PATTERN is an image with that colour. Renderers have an `alive` too."""
    with suppress(LifeError):
        if "alive" in settings and source and os.path.isfile(source):
            has_color = formats.read(source, "image", alive=settings["alive"])
            return {"alive": settings.pop("alive")} if has_color else {}
    return {}


def check_target(source: str, target: str) -> None:
    """Refuses, before any work, a file that the cells cannot be saved in."""
    try:
        if target != "-":
            formats.check_target(target)
    except FormatError:
        from pylife.plugin_api.registry import installed

        if not any(each.writes(target) for each in installed().renderers):
            raise
        command = command_line(["pylife", "run", source, "-o", target])
        raise FormatError(f"{target} is not a pattern file; it is written by `{command}`") from None


def save(cells: Pattern, target: str, format: str | None = None) -> None:
    """To a file, or for - to standard output."""
    if target == "-":
        sys.stdout.buffer.write(formats.to_bytes(cells, format or "rle"))
    else:
        formats.write(cells, target, format)


def _check_apgcode(source: str, pattern: Pattern) -> None:
    """An apgcode holds no rule, so one from another rule falls apart without a word."""
    if (code := re.fullmatch(r"x(?:s[0-9]+|[pq]([0-9]{1,4}))_[0-9a-z]+", source)) and pattern:
        world = World(pattern)
        world.step(int(code[1] or 1))
        if world.cells.canonical() != pattern.canonical():
            say(f"{source[:60]} does not recur under {world.rule}: give its own rule with --rule")
