"""Picking a shape from the seeds of every plugin."""

from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.reactive import reactive
from textual.widgets import Input, OptionList, Static

from pylife.drawing.shading import shade
from pylife.errors import ArgumentError, LifeError
from pylife.lab.choices import SEARCH_ADVICE, Form, Reply, seed_facts, seeds_for
from pylife.lab.marks import Marks, marked, palette_of
from pylife.lab.shapes import Turn, turned
from pylife.lab.terminal.board import Canvas, board_rows
from pylife.lab.terminal.controls import Choices, plain
from pylife.lab.terminal.dialogs import Dialog
from pylife.lab.viewport import Viewport
from pylife.pattern import Pattern
from pylife.plugin_api.records import Seed
from pylife.topology import Infinite


class Preview(Canvas):
    shape = reactive(Pattern(), always_update=True)

    @on(events.Resize)
    def watch_shape(self) -> None:
        shape = self.shape
        columns, lines = max(self.size.width, 2), max(self.size.height, 1)
        hexagonal = bool(shape.rule and shape.rule.hexagonal)
        viewport = Viewport(columns, lines, level=-1, hexagonal=hexagonal).fitting(shape.bbox)
        palette = palette_of(shape.rule, shape.state_count)
        picture = shade(shape, viewport.view, palette, viewport.style)
        raster = marked(viewport, picture, Infinite(), Marks(), dots=True)
        self.show_rows(board_rows(viewport, raster), raster.colors)


def describe(seed: Seed, shape: Pattern) -> Content:
    lines = [plain(seed_facts(seed, shape)).stylize("$accent")]
    if options := ", ".join(option.name for option in seed.options):
        lines.append(plain(f"Insert asks for its {options}").stylize("dim"))
    return Content("\n").join([*lines, plain(seed.description)])


class LibraryDialog(Dialog[tuple[Seed, list[Turn]]]):
    BINDINGS = [  # noqa: RUF012
        Binding("ctrl+r", "turn('rotate')", priority=True),
        Binding("ctrl+f", "turn('x')", priority=True),
    ]

    def __init__(self) -> None:
        buttons = {"rotate": "Rotate ^r", "x": "Flip ^f", "ok": "Insert"}
        super().__init__(
            Form("Insert a shape", buttons, fields=[(SEARCH_ADVICE, "")]), self._picked
        )
        self._seeds: list[Seed] = []
        self._shown: Seed | None = None
        self._clicked: int | None = None
        self._turns: list[Turn] = []

    def body(self) -> ComposeResult:
        yield Input(placeholder=SEARCH_ADVICE, compact=True, select_on_focus=False)
        with Horizontal(classes="spaced"):
            yield Choices(id="choices", compact=True)
            with Vertical():
                yield Preview()
                yield Static(id="about")

    @on(events.Mount)
    @on(Input.Changed)
    def _search(self) -> None:
        ordered = seeds_for(self.query_one(Input).value)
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
        self._shown, self._turns, self.query_one(Preview).shape = seed, [], shape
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
        self._turns.append(turn)
        self.query_one(Input).focus()  # so that Enter inserts, and does not press the button again

    def submit(self, button: str = "ok") -> None:
        if button == "rotate" or button == "x":
            self.action_turn("rotate" if button == "rotate" else "x")
        else:
            super().submit(button)

    def _picked(self, reply: Reply) -> tuple[Seed, list[Turn]]:
        shape = self.query_one(Preview).shape
        if not self._shown or not (shape or self._shown.options):
            raise ArgumentError("there is no shape to insert")
        return self._shown, self._turns
