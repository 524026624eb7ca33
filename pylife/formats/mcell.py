"""MCell (`.mcl`): the format of Mirek's Cellebration, with a keyword at the start of each line."""

import re

from pylife.errors import FormatError, RuleError
from pylife.formats import grids
from pylife.formats.cells import read_cells
from pylife.formats.content import Content, at_line, quoted
from pylife.formats.header import Header, marked_lines
from pylife.pattern import Pattern
from pylife.topology import Bounded, Topology, Torus

_GAMES = ("life", "generations", "larger than life")
# The two of MCell's own tables that are known by another name, and the states that differ.
_LIFE = "1,0,0,0,0,0,1,0,0,0,0,0,0,0,0,1,1"
_HISTORY = "1,0,1,0,0,0,1,0,0,0,0,0,0,2,2,1,1,2,2,2,2,2,0,2,2,2,1,2,2,2,2,2"
_EXTENDED_HISTORY_STATES = {3: 5, 5: 3, 8: 4}


def detect(content: Content) -> bool:
    return content.opens_with("#mcell")


def read(content: Content) -> Pattern:
    text, header = content.text, Header(content)
    settings: dict[str, tuple[int, str]] = {}
    for offset, line in marked_lines(text, "#", unless="#L"):
        keyword, _, value = line.partition(" ")
        if keyword == "D":
            header.add_comment(value)
        else:
            settings.setdefault(keyword, (offset, value.strip()))
    _read_rule(text, settings, header)
    header.topology = _read_board(text, settings) or header.topology

    # As in Golly, a state that the rule lacks is state 1.
    states = [*range(header.states), *[1] * (256 - header.states)]
    if settings.get("RULE", (0, ""))[1].startswith(_HISTORY + ","):
        states = [_EXTENDED_HISTORY_STATES.get(at, state) for at, state in enumerate(states)]
    tree = read_cells("MCELL", text, 0, header, states).tree
    grid = header.topology.box if header.topology else None
    if not grid or not tree.bounds:
        return header.pattern(tree)
    _, _, width, height = tree.bounds
    left, top = grids.golly_corner(header.topology)
    margin_x, margin_y = (grid.width + 1 - width) // 2, (grid.height + 1 - height) // 2
    return header.pattern(tree, left + margin_x, top + margin_y)


def _read_rule(text: str, settings: dict[str, tuple[int, str]], header: Header) -> None:
    offset, game = settings.get("GAME", (0, "Life"))
    table = "" if "GOLLY" in settings else settings.get("RULE", (0, ""))[1]
    if table == _LIFE or table.startswith(_HISTORY):
        return header.set_rule("B3/S23" if table == _LIFE else "LifeHistory")
    if game.lower() not in _GAMES and "GOLLY" not in settings:
        with at_line(text, offset):
            raise RuleError(f"MCell's game {quoted(game)} is not supported")
    if setting := settings.get("GOLLY") or settings.get("RULE"):
        with at_line(text, setting[0]):
            header.set_rule(setting[1])
    return None


def _read_board(text: str, settings: dict[str, tuple[int, str]]) -> Topology | None:
    if "BOARD" not in settings:
        return None
    offset, board = settings["BOARD"]
    with at_line(text, offset):
        size = re.fullmatch("([0-9]{1,30}) *[xX] *([0-9]{1,30})", board)
        if not size:
            raise FormatError(f"a board looks like 30x20, not {quoted(board)}")
        wraps = "WRAP" in settings and settings["WRAP"][1] == "1"
        return (Torus if wraps else Bounded)(int(size[1]), int(size[2]))
