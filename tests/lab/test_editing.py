"""Drawing, shapes, rules and grids, through the widgets."""

from rich.style import Style
from textual import events

import pylife
from pylife import Bounded, Pattern, Rule, Torus

GLIDER = pylife.lookup("glider")


def at_origin(cells):
    pattern = Pattern(cells)
    return pattern.shift(-pattern.bbox.x, -pattern.bbox.y)


async def test_a_click_on_either_half_of_a_cell_toggles_it(playing):
    async with playing() as user:
        x, y = user.place_of((3, -2))
        await user.click("Board", (x, y))
        assert user.cells == {(3, -2)}
        await user.mouse(events.MouseMove, (0, 0))
        await user.until(lambda: user.board.render_line(y).text[x - 1 : x + 3].count("█") == 2)
        await user.click("Board", (x + 1, y))
        assert not user.cells


async def test_the_keyboard_draws_too(playing):
    async with playing() as user:
        await user.press("enter", "right", "down", "enter")
        assert user.cells == {(0, 0), (1, 1)}
        await user.press("u")
        assert user.cells == {(0, 0)}
        await user.press("U")
        assert user.cells == {(0, 0), (1, 1)}


async def test_a_drag_draws_an_unbroken_line_or_from_a_live_cell_erases_one(playing):
    async with playing() as user:
        await user.drag((-8, -8), (0, 0), (6, 0))
        assert user.cells == {(-at, -at) for at in range(9)} | {(x, 0) for x in range(7)}
        await user.drag((6, 0), (-3, 0))
        assert user.cells == {(-at, -at) for at in range(1, 9)}
        await user.press("u", "u")
        assert not user.cells


async def test_a_drag_draws_while_running(playing):
    async with playing(rule="B/S012345678") as user:
        await user.press("space")
        await user.drag((-8, 2), (8, 2))
        epoch = user.document.world.epoch
        await user.until(lambda: user.document.world.epoch > epoch)
        assert user.cells == {(x, 2) for x in range(-8, 9)}


async def test_select_turn_copy_cut_and_paste_by_mouse(playing):
    async with playing(GLIDER | Pattern([(8, 8)])) as user:
        await user.click("#copy")
        assert "select some cells first" in user.errors
        await user.click("#select")
        await user.drag((0, 0), (2, 2))
        await user.click("#rotate")
        await user.click("#flip-x")
        await user.click("#flip-y")
        turned = GLIDER.rotate(270)
        assert user.cells == {*turned, (8, 8)}
        await user.click("#cut")
        assert user.cells == {(8, 8)} and at_origin(pylife.parse(user.app.clipboard)) == turned
        await user.click("#paste")
        await user.click("Board", user.place_of((-4, 1)))
        assert user.cells == {*turned.shift(-5, 0), (8, 8)}


async def test_select_copy_and_delete_by_keyboard(playing):
    async with playing([(0, 0), (1, 1), (4, 4)]) as user:
        await user.press("shift+right", "shift+down", "c")
        await user.sees("Copied 2 cells")
        await user.press("ctrl+a", "delete")
        assert not user.cells
        await user.press("v", "enter")
        assert at_origin(user.cells) == Pattern([(0, 0), (1, 1)])


async def test_pasted_text_is_taken_up_to_be_placed(playing):
    async with playing() as user:
        user.app.post_message(events.Paste("Dear [b]Sir"))
        await user.until(lambda: "no known pattern format" in user.errors)
        user.app.post_message(events.Paste("x = 3, y = 3\rbo$2bo$3o!\r"))
        await user.sees("stamps")
        await user.press("enter")
        assert user.cells == set(GLIDER.shift(-1, -1))


async def test_the_screen_behind_a_dialog_shows_and_follows_a_resize(playing):
    async with playing("glider") as user:
        await user.press("g")
        await user.sees("Jump to a generation")
        assert "Start" in user.text.splitlines()[0] and "Quit" in user.text.splitlines()[23]
        await user.pilot.resize_terminal(130, 40)
        await user.until(lambda: "Quit" in "".join(user.text.splitlines()[39:]))
        assert "Jump to a generation" in user.text and user.text.count("Quit") == 1


async def test_rule_switches_take_effect_at_once(playing):
    async with playing("glider") as user:
        await user.click("#birth", (6 + 2 * 6 + 1, 0))
        assert user.document.world.rule == Rule("B36/S23")
        await user.sees("HighLife")
        await user.press("tab", "tab", "2")
        await user.sees("B36/S3 ")
        await user.click("#birth", (7, 0))
        assert user.document.world.rule == Rule("B036/S3") and user.document.world.cells == GLIDER


async def test_presets_and_any_rule_string(playing):
    async with playing("glider") as user:
        await user.click("#presets #label")
        await user.press("escape")
        await user.until(lambda: user.board.has_focus)
        await user.click("#presets #label")
        await user.press("down", "enter")
        await user.until(lambda: user.document.world.rule == Rule("HighLife"))
        await user.press("e")
        await user.enter("B9/[S")
        assert "B9/[S" in user.errors and user.document.world.rule == Rule("HighLife")
        await user.enter("B2-a/S12:T30,20")
        assert (user.document.world.rule.name, user.document.world.topology) == (
            "Just Friends",
            Torus(30, 20),
        )
        await user.sees("30x20 torus")


async def test_a_shape_is_searched_previewed_turned_and_stamped_under_its_ghost(playing):
    async with playing() as user:
        await user.click("#shapes")
        await user.press(*"glider")
        await user.sees("spaceship · period 4 · 3x3")
        await user.click("#rotate")
        assert user.app.screen.query_one("Preview").shape == GLIDER.rotate(90)
        await user.press("enter", "r")
        await user.mouse(events.MouseMove, user.place_of((5, 5)))
        await user.until(lambda: user.colours() == {"#ffc857"})
        assert not user.cells
        await user.click("Board", user.place_of((5, 5)))
        await user.press("escape")
        assert user.cells == set(GLIDER.rotate(180).shift(4, 4)) and not user.board.editor.shape


async def test_a_click_on_a_shape_that_a_search_has_just_removed_does_nothing(playing):
    async with playing() as user:
        await user.press("i", *"zzz")
        choices, drawn = user.app.screen.query_one("Choices"), Style.from_meta({"option": 3})
        choices.post_message(events.Click(choices, 1, 3, 0, 0, 1, False, False, False, style=drawn))
        await user.press("enter")
        await user.sees("there is no shape to insert")


async def test_seeds_of_any_plugin_are_offered_as_plain_text(playing):
    class Seeds:
        @pylife.hookimpl
        def pylife_seeds(self):
            return [
                pylife.Seed("faulty", "Never works.", lambda: 1 / 0),
                pylife.Seed("[red]pair", "[/]\x1b[2Jtwo cells", "2o!", rule="Seeds"),
            ]

    async with playing(registry=pylife.Registry([Seeds()], installed=False)) as user:
        await user.press("i")
        await user.sees("ZeroDivisionError")
        await user.press("down")
        await user.sees("[/] [2Jtwo cells")
        await user.sees("[red]pair")
        await user.press("enter", "enter")
        assert (len(user.cells), user.document.world.rule.name) == (2, "Seeds")


async def test_the_world_changes_while_running(playing):
    async with playing("block") as user:
        await user.press("space", "w")
        await user.enter("40x30")
        assert user.document.world.topology == Torus(40, 30) and user.document.world.bbox == (
            19,
            14,
            2,
            2,
        )
        epoch = user.document.world.epoch
        await user.until(lambda: user.document.world.epoch > epoch)


async def test_a_change_of_world_that_drops_cells_asks_first(playing):
    async with playing([(x, 5) for x in range(20)], topology=Torus(20, 16)) as user:
        for answer, grid, population in ("#cancel", Torus(20, 16), 20), ("#drop", Bounded(8, 8), 8):
            await user.click("#grid")
            await user.click("Choices", (1, 2))
            await user.enter("8x8")
            await user.sees("12 cells would be left outside")
            await user.click(answer)
            assert (user.document.world.topology, user.document.world.population) == (
                grid,
                population,
            )


async def test_a_selection_is_dragged_or_moved_by_keys(playing):
    async with playing(GLIDER | Pattern([(8, 8)])) as user:
        await user.press("s")
        await user.drag((0, 0), (2, 2))
        await user.drag((1, 1), (-2, 0), (-4, 3))
        assert user.cells == {*GLIDER.shift(-5, 2), (8, 8)}
        await user.press("m", "up", "up", "enter")
        assert user.cells == {*GLIDER.shift(-5, 0), (8, 8)}
        await user.press("m", "left", "escape", "u")
        assert user.cells == {*GLIDER.shift(-5, 2), (8, 8)}
