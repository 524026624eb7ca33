"""Every key, once: the bindings, the footer, the tooltips and the help are all made from this."""

from __future__ import annotations

from typing import NamedTuple

from textual.binding import Binding


class Key(NamedTuple):
    """`action` runs on the screen or, after "board.", on the board. A note has none."""

    shown: str
    meaning: str
    keys: str = ""
    action: str = ""
    footer: str = ""


def _arrows(shown: str, meaning: str, action: str, *keys: str) -> list[Key]:
    ways = "-1, 0", "0, 1", "0, -1", "1, 0"
    return [
        Key(shown, meaning, key, f"board.{action}({way})")
        for key, way in zip(keys, ways, strict=True)
    ]


GROUPS = {
    "Run": [
        Key("space", "Start or stop", "space", "start_or_stop", "Run"),
        Key("n", "Next generation", "n,full_stop", "step(1)", "Step"),
        Key("b", "Back a generation", "b,comma", "step(-1)", "Back"),
        Key("z", "Back to the start", "z,home", "reset", "Reset"),
        Key("[", "Slower", "left_square_bracket", "speed(-1)"),
        Key("]", "Faster", "right_square_bracket", "speed(1)"),
        Key("g", "Go to generation", "g", "command('world.jump')"),
        Key("esc", "Cancel, or let go", "escape", "cancel"),
    ],
    "Draw": [
        Key("d", "Draw tool", "d", "board.tool('draw')"),
        *_arrows("arrows", "Move the cursor", "cursor", "left", "down", "up", "right"),
        Key("enter", "Toggle or stamp", "enter", "board.apply"),
        Key("D", "Choose a state", "D", "command('edit.choose_state')"),
        *(
            Key("1 to 9", "Draw that state", digit, f"command('edit.choose_state', {digit})")
            for digit in "123456789"
        ),
        Key("i", "Insert a shape", "i", "command('edit.insert')", "Shapes"),
        Key("u", "Undo", "u,ctrl+z", "undo", "Undo"),
        Key("U", "Redo", "U,ctrl+y", "redo"),
    ],
    "Select": [
        Key("s", "Select tool", "s", "board.tool('select')"),
        *_arrows(
            "shift",
            "With the arrows",
            "extend",
            "shift+left",
            "shift+down",
            "shift+up",
            "shift+right",
        ),
        Key("ctrl+a", "Select all", "ctrl+a", "command('edit.select_all')"),
        Key("c", "Copy", "c", "command('edit.copy')"),
        Key("x", "Cut", "x,ctrl+x", "command('edit.cut')"),
        Key("v", "Paste", "v,ctrl+v", "command('edit.paste')"),
        Key("m", "Move", "m", "board.move"),
        Key("r", "Rotate", "r", "board.turn('rotate')"),
        Key("X", "Flip left-right", "X", "board.turn('x')"),
        Key("Y", "Flip top-bottom", "Y", "board.turn('y')"),
        Key("delete", "Delete", "delete,backspace", "command('edit.delete')"),
        Key("O", "Clear outside", "O", "command('edit.clear_outside')"),
        Key("%", "Fill at random", "percent_sign", "command('edit.fill')"),
        Key("N", "Step only these", "N", "command('edit.advance')"),
    ],
    "Learn": [
        Key("I", "Identify", "I", "command('report.identify')", "Identify"),
        Key("t", "Explain each cell", "t", "board.explain"),
        Key("#", "Show the comments", "number_sign", "command('report.comments')"),
    ],
    "View": [
        Key("+", "Zoom in", "plus,equals_sign", "board.zoom(-1)"),
        Key("-", "Zoom out", "minus", "board.zoom(1)"),
        *_arrows("hjkl", "Pan", "pan", "h,ctrl+left", "j,ctrl+down", "k,ctrl+up", "l,ctrl+right"),
        Key("p", "Pan tool", "p", "board.tool('pan')"),
        Key("f", "Fit the pattern", "f", "command('world.fit')"),
        Key("F", "Keep all in view", "F", "board.follow"),
        Key("a", "Colour by age", "a", "board.by_age"),
        Key("P", "Hide the panel", "P", "toggle_panel"),
    ],
    "World, files": [
        Key("e", "Type a rule", "e", "type_rule"),
        Key("tab", "Reach the panel"),
        Key("w", "Size, topology", "w", "command('world.set_grid')"),
        Key("R", "New random soup", "R", "command('files.soup')"),
        Key("C", "Clear", "C", "command('files.clear')"),
        Key("o", "Open", "o,ctrl+o", "command('files.open')"),
        Key("ctrl+s", "Save", "ctrl+s,S", "command('files.save')"),
        Key("E", "Export a picture", "E", "command('files.export')"),
        Key("?", "These keys", "question_mark,f1", "command('report.help')", "Help"),
        Key("q", "Quit", "q", "command('files.quit')", "Quit"),
    ],
}
KEYS = [key for group in GROUPS.values() for key in group if key.action]


def bindings() -> list[Binding]:
    return [Binding(key.keys, f"perform({key.action!r})", key.meaning) for key in KEYS]


def tip_for(action: str) -> str:
    key = next(key for key in KEYS if key.action == action)
    return f"{key.meaning} ({key.shown})"
