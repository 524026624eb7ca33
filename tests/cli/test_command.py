import json
import os
import shlex
import signal
import subprocess
import sys

import pytest
from command import PYLIFE, in_process, pylife_command
from samples import GLIDER
from systems import limiting_files_to, open_terminal

import pylife
from pylife.cli import COMMANDS
from pylife.settings_text import parse_count


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pylife.write(GLIDER, "g.rle")


def answer(line, **arguments):
    return json.loads(in_process(*shlex.split(line), "--json", **arguments).stdout)


def test_step_prints_rle_json_or_a_file():
    assert pylife.parse(pylife_command("step", "g.rle", "-g", 4).stdout) == GLIDER.shift(1, 1)
    facts = {
        "generation": 8,
        "population": 5,
        "bbox": [2, 2, 3, 3],
        "rule": "B3/S23",
        "engine": "tiles",
    }
    assert answer("step - -g 8 -o out.mc.gz", input=b"bo$2bo$3o!") == facts
    assert answer("step out.mc.gz -g 4")["generation"] == 12
    assert answer("step xq4_153 -g 0")["population"] == 5
    assert answer("step diehard -g 130")["bbox"] is None


@pytest.mark.parametrize(
    ("words", "grid", "corner"),
    [
        ("--size 9x7", pylife.Torus(9, 7), (3, 2)),
        ("--size 9 --topology bounded", pylife.Bounded(9, 9), (3, 3)),
        ("--size 9x7 --topology klein", pylife.Klein(9, 7), (3, 2)),
        ("--size infx7", pylife.Torus(None, 7), (0, 2)),
        ("--topology T9+2,7", pylife.Torus(9, 7, shift_x=2), (3, 2)),
        ("--rule B3/S23:S9", pylife.Sphere(9), (3, 3)),
    ],
)
def test_grid_options_centre_the_pattern(words, grid, corner):
    saved = pylife.parse(in_process("step", "g.rle", "-g", 0, *words.split()).stdout)
    assert (saved.topology, saved) == (grid, GLIDER.shift(*corner))


def test_soups_fill_their_grid_or_lie_on_the_plane():
    def soup(words):
        return pylife.parse(in_process("step", "soup", "-g", 0, "--seed", 5, *words.split()).stdout)

    assert (soup(""), soup("").topology) == (pylife.soup(50, 50, seed=5), pylife.Torus(50, 50))
    loose = soup("--size 16x16 --topology infinite --density 0.25")
    assert (loose, loose.topology) == (pylife.soup(16, 16, 0.25, seed=5), None)


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("1,000,000", 10**6),
        ("1e6", 10**6),
        ("2^20", 2**20),
        ("2.5e3", 2500),
        ("1e100", 10**100),
        ("0", 0),
    ],
)
def test_counts_are_exact(text, number):
    assert parse_count(text) == number


@pytest.mark.parametrize(
    "text", ["", "-1", "1.5", "1,00", "1.25e1", "1e99999999", "9^9999999999", "ten"]
)
def test_bad_counts(text):
    with pytest.raises(ValueError):
        parse_count(text)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("glidr", "glider"),
        ("step g.rle --rule Wibble", "Wibble"),
        ("step bad.rle", "line 2"),
        ("step gosper-glider-gun --size 20x20", "36x9"),
        ("step soup --size 1000000000x1000000000 --engine dense", "too large"),
        ("step soup --size 1000000000x1000000000", "limit"),
        ("step g.rle --rule B0/S/C3", "cannot have B0"),
        ("step g.rle -g many", "many"),
        ("step g.rle --size 0x5", "0x5"),
        ("step g.rle --topology torus", "--size"),
        ("step g.rle --topology donut", "klein"),
        ("step g.rle --seed 3", "seed"),
        ("step g.rle -g 1e15 -o out.doc", ".rle"),
        ("step g.rle -o nowhere/out.rle", "nowhere"),
        ("step .", "folder"),
        ("run g.rle --renderer oil", "ascii"),
        ("run g.rle --delay -1", "delay"),
        ("run glider --option colour=red", "colour"),
        ("run g.rle --no-such-option", "--no-such-option"),
        ("convert g.rle", "OUT"),
        ("census --rule /2/3", "two-state"),
        ("patterns zzzz", "zzzz"),
    ],
)
def test_bad_input_gets_one_line_and_status_2(line, words, tmp_path):
    (tmp_path / "bad.rle").write_text("x = 3, y = 3\nb?o!")
    done = in_process(*line.split(), status=2)
    assert (done.stdout, done.stderr.count("\n")) == ("", 1)
    assert words in done.stderr


def test_a_format_of_two_states_is_refused_before_a_step_that_makes_more():
    refusal = in_process("step", "g.rle", "--rule", "/2/3", "-g", "1e9", "-o", "x.cells", status=2)
    assert "would lose state 2" in refusal.stderr


def test_a_failure_mid_run_is_status_1_and_overwrites_nothing():
    line = "step soup --topology infinite --rule Seeds -g 1e6 --max-memory 300K -o g.rle"
    assert "memory" in pylife_command(*line.split(), status=1).stderr
    assert pylife.read("g.rle") == GLIDER


@pytest.mark.parametrize("line", ["step soup --size 900 -o g.rle", "run soup -g 50 -o old.gif"])
def test_the_old_file_survives_a_full_disk(line, tmp_path):
    (tmp_path / "old.gif").write_bytes(b"old")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    done = pylife_command(*line.split(), status=1, **limiting_files_to(9000))
    assert done.stderr.count("\n") == 1
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_closed_pipe_ends_quietly():
    with subprocess.Popen(
        [PYLIFE, "--delay", "0"], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as run:
        assert run.stdout.readline().startswith(b"generation 0")
        run.stdout.close()
        assert (run.wait(60), run.stderr.read()) == (0, b"")


@pytest.mark.parametrize(
    ("line", "unit"),
    [
        ("step soup --size 999 --rule B3/S236 -g 1e12", b"generations"),
        ("census -n 1e9 --json", b"soups"),
    ],
)
def test_long_work_shows_progress_and_ends_on_ctrl_c(line, unit):
    terminal, stderr = open_terminal()
    with subprocess.Popen(
        [PYLIFE, *line.split()],
        stdout=subprocess.PIPE,
        stderr=stderr,
        env=os.environ | {"TERM": "xterm"},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        start_new_session=True,
    ) as run:
        os.close(stderr)
        shown = b""
        while unit not in shown:
            shown += os.read(terminal, 4096)
        os.killpg(run.pid, signal.SIGINT)
        output = run.communicate(timeout=60)[0]
    os.close(terminal)
    assert run.returncode == 130
    assert json.loads(output)["objects"]["xs4_33"] > 0 if unit == b"soups" else not output


def test_until_settled_says_how_it_ended():
    line = ["glider", "--size", 8, "--delay", 0, "--until-settled"]
    assert "period 32 since generation 0" in in_process(*line).stderr
    assert "not settled" in in_process(*line, "-g", 5).stderr


def test_info():
    glider = answer("info g.rle")
    assert [
        glider[key] for key in ("kind", "period", "displacement", "apgcode", "name", "lifespan")
    ] == [*("spaceship", 4, [1, 1], "xq4_153", "glider", None)]
    report = pylife_command("info", "r-pentomino").stdout
    assert all(words in report for words in ("1,103", "glider"))
    assert "Population by generation" not in report
    assert "\x1b" not in report


def test_names_from_files_stay_text(tmp_path):
    (tmp_path / "odd.rle").write_text("#N [bold]x[/] \x1b[31m:smile:\n4o$o!")
    report = pylife_command("info", "odd.rle").stdout
    assert "[bold]x[/]" in report
    assert ":smile:" in report
    assert "\x1b" not in report


def test_a_census_sample_can_be_replayed():
    report = pylife_command("census", "-n", 30, "--seed", 4).stdout.splitlines()
    *_, sample, code = report[report.index("", 2) - 1].split()  # the table's last row
    replay = report[-1].split("pylife run ")[1].replace("SAMPLE", sample)
    assert code in answer(f"info {replay}")["objects"]


def test_listings():
    assert "B0123478/S01234678" in in_process("rules").stdout
    assert "alive=*" in in_process("plugins").stdout
    assert (
        "gosper-glider-gun" in (listed := in_process("patterns").stdout) and listed.count("\n") < 60
    )
    assert ".*.\n..*\n***" in in_process("patterns", "glider").stdout.split("\n\n")[0]


@pytest.mark.parametrize("name", COMMANDS)
def test_help_shows_examples(name):
    assert "Example" in in_process(name, "--help").stdout


@pytest.mark.parametrize(
    ("line", "wanted"), [("pylife ce", "census"), ("pylife step puls", "pulsar")]
)
def test_shell_completion(line, wanted):
    asking = {
        "_PYLIFE_COMPLETE": "bash_complete",
        "COMP_WORDS": line,
        "COMP_CWORD": str(line.count(" ")),
    }
    assert f"plain,{wanted}" in pylife_command(env=os.environ | asking).stdout.split()


def test_stepping_a_file_imports_no_heavy_library():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "pylife", "step", "g.rle"],
        capture_output=True,
        text=True,
        check=True,
    )
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "click" in imported
    assert not imported & {"numpy", "pluggy", "rich", "textual", "PIL"}
