"""The colours of everything around the board."""

from textual.theme import Theme

from pylife.app.colors import AMBER, BACKGROUND, BLUE, GREEN, INK, RED

THEME = Theme(
    "pylife",
    primary=GREEN,
    secondary=BLUE,
    accent=AMBER,
    warning=AMBER,
    error=RED,
    success=GREEN,
    foreground=INK,
    background=BACKGROUND,
    surface="#171d27",
    panel="#2a3342",
)
