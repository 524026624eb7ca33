"""Every command, once: each front end makes its keys, buttons and help from this table."""

from typing import NamedTuple


class Key(NamedTuple):
    """`action` is a method of `Commands`, `Board`, `Editor` or `Runner`, and then its arguments.

    A note has none. Spaces part the `keys`. With a `label`, the command has a button.
    """

    shown: str
    meaning: str
    keys: str = ""
    action: str = ""
    label: str = ""


def _arrows(shown: str, meaning: str, action: str, *keys: str) -> list[Key]:
    ways = zip(keys, ("-1 0", "0 1", "0 -1", "1 0"), strict=True)
    return [Key(shown, meaning, key, f"{action} {way}") for key, way in ways]


_ARROWS = "left", "down", "up", "right"
GROUPS = {
    "Run": [
        Key("space", "Start or stop", "space", "start_or_stop", "Run"),
        Key("n", "Next generation", "n .", "step 1", "Step"),
        Key("b", "Back a generation", "b ,", "step -1", "Back"),
        Key("z", "Back to the start", "z home", "reset", "Reset"),
        Key("[", "Slower", "[", "shift_speed -1", "Slower"),
        Key("]", "Faster", "]", "shift_speed 1", "Faster"),
        Key("g", "Go to generation", "g", "jump", "Jump"),
        Key("esc", "Cancel, deselect", "escape", "cancel"),
    ],
    "Draw": [
        Key("d", "Draw tool", "d", "tool draw", "Draw"),
        *_arrows("arrows", "Move the cursor", "cursor", *_ARROWS),
        Key("enter", "Toggle or stamp", "enter", "apply"),
        Key("D", "Choose a state", "D", "choose_state", "State"),
        *(Key("1 to 9", "Draw that state", each, f"choose_state {each}") for each in "123456789"),
        Key("i", "Insert a shape", "i", "insert", "Shapes"),
        Key("u", "Undo", "u ctrl+z", "undo", "Undo"),
        Key("U", "Redo", "U ctrl+y", "redo", "Redo"),
    ],
    "Select": [
        Key("s", "Select tool", "s", "tool select", "Select"),
        *_arrows("shift", "Select by arrows", "extend", *(f"shift+{way}" for way in _ARROWS)),
        Key("ctrl+a", "Select all", "ctrl+a", "select_all", "All"),
        Key("c", "Copy", "c", "copy", "Copy"),
        Key("x", "Cut", "x ctrl+x", "cut", "Cut"),
        Key("v", "Paste", "v ctrl+v", "paste", "Paste"),
        Key("m", "Move", "m", "move"),
        Key("r", "Rotate", "r", "turn rotate", "Rotate"),
        Key("X", "Flip left-right", "X", "turn x", "Flip ↔"),
        Key("Y", "Flip top-bottom", "Y", "turn y", "Flip ↕"),
        Key("delete", "Delete", "delete backspace", "delete", "Delete"),
        Key("O", "Clear outside", "O", "clear_outside", "Crop"),
        Key("%", "Fill at random", "%", "fill", "Fill"),
        Key("N", "Step a selection", "N", "advance", "Advance"),
    ],
    "Learn": [
        Key("I", "Identify", "I", "identify", "Identify"),
        Key("t", "Explain each cell", "t", "explain", "Explain"),
        Key("#", "Show the comments", "#", "comments", "Comments"),
    ],
    "View": [
        Key("+", "Zoom in", "+ =", "zoom -1", "Zoom +"),
        Key("-", "Zoom out", "-", "zoom 1", "Zoom −"),
        *_arrows("hjkl", "Pan", "pan", "h ctrl+left", "j ctrl+down", "k ctrl+up", "l ctrl+right"),
        Key("p", "Pan tool", "p", "tool pan", "Pan"),
        Key("f", "Fit the pattern", "f", "fit", "Fit"),
        Key("F", "Keep all in view", "F", "follow", "Follow"),
        Key("a", "Colour by age", "a", "by_age", "By age"),
        Key("P", "Toggle the panel", "P", "toggle_panel", "Panel"),
    ],
    "World and files": [
        Key("e", "Type a rule", "e", "type_rule"),
        Key("tab", "Reach the panel"),
        Key("w", "Size, topology", "w", "set_grid", "Grid"),
        Key("R", "New random soup", "R", "soup", "Soup"),
        Key("C", "Clear", "C", "clear", "Clear"),
        Key("o", "Open", "o ctrl+o", "open", "Open"),
        Key("ctrl+s", "Save", "ctrl+s S", "save", "Save"),
        Key("E", "Export a picture", "E", "export", "Export"),
        Key("?", "These keys", "? f1", "help", "Help"),
        Key("q", "Quit", "q", "quit", "Quit"),
    ],
}
KEYS = {key.action: key for group in GROUPS.values() for key in group if key.action}
