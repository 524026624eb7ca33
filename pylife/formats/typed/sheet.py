"""From typed text to the lines that could be cells, apart from the words around them."""

import re
from array import array
from collections.abc import Sequence
from itertools import compress, count, takewhile
from typing import Any, NamedTuple

from pylife._core.tree import Tree
from pylife.errors import FormatError
from pylife.formats.content import pieces
from pylife.formats.header import check_count

EMPTY = "\0"  # the mark of an empty field
# Of two that look dead, the earlier one is.
DEAD = f".{EMPTY} ·∙⋅・_-–—□⬜◻◽▫▢☐░○⚪◦0"
ALIVE = "Oo*Xx#@+1■⬛◼◾▪█▓●⚫•"
WORDS = {
    **dict.fromkeys(("false", "dead", "no", "off", "falsch", "faux", "falso", "onwaar"), "0"),
    **dict.fromkeys(("true", "alive", "live", "yes", "on", "wahr", "vrai", "vero", "waar"), "1"),
    **dict.fromkeys(("verdadero", "verdadeiro"), "1"),
    **dict.fromkeys(("", "none", "null"), EMPTY),
}
COLUMNS = {
    **dict.fromkeys(("x", "col", "cols", "column", "c", "j"), "x"),
    **dict.fromkeys(("y", "row", "rows", "r", "i"), "y"),
    **dict.fromkeys(("state", "value", "alive", "live"), "state"),
    **dict.fromkeys(("", "id", "index"), ""),
}
_SEPARATORS = "\t;|,"
_PUNCTUATION = _SEPARATORS + " $'\""
_NUMBER = r"[-+]?[0-9]{1,40}(?:\.[0-9]{0,40}|,[0-9]{1,40})?(?:[eE][-+]?[0-9]{1,3})?"
_SIZES = r"[1-9][0-9]{0,8}(?:[\s,;|xX\xd7]+[0-9]{1,9}){0,3}[\s,;]*"
_COMMENT_STARTS = "#", "!", "//", "%"
_SIGNS = *_COMMENT_STARTS, "---", "===", "~~~", "+", "|", "┌", "├", "└"
_SPREADSHEET_ERROR = r"#(?:N/A|[A-Z/0]{3,6}[!?])(?:[\t,;]|$)"
_BORDER = r"[ \t]*(?:[+┌├└][-=+─┬┼┴]+[+┐┤┘]|\|(?: ?:?-{3,}:? ?\|)+)"
_QUOTED = r""""[^"\n]*"|'[^'\n]*'"""
_JSON_STRING = r'"[^"\\]*(?:\\.[^"\\]*)*"?'
_FROM_PYTHON = {"'": '"', "(": "[", ")": "]", "True": "true", "False": "false", "None": "null"}
# Such as `glider = np.array(` or `int[][] grid = new int[][] `.
_LIST_START = (
    r"(?m)^[ \t]*(?:[A-Za-z_][^=:\n]{0,80}[=:][ \t]*)?(?:new \w+(?:\[\])*[ \t]*)?"
    r"(?:[A-Za-z_][\w.]{0,40}(?=\())?(?=[\[({])"
)
# A sign, an expression that is tried only if the text holds the sign, and what it leaves.
_AROUND_LINES = (
    ("\ufe0f", "\ufe0f", ""),  # asks for the emoji form of a square
    ("\ufe0e", "\ufe0e", ""),
    ("│", "│", "|"),
    ("\N{MINUS SIGN}", "\N{MINUS SIGN}", "-"),
    *((quote * 3, rf"(?m)^(?:[\w ]*= *r?)?{quote * 3}\\?|{quote * 3}$", "") for quote in "\"'"),
    *(
        (quote, rf"(?m)^[ \t]*{quote}([^{quote}\n]+){quote}[ ,+;]{{0,2}}$", r"\1")
        for quote in "\"'"
    ),
)
_WITHIN_LISTS = (
    ("np.", r"np\.\w+\(([^()\[\]]*)\)|np\.(True|False)_", r"\1\2"),
    ("=", r",\s*(?:dtype|shape|device)\s*=\s*(?:\([^()]*\)|[^,()]*)", ""),
    ("//", rf"({_QUOTED})|//.*", r"\1"),
    ("# ", rf"({_QUOTED})|#(?= .{{0,80}}?[A-Za-z]{{2}}).*", r"\1"),
)
_MOST_TITLES = 20
_MOST_SIZES = 4
_DEEPEST_JSON = 12
_NUMPY_LINE = range(55, 76)  # the lengths at which it wraps


class Reading(NamedTuple):
    """A way to account for every line. One without a tree is too doubtful to be taken."""

    name: str
    tree: Tree | None
    warnings: Sequence[str] = ()


class MisfitError(FormatError):
    """A reading does not account for the line at `index`."""

    index = -1


class Sheet:
    """The `lines` that are neither blank nor words, with their `numbers` in the text.

    `heights` are those numbers as if there were no comments. `titles` stand above the lines, and
    `comments` anywhere. `names` are those of the columns, if a line names x and y. `sizes` are
    the numbers in each of the first lines that could be a size.
    """

    def __init__(self, text: str) -> None:
        self.titles: list[str] = []
        self.comments: list[str] = []
        self.lines: list[str] = []
        self.numbers: Sequence[int] = ()
        self.is_list = self.are_tuples = self._has_fields = False
        self._split(self._without_brackets(text))
        self.heights: Sequence[int] = self.numbers
        if any(sign[0] in text and sign in text for sign in _SIGNS):
            self._set_comments_aside()
        self._set_titles_aside()
        self._strip_margins()
        top = takewhile(re.compile(_SIZES).fullmatch, self.lines[:-1][:_MOST_SIZES])
        self.sizes = [list(map(int, re.findall("[0-9]+", line))) for line in top]
        ends = "".join(self.lines[:5] + self.lines[-5:])
        found = [mark for mark in _SEPARATORS if mark in ends]
        found += ["", " "] if " " in ends or not found else [""]
        self.separators = [","] if self._has_fields else found

    def misfit(self, index: int, message: str) -> MisfitError:
        """The error for the line at `index`. Past the last, it is about the whole."""
        if 0 <= index < len(self.lines):
            message = f"{'row' if self.is_list else 'line'} {self.numbers[index]}: {message}"
        error = MisfitError(message)
        error.index = index
        return error

    def _without_brackets(self, text: str) -> str:
        """A list as Python, NumPy, JSON, C or MATLAB write it becomes a line for each row."""
        start = re.compile(_LIST_START).search(text, 0, 20_000)
        above = [x for x in text[: start.start()].split("\n") if x.strip()] if start else []
        if not start or not all(is_words(x) or re.fullmatch(_SIZES, x) for x in above):
            return text
        data = text[start.end() :]
        if re.match(r"""[\[\s]*\{\s*(?:["'][^\n"']*["']|[A-Za-z_]\w*)\s*:""", data):
            data = _without_objects(data, above)
        elif re.match(r"\[.\] ?\[.\]", data):
            return text[: start.start()] + re.sub(r"\[(.)\] ?", r"\1,", data)
        parts = re.split(r"[\[({]([^\[\](){}]*)[\])}]", data := _replaced(data, _WITHIN_LISTS))
        around = "".join(parts[::2]).replace("array(", "")
        if len(parts) == 1 or re.search(r"[^\s\[\](){},;]", around):
            if len(parts) > 1 and re.search(r"[\s,]\.\.\.[\s,]", around):
                raise FormatError("NumPy printed '...' for some cells; save with numpy.savetxt")
            return text
        if re.search(r"[\[\]{}(]", "".join(parts[2:-1:2]).replace("array(", "")):
            raise FormatError("it holds several grids, or lists within its rows; give one grid")
        if around.count("[") != around.count("]"):
            raise FormatError("its brackets do not match, so it may be cut short")
        self.is_list, self.comments = True, above
        self.are_tuples = data[len(parts[0])] == "(" and not parts[0].rstrip().endswith("(")
        rows = parts[1::2]
        if (
            len(rows) == 1
            and not parts[0].endswith("[")
            and (strings := re.findall(_QUOTED, rows[0]))
        ):
            if len(strings) > 1 and max(map(len, strings)) < len("'..'"):
                raise FormatError("it is ambiguous: its list could be one row or one column")
            if re.sub(_QUOTED, "", rows[0]).strip(" \t\n,"):
                raise FormatError("its list mixes strings with other things")
            return "\n".join(string[1:-1] for string in strings)
        if len(rows) == 1 and not re.search(r"[\[{]", parts[0]):
            rows = _rows_of_flat_list(rows[0], start.end() - start.start() + len(parts[0]) + 1)
        self._has_fields = True
        return "\n".join(map(_with_commas, rows))

    def _split(self, text: str) -> None:
        """Blank lines are only counted, so that they cost no memory."""
        # Rows on one line, as in "1,0 2,1" or "0 1 0; 0 0 1".
        if "\n" not in (line := text.strip(" \n")):
            if re.fullmatch(r"(?:[01],0+;)+[01],0+;?", line):
                raise FormatError("it is ambiguous: its commas could part numbers, or be decimal")
            if re.match(r"[^\s,;]+[ ,][^;]*[^\s,;] ?;", line):
                text = re.sub(" *; *", "\n", line)
            elif re.match(r"-?[0-9]+,-?[0-9]+ +-?[0-9]+,", line):
                text = "\n".join(line.split())
        numbers, first = array("q"), 1
        for piece in pieces(text):
            if piece.strip(" \n"):
                lines = _replaced(piece.strip("\n"), () if self._has_fields else _AROUND_LINES)
                stripped = [line.rstrip(" ") for line in lines.split("\n")]
                top = first + len(piece) - len(piece.lstrip("\n"))
                numbers.extend(compress(count(top), stripped))
                self.lines += filter(None, stripped)
            first += piece.count("\n")
        self.numbers = numbers

    def _set_comments_aside(self) -> None:
        """Takes out comments, underlines and borders. The lines below them move up."""
        lines = self.lines
        signed = [at for at, line in enumerate(lines) if line.lstrip().startswith(_SIGNS)]
        worded = {at for at in signed if _is_comment(lines[at].strip())}
        check_count(len(worded))
        is_boxed = any(lines[at].lstrip()[0] == "|" for at in signed)
        aside = worded | {at for at in signed if is_boxed and re.fullmatch(_BORDER, lines[at])}
        # A line without words is no row only if the others have two marks, and it has neither.
        if doubtful := set(signed) - aside:
            top = [x for x in lines[:200] if not x.lstrip().startswith(_SIGNS)]
            rows = [line[:9999] for line in top if not is_words(line)]
            marks = set("".join(rows)) - set(_PUNCTUATION)
            has_words = bool(worded) or len(rows) < len(top)
            for at in doubtful if len(marks) > 1 else ():
                line = lines[at].strip()
                own = set(line[1:]) - set(_PUNCTUATION) or {line[0]}
                if len(own) == 1 and own.isdisjoint(marks) and (has_words or len(line) == 1):
                    aside.add(at)
        self.comments += [lines[at].strip() for at in sorted(worded)]
        kept = [at for at in range(len(lines)) if at not in aside]
        self.heights = [self.numbers[at] - at + index for index, at in enumerate(kept)]
        self.lines, self.numbers = [lines[at] for at in kept], [self.numbers[at] for at in kept]

    def _set_titles_aside(self) -> None:
        """Words may stand above the cells, and below them after a blank line."""
        lines, start, end = self.lines, 0, len(self.lines)
        self.names: list[str] = []
        self.names_line = ""
        for at, line in enumerate(lines[:_MOST_TITLES]):
            if sized := re.fullmatch(rf"({_SIZES})\s([BbSs]?[0-8]*/[BbSs]?[0-8]*)", line):
                lines[at] = sized[1]
                self.comments.append(f"rule: {sized[2]}")
                break
            if line.strip("\t,;"):
                if not (is_words(line) or _names_in(line)):
                    break
                self.titles.append(line)
                start = at + 1
                if self._take_names(line, lines[start : start + 1]):
                    break  # its rows may have words in other columns
        while start and start < end and not lines[start].strip("\t,;"):
            start += 1
        for at in range(end - 1, max(start, end - 40), -1):
            is_empty = not lines[at].strip(_PUNCTUATION.replace("|", "").replace("$", ""))
            if not (is_empty or is_words(lines[at])):
                break
            if is_empty or self.numbers[at] - self.numbers[at - 1] > 1:
                end = at
        self.comments += [line for line in lines[end:] if line.strip(_PUNCTUATION)]
        self.lines, self.numbers = lines[start:end], self.numbers[start:end]
        self.heights = self.heights[start:end]
        for line in self.comments[:_MOST_TITLES][::-1]:
            self._take_names(line, self.lines[:1])

    def _take_names(self, line: str, below: list[str]) -> bool:
        """With other words, and above rows that are set apart in another way, it is a sentence."""
        if self.names or not (names := _names_in(line)):
            return False
        needed = max(names.index("x"), names.index("y"))
        is_above = any(
            mark in line and "".join(below).count(mark) >= needed for mark in _SEPARATORS
        )
        if is_above or set(names) <= set(COLUMNS):
            self.names, self.names_line = names, line
        return is_above

    def _strip_margins(self) -> None:
        """Takes off the sides of a box, a $ at the end of each row, and an indent."""
        lines = self.lines
        marks = set("".join(lines[-200:])[-20_000:])
        if lines and len(marks) > 2 and all(x.lstrip(" ")[0] == x[-1] == "|" for x in lines):
            lines = [line.lstrip(" ")[1:-1].rstrip(" ") or " " for line in lines]
        elif (
            "$" in marks
            and 2 * sum(x[-1] == "$" for x in lines) > len(lines)
            and not any("$" in line[:-1] for line in lines)
        ):
            if len(marks) < 3 and marks <= {"$", *DEAD}:
                raise FormatError("it is ambiguous: $ could end its rows, or be the live mark")
            lines = [line.removesuffix("$").rstrip(" ") or " " for line in lines]
        if lines and all(line[0] == " " for line in lines):
            indent = min((len(x) - len(x.lstrip(" ")) for x in lines if x != " "), default=0)
            lines = [line[indent:] or " " for line in lines]
        self.lines = lines


def fields_of(line: str, separator: str) -> list[str]:
    """The fields of a row, less the empty ones at its end. The separator "" is for none."""
    if separator in " ":
        return line.split() if separator else list(line)
    line = line.rstrip(separator + " ")
    if '"' not in line:
        return line.split(separator) if line else []
    import csv

    try:
        return next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    except csv.Error:
        return [line]


def as_number(field: str) -> float | None:
    """The value of a field such as 1, 1.0, 1,0 or 1e+00."""
    return float(field.replace(",", ".")) if re.fullmatch(_NUMBER, field) else None


def is_words(line: str) -> bool:
    """Whether a line is words, and so cannot be cells. A line of only marks never is."""
    start = line if len(line) < 400 else re.sub("[\t;|, ][^\t;|, ]{0,40}$", "", line[:400])
    words = [set(x) for x in re.findall(r"[^\W\d_]+", start) if x.lower() not in WORDS]
    if not (words := [word for word in words if word - set("oOxX")]):
        return False
    if any(len(word) > 2 for word in words):
        return True
    # Two letters could be marks, and e could be an exponent.
    if all(re.fullmatch(f"{_NUMBER}|", field) for field in re.split("[\t;|, '\"]+", start)):
        return False
    drawn = [mark for mark in start if mark not in _PUNCTUATION]
    kinds = set(drawn)
    is_name = kinds.isdisjoint(DEAD) and (len(drawn) == 2 or not kinds.isdisjoint("23456789"))
    if kinds <= set("TFtf") or len(kinds) < 3 - is_name:  # such as Pi or B3
        return False
    # A line that is mostly marks is a row with a slip in it.
    return drawn[0] in "#!/%" or sum(mark in DEAD + ALIVE for mark in drawn) < 0.6 * len(drawn)


def _is_comment(line: str) -> bool:
    if not line.startswith(_COMMENT_STARTS) or re.match(_SPREADSHEET_ERROR, line):
        return False
    return is_words(line) or bool(re.fullmatch(f"[#!/%]+ +(?=.*[2-9]|1[0-9]){_SIZES}", line))


def _names_in(line: str) -> list[str] | None:
    """If a line names x and y: "x", "y", "state" or "" for each column, or else its own name."""
    text = line[:400].lower().lstrip("#!/%").strip(" ()[]:").rstrip("\t,;")
    given = re.split(r" *[\t,;|] *" if set(text) & set(_SEPARATORS) else " +", text)
    given = [field.strip("'\"") for field in given]
    if len(given) > 20 or {*"abc"} <= {*given}:  # a spreadsheet's own letters
        return None
    names = [COLUMNS.get(name, name) for name in given]
    return names if names.count("x") == names.count("y") == 1 else None


def _replaced(text: str, replacements: Sequence[tuple[str, str, str]]) -> str:
    for sign, expression, kept in replacements:
        if sign[0] in text and sign in text:
            text = re.sub(expression, kept, text)
    return text


def _with_commas(row: str) -> str:
    if "," in row:
        return row.replace("\n", " ").strip()
    has_quotes = "'" in row or '"' in row
    return ",".join(re.findall(rf"{_QUOTED}|\S+", row) if has_quotes else row.split()) or ","


def _rows_of_flat_list(inside: str, column: int) -> list[str]:
    """Rows end in semicolons or line breaks, but NumPy also breaks one long row."""
    rows = [row for row in re.split("[;\n]", inside) if row.strip()]
    if len(rows) < 2 or ";" in inside or column + inside.find("\n") not in _NUMPY_LINE:
        return rows
    if len({len(fields_of(_with_commas(row), ",")) for row in rows}) == 1:
        raise FormatError(
            "it is ambiguous: its list could be one row that is wrapped, or a row on each line; "
            "put each row in brackets"
        )
    return [inside]


def _without_objects(text: str, comments: list[str]) -> str:
    """The cells of `{"name": "Glider", "cells": [...]}` or `[{"x": 1, "y": 0}]`, as lists."""
    import json

    if '"' not in text:
        for python, usual in _FROM_PYTHON.items():
            text = text.replace(python, usual)
        text = re.sub(r"([{,]\s*)([A-Za-z_]\w*)(?=\s*:)", r'\1"\2"', text)
    # `json` recurses in C, which could overflow a small stack.
    brackets = re.sub(r"[^\[\]{}]+", "", re.sub(_JSON_STRING, "", text))
    for _ in range(_DEEPEST_JSON):
        brackets = brackets.replace("[]", "").replace("{}", "")
    if brackets:
        raise FormatError("its JSON is cut short, or nested too deeply")
    if re.search(last_comma := r",(?=\s*[\]}])", text):
        text = re.sub(f"({_JSON_STRING})|{last_comma}", r"\1", text)
    try:
        value = json.loads(text.rstrip().removesuffix(";"))
    except ValueError as error:
        raise FormatError(f"its JSON is malformed: {error}") from None
    while isinstance(value, dict):
        fields = {key.lower(): field for key, field in value.items()}
        for key in ("name", "author", "rule", "description"):
            comments += [f"# {key}: {fields[key]}"] if isinstance(fields.get(key), str) else []
        value = _cells_in(fields)
    if value and all(isinstance(item, dict) for item in value):
        if any(item.keys() != value[0].keys() for item in value):
            raise FormatError("the objects in its list do not all have the same keys")
        value = [list(value[0]), *([item[key] for key in value[0]] for item in value)]
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def _cells_in(fields: dict[str, Any]) -> Any:
    lists = {key: x for key, x in fields.items() if isinstance(x, list) and key != "comments"}
    if {"x", "y"} <= lists.keys() and len({len(column) for column in lists.values()}) == 1:
        return [list(lists), *zip(*lists.values(), strict=True)]
    flat = {key for key, value in lists.items() if not value or isinstance(value[0], int | float)}
    # A size or an origin is a short list of numbers.
    long = [key for key, value in lists.items() if key not in flat or len(value) > 2]
    keys = long or list(lists) or [key for key in fields if isinstance(fields[key], dict)]
    if len(keys) != 1:
        names = ", ".join(map(repr, keys[:5])) or "none"
        raise FormatError(f"its JSON should have one list of cells, but has {names}")
    if not (cells := fields[keys[0]]) or keys[0] not in flat:
        return cells
    width = next((fields[key] for key in ("width", "cols", "columns") if key in fields), None)
    if not isinstance(width, int) or width < 1:
        raise FormatError('its JSON has one flat list of cells, and no "width"')
    return [cells[at : at + width] for at in range(0, len(cells), width)]
