"""Every conformance case: load the file with no other hint, step it, and compare the cells."""

import hashlib
import json
from pathlib import Path

import pytest

from pylife.errors import LifeError
from pylife.formats import parse, read, to_bytes
from pylife.world import World

FOLDER = Path(__file__).parent / "cases"
CASES = json.loads((FOLDER / "cases.json").read_text())
RUNS = [case for case in CASES if "error" not in case]
# What each refusal must mention.
REFUSALS = {
    "absurd-run.rle": "line 2: .*99999999999999999999",
    "ambiguous-rule.rle": "'323'.*birth from survival",
    "bad-character.rle": r"line 3: .*'\?'",
    "bad-topology.rle": "unknown grid type 'Q'",
    "cut-short.rle": "truncated",
    "digit-nine.rle": "count 9",
    "empty-file.rle": "holds no pattern",
    "hensel-letter.rle": "letter z cannot follow 2",
    "larger-than-grid.rle": "36x9.*20x20",
    "life106-bad-line.lif": "line 3: .*two integers",
    "macrocell-forward.mc": "line 3: node 7 is undefined",
    "prose.txt": "no known pattern format",
    "short-map.rle": "MAP needs a length",
    "state-too-high.rle": r"state 4 \(D\).*3 states",
    "truncated.rle.gz": "gzip data is truncated",
    "two-rules.rle": "'23/36' and 'B3/S23'",
    "two-shifts.rle": "shifts on both axes",
    "unknown-rule.rle": "'Wibble': unknown",
    "von-neumann-five.rle": "count 5",
    "name-with-signs.rle": r"'Life\+\+\+': unknown",
    "pairs-or-grid.txt": "coordinates, or a grid",
    "two-live-marks.txt": "either 'O' or 'X' could be the live mark",
    "xlife-blocks.l": "XLife's #B blocks",
    "xlife-include.l": "XLife's #I, which includes another file",
    "web-page.rle": "no known pattern format",
}


def summary(pattern):
    left, top, width, height = pattern.bbox or (0, 0, 0, 0)
    lines = "".join(f"{x - left} {y - top} {state}\n" for (x, y), state in pattern.items())
    return pattern.population, [width, height], hashlib.sha256(lines.encode()).hexdigest()[:16]


def expected(case):
    return case["population"], case["size"], case["digest"]


def engines_for(pattern):
    grid, rule = pattern.topology, pattern.rule
    engines = ["auto"]
    if grid and grid.box:
        engines.append("dense")
    if not (grid and grid.box and rule and rule.births_from_nothing):
        engines.append("tiles")
    if not (grid and (grid.width or grid.height)) and not (rule and rule.kind.method == "counting"):
        engines.append("hash")
    return engines


@pytest.mark.parametrize("case", RUNS, ids=lambda case: case["id"])
def test_every_engine_ends_on_the_expected_cells(case):
    pattern = read(FOLDER / case["file"])
    for engine in engines_for(pattern):
        world = World(pattern, engine=engine)
        world.step(case["generations"])
        assert summary(world.cells) == expected(case), engine


@pytest.mark.parametrize("format", ["rle", "macrocell"])
@pytest.mark.parametrize("case", RUNS, ids=lambda case: case["id"])
def test_saving_and_loading_halfway_equals_one_run(case, format):
    first = World(read(FOLDER / case["file"]))
    end = first.epoch + case["generations"]
    first.step(case["generations"] // 2)
    if format == "macrocell" and first.rule.rule_file and not first.rule.found_by_name:
        with pytest.raises(LifeError, match="RLE"):
            to_bytes(first.cells, format)
        return
    second = World(parse(to_bytes(first.cells, format)))
    assert second.cells == first.cells
    second.step(end - second.epoch)
    assert summary(second.cells) == expected(case)


@pytest.mark.parametrize("file", [case["file"] for case in CASES if "error" in case])
def test_bad_files_are_refused_with_the_cause(file):
    with pytest.raises(LifeError, match=REFUSALS[Path(file).name]):
        read(FOLDER / file)
