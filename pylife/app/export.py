"""Writing a picture of the world, through any renderer that writes files."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from pylife.engines.driver import Progress
from pylife.plugin_api.loop import Run
from pylife.plugin_api.registry import Registry
from pylife.values.geometry import Box
from pylife.values.pattern import Pattern
from pylife.world import World


def export(
    cells: Pattern,
    path: Path,
    generations: int | None,
    view: Box | None,
    registry: Registry,
    world_options: dict[str, Any],
    progress: Progress,
) -> None:
    """As `pylife run -o`. Other plugins are left out, as they are following the app's own run."""
    renderer = registry.renderer_for(None, path)
    with Run(
        World(cells, **world_options),
        [registry.named_after(renderer, renderer.plugin())],
        generations=generations,
        output=path,
        view=view,
        registry=Registry(installed=False),
    ) as run:
        run.play(progress)
