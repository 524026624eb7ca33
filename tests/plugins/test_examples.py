"""The example package and notebook, and the pages that describe them."""

import dataclasses
import re
import shutil
import subprocess
import sys
from pathlib import Path

import nbclient
import nbformat
import pytest
from PIL import Image

import pylife
from pylife.plugin_api import hookspecs

ROOT = Path(__file__).parents[2]
GARDEN = ROOT / "examples/pylife-garden"
GUIDE = (ROOT / "docs/plugins.md").read_text("utf-8")
TUTORIAL = (ROOT / "docs/plugin-tutorial.md").read_text("utf-8")


@pytest.fixture(scope="module")
def garden(tmp_path_factory):
    """The variables under which the example is installed."""
    folder = tmp_path_factory.mktemp("garden")
    source = shutil.copytree(GARDEN, folder / "source")  # building litters the source
    offline = "--no-index", "--no-build-isolation", "--no-deps", "--disable-pip-version-check"
    install = sys.executable, "-m", "pip", "install", "--quiet", *offline
    subprocess.run([*install, "--target", folder / "site", source], check=True, cwd=folder)
    return {"PYTHONPATH": str(folder / "site")}


def test_the_tutorials_commands_print_what_it_shows(garden, command, tmp_path):
    session = "".join(re.findall(r"```sh\n(\$ pylife.*?)```", TUTORIAL, re.DOTALL))
    for step in session.split("$ pylife ")[1:]:
        words, expected = step.split("\n", 1)
        done = command(*words.split(), **garden)
        assert (done.returncode, done.stdout + done.stderr) == (0, expected)
    assert "population 6\n\n    @@@.@@@\n" in (tmp_path / "fence.md").read_text()
    with Image.open(tmp_path / "sprout.tiff") as picture:
        assert (255, 215, 0) in {color for _, color in picture.convert("RGB").getcolors()}


def test_the_example_is_listed(garden, command):
    listing = command("plugins", **garden).stdout
    provided = "seeds: sprout, fence; formats: plan; rules: Hedge; commands: harvest"
    assert re.search(rf"garden\s+renderers: bars, diary, tiff; {provided}", listing)
    assert re.search(r"\ntiff .*\n(\s+as for .*\n)*\s+as for \w+: cell_size", listing)
    assert re.search(r"harvest\s+Count the cells", command("--help", **garden).stdout)
    assert re.search(r"garden-peak\s+observes runs", listing)


@pytest.mark.parametrize("name", ["pyproject.toml", "pylife_garden.py"])
def test_the_tutorial_builds_the_example(name):
    parts = re.findall(rf"```{name.split('.')[1]}\n(.*?)```", TUTORIAL, re.DOTALL)
    assert "\n\n".join(parts) == (GARDEN / name).read_text("utf-8")


def section(title):
    return GUIDE.split(f"\n## {title}\n")[1].split("\n## ")[0]


def undocumented(names, text):
    return [name for name in names if name[0] != "_" and not re.search(rf"`{name}[`(]", text)]


def test_every_hook_field_and_member_is_documented():
    hooks = [name for name in dir(hookspecs) if name.startswith("pylife_")]
    assert hooks and undocumented(hooks, section("Hooks")) == []
    for kind in (pylife.Renderer, pylife.Seed, pylife.Option, pylife.Format, pylife.NamedRule):
        names = [field.name for field in dataclasses.fields(kind)]
        assert undocumented(names, section(kind.__name__)) == []
    run = pylife.Run(pylife.World())
    assert undocumented(dir(run), section("Run")) == []
    assert undocumented(dir(pylife.Frame(run)), section("Frame")) == []


def test_every_bundled_option_is_documented():
    pages = "".join(page.read_text("utf-8") for page in ROOT.glob("docs/*.md"))
    options = [option for renderer in pylife.Registry().renderers for option in renderer.options]
    assert undocumented([each.name for each in (*options, *pylife.Recorder.options)], pages) == []


def test_the_notebook_runs(tmp_path, monkeypatch):
    for variable in ("JUPYTER_DATA_DIR", "IPYTHONDIR"):  # the user's own kernels stay out of it
        monkeypatch.setenv(variable, str(tmp_path))
    notebook = nbformat.read(ROOT / "examples/tour.ipynb", as_version=4)
    place = {"metadata": {"path": str(tmp_path)}}
    nbclient.NotebookClient(notebook, timeout=120, startup_timeout=120, resources=place).execute()
    shown = [output.data for cell in notebook.cells for output in cell.get("outputs", ())]
    pictures = [data for data in shown if "image/png" in data]
    players = [data for data in shown if "<iframe" in data.get("text/html", "")]
    tables = "".join(data["text/html"] for data in shown if "<table" in data.get("text/html", ""))
    assert (len(pictures), len(players)) == (7, 3)
    assert all(fact in tables for fact in ("2, 3", "1,103", "Soups", "blinker"))
