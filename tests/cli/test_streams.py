"""Standard streams that are closed, full or slow."""

import json
import os
import select
import subprocess
import sys

import pytest
from command import PYLIFE, pylife_command
from systems import limiting_files_to, unix_only

import pylife

SOUP = "step", "soup", "--size", "600", "--seed", "1", "-g", "0"
PRINTING = ["step glider", "convert glider -", "glider -g 0", "info block", "rules", "--help"]


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def closing(*descriptors):
    return lambda: [os.close(descriptor) for descriptor in descriptors]


@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_a_short_write_is_a_failure(unbuffered):
    with open("big.rle", "wb") as file:
        done = pylife_command(
            *SOUP,
            status=1,
            capture_output=False,
            stdout=file,
            stderr=subprocess.PIPE,
            **limiting_files_to(9000, PYTHONUNBUFFERED=unbuffered),
        )
    assert done.stderr == "pylife: cannot write to standard output: File too large\n"


@unix_only("select for pipes")
@pytest.mark.parametrize("words", [SOUP, ("run", *SOUP[1:])])
def test_a_full_non_blocking_pipe_gets_everything(words):
    reader, writer = os.pipe()
    os.set_blocking(writer, False)
    unbuffered = os.environ | {"PYTHONUNBUFFERED": "1"}
    with subprocess.Popen([PYLIFE, *words], stdout=writer, env=unbuffered) as process:
        while select.select([], [writer], [], 0)[1] and process.poll() is None:
            select.select([], [], [], 0.01)
        os.close(writer)
        with open(reader) as pipe:
            assert pipe.read() == pylife_command(*words).stdout
    assert process.returncode == 0


@pytest.mark.skipif(sys.platform != "linux", reason="needs a device that is always full")
@pytest.mark.parametrize("line", PRINTING)
def test_a_full_disk_gets_one_line(line):
    with open("/dev/full", "wb") as full:
        streams = {"capture_output": False, "stdout": full, "stderr": subprocess.PIPE}
        done = pylife_command(*line.split(), status=1, **streams)
    assert done.stderr == "pylife: cannot write to standard output: No space left on device\n"


@unix_only("preexec_fn")
def test_closed_streams_matter_only_if_they_are_needed():
    done = pylife_command("step", "glider", status=1, preexec_fn=closing(1))
    assert done.stderr == "pylife: cannot write to standard output: it is closed\n"
    done = pylife_command("step", "-", status=2, preexec_fn=closing(0))
    assert done.stderr == "pylife: cannot read standard input: it is closed\n"
    assert pylife_command("step", "nothing", status=2, preexec_fn=closing(2)).stdout == ""
    pylife_command("step", "block", "-o", "block.rle", preexec_fn=closing(0, 1, 2))
    assert pylife.read("block.rle") == pylife.lookup("block")


def test_a_generation_of_any_length_is_printed(tmp_path):
    digits = "7" * 4301
    (tmp_path / "old.rle").write_text(f"#CXRLE Gen={digits}\nx = 2, y = 2\n2o$2o!")
    facts = pylife_command("step", "old.rle", "-g", 0, "--json").stdout
    assert json.loads(facts, parse_int=str)["generation"] == digits
    pylife_command("run", "old.rle", "-g", 0, "-o", "old.csv")
    assert (tmp_path / "old.csv").read_text().splitlines()[1] == f"{digits},4"
