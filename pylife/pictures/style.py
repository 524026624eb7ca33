"""The sizes and colours of a picture."""

from dataclasses import dataclass

from pylife.drawing.palette import Color, Palette, is_dark, mix
from pylife.errors import ArgumentError, whole_number
from pylife.old_pickles import public
from pylife.plugin_api.records import Option
from pylife.rules.rule import Rule

LARGEST_IMAGE = 8192  # pixels a side, as are the next two
LARGEST_UNASKED_IMAGE = 1024
COMFORTABLE_IMAGE = 640
LARGEST_UNASKED_CELL = 16
SMALLEST_RULED_CELL = 5
FEWEST_CELLS = 8  # along a side: a pattern and its margins
GRID_CONTRAST = 0.12
CAPTION_HEIGHT = 24

COLOR_OPTIONS = (
    Option("alive", None, "the colour of a live cell"),
    Option("dead", None, "the colour of a dead cell"),
    Option("decaying", None, "one colour for other states to fade from"),
)
SHIPS_OPTION = Option("ships", False, "keep escaping ships in the frame")
STYLE_OPTIONS = (
    Option("cell_size", None, "pixels a side for each cell", parse=int),
    Option("image_size", None, "pixels a side at most", parse=int),
    *COLOR_OPTIONS,
    Option("grid", True, "lines between large cells"),
    Option("caption", False, "write the generation under the cells"),
    SHIPS_OPTION,
)


def check_flag(value: object, name: str) -> None:
    """Refuses what would pass for true by mistake, such as the text "false"."""
    if value not in (True, False, None):
        raise ArgumentError(f"{name} is True or False, not {value!r}")


def contrasting(color: Color, share: float) -> Color:
    """That share of the way to white from a dark colour, or to black from a light one."""
    return mix(color, (255,) * 3 if is_dark(color) else (0,) * 3, share)


@public
@dataclass(frozen=True, kw_only=True)
class PictureStyle:
    """Sizes are in pixels, and are chosen to suit the cells if None.

    Colours are as in CSS; without them a picture has the rule's own, or else pylife's. Decaying
    states fade from `decaying` to `dead`.
    """

    cell_size: int | None = None
    image_size: int | None = None
    alive: str | None = None
    dead: str | None = None
    decaying: str | None = None
    grid: bool = True
    caption: bool = False
    ships: bool = False

    def __post_init__(self) -> None:
        for name in ("cell_size", "image_size"):
            size = getattr(self, name)
            if size is not None and whole_number(size, name, least=1) > LARGEST_IMAGE:
                raise ArgumentError(f"{name} is at most {LARGEST_IMAGE}, not {size}")
        for name in ("grid", "caption", "ships"):
            check_flag(getattr(self, name), name)
        if self.most_cells < FEWEST_CELLS:
            raise ArgumentError(
                f"a picture needs room for {FEWEST_CELLS} cells a side"
                f"{' and its caption' if self.caption else ''}: "
                "give a smaller cell_size or a larger image_size"
            )
        self.palette()

    @property
    def most_pixels(self) -> int:
        """How many pixels the cells may take along a side."""
        if not (self.image_size or self.cell_size):
            return LARGEST_UNASKED_IMAGE
        return (self.image_size or LARGEST_IMAGE) - CAPTION_HEIGHT * bool(self.caption)

    @property
    def most_cells(self) -> int:
        """How many cells fit along a side before a picture must zoom out."""
        return self.most_pixels // (self.cell_size or 1)

    def cell_size_for(self, cells: int) -> int:
        """The size of a cell in a picture with that many along its longer side."""
        if self.image_size:
            return self.cell_size or max(self.most_pixels // cells, 1)
        return self.cell_size or min(max(COMFORTABLE_IMAGE // cells, 1), LARGEST_UNASKED_CELL)

    def palette(self, rule: Rule | None = None, states: int = 2, most: int = 256) -> Palette:
        """The colours for that rule, or for cells with that many states."""
        alive, dead, decaying = self.alive, self.dead, self.decaying
        return Palette.of(rule, alive=alive, dead=dead, decaying=decaying, states=states, most=most)

    def grid_color(self, cell_size: int, dead: Color) -> Color | None:
        """The colour of the lines between cells of that size, if they have any."""
        ruled = self.grid and cell_size >= SMALLEST_RULED_CELL
        return contrasting(dead, GRID_CONTRAST) if ruled else None
