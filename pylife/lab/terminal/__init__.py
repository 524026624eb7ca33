"""The lab's Textual front end. How it shares out the terminal is known before Textual loads."""

WIDE = 120  # columns, from which the panel has room to breathe
BAR_LINES = 4  # toolbar, hint, status and footer


def panel_width(columns: int) -> int:
    return 40 if columns >= WIDE else 26


def size_classes(columns: int, lines: int) -> list[str]:
    """The CSS classes that space things out where there is room."""
    height = "tall" if lines >= 48 else "middling" if lines >= 32 else "short"
    return ["wide" if columns >= WIDE else "narrow", height]


def board_size(columns: int, lines: int) -> tuple[int, int]:
    """The characters left for cells."""
    return max(columns - panel_width(columns), 2), max(lines - BAR_LINES, 1)
