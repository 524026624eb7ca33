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
        Key("[", "Slower", "left_square_bracket", "speed(-1)"),
        Key("]", "Faster", "right_square_bracket", "speed(1)"),
        Key("g", "Go to generation", "g", "flow('jump')"),
        Key("esc", "Cancel, or let go", "escape", "cancel"),
    ],
    "Draw": [
        Key("d", "Draw tool", "d", "board.tool('draw')"),
        *_arrows("arrows", "Move the cursor", "cursor", "left", "down", "up", "right"),
        Key("enter", "Toggle or stamp", "enter", "board.apply"),
        Key("i", "Insert a shape", "i", "flow('insert')", "Shapes"),
        Key("u", "Undo", "u,ctrl+z", "undo", "Undo"),
        Key("U", "Redo", "U,ctrl+y", "redo"),
    ],
    "Select": [
        Key("s", "Select tool", "s", "board.tool('select')"),
        *_arrows(
            "shift",
            "+ arrows selects",
            "extend",
            "shift+left",
            "shift+down",
            "shift+up",
            "shift+right",
        ),
        Key("ctrl+a", "Select all", "ctrl+a", "flow('select_all')"),
        Key("c", "Copy", "c", "flow('copy')"),
        Key("x", "Cut", "x,ctrl+x", "flow('cut')"),
        Key("v", "Paste", "v,ctrl+v", "flow('paste')"),
        Key("delete", "Delete", "delete,backspace", "flow('delete')"),
        Key("r", "Rotate", "r", "board.turn('rotate')"),
        Key("X", "Flip left-right", "X", "board.turn('x')"),
        Key("Y", "Flip top-bottom", "Y", "board.turn('y')"),
    ],
    "View": [
        Key("+", "Zoom in", "plus,equals_sign", "board.zoom(-1)"),
        Key("-", "Zoom out", "minus", "board.zoom(1)"),
        Key("wheel", "Zoom at pointer"),
        *_arrows("hjkl", "Pan", "pan", "h,ctrl+left", "j,ctrl+down", "k,ctrl+up", "l,ctrl+right"),
        Key("p", "Pan tool", "p", "board.tool('pan')"),
        Key("drag", "Right button pans"),
        Key("f", "Fit the pattern", "f", "flow('fit')", "Fit"),
        Key("F", "Follow it", "F", "board.follow"),
        Key("a", "Colour by age", "a", "board.by_age"),
    ],
    "World": [
        Key("e", "Type a rule", "e", "type_rule"),
        Key("tab", "To bits, presets"),
        Key("0 to 8", "Switch a bit"),
        Key("w", "Size, topology", "w", "flow('change_world')"),
        Key("R", "New random soup", "R", "flow('soup')"),
        Key("C", "Clear", "C", "flow('clear')"),
    ],
    "Files": [
        Key("o", "Open", "o,ctrl+o", "flow('open')"),
        Key("ctrl+s", "Save", "ctrl+s,S", "flow('save')", "Save"),
        Key("?", "These keys", "question_mark,f1", "flow('help')", "Help"),
        Key("q", "Quit", "q", "flow('quit')", "Quit"),
    ],
}
KEYS = [key for group in GROUPS.values() for key in group if key.action]


def bindings() -> list[Binding]:
    return [
        Binding(
            key.keys,
            f"perform({key.action!r})",
            key.footer or key.meaning,
            show=bool(key.footer),
            key_display=key.shown.replace("ctrl+", "^"),
        )
        for key in KEYS
    ]


def tip_for(action: str) -> str:
    key = next(key for key in KEYS if key.action == action)
    return f"{key.meaning} ({key.shown})"
