"""Files as people type them, and as their programs and spreadsheets save them."""

import csv
import io
import json
import random
import tracemalloc
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from PIL import ExifTags, Image

from pylife.errors import FormatError, LifeError, LimitError
from pylife.formats import parse, read
from pylife.pattern import Pattern
from pylife.rules.rule import Rule

BITS = [[0, 1, 0], [0, 0, 1], [1, 1, 1]]
PAIRS = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)]
GLIDER = Pattern(PAIRS)


def drawn(dead, alive, separator="", end="\n", bits=BITS):
    return "".join(separator.join(alive if bit else dead for bit in row) + end for row in bits)


def listed(template, separator="\n"):
    return separator.join(template.format(x=x, y=y, n=n) for n, (x, y) in enumerate(PAIRS))


def saved(save, *arguments, **options):
    file = io.BytesIO()
    save(file, *arguments, **options)
    return file.getvalue()


def spreadsheet(rows, **options):
    text = io.StringIO()
    csv.writer(text, **options).writerows(rows)
    return text.getvalue()


def at_origin(pattern):
    return pattern.shift(-pattern.bbox.x, -pattern.bbox.y)


MARKS = ["01", ".#", ".1", ".0", "-x", "_X", "-0", "·●", "□■", "⬜⬛", "░█", ".A", "0X", "0o", ".@"]


@pytest.mark.parametrize("separator", ["", " ", "  ", "\t", ",", ", ", ";", " | "])
@pytest.mark.parametrize("marks", [*MARKS, ".+", ".!", ".%", ".é", "FT", ".*", ".O", "-#"])
def test_any_two_marks_with_any_separator(marks, separator):
    rng = random.Random(marks + separator)
    for title in ["", "Glider\n", "My soup, 2nd try\n\n", "# a soup\n", "{h} {w}\n", "{w}\n{h}\n"]:
        width, height = rng.randint(3, 12), rng.randint(3, 12)
        bits = [[rng.random() < 0.4 for _ in range(width)] for _ in range(height)]
        bits[0][:2], bits[rng.randrange(1, height)] = [1, 0], [rng.random() < 0.5] * width
        end = rng.choice(["\n", "\r\n", separator + "\n", "$\n"])
        text = title.format(w=width, h=height) + drawn(*marks, separator, end, bits)
        assert parse(text) == Pattern.from_array(bits), text


GRIDS = [
    drawn(" ", "#"),
    drawn(" ", "*"),
    drawn(" ", "O"),
    drawn(" ", "1"),
    drawn(" ", "█"),
    drawn(".", "$"),
    drawn(".", "|"),
    drawn("⬜\ufe0f", "⬛\ufe0f"),
    drawn("", "X", ";"),
    drawn("", "x", "\t"),
    drawn("", "1", ","),
    drawn(" ", "X", ","),
    drawn("FALSE", "TRUE", ","),
    drawn("FALSCH", "WAHR", ";"),
    drawn("False", "True", " "),
    drawn("dead", "alive", ","),
    drawn("0.0", "1.0", ","),
    drawn("0,00", "1,00", ";"),
    drawn("0", "255", " "),
    drawn("[ ]", "[X]"),
    drawn("  ", "██"),
    "\t010\n\t001\n\t111",
    "010\t\n001\n111\t",
    "#\n" + drawn(".", "O"),
    "# 3 3\n" + drawn("0", "1", " "),
    "# -----\n# Glider\n" + drawn(".", "#"),
    "100\n3 3\n" + drawn(".", "X"),
    drawn("0", "1", end="\n\n"),
    drawn("0", "1", ",", end="\r\r\n"),
    "0,1,0\n\n0,0,1\n1,1,1",
    "0 1 0\n0 0 1\n  \n1 1 1",
    drawn("0", "1", ",").encode("utf-8-sig"),
    drawn("0", "1", "\t", "\r\n").encode("utf-16"),
    "sep=;\n" + drawn("0", "1", ";"),
    "Glider,,\n,,\n3,3,\n" + drawn("0", "1", ",") + ",,\n,,\n",
    "A,B,C\n" + drawn("0", "1", ","),
    "A,B,C,D,E,F,G,H,I\n" + drawn("0", "1", ",", ",0,0,0,0,0,0\n"),
    "col1,col2,col3\n" + drawn("0", "1", ","),
    "0,1,2\n" + drawn("0", "1", ","),
    ",0,1,2\n0,0,1,0\n1,0,0,1\n2,1,1,1\n",
    "   0  1  2\n0  0  1  0\n1  0  0  1\n2  1  1  1\n",
    '"","V1","V2","V3"\n"1",0,1,0\n"2",0,0,1\n"3",1,1,1\n',
    "3x3\n" + drawn("0", "1"),
    "3 3\n\n" + drawn("0", "1", " "),
    "3\n" + drawn("0", "1", " "),
    "20 20\n" + drawn(".", "*"),
    "10 10\n" + drawn("0", "1"),
    "rows: 3\ncols: 3\n" + drawn("0", "1"),
    "Pi\n" + drawn(".", "O"),
    "GLIDER\n" + drawn(".", "O"),
    "Glider!\n" + drawn(".", "O"),
    "Glider\n------\n" + drawn(".", "#"),
    "=== Glider ===\n" + drawn("-", "X"),
    "##########\n# Glider #\n##########\n" + drawn(".", "O"),
    "#\n# Glider\n#\n" + drawn("0", "1"),
    "// glider\n010\n// middle row\n001\n111",
    "!Name: Glider\n" + drawn(".", "#"),
    drawn(".", "#") + "\nIt moves to the south-east.\n",
    "01\n001\n111",
    "0 1\n0 0 1\n1 1 1",
    "+---+\n| # |\n|  #|\n|###|\n+---+",
    "|   | X |   |\n|---|---|---|\n|   |   | X |\n| X | X | X |",
    "Here:\n```\n    0 1 0\n    0 0 1\n    1 1 1\n```\nThanks",
    spreadsheet(BITS, quoting=csv.QUOTE_ALL),
    spreadsheet([["0,1,0"], ["0,0,1"], ["1,1,1"]]),
    str(BITS),
    str(tuple(map(tuple, BITS))),
    "\n".join(map(str, BITS)),
    json.dumps(BITS, indent=2),
    json.dumps(np.array(BITS, bool).tolist()),
    json.dumps({"name": "Glider", "size": [3, 3], "grid": BITS}),
    json.dumps({"width": 3, "cells": sum(BITS, [])}),  # noqa: RUF017
    json.dumps({"pattern": {"rows": [".O.", "..O", "OOO"]}}),
    str({"board": BITS, "wrap": True}),
    str([[".#"[bit] for bit in row] for row in BITS]),
    str([[" #"[bit] for bit in row] for row in BITS]),
    str([" # ", "  #", "###"]),
    json.dumps(["010", "001", "111"], indent=1),
    '".O.",\n"..O",\n"OOO",\n',
    'glider = """\n.#.\n..#\n###\n"""\n',
    "# A glider\nglider = np.array([\n    [0, 1, 0],  # top\n    [0, 0, 1],\n    [1, 1, 1],\n])",
    "int glider[3][3] = {\n  {0, 1, 0},\n  {0, 0, 1},\n  {1, 1, 1}\n};",
    "const glider = [[0,1,0],[0,0,1],[1,1,1]]; // south-east",
    "[0 1 0; 0 0 1; 1 1 1]",
    "0,1,0;0,0,1;1,1,1",
    *(show(np.array(BITS, kind)) for show in (str, repr) for kind in (int, float, bool, "uint8")),
    str(list(np.array(BITS))),
    saved(np.savetxt, BITS),
    saved(np.savetxt, BITS, delimiter=",", header="glider"),
    saved(np.save, np.array(BITS, bool)),
    "generation 0, population 5\n.*.\n..*\n***\n\n",
    "10\n" + drawn(".", "0"),
    "10|500|500\n" + drawn("0", "1"),
    "5x4 23/3\n" + drawn(".", "#", " "),
    "10\n10\n" + drawn("0", "1", end="0000000\n") + "0000000000\n" * 7,
    saved(np.save, np.array([BITS])),
    saved(np.save, np.array(BITS)[..., None]),
    "! dblife\n.O\n2.O\n3O",
    "P1\n# glider\n3 3\n010001111",
    b"P4\n3 3\n\x40\x20\xe0",
]
COORDINATES = [
    *(listed(line) for line in ("{x} {y}", "{x},{y}", "{x};{y};", "{x}\t{y}", "({x}, {y})")),
    listed("{x}.0, {y}.0"),
    listed("{x},0;{y},0"),
    listed('"{x}","{y}"'),
    listed("{x},{y}", " "),
    listed("{x},{y}", ";"),
    listed("({x},{y})", " "),
    listed("{x} {y}", "\n\n"),
    "Generation 0\n" + listed("{x} {y}"),
    "5\n" + listed("{x} {y}"),
    "12\n12\n30\n5\n" + listed("{x} {y}"),
    "10 10\n5\n" + listed("{x} {y}"),
    "Glider\n\n# live cells\n" + listed("{x} {y}"),
    "x,y\n" + listed("{x},{y}"),
    "X Y\n" + listed("{x} {y}"),
    "y,x\n" + listed("{y},{x}"),
    '"Row";"Column"\n' + listed("{y};{x}"),
    "# y x\n" + listed("{y}.0e+00 {x}.0e+00"),
    ",x,y\n" + listed("{n},{x},{y}"),
    "   x  y\n" + listed("{n}  {x}  {y}"),
    "x,y,Remarks\n" + listed("{x},{y},"),
    ",,,,\n" + listed(",,{x},{y},"),
    ",,\n,x,y\n" + listed(",{x},{y}"),
    "x,y,note\n" + listed("{x},{y},checked"),
    "x,,y,\n" + listed("{x},,{y},"),
    "Cell name;X;Y;generation\n" + listed("cell {n};{x};{y};0"),
    "# Glider, x, y\n" + listed("{x},{y}"),
    "Cells at x, y, as usual\n" + listed("{x} {y}"),
    "x,y,alive\n0,0,False\n" + listed("{x},{y},True"),
    str(PAIRS),
    str(set(PAIRS)),
    str(frozenset(PAIRS)),
    f"glider = {PAIRS}",
    "[" + listed("(np.int64({x}), np.int64({y}))", ", ") + "]",
    str(np.array(PAIRS)),
    saved(np.savetxt, PAIRS),
    json.dumps(PAIRS, indent=4),
    json.dumps({"generation": 0, "alive": PAIRS}),
    json.dumps([{"x": x, "y": y} for x, y in PAIRS]),
    json.dumps([{"row": y, "col": x} for x, y in PAIRS]),
    json.dumps({"y": [y for _, y in PAIRS], "x": [x for x, _ in PAIRS]}),
    "[" + listed("{{x: {x}, y: {y}}},") + "]",
    json.dumps([f"{x},{y}" for x, y in PAIRS]),
]


@pytest.mark.parametrize("text", GRIDS + COORDINATES, ids=lambda text: ascii(text)[:40])
def test_many_ways_to_type_a_glider(text):
    assert at_origin(parse(text)) == GLIDER


@pytest.mark.parametrize(
    ("text", "cells"),
    [
        (".....\n#####\n.....", {(x, 1): 1 for x in range(5)}),
        ("...\n!!!\n...", {(x, 1): 1 for x in range(3)}),
        ("# # #\n. . .", {(x, 0): 1 for x in range(3)}),
        ("###", {(x, 0): 1 for x in range(3)}),
        ("1,1,1", {(x, 0): 1 for x in range(3)}),
        ("[[1, 1], [1, 1]]", {(0, 0): 1, (1, 0): 1, (0, 1): 1, (1, 1): 1}),
        ("\t1\t\n1\t1\t1\n1\t\t\n", dict.fromkeys([(1, 0), (0, 1), (1, 1), (2, 1), (0, 2)], 1)),
        ("#\n#\n#", {(0, y): 1 for y in range(3)}),
        ("1\n0\n1", {(0, 0): 1, (0, 2): 1}),
        ("#C two cells\nO\n\nO", {(0, 0): 1, (0, 2): 1}),
        ("X,,\n,,\n,,X", {(0, 0): 1, (2, 2): 1}),
        ("2 2\n1 1\n1 1", {(0, 0): 1, (1, 0): 1, (0, 1): 1, (1, 1): 1}),
        ("[(0, 0), (1, 1)]", {(0, 0): 1, (1, 1): 1}),
        ("y,x\n-7,3\n", {(3, -7): 1}),
        ("x,y,state\n4,5,2\n", {(4, 5): 2}),
        ("0 1 2\n3 0 30", {(1, 0): 1, (2, 0): 2, (0, 1): 3, (2, 1): 30}),
        (".12\n2..", {(1, 0): 1, (2, 0): 2, (0, 1): 2}),
        ("110,\n101,", {(0, 0): 1, (1, 0): 1, (0, 1): 1, (2, 1): 1}),
        ("██\n██", {(0, 0): 1, (1, 0): 1, (0, 1): 1, (1, 1): 1}),
        ("000\n000", {}),
    ],
)
def test_exact_cells(text, cells):
    assert parse(text) == Pattern(cells)


@pytest.mark.parametrize(
    ("text", "cells"),
    [
        (
            "  11\n  11\n\n\n\n1 1\n 11\n 1\n\n\n     11\n     11\n",
            "2b2o$2b2o4$obo$b2o$bo3$5b2o$5b2o!",
        ),
        ("11 11\n11 11\n", "2ob2o$2ob2o!"),
        ("111\n1 1\n1 1\n\n1 1\n1 1\n111\n", "3o$obo$obo2$obo$obo$3o!"),
    ],
)
def test_ones_drawn_on_spaces(text, cells):
    assert parse(text) == parse(cells)


@pytest.mark.parametrize("rows", [("01", "11"), ("3 4", "5 6"), ("", "")])
def test_blank_lines_take_no_memory(rows):
    text = ("\n" * 2_000_000).join(rows)
    tracemalloc.start()
    with suppress(FormatError):
        assert parse(text).population in (2, 3)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * len(text)  # a list of the lines would take that much


def test_numpy_may_wrap_long_rows():
    bits = np.random.default_rng(1).integers(0, 2, (9, 70))
    assert parse(str(bits)) == parse(repr(bits > 0)) == Pattern.from_array(bits)
    for row in (bits[0], bits[:1]):
        for text in (str(row), repr(row), str(row > 0), repr(row * 1.0)):
            assert parse(text) == Pattern.from_array(bits[:1]), text


def test_notes_and_rules_above_the_cells_are_kept():
    for text in (
        "Name: Glider\nRule: B36/S23\n" + drawn("0", "1"),
        "# Name: Glider\n3x3 23/36\n" + drawn(".", "#"),
        "#N Glider\nB36/S23\n" + listed("{x} {y}"),
        json.dumps({"name": "Glider", "rule": "B36/S23", "cells": BITS}),
    ):
        pattern = parse(text)
        assert (pattern, pattern.name, pattern.rule) == (GLIDER, "Glider", Rule("B36/S23"))


def test_a_column_that_chooses_no_cells_is_left_with_a_warning():
    warnings = []
    assert parse("x,y,Age\n" + listed("{x},{y},1{n}"), warn=warnings.append) == GLIDER
    assert warnings == ["the column 'age' was not read"]


def test_the_first_of_several_frames_is_read_with_a_warning():
    warnings = []
    frames = "generation 1,000, population 1\n.*\n\ngeneration 1,001, population 0\n..\n"
    pattern = parse(frames, warn=warnings.append)
    assert (pattern, pattern.epoch) == (Pattern([(1, 0)]), 1000)
    assert warnings == ["only the first frame was read; another starts on line 4"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (drawn("O", "X"), "either 'O' or 'X'"),
        (drawn("a", "b", " "), "either 'a' or 'b'"),
        (drawn("-1", "1", ","), "either '1' or '-1'"),
        (drawn("", "0", ","), "either"),
        (drawn(" ", "."), "either ' ' or '.'"),
        ("0 1\n1 1\n1 0", "coordinates, or a grid"),
        ("X;;\n\n;X;X", "line 3: .* an empty row, or nothing"),
        ("1 1 1", "spaces are dead cells, or a grid with its cells set apart by spaces"),
        ("11\n" + "01001000100\n" * 11, "run together, or .* under its size on line 1"),
        ("3 3 20\n" + drawn("0", "1", " "), "under its size on line 1"),
        (str(np.ones(74, int)), "one row that is wrapped, or a row on each line"),
        ("6 7\n #### \n#    #\n#   #\n #~@", "line 5: '~' is a third mark"),
        ("id,delta,stop_0,stop_1\n0,1,1,0\n1,1,0,0", "a board on each row"),
        (",".join(f"cell_{n}" for n in range(9)) + "\n0,1,0,0,0,1,1,1,1", "a board on each row"),
        (drawn(" ", "#", " "), "spaces are dead cells, or a grid with its cells set apart"),
        (".#.\n..#\n#*#", r"line 3: '\*' is a third mark"),
        ("#.#\n.O.\nOOO", "line 2: 'O' is a third mark"),
        (".q#\n..#\n###", "third mark"),
        ("0,1,oops\n0,0,1\n1,1,1", "a title or a row"),
        ("0,1,0\n0,oops,1\n1,1,1", "line 2: 'oops'"),
        ("0 1 0\n0 0 1\n\n1 1 1\n0 0 0", "line 4: a blank line above"),
        ("0 2 1\n0 0\n1 1 1", "line 2: it has 2 cells"),
        ("010\n001\nNext one\n111\n000", "line 3"),
        ("1 0\n2 1\n0.5 2", "line 3: expected two whole numbers"),
        ("1 0\n2 1 7\n0 2\n5 5", "line 2: expected two whole numbers"),
        ("1,zero\n2,1\n0,2", "expected two whole numbers"),
        ("NaN,0\n2,1\n0,2", "expected two whole numbers"),
        ("y,x\nn/a,?\n2,1\n0,2", "expected two whole numbers"),
        ("5,5\n#N/A,3\n2,1\n0,2", "line 2: expected two whole numbers"),
        ("#DIV/0!,1,0\n0,0,1\n1,1,1", "a title or a row"),
        ("x,y,generation\n1,2,1\n5,5,2", "'generation'"),
        ("x,y,kind\n1,2,a\n1,2,b", "'kind'"),
        ("x,y,on\n1,2,TRUE\n1,3,FALSE", "'on'"),
        ("x,y,on\n1,2,1\n1,3,", "'on'"),
        ("x,y\n1,\n2,3", "line 2: expected two whole numbers"),
        (str([BITS, BITS]), "several grids"),
        (str(np.zeros((99, 99), int)), "savetxt"),
        (json.dumps({"alive": PAIRS, "dead": PAIRS}), "'alive', 'dead'"),
        (json.dumps({"cells": BITS})[:-3], "cut short"),
        (str(BITS)[:-5], "."),
        (str(BITS)[:-12], "cut short"),
        ('{"a":' * 100_000, "nested too deeply"),
        ("Rule: B3/S23\n0 1 2\n2 1 0", "state 2"),
        ("generation 0, population 99, scale 1:4\n.*\n", "scaled down"),
        ("generation 0, population 5\n.*.\n..*\n", "shows 2 cells"),
        ("What a nice day", "no known pattern format"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_what_is_unclear_is_refused_with_the_reason(text, message):
    with pytest.raises(FormatError, match=message) as refusal:
        parse(text)
    if "generation 0" not in text:
        _, *example = str(refusal.value).split("\n")
        assert len(example) == 3
        assert parse("\n".join(example))


def test_a_first_pair_that_could_be_a_size_is_refused():
    text = "9 9\n" + listed("{x} {y}")
    with pytest.raises(FormatError, match="coordinates under their size on line 1"):
        parse(text)
    for settled in (parse("x y\n" + text), parse(text, format="coordinates")):
        assert settled == GLIDER | Pattern([(9, 9)])
    assert parse("[[9, 9], [1, 0], [2, 1]]").population == 3
    assert parse("9 1\n" + listed("{x} {y}")).population == 6


@pytest.mark.parametrize("line", ["{} {} {}", "{},{},{}", "({}, {}, {})"])
@pytest.mark.parametrize(
    "cells",
    [
        dict.fromkeys(GLIDER, 1),
        dict.fromkeys(GLIDER.shift(-1, 300), 2),
        {(10, 20): 1, (11, 20): 0},
        {(x, y): 1 for y in range(2) for x in range(2)},
        {(x, y): int(x == y) for x in range(2) for y in range(3)},
    ],
)
def test_triples_without_names_are_never_taken_for_a_grid(line, cells):
    text = "\n".join(line.format(*cell, state) for cell, state in cells.items())
    with pytest.raises(FormatError, match="coordinates with states, or a grid"):
        parse(text)
    assert parse("x,y,state\n" + text) == parse(text, format="coordinates") == Pattern(cells)


def test_three_columns_that_list_no_cells_are_a_grid():
    assert parse("0 2 0\n0 0 1\n1 3 1") == Pattern.from_array([[0, 2, 0], [0, 0, 1], [1, 3, 1]])
    assert parse("0 1 2\n0 1 2\n2 1 1") == Pattern.from_array([[0, 1, 2], [0, 1, 2], [2, 1, 1]])


@pytest.mark.parametrize(("moves", "corner"), [("19k47h", (-47, -19)), ("j3l", (3, 1))])
def test_dblife_places_its_picture(moves, corner):
    assert parse(f"! dblife\n{moves}@!\n.O\n2.O\n3O") == GLIDER.shift(*corner)


def test_a_named_format_settles_an_ambiguous_file():
    assert parse("0 1\n1 1", "coordinates") == Pattern([(0, 1), (1, 1)])
    assert parse("0 1\n1 1", "grid") == Pattern([(1, 0), (0, 1), (1, 1)])


def picture(dead, alive, mode="RGB"):
    image = Image.new(mode, (7, 3), dead)
    for cell in PAIRS:
        image.putpixel(cell, alive)
    return image


@pytest.mark.parametrize(
    ("image", "kind"),
    [
        *((picture((255, 255, 255), (0, 0, 0)), kind) for kind in ("PNG", "GIF", "BMP", "PPM")),
        (picture((0, 0, 0), (0, 0, 1)), "TIFF"),
        (picture((0, 0, 0, 0), (0, 0, 0, 255), "RGBA"), "PNG"),
        (picture(300, 60000, "I;16"), "PNG"),
        (picture(0, 1, "1"), "PNG"),
        (picture(0, 1, "L"), "PPM"),
    ],
)
def test_a_colour_that_covers_over_three_quarters_is_dead(image, kind):
    assert parse(saved(image.save, kind)) == GLIDER


def test_an_image_with_no_such_colour_needs_to_be_told(tmp_path):
    path, soup = tmp_path / "soup.pgm", parse("oobob$obboo$ooobo$boobb$ooboo!")
    Image.fromarray(soup.to_array() * 255).save(path)
    with pytest.raises(FormatError, match=r"neither black nor white .* alive=white"):
        read(path)
    with pytest.raises(FormatError, match="either could be alive"):
        parse(b"P2 4 1 255 0 0 0 255\n")
    assert read(path, alive="white") == read(path, alive="#eee") == soup
    assert read(path, alive="black") == Pattern.from_array(1 - soup.to_array())
    assert parse(b"P1 2 1 0 1", alive="white") == Pattern([(0, 0)])
    assert parse(b"P2 2 1 9 9 9", alive="white").population == 2
    assert not parse(b"P2 2 1 9 9 9", alive="black")
    for alive, message in [("red", "no red, only black and white"), ("yes", "is a colour")]:
        with pytest.raises(LifeError, match=message):
            read(path, alive=alive)
    with pytest.raises(FormatError, match="colour of an image"):
        parse("3o!", alive="white")


@pytest.mark.parametrize("kind", ["PNG", "TIFF"])
def test_an_image_is_turned_as_a_viewer_shows_it(kind):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    stored = picture(0, 255, "L").transpose(Image.Transpose.ROTATE_90)
    assert parse(saved(stored.save, kind, exif=exif)) == GLIDER


def test_transparent_pixels_are_dead_whatever_their_colour_or_number():
    pixels = np.random.default_rng(1).integers(0, 256, (3, 3, 4), "uint8")
    pixels[..., 3] = 0
    pixels[np.array(BITS, bool)] = 200, 0, 0, 255
    assert parse(saved(Image.fromarray(pixels).save, "PNG")) == GLIDER
    palette = Image.fromarray(np.array(BITS, "uint8") * 255).convert("P")
    assert parse(saved(palette.save, "GIF", transparency=0)) == GLIDER
    framed = Image.new("RGBA", (7, 9))
    framed.paste(picture((255, 255, 255), (0, 0, 0)))
    assert parse(saved(framed.save, "PNG")) == GLIDER


def test_images_that_are_not_cells_are_refused():
    whole = saved(picture(0, 255, "L").save, "PNG")
    for data, error, message in [
        (saved(Image.linear_gradient("L").save, "PNG"), FormatError, "more than two colours"),
        (b"P2 2 1 255 0 255\n", FormatError, "either could be alive"),
        (whole[:45], FormatError, "truncated"),
        (b"P4 9000 9000 ", LimitError, "pixels"),
        (b"P4 900000 900000 ", LimitError, "pixels"),
    ]:
        with pytest.raises(error, match=message):
            parse(data)


def damaged_samples(seed, count):
    rng = random.Random(seed)
    samples = [text.encode() if isinstance(text, str) else text for text in GRIDS + COORDINATES]
    samples += [path.read_bytes() for path in (Path(__file__).parents[1] / "cases/typed").iterdir()]
    for _ in range(count):
        data = bytearray(rng.choice(samples))
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(data) + 1)
            piece = rng.choices(b"0129-.,; \t\n\n#!$|\"'[](){}:=exyO\xff\0", k=rng.randrange(3))
            data[at : at + rng.choice([0, 1, 2, 30])] = piece
        yield bytes(data)


def test_damaged_files_give_a_pattern_or_a_life_error():
    loaded = 0
    for data in damaged_samples(1, 2000):
        with suppress(LifeError):
            loaded += isinstance(parse(data), Pattern)
    assert 100 < loaded < 1900
