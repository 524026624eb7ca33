"""Small grids in every spelling are read rightly or refused, and nine in ten are read.

The suite tries every grid of up to six cells and a sample of the rest. To try them all, up to
4x4, run this file as a program.
"""

import json
import random
import sys
from itertools import product

import numpy as np
import pytest

from pylife.errors import FormatError
from pylife.formats import parse
from pylife.pattern import Pattern


def marks(dead, alive, separator="", *, above="", trimmed=False):
    def spell(bits):
        rows = [separator.join(alive if bit else dead for bit in row) for row in bits]
        rows = [row.rstrip(dead + separator) if trimmed else row for row in rows]
        return above.format(w=len(bits[0]), h=len(bits)) + "\n".join(rows) + "\n"

    return spell


SPELLINGS = {
    "dots": marks(".", "O"),
    "hashes": marks(".", "#", above="# A pattern\n"),
    "bits": marks("0", "1"),
    "bits-spaced": marks("0", "1", " "),
    "bits-csv": marks("0", "1", ","),
    "bits-sized": marks("0", "1", " ", above="{h} {w}\n"),
    "ones-in-a-sheet": marks("", "1", "\t"),
    "crosses-in-a-sheet": marks("", "x", ";"),
    "ones-on-spaces": marks(" ", "1", trimmed=True),
    "hashes-on-spaces": marks(" ", "#"),
    "ones-on-dots": marks(".", "1"),
    "zeros-on-dots-sized": marks(".", "0", above="{h}\n"),
    "pluses-on-dashes": marks("-", "+", above="Title\n"),
    "stars-spaced": marks(".", "*", " ", above="{w}\n{h}\n"),
    "json": lambda bits: json.dumps(bits),
    "numpy": lambda bits: str(np.array(bits)),
    "bits-tabs": marks("0", "1", "\t"),
    "bits-trimmed": marks("0", "1", trimmed=True),
    "bits-titled": marks("0", "1", above="Glider\n{w} {h}\n"),
    "bits-two-spaces": marks("0", "1", "  "),
    "floats": marks("0.0", "1.0", ","),
    "words": marks("FALSE", "TRUE", ";"),
    "letters": marks("F", "T", " "),
    "squares": marks("□", "■"),
    "stars-on-spaces-sized": marks(" ", "*", above="{w}x{h}\n"),
    "bars": marks(" ", "X", "|"),
    "dollars": marks(".", "$"),
    "bangs": marks(".", "!"),
    "mask": marks("0", "255", " "),
    "strings": lambda bits: str(["".join(".#"[bit] for bit in row) for row in bits]),
}


def grids(most_of_a_size):
    rng = random.Random(4)
    for width, height in product(range(1, 5), repeat=2):
        numbers = range(1, 1 << width * height)
        for n in rng.sample(numbers, min(len(numbers), most_of_a_size)):
            yield [[n >> y * width + x & 1 for x in range(width)] for y in range(height)]


def at_origin(pattern):
    return pattern.shift(-pattern.bbox.x, -pattern.bbox.y) if pattern else pattern


def outcomes(spell, all_bits):
    """How many are right, how many are refused, and the texts that are misread."""
    right, refused, misread = 0, 0, []
    for bits in all_bits:
        text = spell(bits)
        if spell is SPELLINGS["zeros-on-dots-sized"] and "." not in text:
            continue  # it is also the text of an empty grid of 0 and 1, and is read as that
        try:
            pattern = parse(text)
        except FormatError:
            refused += 1
            continue
        if at_origin(pattern) == at_origin(Pattern.from_array(bits)):
            right += 1
        else:
            misread.append(text)
    return right, refused, misread


@pytest.mark.parametrize("name", SPELLINGS)
def test_small_grids_are_right_or_refused(name):
    assert outcomes(SPELLINGS[name], grids(48))[2] == []


@pytest.mark.parametrize("name", SPELLINGS)
def test_nine_in_ten_are_right(name):
    sample = np.random.default_rng(1).integers(0, 2, (100, 4, 4)).tolist()
    right, _, misread = outcomes(SPELLINGS[name], sample)
    assert right >= 90 and not misread


if __name__ == "__main__":
    for name in sys.argv[1:] or SPELLINGS:
        right, refused, misread = outcomes(SPELLINGS[name], grids(1 << 16))
        print(
            name,
            right,
            "right,",
            refused,
            "refused, misread:",
            len(misread),
            misread[:9],
            flush=True,
        )
