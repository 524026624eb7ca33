"""Saving and exporting: what is offered, and what is asked before anything is lost."""

import os
import re
from collections.abc import Iterable
from itertools import count
from pathlib import Path

from pylife.formats.known import Format, known_formats
from pylife.lab.choices import Form
from pylife.lab.document import Document
from pylife.lab.drawings import each_once, is_same_board, recovered_files
from pylife.pattern import Pattern
from pylife.plugin_api.records import Renderer
from pylife.text import brief_number


def offer(document: Document, *, unsaved_first: bool = False) -> tuple[list[Pattern], Form]:
    """The boards to choose from, and a form that lists them, with a file's name for the first.

    The drawing that Reset returns to leads, and an empty board comes last.
    """
    start, present, unsaved = document.start, document.cells, _unsaved(document)
    leading = [start] if start is present or document.is_drawing(start) else []
    boards = [*(unsaved[:1] if unsaved_first else ()), *leading, *unsaved, present, start]
    boards = sorted(each_once(boards), key=lambda board: not board)
    options = [(_label(document, board, start), "") for board in boards]
    field = name_field(_writers(), _path_for(document, boards[0]))
    return boards, Form("Save", {"ok": "Save"}, options=options, fields=[field], file="write")


def _writers() -> list[Format]:
    return [each for each in known_formats() if each.write]


def name_field(writers: Iterable[Format | Renderer], path: Path) -> tuple[str, str]:
    suffixes = " ".join(each.suffixes[0] for each in writers if each.suffixes)
    return f"File name. Formats: {suffixes}", str(path)


def _unsaved(document: Document) -> list[Pattern]:
    start = document.start
    return sorted(document.unsaved, key=lambda drawing: not is_same_board(drawing, start))


def _label(document: Document, board: Pattern, start: Pattern) -> str:
    is_start = is_same_board(board, start)
    if is_start and document.is_drawing(board):
        name = "Your drawing"
    elif is_same_board(board, document.cells):
        name = "The present board"
    elif is_start:
        name = "The start"
    else:
        name = "Another drawing" if document.is_drawing(start) else "A drawing"
    return f"{name}: {generation_of(board)}"


def usual_path(document: Document) -> Path:
    """The file that the world came from, unless pylife only reads its format."""
    known = document.path
    if known is None or known in recovered_files():
        return Path("pattern.rle")
    is_written = any(each.has_suffix_of(str(known)) for each in _writers())
    return known if is_written else known.with_suffix(".rle")


def _path_for(document: Document, board: Pattern) -> Path:
    """A new name, if the usual file holds a drawing that this board does not update."""
    path = usual_path(document)
    others = (each for each in document.drawings if not is_same_board(each, board))
    if path not in map(document.file_of, others) or document.only_updates(path, board):
        return path
    stem, dot, suffixes = path.name.partition(".")
    stem = re.sub(r"-\d+$", "", stem)
    names = (path.with_name(f"{stem}-{number}{dot}{suffixes}") for number in count(2))
    return next(name for name in names if not os.path.exists(name))


def before_replacing(path: Path, what: str) -> Form | None:
    text = f"{path} exists. Replace it with {what}?"
    return Form("Replace the file?", {"replace": "Replace"}, text) if os.path.exists(path) else None


def before_saving(document: Document, path: Path, board: Pattern) -> Form | None:
    """There is no question only if the board has cells, and the file would lose nothing."""
    if document.only_updates(path, board):
        return None
    question = before_replacing(path, generation_of(board))
    if question or board:
        return question
    text = f"This board has no cells. Save it as {path.name} all the same?"
    return Form("Save an empty board?", {"save": "Save"}, text)


def before_discarding(document: Document, doing: str) -> Form | None:
    """To be asked again after each save, until there is none or the answer is `discard`."""
    if not (unsaved := _unsaved(document)):
        return None
    text = f"Save your drawing ({generation_of(unsaved[0])}) before {doing}?"
    if len(unsaved) > 1:
        text += f" {len(unsaved):,} drawings are unsaved. Discard loses all of them."
    return Form("Unsaved drawing", {"discard": "Discard", "save": "Save"}, text)


def save(document: Document, path: Path, board: Pattern) -> str:
    """Returns the news of it."""
    document.save(path, board)
    news, left = f"Saved {path}: {generation_of(board)}", len(document.unsaved)
    return f"{news} · {left:,} drawing{'s' * (left > 1)} unsaved" if left else news


def cell_count(count: int) -> str:
    return f"{brief_number(count)} cell{'s' * (count != 1)}"


def generation_of(cells: Pattern) -> str:
    """Like "generation 74, 6 cells"."""
    return f"generation {brief_number(cells.epoch)}, {cell_count(cells.population)}"
