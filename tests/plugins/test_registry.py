"""Loading plugins, and what they offer."""

import subprocess
import sys

import click
import pytest
from click.testing import CliRunner

import pylife

SEED = """
@pylife.hookimpl
def pylife_seeds():
    return [pylife.Seed({!r}, "Three cells.", "3o!")]
"""
BROKEN = {
    "on import": ("raise RuntimeError('first\\nsecond')", "first second"),
    "by exiting": ("raise SystemExit(3)", "SystemExit"),
    "misspelled": ("@pylife.hookimpl\ndef pylife_frames(): ...", "unknown hook 'pylife_frames'"),
    "unmarked": ("def pylife_frame(): ...", "@pylife.hookimpl"),
    "argument": ("@pylife.hookimpl\ndef pylife_frame(board): ...", "board"),
    "in a hook": ("@pylife.hookimpl\ndef pylife_seeds(): return 1 / 0", "ZeroDivisionError"),
    "wrong type": ("@pylife.hookimpl\ndef pylife_seeds(): return ['3o!']", "pylife.Seed"),
}


class Offering:
    def __init__(self, *renderers):
        self._renderers = renderers

    @pylife.hookimpl
    def pylife_renderers(self):
        return self._renderers


@pytest.mark.parametrize(("source", "reason"), BROKEN.values(), ids=BROKEN)
def test_a_broken_plugin_is_named_and_the_rest_go_on(
    source, reason, install, monkeypatch, capsys, request
):
    request.addfinalizer(lambda: [sys.modules.pop(name, None) for name in ("broken", "sound")])
    install("broken", source)
    monkeypatch.syspath_prepend(install("sound", SEED.format("rod"))["PYTHONPATH"])
    registry = pylife.Registry()
    assert registry.seeds["rod"].pattern().population == 3
    assert "ascii" in registry.renderers
    assert list(registry.failures) == ["broken"]
    [line] = capsys.readouterr().err.splitlines()
    assert "the plugin broken failed to load" in line and reason in line


def test_the_command_runs_beside_a_broken_plugin(command, install):
    done = command("block", "-g", 0, **install("broken", "import no_such_module"))
    assert (done.returncode, done.stdout) == (0, "generation 0, population 4\n**\n**\n\n")
    assert done.stderr.count("\n") == 1 and "broken" in done.stderr


def test_a_misspelled_hook_given_in_python_is_an_error():
    class Careless:
        @pylife.hookimpl
        def pylife_fram(self): ...

    with pytest.raises(pylife.PluginError, match=r"pylife_fram.*Careless"):
        pylife.run(pylife.World(), generations=0, plugins=[Careless()])


def test_a_name_claimed_twice_is_reported_and_other_names_work(command, install):
    variables = install("rival", SEED.format("Glider"))
    refused = command("glider", "-g", 0, **variables)
    assert refused.returncode == 2 and "claimed by both rival and seeds" in refused.stderr
    assert command("block", "-g", 0, **variables).returncode == 0
    assert "claimed by both" in command("plugins", **variables).stderr


def test_a_suffix_claimed_twice_needs_a_name():
    registry = pylife.Registry([Offering(pylife.Renderer("mine", "", object, suffixes=[".gif"]))])
    with pytest.raises(pylife.PluginError, match="both gif and mine"):
        registry.renderer_for(None, "out.GIF")
    assert registry.renderer_for("mine", "out.gif").name == "mine"


def test_wrong_names_get_the_nearest():
    assert pylife.lookup("R Pentomino").population == 5
    with pytest.raises(pylife.PluginError, match="the nearest: glider"):
        pylife.lookup("glidr")
    with pytest.raises(pylife.PluginError, match=r"they write .*\.csv"):
        pylife.Registry().renderer_for(None, "out.jpg")


@pytest.mark.parametrize(
    ("option", "text", "value", "bad"),
    [
        (pylife.Option("size", 1), "12", 12, "big"),
        (pylife.Option("wrap", True), "No", False, "perhaps"),
        (pylife.Option("rate", None, parse=float), "0.5", 0.5, ""),
        (pylife.Option("side", "left", choices=["left", "right"]), "right", "right", "up"),
    ],
)
def test_options_parse_text(option, text, value, bad):
    assert option.convert(text) == option.convert(value) == value
    with pytest.raises(pylife.PluginError, match=option.name):
        option.convert(bad)


def test_a_seed_option_is_a_number_if_it_can_be():
    option = pylife.Option("seed", None)
    assert [option.convert(text) for text in ("42", "-7", "k_1")] == [42, -7, "k_1"]
    hashed = pylife.Registry().seeds["hashed-soup"]
    assert hashed.pattern(seed="007") == pylife.hashed_soup("007")


def test_a_seed_that_fails_is_named():
    class Duds:
        @pylife.hookimpl
        def pylife_seeds(self):
            return [pylife.Seed("dud", "", lambda: 1 / 0)]

    with pytest.raises(pylife.PluginError, match="the plugin Duds failed: ZeroDivisionError"):
        pylife.Registry([Duds()], installed=False).seeds["dud"].pattern()


def test_listing_the_renderers_imports_no_heavy_library(tmp_path):
    probe = "import sys, pylife; pylife.Registry().renderers; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", probe], cwd=tmp_path, text=True).split()
    assert "pylife.plugins.pictures" in loaded
    assert not {"PIL", "rich", "numpy", "textual"} & set(loaded)


def offering(hook, records):
    return type("Careless", (), {hook: pylife.hookimpl(lambda self: records())})()


@pytest.mark.parametrize(
    ("kind", "records", "words"),
    [
        ("seeds", lambda: [pylife.Seed("dot", "", "o!", aliases="spot")], "aliases=['spot']"),
        ("seeds", lambda: None, "returned nothing"),
        ("renderers", lambda: [pylife.Renderer("mine", "", object())], "not an instance"),
    ],
)
def test_a_slip_in_a_record_names_the_plugin(kind, records, words, capsys):
    registry = pylife.Registry([offering(f"pylife_{kind}", records)], installed=False)
    assert not list(getattr(registry, kind))
    message = capsys.readouterr().err
    assert "Careless" in message and words in message


@pytest.mark.parametrize("mark", [pylife.hookimpl, lambda function: function])
@pytest.mark.parametrize("name", ["pylife_seed", "pylife_Seeds", "pylifeseeds", "pylife_seeeds"])
def test_a_hook_name_that_is_nearly_right_is_refused(name, mark):
    plugin = type("Careless", (), {name: mark(lambda self: [])})()
    with pytest.raises(pylife.PluginError, match="in Careless: did you mean pylife_seeds"):
        pylife.Registry([plugin], installed=False)


def test_every_kind_of_name_can_be_tried_without_installing():
    @click.command()
    @pylife.takes_world
    @click.option("--days", default=1)
    def count(world, days):
        world.step(days)
        print(world.population, world.rule, world.topology)

    plugins = [
        offering("pylife_seeds", lambda: [pylife.Seed("trio", "", "3o!")]),
        offering("pylife_rules", lambda: [pylife.NamedRule("Hedge", "", "B3/S1234")]),
        offering(
            "pylife_formats", lambda: [pylife.Format("n", "", write=lambda p: b"%d" % len(p))]
        ),
        offering("pylife_commands", lambda: [count]),
    ]
    with pylife.Registry(plugins, installed=False).in_use() as registry:
        assert pylife.to_text(pylife.lookup("trio"), "n") == "3"
        words = "trio", "--rule", "Hedge", "--size", "9", "--days", "1"
        shown = CliRunner().invoke(registry.commands["count"], words).output
        assert shown == f"5 B3/S1234 {pylife.Torus(9, 9)}\n"
    with pytest.raises(pylife.LifeError):
        pylife.Rule("Hedge")
