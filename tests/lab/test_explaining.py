"""Identifying, explaining, comments and pictures, through the widgets."""

from pathlib import Path

import pytest
from PIL import Image

import pylife
from pylife import Box, Pattern, Torus
from pylife.analysis.identify.result import facts
from pylife.lab.reports import identify

GLIDER, BLOCK = pylife.lookup("glider"), pylife.lookup("block")
CHAOS = pylife.soup(256, 256, seed=1).replace(rule="B34/S34", topology=Torus(256, 256))


def identified(cells, selection=None, cursor=None):
    return identify(cells.replace(rule="Life"), selection, cursor, 1, {}, lambda *_: None)


def test_the_report_is_that_of_info():
    world = pylife.World(pylife.lookup("r-pentomino"))
    rows = identified(world.cells).rows
    assert rows[: len(told := facts(pylife.analyze(world), world))] == told
    assert rows[len(told)] == ("Leaves", "8 × block")


@pytest.mark.parametrize(
    ("name", "period"), [("pulsar", "3"), ("pentadecathlon", "15"), ("gosper-glider-gun", "30")]
)
def test_an_object_of_several_groups_is_found_whole_from_one_cell(name, period):
    shape = pylife.evolve(pylife.lookup(name), 4)
    report = identified(BLOCK.shift(-30, -30) | shape, cursor=next(iter(shape)))
    rows = dict(report.rows)
    assert (rows["Period"], rows["Population"]) == (period, str(shape.population))


def test_a_ship_that_will_hit_something_is_still_itself_and_a_selection_comes_first():
    cells = (GLIDER | BLOCK.shift(7, 7)).replace(name="collision", topology=Torus(20, 20))
    assert dict(identified(cells, cursor=(0, 0)).rows)["Speed"] == "c/4 diagonal"
    assert dict(identified(cells, Box(6, 6, 4, 4), (0, 0)).rows)["Name"] == "block"
    assert dict(identified(cells, cursor=(15, 15)).rows)["Name"] == "collision"


async def test_a_report_shows_beside_a_world_that_runs_on(playing):
    async with playing("glider") as user:
        await user.press("space", "I")
        await user.sees("c/4 diagonal")
        epoch = user.document.world.epoch
        await user.until(lambda: user.document.world.epoch > epoch)
        await user.press("escape")
        await user.until(lambda: "c/4 diagonal" not in user.text)


async def test_keys_work_while_identifying_and_escape_cancels_it(playing):
    async with playing(CHAOS) as user:
        await user.press("I", "n")
        await user.sees("Identifying")
        await user.sees("Generation 1")
        await user.press("escape")
        await user.until(lambda: not user.app.main_screen.commands.jobs)
        assert not user.app.main_screen.report_card.display and not user.errors


async def test_comments_are_shown_as_plain_text(playing):
    async with playing(GLIDER, author="A. Finder", comments=["[red]first\x1b[2J", "last"]) as user:
        await user.sees("# for comments")
        await user.press("#")
        for words in "A. Finder", "[red]first [2J", "last":
            await user.sees(words)


async def test_zooming_in_past_1_to_1_explains_each_cell(playing):
    async with playing("blinker") as user:
        await user.press("t")
        await user.sees("×1")
        await user.press("+")
        await user.sees("4:1")
        assert [user.text.count(word) for word in (" born ", " dies ", " lives ")] == [3, 3, 1]
        await user.press("t")
        await user.until(lambda: "×1" not in user.text)


async def test_a_gif_or_a_png_is_exported_and_the_world_is_left_alone(playing):
    async with playing("r-pentomino") as user:
        await user.press("E", "tab", "7", "enter")
        await user.sees("Wrote pattern.gif")
        await user.press("E", *"still.rle", "enter")
        await user.sees("no renderer writes")
        await user.enter("still.png")
        await user.sees("Wrote still.png")
        await user.press("E", "enter")
        await user.sees("Replace the file?")
        assert user.document.world.epoch == 0
    with Image.open("pattern.gif") as film, Image.open("still.png") as still:
        assert (film.n_frames, still.n_frames) == (8, 1)


async def test_a_seeds_options_are_asked_for_as_it_is_inserted(playing):
    async with playing() as user:
        await user.press("i", *"soup", "enter", *"wide", "enter")
        await user.sees("the option width cannot be 'wide'")
        await user.press("ctrl+u", "5", "down", "3", "down", "1", "enter", "enter")
        assert user.document.cells == Pattern([(x, y) for x in range(-2, 3) for y in (-1, 0, 1)])


async def test_a_plugins_format_and_rule_work_and_its_failure_names_it(playing, monkeypatch):
    class Garden:
        @pylife.hookimpl
        def pylife_formats(self):
            def write(cells):
                return b"%d" % (10 // (cells.population - 4))

            return [pylife.Format("count", "", suffixes=[".count"], write=write)]

        @pylife.hookimpl
        def pylife_rules(self):
            return [pylife.NamedRule("Moss", "Grows slowly.", "B378/S2378")]

    registry = pylife.Registry([Garden()], installed=False)
    monkeypatch.setattr("pylife.plugin_api.registry._installed", lambda: registry)
    async with playing(GLIDER, registry=registry) as user:
        await user.press("e", *"moss", "enter", "ctrl+s")
        assert user.document.world.rule == pylife.Rule("B378/S2378")
        assert "Moss" in {name for _, name in user.app.main_screen.query_one("Select")._options}
        await user.sees(".count")
        await user.press(*"a.count", "enter")
        assert Path("a.count").read_text() == "10"
        await user.press("down", "down", "enter", "ctrl+s", "enter")
        assert "the plugin Garden failed: ZeroDivisionError" in user.errors
        assert f"{__file__}, line" in user.errors
