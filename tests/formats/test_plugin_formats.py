"""How the formats of plugins take turns with the bundled ones."""

import gzip
import io

import pytest

from pylife.errors import FormatError, PluginError
from pylife.formats import parse, read, to_text, write
from pylife.formats.known import BUNDLED, Format
from pylife.pattern import Pattern

GLIDER = parse("bo$2bo$3o!")
MARKER = Pattern([(7, 7)])


@pytest.fixture
def install(monkeypatch):
    return lambda *formats: monkeypatch.setattr("pylife.Registry.formats", formats)


def test_a_plugin_reads_and_writes_everywhere(install, tmp_path):
    install(
        Format(
            "yx",
            "Pairs, with y first.",
            suffixes=[".yx"],
            detect=lambda data: data.startswith(b"YX\n"),
            read=lambda data: Pattern(
                tuple(map(int, line.split()))[::-1] for line in data.splitlines()[1:]
            ),
            write=lambda cells: b"YX\n" + b"".join(b"%d %d\n" % (y, x) for x, y in cells),
        )
    )
    write(GLIDER, path := tmp_path / "a.YX.gz")
    text = gzip.decompress(path.read_bytes()).decode()
    assert text == to_text(GLIDER, "yx")
    assert read(path) == parse(text) == read(io.BytesIO(text.encode())) == GLIDER


@pytest.mark.parametrize(
    "text",
    ["010\n001\n111", "# mine\n.O\nOO", "1 0\n5 5", "mine\nx = 1, y = 1\no!", "x = 3", "PK\3\4"],
)
def test_plugins_are_asked_before_a_guess_and_after_a_failure(install, text):
    install(Format("any", "", detect=lambda data: True, read=lambda data: MARKER))
    assert parse(text) == MARKER


def test_without_detect_the_suffix_decides(install, tmp_path):
    install(Format("mine", "", suffixes=[".mine"], read=lambda data: MARKER))
    for name, expected in [("a.mine", MARKER), ("a.other", GLIDER)]:
        (tmp_path / name).write_text(to_text(GLIDER))
        assert read(tmp_path / name) == expected
    assert parse("bo$2bo$3o!", "mine") == MARKER
    with pytest.raises(FormatError, match="cannot write"):
        to_text(GLIDER, "mine")


@pytest.mark.parametrize("format", [known for known in BUNDLED if known.write])
def test_bundled_formats_load_no_plugins(monkeypatch, tmp_path, format):
    monkeypatch.setattr("pylife.Registry.formats", property(lambda _: pytest.fail("loaded")))
    write(GLIDER.replace(name="Glider"), path := tmp_path / f"a{format.suffixes[0]}")
    assert format.detect(path.read_bytes())
    assert read(path) == format.read(path.read_bytes())
    assert read(path).population == 5


def test_wrong_results_are_blamed_on_the_format():
    odd = Format("odd", "", read=lambda data: [(0, 0)], write=lambda pattern: "text")
    with pytest.raises(PluginError, match="odd must read a Pattern, not list"):
        parse("", odd)
    with pytest.raises(PluginError, match="odd must write bytes, not str"):
        to_text(GLIDER, odd)
