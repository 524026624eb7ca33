"""What a file says about its cells, gathered line by line: its rule, grid, name and comments."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress

from pylife._core.tree import Tree
from pylife.errors import FormatError, LimitError, RuleError
from pylife.formats import grids
from pylife.formats.content import Content, lines_opening_with, quoted
from pylife.pattern import Pattern, from_tree
from pylife.rules.rule import Rule, find_rule
from pylife.text import plain_text
from pylife.topology import Topology

_RULE_REMARK = r"(?i)(?:#R +|(?:!|[#/%]* *)rule *[:=] *)(.+)|(B[0-8]*/S[0-8]*)"
_CHANGE_CELLS = "PASTE", "RANDOMIZE", "RANDCELLS", "KILLGLIDERS"


class Header:
    """A pattern's metadata, while its file is being read."""

    def __init__(self, content: Content) -> None:
        self.content = content
        self.embedded_rule: str | None = None
        self.rule: Rule | None = None
        self.rule_text = ""
        self.topology: Topology | None = None
        self.epoch = 0
        self.labels: dict[str, str] = {}
        self.comments: list[str] = []

    def find_rule(self, name: str) -> Rule:
        """The rule that this file means by a name: perhaps one that is in it, or beside it."""
        folder = None
        # No rule file has a slash in its name, and pathlib is slow to import.
        if "/" not in name and os.path.isfile(self.content.path):
            from pathlib import Path

            folder = Path(self.content.path).absolute().parent
        return find_rule(name, folder=folder, embedded=self.embedded_rule)

    def set_rule(self, text: str) -> None:
        """Takes a rule string, perhaps with a grid. A second one must agree with the first."""
        rule, topology = grids.split_rule(text, self.find_rule)
        grids_differ = topology and self.topology and topology != self.topology
        if self.rule and (rule != self.rule or grids_differ):
            raise FormatError(f"two different rules, {quoted(self.rule_text)} and {quoted(text)}")
        self.rule, self.rule_text, self.topology = rule, text, topology or self.topology

    def set_epoch(self, text: str) -> None:
        if not re.fullmatch(r"\+?[0-9][0-9,]*", text):
            raise FormatError(f"the generation {quoted(text)} is not a whole number of 0 or more")
        self.epoch = from_decimal(text.replace(",", ""))

    def add_note(self, label: str, text: str) -> None:
        """Takes the "name" or the "author". Anything else, or a second one, is a comment."""
        if label in ("name", "author") and label not in self.labels and text.strip():
            self.labels[label] = plain_text(text).strip()
        else:
            self.comments.append(plain_text(text).rstrip())

    def add_comment(self, comment: str) -> None:
        """Takes a comment that may be labelled, as in "Name: Glider"."""
        label, text = split_label(comment)
        if label in ("name", "author") and label not in self.labels:
            self.add_note(label, text)
        else:
            self.add_note("", comment)

    def add_tagged(self, line: str) -> None:
        """Takes what follows a #: N for the name, O for the author, C or D for a comment."""
        tag, text = line[:1], line[1:].removeprefix(" ")
        if tag in ("N", "O") and line[1:2].isspace():
            self.add_note("name" if tag == "N" else "author", text)
        elif tag in ("C", "c", "D", " "):
            self.add_note("", text)

    def add_remark(self, line: str) -> None:
        """Takes a line from around a picture: a comment after #, ! or //, or a bare title."""
        if rule := re.fullmatch(_RULE_REMARK, line):
            # The line is only a comment, so words that spell no rule stay a comment.
            with suppress(RuleError):
                return self.set_rule(rule[1] or rule[2])
        if re.match("#[NOCcD]( |$)", line):
            return self.add_tagged(line[1:])
        return self.add_comment(re.sub("^(!|(#+|//|%) ?)", "", line))

    @property
    def states(self) -> int:
        rule = self.rule or self.content.rule
        return rule.states if rule else 2

    def explain_state(self, state: int) -> str:
        """Why a state is refused."""
        letter = f" ({chr(ord('A') + state - 1)})" if state <= 24 else ""
        rule = self.rule_text if self.rule else str(self.content.rule or "B3/S23")
        advice = "" if self.rule or self.content.rule else "; the file names no rule, so give one"
        return (
            f"state {state}{letter} does not exist in the rule {quoted(rule)}, "
            f"which has {self.states} states{advice}"
        )

    def pattern(self, tree: Tree, x: int = 0, y: int = 0) -> Pattern:
        """The pattern of cells that have their (0, 0) at (x, y) in Golly's coordinates."""
        left, top = grids.golly_corner(self.topology)
        pattern = from_tree(tree.moved(x - left, y - top)).replace(
            rule=self.rule,
            topology=self.topology,
            epoch=self.epoch,
            comments=self.comments,
            **self.labels,
        )
        self._report_script(has_cells=bool(tree.bounds))
        if self.topology:
            # Golly would drop such cells without a word.
            self.topology.check_fits(pattern.bbox)
        return pattern

    def _report_script(self, *, has_cells: bool) -> None:
        """LifeViewer runs what is between [[ and ]] in comments, and that may change cells."""
        scripts = [part.partition("]]")[0] for part in " ".join(self.comments).split("[[")[1:]]
        words = re.sub('"[^"]*"', "", " ".join(scripts)).split()
        if commands := " and ".join(word for word in _CHANGE_CELLS if word in words):
            if not (has_cells or self.epoch):  # later on, they may just have died
                raise FormatError(
                    f"all its cells come from {commands} in a LifeViewer script, which pylife "
                    "does not run; save the pattern from LifeViewer"
                )
            self.content.warn(f"{commands} in its LifeViewer script was not run")


MAX_LINES = 100_000
# Golly reads 20,000 bytes of a line and takes the rest for cells.
_LONGEST_LINE = 4000
_LABEL = r"(?i)(name|author|rule)[ \t]*:[ \t]*(.*)"


def marked_lines(
    text: str, marker: str, *, unless: str = "", end: int | None = None
) -> Iterator[tuple[int, str]]:
    """The offset of each line that starts with `marker` but not `unless`, and the rest of it."""
    # The search leaves out the bulk of the data.
    last = text.rfind(marker, 0, end)
    if last < 0:
        return
    opening = marker + (f"(?!{unless[1:]})" if unless else "")
    lines = lines_opening_with(opening, text, 0, text.find("\n", last) + 1 or len(text))
    for count, (offset, line) in enumerate(lines, 1):
        check_count(count)
        yield offset, line[0][1:].rstrip()


def check_count(lines: int) -> None:
    """Refuses more lines of notes than the limit."""
    if lines > MAX_LINES:
        raise LimitError(f"a file may have at most {MAX_LINES:,} lines of comments")


def split_label(comment: str) -> tuple[str, str]:
    """("name", "Glider") for "Name: Glider", as formats that have only comments write it."""
    match = re.fullmatch(_LABEL, comment)
    return (match[1].lower(), match[2]) if match else ("", comment)


def note_lines(pattern: Pattern, *, name: str, author: str, comment: str) -> list[str]:
    """The lines for a pattern's notes, given what starts each kind of line."""
    lines = []
    for start, text in ((name, pattern.name), (author, pattern.author)):
        if text:
            first, *rest = _pieces(text)
            lines += [start + first, *(comment + piece for piece in rest)]
    has_labels = name.startswith(comment)
    for text in pattern.comments:
        for piece in (piece for line in text.splitlines() or [""] for piece in _pieces(line)):
            # An indent keeps a comment from being read back as a label.
            lines.append(comment + " " * bool(has_labels and split_label(piece)[0]) + piece)
    return [line.rstrip() for line in lines]


def _pieces(text: str) -> list[str]:
    line = plain_text(text).rstrip()
    return [line[at : at + _LONGEST_LINE] for at in range(0, len(line) or 1, _LONGEST_LINE)]


MAX_DIGITS = 20_000
_ALWAYS_ALLOWED = 640  # the least that Python's own limit can be set to


def from_decimal(digits: str) -> int:
    """The number in a string of ASCII digits, perhaps signed."""
    if len(digits) <= _ALWAYS_ALLOWED:
        return int(digits)
    from decimal import Decimal

    _check_length(len(digits))
    return int(Decimal(digits))


def to_decimal(number: int) -> str:
    if number.bit_length() <= 3 * _ALWAYS_ALLOWED:
        return str(number)
    from decimal import Decimal

    _check_length(number.bit_length() // 4)
    digits = str(Decimal(number))
    _check_length(len(digits))
    return digits


def _check_length(length: int) -> None:
    if length > MAX_DIGITS:
        raise LimitError(f"a number in a file may have at most {MAX_DIGITS:,} digits")
