"""The bundled seeds: soups, text, and the library of well-known patterns."""

from __future__ import annotations

import json
import os
from dataclasses import replace
from pathlib import Path
from unicodedata import combining, normalize

import pylife

_SEED_FIELDS = "aliases", "rule", "kind", "period", "discoverer", "year"
_MOST_LETTERS = 2000
# Each character, and then a base-32 digit for each of its seven rows of five cells.
_FONT = """
Aehhvhhh Buhhuhhu Cehggghe Duhhhhhu Evgguggv Fvgguggg Gehgjhhe Hhhhvhhh Ie44444e J1111hhe Khikokih
Lggggggv Mhrllhhh Nhppljjh Oehhhhhe Puhhuggg Qehhhlid Ruhhuihh Sehge1he Tv444444 Uhhhhhhe Vhhhaa44
Whhhllrh Xhha4ahh Yhha4444 Zv1248gv 0ehjlphe 14c4444e 2eh168gv 3eh161he 426aiv22 5vgu11he 6egguhhe
7v122444 8ehhehhe 9ehhf11e .00000cc ,0000c48 !4444404 ?eh16404 '4480000 -000v000 +044v440 =00v0v00
:0cc0cc0 /122488g (2488842 )8422248 &cik8lid #aavavaa @ehnlnge _000000v *0le4el0 <248g842 >8421248
"""


def _hashed(seed: object, symmetry: str) -> pylife.Pattern:
    return pylife.hashed_soup(os.urandom(6).hex() if seed is None else str(seed), symmetry)


def _text(text: str) -> pylife.Pattern:
    if len(text) > _MOST_LETTERS:
        raise pylife.LimitError(f"the text may have {_MOST_LETTERS:,} characters at most")
    plain = "".join(letter for letter in normalize("NFKD", text) if not combining(letter)).upper()
    font = {glyph[0]: [int(row, 32) for row in glyph[1:]] for glyph in _FONT.split()}
    for letter in plain:
        if letter not in font and not letter.isspace():
            raise pylife.ArgumentError(f"the font has no {letter!r}; it has {''.join(font)}")
    return pylife.Pattern(
        (7 * column + x, 10 * row + y)
        for row, line in enumerate(plain.splitlines())
        for column, letter in enumerate(line)
        for y, bits in enumerate(font.get(letter, ()))
        for x in range(5)
        if bits << x & 16
    )


@pylife.hookimpl
def pylife_seeds() -> list[pylife.Seed]:
    soup_options = [
        pylife.Option("width", 50, "columns"),
        pylife.Option("height", 50, "rows"),
        pylife.Option("density", 0.5, "the chance that a cell is alive"),
        pylife.Option("seed", None, "a number, for the same cells again", parse=int),
    ]
    hashed_options = [
        pylife.Option("seed", None, "any text, such as a root and a soup's number", parse=str),
        pylife.Option("symmetry", "C1", "such as D8_1"),
    ]
    text_options = [pylife.Option("text", "LIFE", "what to write")]
    soup = pylife.Seed("soup", "Random cells.", pylife.soup, options=soup_options)
    made_to_order = [
        replace(soup, aliases=["random"], fills_grid=True),
        pylife.Seed("hashed-soup", "One of Catagolue's soups.", _hashed, options=hashed_options),
        pylife.Seed("text", "Words in capitals of live cells.", _text, options=text_options),
    ]
    library = json.loads(Path(__file__).with_name("library.json").read_bytes())
    return made_to_order + [
        pylife.Seed(
            entry["name"],
            entry["description"],
            f"x = 0, y = 0, rule = {entry.get('rule', 'B3/S23')}\n{entry['rle']}",
            **{field: entry[field] for field in _SEED_FIELDS if field in entry},
        )
        for entry in library
    ]
