"""Conway's Game of Life: exact, fast, and extensible.

>>> import pylife
>>> world = pylife.World(pylife.lookup("glider"))
>>> world.step(10**9)
>>> world.bbox
(250000000, 250000000, 3, 3)
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pylife.analysis import Analysis as Analysis
    from pylife.analysis import Census as Census
    from pylife.analysis import analyze as analyze
    from pylife.analysis import census as census
    from pylife.engines.recurrence import Cycle as Cycle
    from pylife.errors import ArgumentError as ArgumentError
    from pylife.errors import FileError as FileError
    from pylife.errors import FormatError as FormatError
    from pylife.errors import GridError as GridError
    from pylife.errors import LifeError as LifeError
    from pylife.errors import LimitError as LimitError
    from pylife.errors import OutOfMemoryError as OutOfMemoryError
    from pylife.errors import PluginError as PluginError
    from pylife.errors import RuleError as RuleError
    from pylife.formats import parse as parse
    from pylife.formats import read as read
    from pylife.formats import to_text as to_text
    from pylife.formats import write as write
    from pylife.formats.files import check_writable as check_writable
    from pylife.formats.files import replacing as replacing
    from pylife.hookspecs import hookimpl as hookimpl
    from pylife.loop import Frame as Frame
    from pylife.loop import Run as Run
    from pylife.loop import run as run
    from pylife.offers import Option as Option
    from pylife.offers import Renderer as Renderer
    from pylife.offers import Seed as Seed
    from pylife.player import Animation as Animation
    from pylife.player import animate as animate
    from pylife.player import write_player as write_player
    from pylife.recorder import Recorder as Recorder
    from pylife.registry import Registry as Registry
    from pylife.registry import lookup as lookup
    from pylife.values.camera import Camera as Camera
    from pylife.values.film import Film as Film
    from pylife.values.geometry import Box as Box
    from pylife.values.geometry import brief_number as brief_number
    from pylife.values.glyphs import SHADE_COLORS as SHADE_COLORS
    from pylife.values.glyphs import GlyphRun as GlyphRun
    from pylife.values.glyphs import GlyphStyle as GlyphStyle
    from pylife.values.glyphs import glyph_rows as glyph_rows
    from pylife.values.glyphs import pixels_for as pixels_for
    from pylife.values.glyphs import state_shades as state_shades
    from pylife.values.glyphs import text_rows as text_rows
    from pylife.values.pattern import Pattern as Pattern
    from pylife.values.picture import rich_segments as rich_segments
    from pylife.values.picture_style import PictureStyle as PictureStyle
    from pylife.values.raster import Raster as Raster
    from pylife.values.raster import View as View
    from pylife.values.rule import Rule as Rule
    from pylife.values.soup import soup as soup
    from pylife.values.text import plain_text as plain_text
    from pylife.values.topology import Bounded as Bounded
    from pylife.values.topology import CrossSurface as CrossSurface
    from pylife.values.topology import Graph as Graph
    from pylife.values.topology import Infinite as Infinite
    from pylife.values.topology import Klein as Klein
    from pylife.values.topology import Sphere as Sphere
    from pylife.values.topology import Topology as Topology
    from pylife.values.topology import Torus as Torus
    from pylife.world import Generation as Generation
    from pylife.world import World as World

# Names load on first use, so that the command starts quickly.
_HOMES = {
    "analysis": ("Analysis", "Census", "analyze", "census"),
    "engines.recurrence": ("Cycle",),
    "errors": (
        "ArgumentError",
        "FileError",
        "FormatError",
        "GridError",
        "LifeError",
        "LimitError",
        "OutOfMemoryError",
        "PluginError",
        "RuleError",
    ),
    "formats": ("parse", "read", "to_text", "write"),
    "formats.files": ("check_writable", "replacing"),
    "hookspecs": ("hookimpl",),
    "loop": ("Frame", "Run", "run"),
    "offers": ("Option", "Renderer", "Seed"),
    "player": ("Animation", "animate", "write_player"),
    "recorder": ("Recorder",),
    "registry": ("Registry", "lookup"),
    "values.camera": ("Camera",),
    "values.film": ("Film",),
    "values.geometry": ("Box", "brief_number"),
    "values.glyphs": (
        "SHADE_COLORS",
        "GlyphRun",
        "GlyphStyle",
        "glyph_rows",
        "pixels_for",
        "state_shades",
        "text_rows",
    ),
    "values.pattern": ("Pattern",),
    "values.picture": ("rich_segments",),
    "values.picture_style": ("PictureStyle",),
    "values.raster": ("Raster", "View"),
    "values.rule": ("Rule",),
    "values.soup": ("soup",),
    "values.text": ("plain_text",),
    "values.topology": (
        "Bounded",
        "CrossSurface",
        "Graph",
        "Infinite",
        "Klein",
        "Sphere",
        "Topology",
        "Torus",
    ),
    "world": ("Generation", "World"),
}

if not TYPE_CHECKING:
    __all__ = [name for names in _HOMES.values() for name in names]

    def __getattr__(name):
        for home, names in _HOMES.items():
            if name in names:
                globals()[name] = getattr(import_module(f"pylife.{home}"), name)
                return globals()[name]
        raise AttributeError(f"module 'pylife' has no attribute {name!r}")

    def __dir__():
        return __all__
