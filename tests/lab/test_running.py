"""Running, rewinding and viewing, through the widgets."""

import pytest
from textual import events

import pylife
from pylife import Pattern, Torus
from pylife.lab import keys
from pylife.lab.runner import RATES
from pylife.lab.terminal.controls import KeyButton

GLIDER = pylife.lookup("glider")
CHAOS = pylife.soup(256, 256, seed=1).replace(rule="B34/S34", topology=Torus(256, 256))


def after(pattern, generations):
    world = pylife.World(pattern)
    world.step(generations)
    return world.cells


async def test_start_and_stop_by_key_and_by_button(playing):
    async with playing("glider") as user:
        await user.press("space")
        await user.sees("Stop")
        await user.until(lambda: user.board.frame.epoch >= 2)
        await user.click("#start")
        await user.sees("Start")
        assert not user.runner.running
        assert user.document.world.cells == after(GLIDER, user.document.world.epoch)
        await user.sees(f"Generation {user.document.world.epoch}  Population 5")


async def test_steps_go_forward_and_back_and_show_the_period(playing):
    async with playing("blinker") as user:
        await user.press("n", "n")
        await user.click("#step")
        await user.sees("Generation 3  Population 3  period 2")
        await user.click("#back")
        await user.press("b", "b")
        assert (user.document.world.epoch, user.document.world.cells) == (
            0,
            pylife.lookup("blinker"),
        )
        await user.press("b")
        await user.sees("no earlier generation")


async def test_speed_runs_from_one_a_second_to_doubling_steps(playing):
    async with playing("glider") as user:
        await user.press(*["left_square_bracket"] * 4)
        await user.click("#slower")
        await user.sees(" 1/s")
        user.runner.shift_speed(len(RATES) - 1)
        await user.click("#faster")
        await user.sees("hyper")
        await user.press("space")
        await user.until(lambda: user.board.frame.epoch > 20)
        await user.press("space")
        assert user.document.world.cells == after(GLIDER, user.document.world.epoch)


async def test_a_jump_lands_exactly_and_fit_shows_a_pattern_of_any_width(playing):
    async with playing("gosper-glider-gun") as user:
        await user.press("g")
        await user.enter("lots")
        await user.sees("is not a count")
        await user.enter("4e12")
        await user.until(lambda: user.board.frame.epoch == 4 * 10**12)
        await user.click("#fit")
        box, shown = user.document.world.bbox, user.board.frame.viewport.view.box
        assert box.width >= 10**12 - 100 and shown.union(box) == shown
        await user.sees("1:2^36")
        await user.click("#jump")
        await user.enter("30")
        await user.until(lambda: user.board.frame.epoch == 30)
        assert user.document.world.cells == after(pylife.lookup("gosper-glider-gun"), 30)


async def test_a_long_jump_takes_input_and_can_be_cancelled(playing):
    async with playing(CHAOS) as user:
        await user.press("g")
        await user.enter("1e15")
        await user.sees("esc cancels")
        await user.press("plus")
        await user.until(lambda: user.board.frame.viewport.level == 3)
        assert user.board.frame.goal == 10**15
        await user.press("escape")
        await user.sees("Start")
        assert user.board.frame.goal is None and 0 < user.document.world.epoch < 10**15


async def test_soup_and_clear_can_be_undone(playing):
    async with playing(topology=Torus(20, 16)) as user:
        await user.click("#soup")
        soup = user.cells
        assert 100 < len(soup) < 220
        await user.press("C")
        assert not user.cells
        await user.click("#undo")
        assert user.cells == soup
        await user.click("#redo")
        assert not user.cells and user.document.world.topology == Torus(20, 16)


async def test_observers_see_each_generation_and_can_stop_the_run(playing):
    seen = []

    class Observer:
        @pylife.hookimpl
        def pylife_frame(self, frame):
            seen.append((frame.epoch, frame.population))
            if frame.epoch == 4:
                raise ValueError("[bold]broken")
            return frame.epoch == 2

    async with playing(plugins=[Observer()]) as user:
        await user.drag((0, 0), (2, 0))
        await user.press("space")
        await user.sees("A plugin stopped the run")
        assert seen == [(0, 0), (1, 3), (2, 3)]
        await user.press("space")
        await user.until(lambda: "[bold]broken" in user.errors)
        assert not user.runner.running and user.document.world.epoch == 4


async def test_panning_and_zooming_by_key_wheel_and_drag(playing):
    async with playing("glider") as user:
        home = user.board.viewport
        await user.press("l", "j")
        assert user.board.frame.viewport == home.panned(3, 3)
        await user.drag((5, 5), (8, 8), button=3)
        assert user.board.frame.viewport == home
        await user.mouse(events.MouseScrollDown, (10, 4))
        assert user.board.frame.viewport.cell_at(10, 4) == home.cell_at(10, 4)
        await user.sees("1:2")
        await user.press("minus")
        await user.click("#zoom-out")
        await user.sees("zoom in to draw")
        await user.click("Board", (20, 10))
        await user.press("f")
        assert user.board.frame.viewport == home and user.document.world.cells == GLIDER


async def test_following_keeps_a_spaceship_in_view_until_the_user_pans(playing):
    async with playing("glider") as user:
        await user.click("#follow")
        user.runner.jump_to(4000)
        await user.sees("Generation 4,000")
        assert all(map(user.board.frame.state_at, user.cells))
        await user.press("h")
        assert user.board.settings.follow == "off" and all(
            map(user.board.frame.state_at, user.cells)
        )


async def test_colours_show_state_or_age_and_the_sparkline_shows_the_population(playing):
    async with playing(Pattern({(0, 0): 1, (5, 0): 2}), rule="Brian's Brain") as user:
        assert len(user.colours()) == 2
    async with playing("r-pentomino") as user:
        await user.press("n", "n", "n")
        assert len(user.colours()) == 1
        await user.press("a")
        assert len(user.colours()) > 1
        assert user.board.frame.populations == (5, 6, 7, 9)
        assert user.app.query_one("Sparkline").data[-4:] == [0, 250, 500, 1000]


async def test_resizing_the_terminal_changes_only_the_view(playing):
    async with playing("glider", topology=Torus(20, 16)) as user:
        for size, board in ((200, 50), (160, 46)), ((20, 4), (2, 1)), ((80, 24), (54, 20)):
            await user.pilot.resize_terminal(*size)
            await user.until(lambda board=board: user.board.frame.viewport.columns == board[0])
        assert user.document.world.cells == GLIDER and user.document.world.topology == Torus(20, 16)
        assert user.text.count("██") >= 5


async def test_at_80x24_every_button_shows_and_the_help_lists_every_key(playing):
    async with playing() as user:
        await user.sees("? Help")
        for button in user.app.query(KeyButton):
            await user.sees(str(button.content))
        await user.press("question_mark")
        for key in keys.KEYS.values():
            await user.sees(key.meaning)
        await user.press("escape")
        assert user.app.screen is user.app.main_screen


async def test_one_key_resets_to_the_start_and_undo_takes_that_back(playing):
    async with playing("glider") as user:
        await user.press(*"g400", "enter", "z")
        assert (user.document.world.epoch, user.document.cells) == (0, GLIDER)
        assert all(map(user.board.frame.state_at, GLIDER))
        await user.press("z")
        await user.sees("This is the start")
        await user.press("u")
        assert user.document.world.epoch == 400


async def test_a_ship_is_followed_unasked_until_the_user_pans_but_a_gun_is_not(playing):
    async with playing("glider") as user:
        await user.press("+", *"g400", "enter")
        assert all(map(user.board.frame.state_at, user.cells)) and user.board.viewport.level == -1
        await user.press("h", *"g800", "enter")
        assert not any(map(user.board.frame.state_at, user.cells))
    async with playing("gosper-glider-gun") as user:
        home = user.board.viewport
        await user.press(*"g900", "enter")
        assert user.board.frame.epoch == 900 and user.board.frame.viewport == home


async def test_a_few_cells_open_large_on_a_large_screen_and_shrink_as_they_spread(playing):
    async with playing("r-pentomino", size=(160, 48)) as user:
        assert user.board.viewport.scale == "2:1" and not user.board.frame.forecast
        await user.press(*"g150", "enter")
        await user.until(lambda: user.board.viewport.scale == "1:1")
        await user.press("+")
        await user.sees("count live neighbours")
    async with playing("r-pentomino") as user:
        assert user.board.viewport.scale == "1:1"


async def test_zoomed_out_a_glider_ash_and_a_soup_differ_in_colour(playing):
    soup = pylife.soup(256, 256, seed=1)
    ash = pylife.evolve(soup, 3000, topology=Torus(256, 256))
    async with playing(GLIDER.shift(-300, 128) | ash | soup.shift(320, 0)) as user:
        picture, view = user.board.frame.picture, user.board.frame.viewport.view
        row = picture.rows()[128 - view.y >> view.zoom]
        parts = [row[x - view.x >> view.zoom :][:4] for x in (-310, 100, 400)]
        assert 0 < max(parts[0]) < max(parts[1]) < min(parts[2])


async def test_the_panel_hides_and_the_board_takes_its_room(playing):
    async with playing("glider") as user:
        await user.press("P")
        await user.until(lambda: user.board.frame.viewport.columns == 80)
        assert "Population  " not in user.text
        await user.press("e", *"Seeds", "enter")
        assert user.document.world.rule.name == "Seeds"


@pytest.mark.parametrize("rule", ["Life", "LifeHistory"])
async def test_a_run_stops_and_says_so_when_everything_has_died(playing, rule):
    async with playing([(0, 0), (1, 1), (2, 2)], rule=rule) as user:
        await user.press("space")
        await user.sees("Everything has died")
        await user.sees("Start")
        assert not user.runner.running and not user.document.cells.live


async def test_an_empty_generation_of_a_rule_with_b0_does_not_stop_a_run(playing):
    async with playing([(0, 0)], rule="B0/S", topology=pylife.Torus(3, 3)) as user:
        await user.press("space")
        await user.until(lambda: user.board.frame.epoch > 4)


async def test_plugins_finish_with_a_world_that_has_not_run(playing):
    populations = []

    class Counter:
        @pylife.hookimpl
        def pylife_run_finish(self, run):
            populations.append(run.world.population)

    async with playing("glider", plugins=[Counter()]) as user:
        await user.press("C")
    assert populations == [0]
