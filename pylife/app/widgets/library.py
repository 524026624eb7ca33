"""Picking a shape from the seeds of every plugin."""

from __future__ import annotations

from functools import lru_cache

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.geometry import Size
from textual.reactive import reactive
from textual.strip import Strip
from textual.widget import Widget
from textual.widgets import Input, OptionList, Static

from pylife.app.painting import paint, shades_of_states
from pylife.app.shapes import Turn, turned
from pylife.app.viewport import Viewport
from pylife.app.widgets.controls import LIST_KEYS, Choices, plain
from pylife.app.widgets.dialogs import Dialog
from pylife.app.widgets.palette import as_strip
from pylife.errors import ArgumentError, LifeError
from pylife.plugin_api.records import Seed
from pylife.plugin_api.registry import Registry
from pylife.values.pattern import Pattern
from pylife.values.topology import Infinite


class Preview(Widget):
    shape = reactive(Pattern(), always_update=True)

    def render_line(self, y: int) -> Strip:
        return _preview_lines(self.shape, self.size)[y]


@lru_cache(maxsize=1)
def _preview_lines(shape: Pattern, size: Size) -> list[Strip]:
    viewport = Viewport(max(size.width, 2), max(size.height, 1)).fitting(shape.bbox)
    shades = shades_of_states(shape.rule.states if shape.rule else 2)
    pixels = bytes(shape.raster(viewport.view).pixels).translate(shades)
    return [as_strip(row, size.width) for row in paint(viewport, pixels, Infinite(), paper=True)]


def describe(seed: Seed, shape: Pattern) -> Content:
    period = f"period {seed.period}" if seed.period and seed.period > 1 else None
    size = shape.bbox.size if shape.bbox else None
    facts = seed.kind, period, size, seed.rule, seed.discoverer, seed.year
    return Content("\n").join(
        [
            plain(" · ".join(str(fact) for fact in facts if fact)).stylize("$accent"),
            plain(seed.description),
        ]
    )


class LibraryDialog(Dialog[Pattern]):
    BINDINGS = [  # noqa: RUF012
        *LIST_KEYS,
        Binding("ctrl+r", "turn('rotate')", show=False, priority=True),
        Binding("ctrl+f", "turn('x')", show=False, priority=True),
    ]

    def __init__(self, registry: Registry) -> None:
        super().__init__("Insert a shape", rotate="Rotate ^r", x="Flip ^f", ok="Insert")
        self._registry = registry
        self._seeds: list[Seed] = []
        self._shown: Seed | None = None
        self._clicked: int | None = None

    def body(self) -> ComposeResult:
        yield Input(
            placeholder="Search: glider, gun, spaceship, p3, Gosper…",
            compact=True,
            select_on_focus=False,
        )
        with Horizontal(classes="spaced"):
            yield Choices(compact=True)
            with Vertical():
                yield Preview()
                yield Static(id="about")

    def on_mount(self) -> None:
        self._search()

    @on(Input.Changed)
    def _search(self) -> None:
        found = self._registry.search(self.query_one(Input).value)
        # Seeds that are made to order, such as the soup, are not what one comes here for first.
        ordered = (
            found
            if self.query_one(Input).value
            else sorted(found, key=lambda seed: bool(seed.options))
        )
        if ordered != self._seeds:
            self._seeds, self._clicked = ordered, None
            choices = self.query_one(Choices).clear_options()
            choices.add_options(plain(seed.name) for seed in ordered).action_first()
            self._preview()

    @on(OptionList.OptionHighlighted)
    def _preview(self) -> None:
        at = self.query_one(Choices).highlighted
        seed = None if at is None else self._seeds[at]
        if seed and seed is self._shown:
            return
        shape, about = Pattern(), plain("Nothing matches")
        try:
            if seed:
                shape = seed.pattern()
                about = describe(seed, shape)
        except LifeError as error:
            about = plain(error)
        self._shown, self.query_one(Preview).shape = seed, shape
        self.query_one("#about", Static).update(about)

    @on(OptionList.OptionSelected)
    def _click(self, event: OptionList.OptionSelected) -> None:
        """A first click previews, and a second inserts."""
        if event.option_index == self._clicked:
            self.submit()
        self._clicked = event.option_index

    def action_turn(self, turn: Turn) -> None:
        preview = self.query_one(Preview)
        preview.shape = turned(preview.shape, turn)
        self.query_one(Input).focus()  # so that Enter inserts, and does not press the button again

    def submit(self, button: str = "ok") -> None:
        if button == "rotate" or button == "x":
            self.action_turn("rotate" if button == "rotate" else "x")
        else:
            super().submit(button)

    def answer(self, button: str) -> Pattern:
        self._search()  # Enter may have overtaken the last letters typed
        self._preview()
        if not (shape := self.query_one(Preview).shape):
            raise ArgumentError("there is no shape to insert")
        return shape
