"""What a file says about its cells, gathered line by line."""

from __future__ import annotations

import os
import re
from contextlib import suppress

from pylife._core.tree import Tree
from pylife.errors import FormatError, RuleError
from pylife.formats import grids, notes
from pylife.formats.content import Content
from pylife.formats.messages import quoted
from pylife.formats.numbers import from_decimal
from pylife.text import plain_text
from pylife.values.pattern import Pattern
from pylife.values.rule import Rule, find_rule
from pylife.values.topology import Topology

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
        label, text = notes.split_label(comment)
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
        pattern = Pattern._of(tree.moved(x - left, y - top)).replace(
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
