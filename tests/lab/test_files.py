"""Opening, saving and quitting, through the widgets."""

from pathlib import Path

import pylife
from pylife import Rule, Torus
from pylife.lab.drawings import recover

GLIDER = pylife.lookup("glider")


async def test_a_saved_world_opens_as_it_was(playing):
    async with playing("glider", rule="HighLife", topology=Torus(20, 16), epoch=7) as user:
        await user.press("ctrl+s")
        await user.enter("glider.doc")
        await user.sees("does not end in the suffix")
        Path("kept").mkdir()
        await user.enter("kept/[b]one.mc.gz")
        await user.sees(f"Saved {Path('kept', '[b]one.mc.gz')}")
    async with playing() as user:
        await user.click("#open")
        await user.click("#choices", (1, 1))
        await user.sees("[b]one.mc.gz")
        await user.click("#choices", (1, 1))
        await user.sees("Opened")
        world = user.document.world
        assert (world.cells, world.epoch) == (GLIDER, 7)
        assert (world.rule, world.topology) == (Rule("HighLife"), Torus(20, 16))


async def test_open_lists_recovered_drawings_and_save_does_not_put_them_back(playing):
    recover([GLIDER.shift(x, 0) for x in range(5)], "a")
    async with playing() as user:
        await user.press("o")
        await user.sees("All 5 recovered drawings")
        await user.press("down", "enter")
        await user.sees("Opened")
        await user.press("ctrl+s", "enter")
    assert pylife.read("pattern.rle") in [GLIDER.shift(x, 0) for x in range(5)]


async def test_a_bad_file_shows_its_error_and_leaves_the_world_alone(playing):
    Path("bad.rle").write_text("x = 3, y = 3\nbo$2b?o!")
    async with playing("glider") as user:
        await user.press("o")
        await user.enter("missing.rle")
        await user.sees("there is no file called")
        await user.enter("bad.rle")
        assert "bad.rle" in user.errors and "line 2" in user.errors
        assert user.document.world.cells == GLIDER


async def test_replacing_another_file_asks_first(playing):
    Path("pattern.rle").write_text("precious")
    async with playing("glider") as user:
        await user.press("ctrl+s", "enter", "escape")
        assert Path("pattern.rle").read_text() == "precious"
        await user.press("ctrl+s", "enter", "r")
        assert pylife.read("pattern.rle") == GLIDER


async def test_nothing_discards_a_drawing_unasked(playing):
    async with playing() as user:
        await user.press("enter")
        for key in "q", "ctrl+c", "ctrl+q", "o", "R", "C":
            await user.press(key)
            await user.sees("Save your drawing")
            await user.press("escape")
        assert user.cells == {(0, 0)} and user.app.return_value is None
        await user.press("q", "s")
        await user.sees("Formats")
        await user.leave("enter")
    assert set(pylife.read("pattern.rle")) == {(0, 0)}


async def test_quitting_with_nothing_drawn_does_not_ask(playing):
    async with playing("glider") as user:
        await user.press("n")
        await user.leave("q")
        assert user.app.return_code == 0


async def test_opening_starts_a_new_population_graph(playing):
    pylife.write(pylife.lookup("block").replace(epoch=50), "later.rle")
    async with playing("r-pentomino") as user:
        await user.press("n", "n", "o")
        await user.enter("later.rle")
        await user.until(lambda: user.board.frame.epoch == 50)
        assert user.board.frame.populations == (4,)
