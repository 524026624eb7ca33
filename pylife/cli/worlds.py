"""From PATTERN and the world options to a World."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any

from pylife import formats
from pylife.engines.settings import Settings
from pylife.errors import ArgumentError, FormatError, GridError, PluginError
from pylife.formats.grids import split_rule
from pylife.values.pattern import Pattern
from pylife.values.rule import Rule
from pylife.values.settings_text import GRIDS_BY_NAME
from pylife.values.topology import Infinite, Topology, Torus
from pylife.world import World

SOUP_SIZE = 50, 50
GRIDS = GRIDS_BY_NAME


def read_stated(source: str) -> Pattern | None:
    """The pattern in standard input, a file or an apgcode; None if `source` must be a name."""
    if source == "-":
        return formats.read(sys.stdin.buffer)
    if os.path.exists(source) and not os.path.isdir(source):
        return formats.read(source)
    if re.fullmatch(r"x[spq][0-9]+_[0-9a-z]*", source):
        return formats.parse(source)
    return None


@dataclass
class WorldOptions:
    """The values of `world_options`."""

    rule: str | None = None
    size: tuple[int | None, int | None] | None = None
    topology: str | None = None
    seed: int | None = None
    density: float | None = None
    engine: str = "auto"
    threads: int | None = None
    max_memory: int | None = None
    settings: Collection[tuple[str, str]] = ()

    def world(self, source: str, soup_size: tuple[int, int] = SOUP_SIZE) -> World:
        """The world that these options make of PATTERN."""
        pattern = self.pattern(source, soup_size)
        return World(pattern, engine=self.engine, threads=self.threads, max_memory=self.max_memory)

    def pattern(self, source: str, soup_size: tuple[int, int] = SOUP_SIZE) -> Pattern:
        """PATTERN, under the rule and on the grid that these options give it."""
        rule, rule_grid = split_rule(self.rule) if self.rule is not None else (None, None)
        if rule_grid and (self.size or self.topology):
            raise GridError("give the grid either in --rule, or with --size and --topology")
        settings: dict[str, Any] = dict(self.settings)
        given = {"seed": self.seed, "density": self.density}
        settings |= {name: value for name, value in given.items() if value is not None}

        pattern = read_stated(source)
        if pattern is None:
            from pylife.plugin_api.registry import installed

            seeds = installed().seeds
            if source not in seeds:
                if os.path.isdir(source):
                    raise FormatError(f"{source} is a folder, not a pattern file")
                raise PluginError(
                    f"there is no file or pattern called {source!r}{seeds.suggestions(source)}"
                )
            if seeds[source].name == "soup":
                return self._soup(seeds[source].pattern, settings, rule, rule_grid, soup_size)
            pattern = seeds[source].pattern(**settings)
        elif settings:
            raise ArgumentError(f"{', '.join(settings)} is not an option of {source}")

        own = pattern.topology or Infinite()
        grid = rule_grid or self._grid(own) or own
        if self.size and isinstance(grid, Infinite):
            raise GridError("the infinite plane has no size: drop --size")
        if (grid.width, grid.height) != (own.width, own.height):
            pattern = pattern.centered(grid.width, grid.height)
        return pattern.replace(
            rule=rule or pattern.rule, topology=grid if grid is not own else pattern.topology
        )

    def _soup(
        self,
        make: Callable[..., Pattern],
        settings: dict[str, Any],
        rule: Rule | None,
        rule_grid: Topology | None,
        soup_size: tuple[int, int],
    ) -> Pattern:
        """A soup fills its grid. On the plane, --size is the size of the soup."""
        if (self.topology or "").lower() == "sphere":
            soup_size = min(soup_size), min(soup_size)
        grid = rule_grid or self._grid(Torus(*soup_size)) or Torus(*soup_size)
        # Refuse an impossible world before making a soup for it.
        Settings.checked(rule or Rule("Life"), grid, self.engine, self.threads, self.max_memory)
        width, height = self.size or (grid.width, grid.height)
        sides = {
            "width": width or height or SOUP_SIZE[0],
            "height": height or width or SOUP_SIZE[1],
        }
        soup = make(**sides | settings).replace(rule=rule, topology=grid)
        return soup.centered(grid.width, grid.height) if settings.keys() & sides.keys() else soup

    def _grid(self, own: Topology) -> Topology | None:
        """The grid that --size and --topology ask for; without a size, that of `own` is kept."""
        if self.topology is None:
            return Torus(*self.size) if self.size else None
        name = self.topology.lower()
        if name == "infinite":
            return Infinite()
        if name in GRIDS:
            if not self.size and isinstance(own, Infinite):
                raise GridError(f"--topology {name} needs --size, such as --size 80x80")
            return GRIDS[name](*self.size or (own.width, own.height))
        if not re.fullmatch(r":?[a-z][-+*,0-9]+", name):
            raise GridError(
                f"there is no topology called {self.topology!r}: "
                f"use infinite, {', '.join(GRIDS)}, or a Golly grid such as T30+7,20"
            )
        if self.size:
            raise GridError(f"--topology {self.topology} has its own size: drop --size")
        return split_rule(f"B3/S23:{self.topology.lstrip(':')}")[1]
