"""The sizes and colours of a picture."""

from __future__ import annotations

from dataclasses import dataclass

from pylife.arguments import whole_number
from pylife.drawing.glyphs import SHADE_COLORS, SHADES
from pylife.errors import ArgumentError

Color = tuple[int, ...]

LARGEST_IMAGE = 8192  # pixels a side, as are the next two
LARGEST_UNASKED_IMAGE = 1024
COMFORTABLE_IMAGE = 640
LARGEST_UNASKED_CELL = 16
SMALLEST_RULED_CELL = 5
FEWEST_CELLS = 8  # along a side: a pattern and its margins
GRID_CONTRAST = 0.12


def _rgb(color: str, what: str) -> Color:
    from PIL import ImageColor

    try:
        return ImageColor.getrgb(color)[:3]
    except (ValueError, TypeError, AttributeError):
        raise ArgumentError(f"{what} is a colour such as white or #2fbf71, not {color!r}") from None


def _mix(start: Color, end: Color, share: float) -> Color:
    return tuple(round(a + (b - a) * share) for a, b in zip(start, end, strict=True))


@dataclass(frozen=True, kw_only=True)
class PictureStyle:
    """Sizes are in pixels, and are chosen to suit the cells if None. Colours are as in CSS.

    Decaying states fade from `decaying` to `dead`; without it they have the terminal's colours.
    """

    cell_size: int | None = None
    image_size: int | None = None
    alive: str = SHADE_COLORS[1]
    dead: str = "#11151c"
    decaying: str | None = None
    grid: bool = True

    def __post_init__(self) -> None:
        for name in ("cell_size", "image_size"):
            size = getattr(self, name)
            if size is not None and whole_number(size, name, least=1) > LARGEST_IMAGE:
                raise ArgumentError(f"{name} is at most {LARGEST_IMAGE}, not {size}")
        if self.most_cells < FEWEST_CELLS:
            raise ArgumentError(
                f"a picture needs room for {FEWEST_CELLS} cells a side: "
                "give a smaller cell_size or a larger image_size"
            )
        self.shade_colors()

    @property
    def most_cells(self) -> int:
        """How many cells fit along a side before a picture must zoom out."""
        if self.cell_size:
            return (self.image_size or LARGEST_IMAGE) // self.cell_size
        return self.image_size or LARGEST_UNASKED_IMAGE

    def cell_size_for(self, cells: int) -> int:
        """The size of a cell in a picture with that many along its longer side."""
        if self.image_size:
            return self.cell_size or max(self.image_size // cells, 1)
        return self.cell_size or min(max(COMFORTABLE_IMAGE // cells, 1), LARGEST_UNASKED_CELL)

    def shade_colors(self) -> list[Color]:
        """The colour of each shade that `state_shades` gives."""
        dead, alive = _rgb(self.dead, "dead"), _rgb(self.alive, "alive")
        if self.decaying is None:
            return [dead, alive, *(_rgb(color, "a shade") for color in SHADE_COLORS[2:])]
        first = _rgb(self.decaying, "decaying")
        return [dead, alive, *(_mix(first, dead, step / SHADES) for step in range(SHADES - 1))]

    def grid_color(self, cell_size: int) -> Color | None:
        """The colour of the lines between cells of that size, if they have any."""
        if not self.grid or cell_size < SMALLEST_RULED_CELL:
            return None
        dead = self.shade_colors()[0]
        return _mix(dead, (255,) * 3 if sum(dead) < 3 * 128 else (0,) * 3, GRID_CONTRAST)
