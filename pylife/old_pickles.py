"""How pickles name our classes: by their public names now, and earlier by their modules.

Pickles now hold only public names, so `OLD_HOMES` never grows. Where one of its modules is gone,
importing it gives a stand-in. Where one is still there but has lost a name, it must end with
`__getattr__ = moved_from(__name__)`.
"""

from __future__ import annotations

import sys
from collections.abc import Callable
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any, TypeVar

Class = TypeVar("Class", bound=type)


def public(kind: Class) -> Class:
    """Has pickles name a class as `pylife.Name`, so that they outlast any move of its file."""
    kind.__module__ = "pylife"
    return kind


def _named(name: str) -> Any:
    return getattr(sys.modules["pylife"], name)


class _Fields(tuple[Any, ...]):
    """Stands for a private named tuple."""

    def __new__(cls, *fields: Any) -> _Fields:
        return super().__new__(cls, fields)


def _first_pattern(tree: _Fields, metadata: dict[str, Any]) -> Any:
    pattern = _named("Pattern")()
    pattern.__setstate__({"tree": tree, **metadata})
    return pattern


class _FirstCensus:
    """Becomes a Census. It had one run of soups without symmetry, and one sample of each object."""

    def __setstate__(self: Any, state: dict[str, Any]) -> None:
        self.__class__ = _named("Census")
        ranges = [(state["seed"], 0, state["soups"])]
        samples = {code: [seed] for code, seed in state["samples"].items()}
        fields = state["rule"], "C1", ranges, state["objects"], samples, state["unsettled"]
        self.__setstate__(vars(type(self)(*fields)))


class _FirstCamera:
    """Becomes a Camera. It had only its view."""

    def __setstate__(self: Any, state: dict[str, Any]) -> None:
        self.__class__ = _named("Camera")
        view = state["_view"]
        sizes, distance = ([(view.width, view.height)], view.zoom) if view else ((), 0)
        vars(self).update(state, _sizes=sizes, _distance=distance)


# For each module under `pylife`: the public names that were in it, or what stands for each name.
OLD_HOMES: dict[str, str | dict[str, Any]] = {
    # 0.1.0
    "_core.tree": {"_unpack": _Fields},
    "analysis.identify": "Analysis",
    "analysis.tally": {"Census": _FirstCensus},
    "offers": "Option Renderer Seed",
    "player": "Animation",
    "values.camera": {"Camera": _FirstCamera},
    "values.geometry": "Box",
    "values.glyphs": "GlyphRun",
    "values.notation.definition": {"Definition": _Fields},
    "values.notation.neighborhood": {"Neighborhood": _Fields},
    "values.pattern": {"_restore": _first_pattern},
    "values.picture_style": "PictureStyle",
    "values.raster": "Raster View",
    "values.rule": "Rule",
    "values.topology": "Bounded CrossSurface Graph Infinite Klein Sphere Torus",
    "world": "Generation World",
    # Both
    "engines.recurrence": "Cycle",
    # 0.2.0
    "drawing.camera": "Camera",
    "drawing.glyphs": "GlyphRun",
    "formats.record": "Format",
    "pictures.html_page": "Animation",
    "pictures.style": "PictureStyle",
    "plugin_api.records": "Option Renderer Seed",
    "values.view": "Raster View",
}


def moved_from(module: str) -> Callable[[str], Any]:
    """A module's `__getattr__`, for the names that pickles expect in it."""
    known = OLD_HOMES.get(module.removeprefix("pylife."), {})

    def find(name: str) -> Any:
        if name not in (known.split() if isinstance(known, str) else known):
            raise AttributeError(f"module {module!r} has no attribute {name!r}")
        return _named(name) if isinstance(known, str) else known[name]

    return find


class _StandIns:
    """Finds and makes the modules that are gone, and the packages that held them."""

    def find_spec(self: Any, name: str, *_: object) -> ModuleSpec | None:
        inside = name.startswith("pylife.")
        if inside and any(f"pylife.{home}.".startswith(f"{name}.") for home in OLD_HOMES):
            return ModuleSpec(name, self, is_package=True)
        return None

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__getattr__"] = moved_from(module.__name__)


def install() -> None:
    """It comes last, so it is asked only for what Python cannot find."""
    sys.meta_path.append(_StandIns())
