import gzip
import io
import random

import pytest

from pylife.batch import evolve
from pylife.errors import ArgumentError, FormatError, GridError, LifeError, LimitError
from pylife.formats import parse, read, to_text
from pylife.pattern import Pattern
from pylife.plugin_api.records import Seed
from pylife.rules.rule import Rule
from pylife.topology import Bounded, Torus

GLIDER = Pattern([(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)])
RLE = "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n"


@pytest.mark.parametrize(
    "text",
    [
        RLE,
        "bo$2bo$3o!",
        "bo$2bo$3o",
        "bo$\n#C in the middle!\n2bo$3\n  o! and notes: x",
        "x=3\ty=3\nb o $ 2 bo$3o!",
        "X = 3, Y = 3, Rule = b3/s23,\nBO$2BO$3O!",
        "x = 3, y = 3, rule = B3 / S23 bo$2bo $3o! a note, x = 5",
        "x = 3, y = 3, rule = B3/S23 bo$2bo$\n3o!",
        "x = 3, y = 3 bo$2bo$3o!",
        "x = 3, y = 3, rule = Life, skip = 10, fps = 5\n.A$2.A$3A!",
        f"Wow! Look:\n[code=rle]{RLE}[/code] What do you think?",
        f"# Title\n\n```sh\npylife glider.rle\n```\n\n  ~~~\n{RLE}  ~~~\n",
        f"{RLE}Compare [code]2o$2o![/code]",
        f"#C Post it in [code] tags\n{RLE}",
        "```bo$2bo$3o!```",
        "\ufeff" + RLE.replace(" ", "\xa0").replace("\n", "\r") + "\x1a",
        ".O\n..O\nOOO",
        "\n\n    .*.  \n    ..*\n    ***\n\n",
        "!Costs $3!\n  .o\n  2.o\n! a remark\n  3o\n",
        "Here:\n[code].X\n..X\nXXX[/code]",
        "#Life 1.05\n#P 1 0\n*\n\n.*\n#P 0 2\n***",
        "#Life 1.05\n#N\n1 0\n2 1\n0 2\n1 2\n2 2",
        "#N Glider #C a glider x = 3, y = 3, rule = B3/S23 bo$2bo$3o!",
        "#P\n.*\n..*\n***",
        "#Life 1.06\n\n2 2\n#C note\n 1\t0 \n+2 1\n0 2\n1 2\n1 2",
        "#MCell 4.20\n#GAME Life\n#RULE 23/3\n#L .A$2\n#D note\n#L .C$3A",
        "[M2]\n$$$$$$$.*$\n..*$***$\n4 0 1 0 2\n",
        "[M2]\n1 0 0 0 1\n1 0 0 1 1\n1 1 0 1 0\n2 0 0 1 0\n2 2 3 0 0\n3 0 4 0 5\n",
        RLE.encode("utf-16"),
        gzip.compress(b"#O Ren\xe9\n" + RLE.encode(), mtime=0),
    ],
)
def test_many_ways_to_write_a_glider(text):
    assert parse(text) == GLIDER


def test_rle_metadata():
    pattern = parse(
        "#N Glider\n#O Guy\n#C first\n#CXRLE Gen=1,000 Pos=-1,2\n#c  second\n"
        "x = 3, y = 3, rule = HighLife:t10,20\nbo$2bo$3o!\n#C last"
    )
    assert (pattern.name, pattern.author) == ("Glider", "Guy")
    assert (pattern.comments, pattern.epoch) == (("first", " second", "last"), 1000)
    assert (pattern.rule, pattern.topology) == (Rule("B36/S23"), Torus(10, 20))
    assert pattern == GLIDER.shift(4, 12)


@pytest.mark.parametrize(
    ("header", "corner"),
    [
        ("x = 3, y = 3, rule = B3/S23:P10,9", (4, 3)),
        ("x = 6, y = 3, rule = B3/S23:P10,9", (2, 3)),
        ("x = 11, y = 3, rule = B3/S23:P10,9", (0, 0)),
        ("x = 3, y = 3, rule = B3/S23:T0,9", (-1, 3)),
        ("x = 0, y = 0, rule = B3/S23:T0,9", (0, 0)),
    ],
)
def test_rle_is_placed_on_a_grid_as_golly_does(header, corner):
    assert parse(f"{header}\nbo$2bo$3o!") == GLIDER.shift(*corner)


def test_states_past_24_take_a_prefix():
    pattern = parse("x = 0, y = 0, rule = /2/256\nX2pAyOx100B!")
    assert [pattern[x, 0] for x in (0, 1, 2, 3, 4, 5, 104, 105)] == [24, 25, 25, 255, 1, 2, 2, 0]


@pytest.mark.parametrize("states", [2, 3, 20, 256])
def test_random_runs_with_breaks_anywhere(states):
    rng = random.Random(states)
    tags = ["b.", "oA", *(chr(ord("B") + n) for n in range(min(states - 2, 23)))]
    for _ in range(100):
        text, cells, x, y = "", {}, 0, 0
        oddness = rng.choice([0, 0.03, 0.3])
        for _ in range(rng.randrange(150)):
            count = rng.randint(1, 150 if rng.random() < oddness else rng.choice([1, 9]))
            if rng.random() < 0.02:
                tag, x, y = "$", 0, y + count
            else:
                tag = rng.choice(tags[state := rng.randrange(len(tags))])
                cells |= {(x + at, y): state for at in range(count)}
                x += count
            for character in ("" if count == 1 and rng.random() < 0.9 else str(count)) + tag:
                gap = rng.choice(["\n", "\n\n", " ", "\n#C 3o\n", "\n  "])
                text += character + gap * (rng.random() < oddness)
        header = f"x = 0, y = 0, rule = 23/3/{states}\n"
        assert parse(f"{header}{text}!") == Pattern(cells), text


def test_mcell_board():
    pattern = parse("#MCell 4.20\n#BOARD 9x8\n#WRAP 0\n#L .A$2.A$3A")
    assert (pattern, pattern.topology) == (GLIDER.shift(3, 3), Bounded(9, 8))


def test_a_vast_macrocell_is_not_expanded():
    nodes = "".join(f"{level} {n} {n} {n} {n}\n" for n, level in enumerate(range(4, 4097), 1))
    assert parse("[M2]\n*$\n" + nodes).population == 4 ** (4096 - 3)


def test_notes_become_plain_text():
    pattern = parse(f"#N \x1b[31m[bold]red\n#C a\u2028b\x07\n{RLE}")
    assert (pattern.name, pattern.comments) == ("[31m[bold]red", ("a b",))


@pytest.mark.parametrize(
    ("text", "error", "message"),
    [
        ("#C only a comment", FormatError, "holds no pattern"),
        ("Sorry!", FormatError, "no known pattern format"),
        ("404", FormatError, "no known pattern format"),
        (b"\x89PNG\r\n\x1a\n\0\0", FormatError, "image is damaged"),
        (b"\x1f\x8bnot really gzip", FormatError, "damaged"),
        (b"PK\3\4\0\0x = 1, y = 1\no!", FormatError, "zip file"),
        ("#Life 1.05\n#P\n...\n###\n", FormatError, "line 4: .*comment or a row"),
        ("!Name: x\nOXO\nOOX\n", FormatError, "either 'O' or 'X'"),
        ("@RULE Mine\n@COLORS\n0 0 0 0\n1 9 9 9\n", FormatError, "a rule file"),
        ("@RULE Mine\nx = 1, y = 1\no!\n@TABLE\n", FormatError, "a rule file"),
        ('"apgcode","occurrences"\n"xs4_33","900"\n', FormatError, "list of apgcodes.* xs4_33"),
        ("x = 3\n3o!", FormatError, "line 1: .* for y"),
        ("x = 3, y = 2\n3o$\n", FormatError, "line 2: .*truncated"),
        ("x = 3, y = 1\no2\n", FormatError, "line 2: .*count 2.*truncated"),
        ("#C é\nx = 3, y = 1\noéo!", FormatError, "line 3: .*'é' in column 2"),
        ("x = 3, y = 1\n0o!", FormatError, "count of 0"),
        ("x = 3, y = 1\n2oB!", FormatError, r"state 2 \(B\)"),
        ("x = 3, y = 1, rule = LifeHistory\nAG!", FormatError, "state 7"),
        ("x = 3, y = 1, rule = WireWorld\nAD!", FormatError, "line 2: state 4"),
        (f"#CXRLE Pos=1.5,2\n{RLE}", FormatError, "line 1: Pos"),
        (f"#CXRLE Gen=-1\n{RLE}", FormatError, "line 1: .*generation"),
        ("#CXRLE Pos=4,0\nx = 2, y = 1, rule = Life:T10\n2o!", GridError, "does not fit"),
        ("!Name: x\n.O\n.0\n", FormatError, "line 3"),
        (".O\n O\n", FormatError, "line 2: .*' '"),
        ("#Life 1.05\n#P 1\n*", FormatError, "line 2: .*two integers"),
        ("#Life 1.06\n1 2 3", FormatError, "line 2: .*two integers"),
        ("#MCell 4.20\n#GAME Margolus\n#L A", LifeError, "line 2: .*Margolus"),
        ("[M2]\n*$\n5 1 0 0 0\n", FormatError, "line 3: .*wrong level"),
        ("[M2]\n........*$\n", FormatError, "line 2: .*8x8"),
        ("[M2]\n1 0 0 0 2\n", FormatError, "line 2: state 2"),
        ("[M2]\n*$\n4 1 0 0 0\n**$\n", FormatError, "truncated"),
        ("4294967299o!", LimitError, "run count 4294967299"),
        (f"{2**60}b" * 3 + "o!", LimitError, "coordinate"),
        ("16000000o$" * 200, LimitError, "too large an area"),
        (f"#Life 1.06\n{2**64} 0", LimitError, "coordinate"),
        ("[M2]\n4097 0 0 0 0\n", LimitError, "level"),
        (f"#CXRLE Gen={'9' * 20_001}\n{RLE}", LimitError, "digits"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_bad_input_is_refused_with_its_line_and_cause(text, error, message):
    with pytest.raises(error, match=message):
        parse(text)


def test_read_takes_a_path_or_a_binary_file(tmp_path):
    path = tmp_path / "glider.mc.gz"
    path.write_text(RLE)
    assert read(path) == read(str(path)) == read(io.BytesIO(RLE.encode())) == GLIDER
    for wrong in (RLE, io.StringIO(RLE), 3):
        with pytest.raises(ArgumentError):
            read(wrong)


def test_errors_name_the_file(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"cannot read .*absent\.rle") as caught:
        read(tmp_path / "absent.rle")
    assert isinstance(caught.value, LifeError)
    (tmp_path / "bad.rle").write_text("3o$?!")
    with pytest.raises(FormatError, match=r"bad\.rle: "):
        read(tmp_path / "bad.rle")


@pytest.mark.parametrize(
    ("text", "line"),
    [
        (RLE + "#N Block\nx = 2, y = 2\n2o$2o!", 4),
        ("bo$2bo$3o!\n\n2o$2o!", 3),
        (f"[code]{RLE}[/code] or\n[code]\n{RLE}[/code]", 5),
        (RLE + "Found in 1970!\nboo!", None),
    ],
)
def test_later_patterns_are_pointed_out(text, line):
    warnings = []
    assert parse(text, warn=warnings.append) == GLIDER
    expected = f"only the first pattern was read; another starts on line {line}"
    assert warnings == ([expected] if line else [])


def test_a_gzip_bomb_is_refused():
    with pytest.raises(LimitError, match="300 MB"):
        parse(gzip.compress(bytes(10**7)) * 1000)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("line_end", ["\r", "\r\n"])
def test_text_is_whole_wherever_its_pieces_are_cut(monkeypatch, encoding, line_end):
    monkeypatch.setattr("pylife.formats.content._PIECE", 1)
    monkeypatch.setattr("pylife.formats.content._PIECE", 1)
    text = "!Name: café → 🙂\n.O\n..O\nOOO\n".replace("\n", line_end)
    pattern = parse(text.encode(encoding))
    assert (pattern, pattern.name) == (parse("bo$2bo$3o!"), "café → 🙂")


@pytest.mark.parametrize("target", ["rle", "macrocell", "plaintext", "life106"])
def test_comments_after_the_data_are_kept(target):
    pattern = parse(f"#C above\n{RLE.strip()} Found in 1970\n\n#C [[ ZOOM 4 ]]\n[[ GPS 2 ]]\n")
    assert pattern.comments == ("above", "Found in 1970", "[[ ZOOM 4 ]]", "[[ GPS 2 ]]")
    assert parse(to_text(pattern, target)).comments == pattern.comments


def test_a_later_pattern_and_its_notes_are_not_comments():
    assert parse(f"{RLE}mine\n#N Block\nx = 2, y = 2\n2o$2o!\nits").comments == ("mine",)


@pytest.mark.parametrize(
    ("script", "command"),
    [
        ("[[ RLE ship bo$2bo$3o! ]]\n[[ PASTE ship 0 0 ]]", "PASTE"),
        ("#C [[ ZOOM 2\n#C RANDOMIZE ]]", "RANDOMIZE"),
    ],
)
def test_a_script_that_makes_cells_is_reported(script, command):
    with pytest.raises(FormatError, match=f"all its cells come from {command}"):
        parse(f"x = 1, y = 1, rule = B3/S23\nb!\n{script}")
    warnings = []
    pattern = parse(RLE + script, warn=warnings.append)
    assert (pattern, warnings) == (GLIDER, [f"{command} in its LifeViewer script was not run"])
    assert not parse(to_text(Pattern(comments=pattern.comments, epoch=9)))


def test_a_script_that_only_shows_cells_is_not_reported():
    assert parse(RLE + 'PASTE this: [[ T 5 "PASTE it" ZOOM 4 ]]', warn=pytest.fail) == GLIDER


GROW = "@RULE Grow\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:rotate4\n0,1,0,0,0,2\n"
SEED = "#N Seed\nx = 1, y = 1, rule = Grow\nA!\n"


@pytest.mark.parametrize("text", [f"{GROW}# its own\n\n{SEED}note", f"{SEED}note\n{GROW}"])
def test_a_rule_may_stand_above_or_below_its_pattern(text):
    pattern = parse(text)
    assert (pattern.name, pattern.comments) == ("Seed", ("note",))
    assert evolve(pattern) == Pattern({(0, 0): 1, (1, 0): 2, (-1, 0): 2, (0, 1): 2, (0, -1): 2})


def test_a_rule_is_given_for_a_file_that_names_none():
    wire = Pattern({(0, 0): 2, (1, 0): 1, (2, 0): 3})
    for text in ("BAC!", "B1AC$!", "x = 3, y = 1\nBAC!"):
        pattern = parse(text, rule="WireWorld")
        assert (pattern, pattern.rule) == (wire, Rule("WireWorld"))
        assert Seed("wire", "A wire.", text, rule="WireWorld").pattern() == wire
    assert parse("2B!", rule="WireWorld").population == 2
    assert parse("BO$2BO$3O!", rule="WireWorld") == GLIDER
    assert parse(RLE, rule="WireWorld").rule == Rule("Life")
    with pytest.raises(FormatError, match="names no rule"):
        parse("2AC!")


def test_mcell_tables_that_are_life():
    life = "1,0,0,0,0,0,1,0,0,0,0,0,0,0,0,1,1"
    history = "1,0,1,0,0,0,1,0,0,0,0,0,0,2,2,1,1,2,2,2,2,2,0,2,2,2,1,2,2,2,2,2"
    text = "#MCell 4.00\n#GAME Rules table\n#RULE {}\n#L {}"
    pattern = parse(text.format(life, ".A$..A$3A"))
    assert (pattern, pattern.rule) == (GLIDER, Rule("Life"))
    assert parse(text.format(history, "AB")) == parse("AB!", rule="LifeHistory")
    assert parse(text.format(history + ",0", "CEH")) == parse("ECD!", rule="LifeHistory")
