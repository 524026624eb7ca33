"""Filming a run, and painting the film as images or a web page."""

from typing import TYPE_CHECKING

from pylife.lazy import lazy_exports

if TYPE_CHECKING:
    from pylife.pictures.film import Film as Film
    from pylife.pictures.framing import Framing as Framing
    from pylife.pictures.html_page import Animation as Animation
    from pylife.pictures.html_page import animate as animate
    from pylife.pictures.html_page import write_player as write_player
    from pylife.pictures.painter import Painter as Painter
    from pylife.pictures.recorder import Recorder as Recorder
    from pylife.pictures.style import COLOR_OPTIONS as COLOR_OPTIONS
    from pylife.pictures.style import SHIPS_OPTION as SHIPS_OPTION
    from pylife.pictures.style import PictureStyle as PictureStyle
    from pylife.pictures.svg import write_svg as write_svg
else:
    __all__, __getattr__ = lazy_exports(
        __name__,
        {
            "film": ("Film",),
            "framing": ("Framing",),
            "html_page": ("Animation", "animate", "write_player"),
            "painter": ("Painter",),
            "recorder": ("Recorder",),
            "style": ("COLOR_OPTIONS", "SHIPS_OPTION", "PictureStyle"),
            "svg": ("write_svg",),
        },
    )
