"""Every example in the manual runs, and prints what the manual says it prints."""

import doctest
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from command import PYLIFE

import pylife

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def run(command, folder):
    path = os.pathsep.join([str(Path(PYLIFE).parent), os.environ["PATH"]])
    done = subprocess.run(
        command,
        shell=isinstance(command, str),
        cwd=folder,
        env=os.environ | {"PATH": path},
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert done.returncode == 0, (command, done.stderr)
    return done.stdout


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_and_links(page, tmp_path):
    text = page.read_text("utf-8")
    blocks = re.findall(r"(?ms)^```(\w+)\n(.*?)^```", text)
    for session in (body for language, body in blocks if language == "console"):
        for line, shown in re.findall(r"(?m)^\$ (pylife.*)\n((?:(?!\$ ).*\n)*)", session):
            output = run(line, tmp_path)
            flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
            assert not shown or doctest.OutputChecker().check_output(shown, output, flags), output
    run(
        [
            sys.executable,
            "-c",
            "\n".join(body for language, body in blocks if language == "python"),
        ],
        tmp_path,
    )
    for target in re.findall(r"\]\((?!http|#)([^)#]+)", text):
        assert (page.parent / target).exists(), target


def test_every_public_name_loads_and_is_documented():
    manual = "".join(page.read_text("utf-8") for page in PAGES)
    for name in pylife.__all__:
        assert getattr(pylife, name) is not None
        assert re.search(rf"\b{name}\b", manual), name


def test_the_package_docstring():
    assert doctest.testmod(pylife) == (0, 4)
