"""Formats, rules and commands from plugins; wrappers; hooks of their own; and their errors."""

import dataclasses
import re
import sys

import pluggy
import pytest
from command import in_process

import pylife
from pylife.plugin_api.registry import _installed

hookspec = pluggy.HookspecMarker("pylife")

DOTS = """
import click

def read(data):
    return pylife.Pattern([(x, 0) for x in range(data.count(b"*"))])

@pylife.hookimpl
def pylife_formats():
    write = lambda cells: b"dots " + b"*" * cells.population
    detect = lambda data: data.startswith(b"dots ")
    return [pylife.Format("dots", "", suffixes=[".dots"], detect=detect, read=read, write=write)]

@pylife.hookimpl
def pylife_rules():
    return [pylife.NamedRule("Hedge", "", lambda: pylife.Rule("B3/S1234"), aliases=["Wall"])]

@pylife.hookimpl
def pylife_commands():
    return [click.Command("greet", callback=lambda: print("hello"), help="Says hello.")]

GLIDER = pylife.lookup("glider")
"""
FAILING = """
import click, json
def fail(*arguments, **options):
    return json.loads("")
class Fails:
    @pylife.hookimpl
    def {hook}(self):
        fail()
@pylife.hookimpl
def pylife_renderers():
    return [pylife.Renderer("bad", "", fail), pylife.Renderer("later", "", Fails)]
@pylife.hookimpl
def pylife_seeds():
    odd = pylife.Option("odd", 0, parse=lambda _: {{}}[0])
    return [pylife.Seed("bad", "", fail, options=[odd])]
@pylife.hookimpl
def pylife_formats():
    return [pylife.Format("bad", "", suffixes=[".bad"], read=fail, write=fail)]
@pylife.hookimpl
def pylife_rules():
    return [pylife.NamedRule("Spoilt", "", fail)]
@pylife.hookimpl
def pylife_commands():
    return [click.Command("spoil", callback=fail)]
"""


@pytest.fixture
def installing(install, monkeypatch, tmp_path):
    """Installs a plugin in this process, for one test."""

    def add(name, source):
        monkeypatch.syspath_prepend(install(name, source)["PYTHONPATH"])
        monkeypatch.delitem(sys.modules, name, raising=False)
        _installed.cache_clear()

    monkeypatch.chdir(tmp_path)
    yield add
    _installed.cache_clear()


def test_a_format_works_everywhere(installing, tmp_path):
    installing("dots", DOTS)
    row = pylife.parse("3o!")
    pylife.write(row, "row.dots.gz")
    assert pylife.read("row.dots.gz") == pylife.parse("dots ***") == row
    in_process("convert", "glider", "five.dots")
    assert (tmp_path / "five.dots").read_bytes() == b"dots *****"
    assert in_process("convert", "-", "-", input=b"dots **").stdout.endswith("2o!\n")


def test_a_rule_works_wherever_a_name_does(installing):
    installing("dots", DOTS)
    hedge = pylife.Rule("B3/S1234")
    assert pylife.Rule("hedge") == pylife.parse("x = 1, y = 1, rule = Wall:T9,9\no!").rule == hedge
    assert "B3/S1234" in in_process("step", "glider", "--rule", "Hedge").stdout
    assert "Hedge" in in_process("rules").stdout


def test_a_command_runs_and_is_listed(installing):
    installing("dots", DOTS)
    assert in_process("greet").stdout == "hello\n"
    assert re.search(r"greet\s+Says hello", in_process("--help").stdout)
    assert "`pylife greet`" in in_process("gret", status=2).stderr
    assert "--loud" in in_process("greet", "--loud", status=2).stderr


@pytest.mark.parametrize(
    ("line", "hook", "status"),
    [
        ("step bad", "pylife_frame", 2),
        ("glider --renderer bad", "pylife_frame", 2),
        ("step in.bad", "pylife_frame", 2),
        ("convert glider out.bad", "pylife_frame", 2),
        ("step glider --rule Spoilt", "pylife_frame", 2),
        ("spoil", "pylife_frame", 1),
        ("glider -g 0 --renderer later", "pylife_run_start", 1),
        ("glider -g 0 --renderer later", "pylife_frame", 1),
        ("glider -g 0 --renderer later", "pylife_run_finish", 1),
    ],
)
def test_every_error_names_the_plugin_and_its_line(line, hook, status, installing, tmp_path):
    installing("weeds", FAILING.format(hook=hook))
    (tmp_path / "in.bad").write_text("anything")
    [message] = in_process(*line.split(), status=status).stderr.splitlines()
    assert re.search(r"the plugin weeds failed: JSONDecodeError: .*weeds.py, line 5\)$", message)


def test_a_bug_in_an_options_parser_names_the_plugin(installing):
    installing("weeds", FAILING.format(hook="pylife_frame"))
    with pytest.raises(pylife.PluginError, match="the plugin weeds failed: KeyError"):
        pylife.lookup("bad", odd="1")


def test_the_traceback_is_there_for_the_asking(command, install):
    variables = install("weeds", FAILING.format(hook="pylife_frame"))
    done = command("step", "bad", PYLIFE_TRACEBACK="1", **variables)
    assert done.stderr.startswith("pylife: the plugin weeds failed")
    assert done.stderr.count("Traceback") >= done.stderr.count("in fail\n") == 1


class Rods:
    @pylife.hookimpl
    def pylife_seeds(self):
        return [pylife.Seed("rod", "", "3o!"), pylife.Seed("dot", "", "o!")]


def test_a_wrapper_wraps_other_plugins():
    class Renaming:
        @pylife.hookimpl(wrapper=True)
        def pylife_seeds(self):
            [[rod, _]] = yield
            return [[dataclasses.replace(rod, name="pole")]]

    seeds = pylife.Registry([Renaming(), Rods()], installed=False).seeds
    assert [(seed.name, seed.pattern().population) for seed in seeds] == [("pole", 3)]


def test_a_wrapper_that_fails_is_named_and_passed_over(capsys):
    class Clumsy:
        @pylife.hookimpl(wrapper=True)
        def pylife_seeds(self):
            return (yield)[7]

    assert "rod" in pylife.Registry([Clumsy(), Rods()], installed=False).seeds
    assert "the plugin Clumsy failed to load: IndexError" in capsys.readouterr().err


def test_a_plugin_may_define_hooks_and_wrap_a_run():
    events = []

    class Listener:
        @pylife.hookimpl
        def garden_bloom(self, cells):
            events.append(cells)

        @pylife.hookimpl
        def pylife_run_finish(self):
            events.append("finish")

    class Definer:
        @hookspec
        def garden_bloom(self, cells): ...

        @pylife.hookimpl
        def pylife_frame(self, frame):
            frame.run.hook.garden_bloom(cells=frame.population)

        @pylife.hookimpl(wrapper=True)
        def pylife_run_finish(self):
            events.append("before")
            yield
            events.append("after")

    world = pylife.World(pylife.lookup("glider"))
    with pylife.Run(world, [Listener(), Definer()]) as run:
        run.emit()
    assert events == [5, "before", "finish", "after"]


def test_any_seed_may_fill_its_grid(installing):
    installing(
        "stripes",
        """
@pylife.hookimpl
def pylife_seeds():
    sides = [pylife.Option("width", 1), pylife.Option("height", 1)]
    top_row = lambda width, height: f"{width}o!"
    return [pylife.Seed("stripe", "", top_row, options=sides, fills_grid=True)]
""",
    )
    assert in_process("stripe", "--size", "4x2", "-g", 0).stdout.split()[-2:] == ["****", "...."]


def test_lookup_takes_apgcodes():
    assert pylife.lookup("xs4_33") == pylife.lookup("block")
