"""The lab as a notebook widget."""

import weakref
from pathlib import Path
from typing import Any

from anywidget import AnyWidget

from pylife.errors import ArgumentError
from pylife.lab.document import Document
from pylife.lab.web.session import Session
from pylife.pattern import Pattern
from pylife.world import World


def _as_world(cells: object) -> World:
    if not isinstance(cells, World | Pattern):
        raise ArgumentError(f"the lab takes a Pattern or a World, not {type(cells).__name__}")
    return cells if isinstance(cells, World) else World(cells)


class Lab(AnyWidget):
    """What `play` returns."""

    _esm = Path(__file__).with_name("lab.js").read_text("utf-8")
    _css = Path(__file__).with_name("lab.css").read_text("utf-8")

    def __init__(self, cells: World | Pattern | None = None) -> None:
        world = World() if cells is None else _as_world(cells)
        self._session = Session(Document(world.cells, **world._options))
        super().__init__()
        weakref.finalize(self, self._session.close)
        self.on_msg(lambda widget, message, buffers: widget.send(widget._session.answer(message)))

    @property
    def world(self) -> World:
        """The World as it is now. Asking for it stops the run, so that it holds still."""
        world = self._session.while_stopped(Document.lend)
        self.send({"wake": True})
        return world

    @world.setter
    def world(self, cells: World | Pattern) -> None:
        world = _as_world(cells)

        def restart(document: Document) -> None:
            document.options = world._options
            document.restart(world.cells)

        self._session.while_stopped(restart, refit=True)
        self.send({"wake": True})

    def _repr_mimebundle_(self, **options: Any) -> Any:
        """With a still picture, for where there is no kernel or the notebook is not trusted."""
        if bundle := super()._repr_mimebundle_(**options):
            bundle[0]["image/png"] = self._session.still()
        return bundle
