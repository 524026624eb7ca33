import gzip
import random
from contextlib import suppress

import pytest

from pylife.errors import FormatError, GridError, LifeError, LimitError
from pylife.formats import check_target, parse, read, to_bytes, to_text, write
from pylife.pattern import Pattern
from pylife.rules.rule import Rule
from pylife.topology import Graph, Klein, Torus

GLIDER = Pattern([(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)])
FORMATS = ["rle", "macrocell", "plaintext", "life106"]


def random_pattern(rng, states=2):
    """Specks and long bars, across the borders of words and blocks."""
    left, top, side = rng.randint(-200, 200), rng.randint(-200, 200), rng.choice([3, 70, 300])
    cells = {}
    for _ in range(rng.randint(1, 60)):
        x, y, state = (
            left + rng.randrange(side),
            top + rng.randrange(side),
            rng.randrange(1, states),
        )
        cells |= {(x + dx, y): state for dx in range(rng.choice([1, 1, 2, 11, 64, 150]))}
    return Pattern(cells, rule=Rule(birth={3}, survive={2}, states=states))


def at_origin(pattern):
    return pattern.shift(-pattern.bbox.x, -pattern.bbox.y)


@pytest.mark.parametrize(
    ("pattern", "format", "text"),
    [
        (GLIDER, "rle", "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n"),
        (GLIDER, "plaintext", ".O.\n..O\nOOO\n"),
        (GLIDER, "life106", "#Life 1.06\n1 0\n2 1\n0 2\n1 2\n2 2\n"),
        (Pattern(), "rle", "x = 0, y = 0, rule = B3/S23\n!\n"),
        (
            Pattern({(-5, 1): 1, (-3, 4): 25}, rule="/2/30", epoch=7, name="Two"),
            "rle",
            "#CXRLE Pos=-5,1 Gen=7\n#N Two\nx = 3, y = 4, rule = /2/30\nA3$2.pA!\n",
        ),
        (Pattern([(2, 2)], topology=Torus(5, 4)), "rle", "x = 1, y = 1, rule = B3/S23:T5,4\no!\n"),
    ],
)
def test_exact_text(pattern, format, text):
    assert to_text(pattern, format) == text


@pytest.mark.parametrize("format", FORMATS)
def test_cells_and_rule_come_back(format):
    rng = random.Random(1)
    for _ in range(60):
        states = rng.choice([2, 2, 3, 26, 256]) if format in ("rle", "macrocell") else 2
        pattern = random_pattern(rng, states)
        loaded = parse(to_bytes(pattern, format))
        assert loaded == (at_origin(pattern) if format == "plaintext" else pattern)
        assert loaded.rule == pattern.rule
    assert not parse(to_bytes(Pattern(), format))


def test_rle_lines_are_full_but_within_70_columns():
    lines = to_text(random_pattern(random.Random(5), 256)).splitlines()[2:-1]
    assert lines
    assert all(64 < len(line) <= 70 and not line[-1].isdigit() for line in lines)


@pytest.mark.parametrize("format", FORMATS)
def test_notes_come_back_as_plain_text(format):
    comments = ("Rule: B2/S", "", "[code]x = 1, y = 1![/code]", "```", "two\no!\x1b[2J")
    pattern = GLIDER.replace(name="Planeur\n#r 2/2", author="René", comments=comments)
    loaded = parse(to_bytes(pattern, format))
    assert (loaded, loaded.name, loaded.author) == (GLIDER, "Planeur #r 2/2", "René")
    assert [line.strip() for line in loaded.comments] == [*comments[:4], "two", "o! [2J"]
    assert loaded.rule in (None, Rule("Life"))


@pytest.mark.parametrize("format", ["rle", "macrocell", "life106"])
@pytest.mark.parametrize("grid", [Torus(9, 20, shift_x=2), Torus(None, 7), Klein(8, 9, twist="x")])
def test_the_grid_and_the_place_on_it_come_back(format, grid):
    loaded = parse(to_bytes(GLIDER.shift(5, 1).replace(topology=grid), format))
    assert (loaded, loaded.topology) == (GLIDER.shift(5, 1), grid)


@pytest.mark.parametrize("format", ["rle", "macrocell"])
def test_numbers_of_any_size_come_back(format):
    pattern = (GLIDER | GLIDER.shift(10**12, 10**12)).shift(-(10**900)).replace(epoch=10**5000)
    loaded = parse(to_bytes(pattern, format))
    assert (loaded, loaded.epoch) == (pattern, pattern.epoch)


@pytest.mark.parametrize(
    ("pattern", "format", "error", "message"),
    [
        (Pattern({(0, 0): 2}, rule="/2/3"), "plaintext", FormatError, "lose state 2"),
        (Pattern({(0, 0): 2}, rule="/2/3"), "life106", FormatError, "lose state 2"),
        (Pattern({(0, 0): 2}), "rle", FormatError, "state 2"),
        (Pattern(topology=Graph(lambda cell: [])), "macrocell", FormatError, "topology"),
        (GLIDER.replace(topology=Torus(2, 2)), "rle", GridError, "3x3.*2x2"),
        (GLIDER | GLIDER.shift(10**6, 10**6), "plaintext", LimitError, "macrocell"),
        (GLIDER | GLIDER.shift(10**30), "rle", LimitError, "macrocell"),
        (GLIDER, "mcell", FormatError, "choose from"),
    ],
)
def test_what_a_format_cannot_hold_is_refused(pattern, format, error, message):
    with pytest.raises(error, match=message):
        to_text(pattern, format)


def test_the_suffix_chooses_the_format(tmp_path):
    write(GLIDER, tmp_path / "a.MC.gz")
    assert gzip.decompress((tmp_path / "a.MC.gz").read_bytes()).startswith(b"[M2]")
    write(GLIDER, tmp_path / "b.dat", format="life106")
    assert read(tmp_path / "a.MC.gz") == read(tmp_path / "b.dat") == GLIDER


def test_targets_are_checked_without_a_trace(tmp_path):
    check_target(tmp_path / "fine.rle")
    for name, message in [("a.png", "suffix"), ("absent/a.rle", "cannot write")]:
        with pytest.raises(LifeError, match=message):
            check_target(tmp_path / name)
    assert not list(tmp_path.iterdir())


def test_damaged_files_give_a_pattern_or_a_life_error():
    rng = random.Random(2)
    pattern = GLIDER.replace(name="a", epoch=3, rule="B2-a/S12", topology=Torus(20, 20))
    samples = [to_bytes(pattern, format) for format in FORMATS]
    samples += [b"#MCell\n#RULE 2/3/4\n#BOARD 9x9\n#L 2A$.C", b"#P 1 2\n.*\n**", b"xq4_153"]
    loaded = 0
    for _ in range(3000):
        data = bytearray(rng.choice(samples))
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(data) + 1)
            data[at : at + rng.randrange(4)] = rng.choices(b"0129-bo$!.*#AR \n=,:/[\xff", k=2)
        with suppress(LifeError):
            loaded += isinstance(parse(bytes(data)), Pattern)
    assert 100 < loaded < 2900
