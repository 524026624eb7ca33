"""The colours of everything around the board."""

from textual.theme import Theme

from pylife.app.colors import AMBER, BACKGROUND, BLUE, GREEN, RED, TEXT

THEME = Theme(
    "pylife",
    primary=GREEN,
    secondary=BLUE,
    accent=AMBER,
    warning=AMBER,
    error=RED,
    success=GREEN,
    foreground=TEXT,
    background=BACKGROUND,
    # Near enough to gray that a terminal of 256 colours takes them from its fine scale of grays.
    surface="#1a1d22",
    panel="#2e333b",
)
