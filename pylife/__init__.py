"""Conway's Game of Life: exact, fast, and extensible.

>>> import pylife
>>> world = pylife.World(pylife.lookup("glider"))
>>> world.step(10**9)
>>> world.bbox
(250000000, 250000000, 3, 3)
"""

from typing import TYPE_CHECKING

from pylife import old_pickles
from pylife.lazy import lazy_exports

if TYPE_CHECKING:
    from pylife.analysis.census.result import Census as Census
    from pylife.analysis.census.soups import census as census
    from pylife.analysis.fates import Fate as Fate
    from pylife.analysis.fates import fates as fates
    from pylife.analysis.find import find as find
    from pylife.analysis.find import substitute as substitute
    from pylife.analysis.identify.pipeline import analyze as analyze
    from pylife.analysis.identify.result import Analysis as Analysis
    from pylife.analysis.objects import AshObject as AshObject
    from pylife.analysis.objects import objects as objects
    from pylife.batch import Batch as Batch
    from pylife.drawing.camera import Camera as Camera
    from pylife.drawing.glyphs import GlyphRun as GlyphRun
    from pylife.drawing.glyphs import GlyphStyle as GlyphStyle
    from pylife.drawing.glyphs import glyph_rows as glyph_rows
    from pylife.drawing.glyphs import pixels_for as pixels_for
    from pylife.drawing.glyphs import text_rows as text_rows
    from pylife.drawing.palette import SHADE_COLORS as SHADE_COLORS
    from pylife.drawing.palette import state_shades as state_shades
    from pylife.drawing.rich_output import rich_segments as rich_segments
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
    from pylife.evolution import evolve as evolve
    from pylife.formats import parse as parse
    from pylife.formats import read as read
    from pylife.formats import to_text as to_text
    from pylife.formats import write as write
    from pylife.formats.files import check_writable as check_writable
    from pylife.formats.files import replacing as replacing
    from pylife.formats.record import Format as Format
    from pylife.generations import Generation as Generation
    from pylife.pictures.film import Film as Film
    from pylife.pictures.html_page import Animation as Animation
    from pylife.pictures.html_page import animate as animate
    from pylife.pictures.html_page import write_player as write_player
    from pylife.pictures.recorder import Recorder as Recorder
    from pylife.pictures.style import PictureStyle as PictureStyle
    from pylife.plugin_api.frame import Frame as Frame
    from pylife.plugin_api.hookspecs import hookimpl as hookimpl
    from pylife.plugin_api.loop import Run as Run
    from pylife.plugin_api.loop import run as run
    from pylife.plugin_api.records import Option as Option
    from pylife.plugin_api.records import Renderer as Renderer
    from pylife.plugin_api.records import Seed as Seed
    from pylife.plugin_api.registry import Registry as Registry
    from pylife.plugin_api.registry import lookup as lookup
    from pylife.text import brief_number as brief_number
    from pylife.text import plain_text as plain_text
    from pylife.values.geometry import Box as Box
    from pylife.values.pattern import Pattern as Pattern
    from pylife.values.rule import Rule as Rule
    from pylife.values.rule_names import NamedRule as NamedRule
    from pylife.values.soup import hashed_soup as hashed_soup
    from pylife.values.soup import soup as soup
    from pylife.values.topology import Bounded as Bounded
    from pylife.values.topology import CrossSurface as CrossSurface
    from pylife.values.topology import Graph as Graph
    from pylife.values.topology import Infinite as Infinite
    from pylife.values.topology import Klein as Klein
    from pylife.values.topology import Sphere as Sphere
    from pylife.values.topology import Topology as Topology
    from pylife.values.topology import Torus as Torus
    from pylife.values.view import Raster as Raster
    from pylife.values.view import View as View
    from pylife.world import World as World

# Names load on first use, so that the command starts quickly.
_HOMES = {
    "analysis.identify.pipeline": ("analyze",),
    "analysis.identify.result": ("Analysis",),
    "analysis.census.soups": ("census",),
    "analysis.census.result": ("Census",),
    "analysis.fates": ("Fate", "fates"),
    "analysis.find": ("find", "substitute"),
    "analysis.objects": ("AshObject", "objects"),
    "batch": ("Batch",),
    "evolution": ("evolve",),
    "formats.record": ("Format",),
    "values.rule_names": ("NamedRule",),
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
    "plugin_api.hookspecs": ("hookimpl",),
    "plugin_api.frame": ("Frame",),
    "plugin_api.loop": ("Run", "run"),
    "plugin_api.records": ("Option", "Renderer", "Seed"),
    "pictures.html_page": ("Animation", "animate", "write_player"),
    "pictures.recorder": ("Recorder",),
    "plugin_api.registry": ("Registry", "lookup"),
    "drawing.camera": ("Camera",),
    "pictures.film": ("Film",),
    "values.geometry": ("Box",),
    "drawing.glyphs": (
        "GlyphRun",
        "GlyphStyle",
        "glyph_rows",
        "pixels_for",
        "text_rows",
    ),
    "values.pattern": ("Pattern",),
    "drawing.rich_output": ("rich_segments",),
    "drawing.palette": ("SHADE_COLORS", "state_shades"),
    "pictures.style": ("PictureStyle",),
    "values.view": ("Raster", "View"),
    "values.rule": ("Rule",),
    "values.soup": ("hashed_soup", "soup"),
    "text": ("brief_number", "plain_text"),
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
    "generations": ("Generation",),
    "world": ("World",),
}

old_pickles.install()

if not TYPE_CHECKING:
    __all__, __getattr__ = lazy_exports(__name__, _HOMES)

    def __dir__():
        return __all__
