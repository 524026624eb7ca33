"""The lab's front end for browsers: one page, which a notebook or a local server shows."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pylife.errors import LifeError

if TYPE_CHECKING:
    from pylife.lab.web.widget import Lab
    from pylife.pattern import Pattern
    from pylife.world import World


def play(cells: World | Pattern | None = None) -> Lab:
    """The lab as a notebook widget, on a copy of a world or pattern, or on an empty plane.

    Its `world` is the World as it is now, drawing included, and can be assigned.
    """
    try:
        from pylife.lab.web.widget import Lab
    except ModuleNotFoundError as error:
        raise LifeError("play needs anywidget: install pylife's extra `notebook`") from error
    return Lab(cells)
